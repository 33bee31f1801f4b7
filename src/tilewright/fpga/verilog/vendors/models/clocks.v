// PLLs and clock managers. Each output is a tilewright_pll, which the virtual board provides:
// its rate is the reference's times MULTIPLY / DIVIDE, and it rises only while it is enabled.

// Locks a little after the clock starts, since designs make their reset from that.
module tilewright_lock(input clock, input enable, output locked);
  reg [6:0] cycles = 0;
  always @(posedge clock or negedge enable)
    if (!enable) cycles <= 0;
    else if (!cycles[6]) cycles <= cycles + 7'd1;
  assign locked = cycles[6];
endmodule

// With the fractions and units of Xilinx's settings: degrees, and a duty from 0 to 1.
module tilewright_clock #(parameter real MULTIPLY = 1, DIVIDE = 1, PHASE = 0, DUTY = 0.5)
    (input reference, input enable, output clock);
  localparam integer M = MULTIPLY * 1000, D = DIVIDE * 1000, P = PHASE * 1000, PERCENT = DUTY * 100;
  tilewright_pll #(.MULTIPLY(M), .DIVIDE(D), .PHASE(P), .DUTY(PERCENT))
    pll(reference, enable, clock);
endmodule

// With Altera's: the reference's period in ps, and a shift in ps that is written as a string.
module tilewright_altera_clock #(parameter MULTIPLY = 1, DIVIDE = 1, DUTY = 50, PERIOD = 20000,
    parameter [127:0] SHIFT = "0")
    (input reference, input enable, output clock);
  function integer number(input [127:0] text);
    integer i, sign;
    begin
      number = 0;
      sign = 1;
      for (i = 120; i >= 0; i = i - 8)
        if (((text >> i) & 255) == "-") sign = -1;
        else if (((text >> i) & 240) == "0") number = 10 * number + ((text >> i) & 15);
      number = sign * number;
    end
  endfunction
  localparam integer PICOSECONDS = number(SHIFT);
  localparam integer PHASE = 360000.0 * PICOSECONDS * MULTIPLY / DIVIDE / PERIOD;
  tilewright_pll #(.MULTIPLY(MULTIPLY), .DIVIDE(DIVIDE), .PHASE(PHASE), .DUTY(DUTY))
    pll(reference, enable, clock);
endmodule

module altpll #(
    parameter inclk0_input_frequency = 20000, width_clock = 6,
    parameter clk0_multiply_by = 1, clk0_divide_by = 1, clk0_duty_cycle = 50,
      clk0_phase_shift = "0",
    parameter clk1_multiply_by = 1, clk1_divide_by = 1, clk1_duty_cycle = 50,
      clk1_phase_shift = "0",
    parameter clk2_multiply_by = 1, clk2_divide_by = 1, clk2_duty_cycle = 50,
      clk2_phase_shift = "0",
    parameter clk3_multiply_by = 1, clk3_divide_by = 1, clk3_duty_cycle = 50,
      clk3_phase_shift = "0",
    parameter clk4_multiply_by = 1, clk4_divide_by = 1, clk4_duty_cycle = 50,
      clk4_phase_shift = "0")
    (input [1:0] inclk, input areset, input tri1 pllena,
     output [width_clock-1:0] clk, output locked);
  wire enable = pllena && !areset;
  wire [4:0] clocks;
  tilewright_altera_clock #(clk0_multiply_by, clk0_divide_by, clk0_duty_cycle,
    inclk0_input_frequency, clk0_phase_shift) c0(inclk[0], enable, clocks[0]);
  tilewright_altera_clock #(clk1_multiply_by, clk1_divide_by, clk1_duty_cycle,
    inclk0_input_frequency, clk1_phase_shift) c1(inclk[0], enable, clocks[1]);
  tilewright_altera_clock #(clk2_multiply_by, clk2_divide_by, clk2_duty_cycle,
    inclk0_input_frequency, clk2_phase_shift) c2(inclk[0], enable, clocks[2]);
  tilewright_altera_clock #(clk3_multiply_by, clk3_divide_by, clk3_duty_cycle,
    inclk0_input_frequency, clk3_phase_shift) c3(inclk[0], enable, clocks[3]);
  tilewright_altera_clock #(clk4_multiply_by, clk4_divide_by, clk4_duty_cycle,
    inclk0_input_frequency, clk4_phase_shift) c4(inclk[0], enable, clocks[4]);
  assign clk = clocks;
  tilewright_lock lock(clocks[0], enable, locked);
endmodule

module DCM_SP #(parameter real CLKDV_DIVIDE = 2, parameter CLKFX_MULTIPLY = 4, CLKFX_DIVIDE = 1,
    parameter CLKIN_DIVIDE_BY_2 = "FALSE")
    (input CLKIN, CLKFB, RST, output CLK0, CLK90, CLK180, CLK270, CLK2X, CLK2X180, CLKDV, CLKFX,
     output CLKFX180, LOCKED, output [7:0] STATUS);
  localparam IN = CLKIN_DIVIDE_BY_2 == "TRUE" ? 2 : 1;
  tilewright_clock #(1, IN, 0) c0(CLKIN, !RST, CLK0);
  tilewright_clock #(1, IN, 90) c90(CLKIN, !RST, CLK90);
  tilewright_clock #(1, IN, 180) c180(CLKIN, !RST, CLK180);
  tilewright_clock #(1, IN, 270) c270(CLKIN, !RST, CLK270);
  tilewright_clock #(2, IN, 0) c2x(CLKIN, !RST, CLK2X);
  tilewright_clock #(2, IN, 180) c2x180(CLKIN, !RST, CLK2X180);
  tilewright_clock #(1, IN * CLKDV_DIVIDE, 0) dv(CLKIN, !RST, CLKDV);
  tilewright_clock #(CLKFX_MULTIPLY, IN * CLKFX_DIVIDE, 0) fx(CLKIN, !RST, CLKFX);
  tilewright_clock #(CLKFX_MULTIPLY, IN * CLKFX_DIVIDE, 180) fx180(CLKIN, !RST, CLKFX180);
  tilewright_lock lock(CLKDV, !RST, LOCKED);
  assign STATUS = 0;
endmodule

module DCM_CLKGEN #(parameter CLKFX_MULTIPLY = 4, CLKFX_DIVIDE = 1, CLKFXDV_DIVIDE = 2)
    (input CLKIN, RST, output CLKFX, CLKFX180, CLKFXDV, LOCKED, output [2:1] STATUS);
  tilewright_clock #(CLKFX_MULTIPLY, CLKFX_DIVIDE, 0) fx(CLKIN, !RST, CLKFX);
  tilewright_clock #(CLKFX_MULTIPLY, CLKFX_DIVIDE, 180) fx180(CLKIN, !RST, CLKFX180);
  tilewright_clock #(CLKFX_MULTIPLY, CLKFX_DIVIDE * CLKFXDV_DIVIDE, 0) dv(CLKIN, !RST, CLKFXDV);
  tilewright_lock lock(CLKFX, !RST, LOCKED);
  assign STATUS = 0;
endmodule

// Also the PLLs of the Spartan-6 and the 7 series, whose settings are whole numbers under other
// names. Feedback is taken to be wired straight back, and the first reference to be selected.
module MMCME2_ADV #(
    parameter real CLKFBOUT_MULT = 5, CLKFBOUT_MULT_F = CLKFBOUT_MULT, DIVCLK_DIVIDE = 1,
    parameter CLK_FEEDBACK = "CLKFBOUT",
    parameter real CLKOUT0_DIVIDE = 1, CLKOUT0_PHASE = 0, CLKOUT0_DUTY_CYCLE = 0.5,
    parameter real CLKOUT1_DIVIDE = 1, CLKOUT1_PHASE = 0, CLKOUT1_DUTY_CYCLE = 0.5,
    parameter real CLKOUT2_DIVIDE = 1, CLKOUT2_PHASE = 0, CLKOUT2_DUTY_CYCLE = 0.5,
    parameter real CLKOUT3_DIVIDE = 1, CLKOUT3_PHASE = 0, CLKOUT3_DUTY_CYCLE = 0.5,
    parameter real CLKOUT4_DIVIDE = 1, CLKOUT4_PHASE = 0, CLKOUT4_DUTY_CYCLE = 0.5,
    parameter real CLKOUT5_DIVIDE = 1, CLKOUT5_PHASE = 0, CLKOUT5_DUTY_CYCLE = 0.5,
    parameter real CLKOUT6_DIVIDE = 1, CLKOUT6_PHASE = 0, CLKOUT6_DUTY_CYCLE = 0.5,
    parameter real CLKOUT0_DIVIDE_F = CLKOUT0_DIVIDE)
    (input CLKIN1, CLKFBIN, RST, PWRDWN, output CLKFBOUT, LOCKED,
     output CLKOUT0, CLKOUT1, CLKOUT2, CLKOUT3, CLKOUT4, CLKOUT5, CLKOUT6,
     output CLKOUT0B, CLKOUT1B, CLKOUT2B, CLKOUT3B);
  localparam real M = CLKFBOUT_MULT_F * (CLK_FEEDBACK == "CLKOUT0" ? CLKOUT0_DIVIDE_F : 1);
  localparam real D = DIVCLK_DIVIDE;
  wire enable = !RST && !PWRDWN;
  tilewright_clock #(1, D) feedback(CLKIN1, enable, CLKFBOUT);
  tilewright_clock #(M, D * CLKOUT0_DIVIDE_F, CLKOUT0_PHASE, CLKOUT0_DUTY_CYCLE)
    c0(CLKIN1, enable, CLKOUT0);
  tilewright_clock #(M, D * CLKOUT1_DIVIDE, CLKOUT1_PHASE, CLKOUT1_DUTY_CYCLE)
    c1(CLKIN1, enable, CLKOUT1);
  tilewright_clock #(M, D * CLKOUT2_DIVIDE, CLKOUT2_PHASE, CLKOUT2_DUTY_CYCLE)
    c2(CLKIN1, enable, CLKOUT2);
  tilewright_clock #(M, D * CLKOUT3_DIVIDE, CLKOUT3_PHASE, CLKOUT3_DUTY_CYCLE)
    c3(CLKIN1, enable, CLKOUT3);
  tilewright_clock #(M, D * CLKOUT4_DIVIDE, CLKOUT4_PHASE, CLKOUT4_DUTY_CYCLE)
    c4(CLKIN1, enable, CLKOUT4);
  tilewright_clock #(M, D * CLKOUT5_DIVIDE, CLKOUT5_PHASE, CLKOUT5_DUTY_CYCLE)
    c5(CLKIN1, enable, CLKOUT5);
  tilewright_clock #(M, D * CLKOUT6_DIVIDE, CLKOUT6_PHASE, CLKOUT6_DUTY_CYCLE)
    c6(CLKIN1, enable, CLKOUT6);
  assign {CLKOUT0B, CLKOUT1B, CLKOUT2B, CLKOUT3B} = ~{CLKOUT0, CLKOUT1, CLKOUT2, CLKOUT3};
  tilewright_lock lock(CLKOUT0, enable, LOCKED);
endmodule

// With the rates of a Cyclone V's PLL, which are written as in "25.175 MHz".
module tilewright_rated_clock #(parameter [191:0] FROM = "50 MHz", TO = "0 MHz", parameter DUTY = 50)
    (input reference, input enable, output clock);
  function integer kilohertz(input [191:0] text);
    integer i, worth;
    reg is_fraction;
    begin
      kilohertz = 0;
      worth = 1000;
      is_fraction = 0;
      for (i = 184; i >= 0; i = i - 8)
        if (((text >> i) & 255) == ".") is_fraction = 1;
        else if (((text >> i) & 240) == "0") begin
          if (is_fraction) worth = worth / 10;
          else kilohertz = 10 * kilohertz;
          kilohertz = kilohertz + worth * ((text >> i) & 15);
        end
    end
  endfunction
  localparam integer MULTIPLY = kilohertz(TO), DIVIDE = kilohertz(FROM);
  if (MULTIPLY) tilewright_pll #(.MULTIPLY(MULTIPLY), .DIVIDE(DIVIDE), .DUTY(DUTY))
    pll(reference, enable, clock);
  else assign clock = 0;
endmodule

module altera_pll #(parameter reference_clock_frequency = "50 MHz", number_of_clocks = 1,
    parameter output_clock_frequency0 = "0 MHz", duty_cycle0 = 50,
    parameter output_clock_frequency1 = "0 MHz", duty_cycle1 = 50,
    parameter output_clock_frequency2 = "0 MHz", duty_cycle2 = 50,
    parameter output_clock_frequency3 = "0 MHz", duty_cycle3 = 50)
    (input refclk, rst, fbclk, output [number_of_clocks-1:0] outclk, output locked, fboutclk);
  wire [3:0] clocks;
  tilewright_rated_clock #(reference_clock_frequency, output_clock_frequency0, duty_cycle0)
    c0(refclk, !rst, clocks[0]);
  tilewright_rated_clock #(reference_clock_frequency, output_clock_frequency1, duty_cycle1)
    c1(refclk, !rst, clocks[1]);
  tilewright_rated_clock #(reference_clock_frequency, output_clock_frequency2, duty_cycle2)
    c2(refclk, !rst, clocks[2]);
  tilewright_rated_clock #(reference_clock_frequency, output_clock_frequency3, duty_cycle3)
    c3(refclk, !rst, clocks[3]);
  assign outclk = clocks, fboutclk = 0;
  tilewright_lock lock(clocks[0], !rst, locked);
endmodule

// Lattice's iCE40.
module SB_PLL40_CORE #(parameter DIVR = 0, DIVF = 0, DIVQ = 0, FEEDBACK_PATH = "SIMPLE")
    (input REFERENCECLK, BYPASS, input tri1 RESETB, output PLLOUTCORE, PLLOUTGLOBAL, LOCK);
  tilewright_pll #(.MULTIPLY(DIVF + 1), .DIVIDE(DIVR + 1 << (FEEDBACK_PATH == "SIMPLE" ? DIVQ : 0)))
    pll(REFERENCECLK, RESETB, PLLOUTCORE);
  assign PLLOUTGLOBAL = PLLOUTCORE;
  tilewright_lock lock(PLLOUTCORE, RESETB, LOCK);
endmodule

// Lattice's ECP5 and MachXO2, with the feedback from CLKOP.
module EHXPLLL #(parameter CLKI_DIV = 1, CLKFB_DIV = 1,
    parameter CLKOP_DIV = 8, CLKOS_DIV = 8, CLKOS2_DIV = 8, CLKOS3_DIV = 8)
    (input CLKI, CLKFB, RST, output CLKOP, CLKOS, CLKOS2, CLKOS3, LOCK);
  localparam MULTIPLY = CLKFB_DIV * CLKOP_DIV;
  tilewright_pll #(.MULTIPLY(CLKFB_DIV), .DIVIDE(CLKI_DIV)) p(CLKI, !RST, CLKOP);
  tilewright_pll #(.MULTIPLY(MULTIPLY), .DIVIDE(CLKI_DIV * CLKOS_DIV)) s(CLKI, !RST, CLKOS);
  tilewright_pll #(.MULTIPLY(MULTIPLY), .DIVIDE(CLKI_DIV * CLKOS2_DIV)) s2(CLKI, !RST, CLKOS2);
  tilewright_pll #(.MULTIPLY(MULTIPLY), .DIVIDE(CLKI_DIV * CLKOS3_DIV)) s3(CLKI, !RST, CLKOS3);
  tilewright_lock lock(CLKOP, !RST, LOCK);
endmodule

// An oscillator on the chip has a rate in place of a reference. The virtual board makes a port of it.
module tilewright_oscillator #(parameter integer HZ = 0) (input enable, output clock);
  wire running;
  tilewright_pll #(.HZ(HZ)) pll(1'b0, 1'b1, running);
  assign clock = running && enable;
endmodule

// Lattice's iCE40 UltraPlus.
module SB_HFOSC #(parameter [31:0] CLKHF_DIV = "0b00") (input tri1 CLKHFPU, CLKHFEN, output CLKHF);
  tilewright_oscillator #(48000000 >> {CLKHF_DIV[8], CLKHF_DIV[0]})
    oscillator(CLKHFPU && CLKHFEN, CLKHF);
endmodule

module SB_LFOSC(input tri1 CLKLFPU, CLKLFEN, output CLKLF);
  tilewright_oscillator #(10000) oscillator(CLKLFPU && CLKLFEN, CLKLF);
endmodule

// Gowin's GW1N, with the feedback inside and a duty of a half.
module rPLL #(parameter IDIV_SEL = 0, FBDIV_SEL = 0, DYN_SDIV_SEL = 2)
    (input CLKIN, RESET, RESET_P, output CLKOUT, CLKOUTD, CLKOUTD3, LOCK);
  localparam M = FBDIV_SEL + 1, D = IDIV_SEL + 1;
  wire enable = !RESET && !RESET_P;
  tilewright_pll #(.MULTIPLY(M), .DIVIDE(D)) whole(CLKIN, enable, CLKOUT);
  tilewright_pll #(.MULTIPLY(M), .DIVIDE(D * DYN_SDIV_SEL)) divided(CLKIN, enable, CLKOUTD);
  tilewright_pll #(.MULTIPLY(M), .DIVIDE(D * 3)) third(CLKIN, enable, CLKOUTD3);
  tilewright_lock lock(CLKOUT, enable, LOCK);
endmodule
