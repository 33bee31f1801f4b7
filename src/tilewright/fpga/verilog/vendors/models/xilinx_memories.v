// What the block and distributed memory generators make.

// The registers between one port of a block memory and its output.
module tilewright_block_output #(parameter WIDTH = 1, REGISTERS = 0, MODE = "WRITE_FIRST",
    parameter [WIDTH-1:0] RESET = 0, parameter RESETS_LATCH = 0, PRIORITY = "CE")
    (input clock, reset, enable, last_enable, is_writing, input [WIDTH-1:0] old, written,
     output [WIDTH-1:0] out);
  reg [WIDTH-1:0] latched = RESET, last = RESET;
  wire [WIDTH-1:0] piped;
  tilewright_delay #(WIDTH, REGISTERS - 1, RESET) pipeline(clock, enable, 1'b0, latched, piped);
  always @(posedge clock) begin
    if (enable) begin
      if (reset && (REGISTERS == 0 || RESETS_LATCH)) latched <= RESET;
      else if (!is_writing || MODE == "READ_FIRST") latched <= old;
      else if (MODE == "WRITE_FIRST") latched <= written;
    end
    if (reset && (last_enable || PRIORITY == "SR")) last <= RESET;
    else if (last_enable) last <= piped;
  end
  assign out = REGISTERS == 0 ? latched : last;
endmodule

// The safety circuit resets a port for four cycles after power-up, and enables it two cycles after
// each cycle of a reset.
module tilewright_block_safety #(parameter IS_FITTED = 0)
    (input clock, reset, enable, output safe_reset, safe_enable, output reg is_busy = 0);
  reg [2:0] age = 0;
  reg [1:0] past = 0;
  assign safe_reset = reset || IS_FITTED && age >= 2 && age < 6;
  assign safe_enable = enable || IS_FITTED && past[1];
  always @(posedge clock) begin
    if (age < 6) age <= age + 1'b1;
    past <= {past[0], safe_reset};
    is_busy <= safe_reset || past != 0;
  end
endmodule

module tilewright_block_memory #(parameter DEPTH = 2, IMAGE = "", HAS_SAFETY = 0,
    parameter WIDTH_A = 1, ADDRESS_BITS_A = 1, LANES_A = 1, WRITES_A = 0, REGISTERS_A = 0,
    parameter MODE_A = "WRITE_FIRST", RESETS_LATCH_A = 0, PRIORITY_A = "CE",
    parameter HAS_RST_A = 0, HAS_REGCE_A = 0,
    parameter WIDTH_B = WIDTH_A, ADDRESS_BITS_B = 1, LANES_B = 1, WRITES_B = 0, REGISTERS_B = 0,
    parameter MODE_B = "WRITE_FIRST", RESETS_LATCH_B = 0, PRIORITY_B = "CE",
    parameter HAS_RST_B = 0, HAS_REGCE_B = 0,
    parameter [WIDTH_A-1:0] FILL = 0, RESET_A = 0, parameter [WIDTH_B-1:0] RESET_B = 0)
    (input clka, clkb, rsta, rstb, regcea, regceb, input tri1 ena, enb,
     input [LANES_A-1:0] wea, input [ADDRESS_BITS_A-1:0] addra, input [WIDTH_A-1:0] dina,
     input [LANES_B-1:0] web, input [ADDRESS_BITS_B-1:0] addrb, input [WIDTH_B-1:0] dinb,
     output [WIDTH_A-1:0] douta, output [WIDTH_B-1:0] doutb, output rsta_busy, rstb_busy);
  wire reset_a, reset_b, enable_a, enable_b;
  wire [WIDTH_A-1:0] old_a, new_a;
  wire [WIDTH_B-1:0] old_b, new_b;
  tilewright_block_safety #(HAS_SAFETY) safety_a(clka, rsta, ena, reset_a, enable_a, rsta_busy),
    safety_b(clkb, rstb, enb, reset_b, enable_b, rstb_busy);
  tilewright_array #(WIDTH_A, DEPTH, IMAGE, FILL, WIDTH_A, ADDRESS_BITS_A, LANES_A, WRITES_A,
      WIDTH_B, ADDRESS_BITS_B, LANES_B, WRITES_B)
    array(clka, addra, enable_a ? wea : 0, dina, old_a, new_a,
      clkb, addrb, enable_b ? web : 0, dinb, old_b, new_b);
  tilewright_block_output #(WIDTH_A, REGISTERS_A, MODE_A, RESET_A, RESETS_LATCH_A, PRIORITY_A)
    a(clka, HAS_RST_A && reset_a, enable_a, HAS_REGCE_A ? regcea : enable_a, wea != 0,
      old_a, new_a, douta);
  tilewright_block_output #(WIDTH_B, REGISTERS_B, MODE_B, RESET_B, RESETS_LATCH_B, PRIORITY_B)
    b(clkb, HAS_RST_B && reset_b, enable_b, HAS_REGCE_B ? regceb : enable_b, web != 0,
      old_b, new_b, doutb);
endmodule

// The registers after one port of a distributed memory.
module tilewright_distributed_output #(parameter WIDTH = 1, IS_PIPED = 0, ENABLE_GATES_RESET = 0,
    parameter [WIDTH-1:0] START = 0)
    (input clock, enable, clear, reset, input [WIDTH-1:0] in, output reg [WIDTH-1:0] out = START);
  reg [WIDTH-1:0] piped = 0;
  always @(posedge clock or posedge clear)
    if (clear) {out, piped} <= 0;
    else if (reset && (enable || !ENABLE_GATES_RESET)) {out, piped} <= 0;
    else if (enable) {out, piped} <= {IS_PIPED ? piped : in, in};
endmodule

module tilewright_distributed_memory #(parameter WIDTH = 1, DEPTH = 2, IMAGE = "", IS_RAM = 1,
    parameter REGISTERS_INPUTS = 0, REGISTERS_DPRA = 0, I_CE_GATES_WE = 0, SHARES_ENABLE = 0,
    parameter HAS_QSPO_CE = 0, HAS_QDPO_CE = 0, IS_PIPED = 0, ENABLE_GATES_RESET = 0,
    parameter [WIDTH-1:0] FILL = 0)
    (input clk, qdpo_clk, we, qspo_rst, qdpo_rst, qspo_srst, qdpo_srst,
     input tri1 i_ce, qspo_ce, qdpo_ce, input [$clog2(DEPTH)-1:0] a, dpra, input [WIDTH-1:0] d,
     output [WIDTH-1:0] spo, dpo, qspo, qdpo);
  localparam BITS = $clog2(DEPTH);
  wire [BITS-1:0] address, second_address;
  wire [WIDTH-1:0] data;
  // An output's enable goes through a register too, if its address does.
  wire is_writing, spo_enable, dpo_enable;
  tilewright_delay #(BITS + WIDTH, REGISTERS_INPUTS)
    inputs(clk, IS_RAM ? i_ce : qspo_ce, 1'b0, {a, d}, {address, data});
  tilewright_delay #(1, REGISTERS_INPUTS) write(clk, i_ce || !I_CE_GATES_WE, 1'b0, we, is_writing);
  tilewright_delay #(BITS, REGISTERS_DPRA)
    second_input(qdpo_clk, SHARES_ENABLE ? qspo_ce : qdpo_ce, 1'b0, dpra, second_address);
  tilewright_delay #(1, REGISTERS_INPUTS && HAS_QSPO_CE)
    first_ce(clk, 1'b1, 1'b0, qspo_ce, spo_enable);
  tilewright_delay #(1, REGISTERS_DPRA && HAS_QDPO_CE)
    second_ce(qdpo_clk, 1'b1, 1'b0, qdpo_ce, dpo_enable);
  tilewright_array #(.WIDTH(WIDTH), .DEPTH(DEPTH), .IMAGE(IMAGE), .FILL(FILL),
      .ADDRESS_BITS_A(BITS), .ADDRESS_BITS_B(BITS), .WRITES_A(IS_RAM), .WRITES_B(0))
    array(.clock_a(clk), .address_a(address), .lanes_a(is_writing), .data_a(data), .old_a(spo),
      .address_b(second_address), .old_b(dpo));
  tilewright_distributed_output #(WIDTH, IS_PIPED, ENABLE_GATES_RESET, FILL)
    first(clk, spo_enable, qspo_rst, qspo_srst, spo, qspo),
    second(qdpo_clk, SHARES_ENABLE ? spo_enable : dpo_enable, qdpo_rst, qdpo_srst, dpo, qdpo);
endmodule
