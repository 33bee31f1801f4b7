// Xilinx's buffers and flip-flops. None has any delay.

module BUFG(output O, input I);
  assign O = I;
endmodule

// The enable is taken as the clock falls, so that no pulse is cut short.
module BUFGCE(output O, input CE, input I);
  reg enabled = 0;
  always @(negedge I) enabled <= CE;
  assign O = I && enabled;
endmodule

module BUFGMUX(output O, input I0, input I1, input S);
  assign O = S ? I1 : I0;
endmodule

module BUFIO2(output DIVCLK, output IOCLK, input I);
  assign {DIVCLK, IOCLK} = {I, I};
endmodule

module OBUFT(output O, input I, input T);
  assign O = T ? 1'bz : I;
endmodule

module IOBUF(output O, inout IO, input I, input T);
  assign IO = T ? 1'bz : I;
  assign O = IO;
endmodule

// The virtual board knows the net by this name, and pulls it where nothing else drives it.
module PULLUP #(parameter WIDTH = 1) (input [WIDTH-1:0] O);
  wire [WIDTH-1:0] pulled_up$ = O;
endmodule

module PULLDOWN #(parameter WIDTH = 1) (input [WIDTH-1:0] O);
  wire [WIDTH-1:0] pulled_down$ = O;
endmodule

module OBUFDS(output O, output OB, input I);
  assign {O, OB} = {I, !I};
endmodule

// Each clock has a register of its own, and Q is the two XORed, so it follows the later edge.
module ODDR2 #(parameter [0:0] INIT = 0, parameter DDR_ALIGNMENT = "NONE", SRTYPE = "SYNC")
    (output Q, input C0, input C1, input tri1 CE, input D0, input D1, input R, input S);
  reg first = INIT, second = 0, held0 = INIT, held1 = INIT;
  wire clear = SRTYPE == "ASYNC" && R, preset = SRTYPE == "ASYNC" && S && !R;
  wire d0 = DDR_ALIGNMENT == "C1" ? held0 : D0, d1 = DDR_ALIGNMENT == "C0" ? held1 : D1;
  always @(posedge C0 or posedge clear or posedge preset)
    if (clear) {first, held1} <= 2'b00;
    else if (preset) {first, held1} <= 2'b11;
    else if (R || S) {first, held1} <= {second ^ !R, !R};
    else {first, held1} <= CE ? {second ^ d0, D1} : {first, Q};
  always @(posedge C1 or posedge clear or posedge preset)
    if (clear) {second, held0} <= 2'b00;
    else if (preset) {second, held0} <= 2'b01;
    else if (R || S) {second, held0} <= {first ^ !R, !R};
    else {second, held0} <= CE ? {first ^ d1, D0} : {second, Q};
  assign Q = first ^ second;
endmodule

module ODDR #(parameter [0:0] INIT = 0, parameter DDR_CLK_EDGE = "OPPOSITE_EDGE", SRTYPE = "SYNC")
    (output Q, input C, input tri1 CE, input D1, input D2, input R, input S);
  ODDR2 #(INIT, DDR_CLK_EDGE == "SAME_EDGE" ? "C0" : "NONE", SRTYPE)
    both(Q, C, !C, CE, D1, D2, R, S);
endmodule

module FDRE #(parameter [0:0] INIT = 0) (output reg Q = INIT, input C, input tri1 CE, input D, R);
  always @(posedge C) if (R || CE) Q <= D && !R;
endmodule

module FDSE #(parameter [0:0] INIT = 1) (output reg Q = INIT, input C, input tri1 CE, input D, S);
  always @(posedge C) if (S || CE) Q <= D || S;
endmodule

module FDCE #(parameter [0:0] INIT = 0) (output reg Q = INIT, input C, input tri1 CE, input CLR, D);
  always @(posedge C or posedge CLR)
    if (CLR) Q <= 0;
    else if (CE) Q <= D;
endmodule

module FDPE #(parameter [0:0] INIT = 1) (output reg Q = INIT, input C, input tri1 CE, input D, PRE);
  always @(posedge C or posedge PRE)
    if (PRE) Q <= 1;
    else if (CE) Q <= D;
endmodule

// A core passes this the settings that its model ignores, so that each gets a warning.
module tilewright_ignoring();
endmodule

// A pin of Lattice's iCE40. Its type chooses the input's form, the output's, and the enable's.
module SB_IO #(parameter [5:0] PIN_TYPE = 0)
  (inout PACKAGE_PIN, input tri1 CLOCK_ENABLE, input tri0 INPUT_CLK, OUTPUT_CLK, OUTPUT_ENABLE,
   D_OUT_0, D_OUT_1, output D_IN_0, output reg D_IN_1 = 0);
  reg taken = 0, rising = 0, falling = 0, enabled = 0;
  always @(posedge INPUT_CLK) if (CLOCK_ENABLE) taken <= PACKAGE_PIN;
  always @(negedge INPUT_CLK) if (CLOCK_ENABLE) D_IN_1 <= PACKAGE_PIN;
  always @(posedge OUTPUT_CLK) if (CLOCK_ENABLE) {rising, enabled} <= {D_OUT_0, OUTPUT_ENABLE};
  always @(negedge OUTPUT_CLK) if (CLOCK_ENABLE) falling <= D_OUT_1;
  wire level = PIN_TYPE[3] ? (PIN_TYPE[2] ? !rising : D_OUT_0)
                           : (PIN_TYPE[2] || OUTPUT_CLK ? rising : falling);
  assign D_IN_0 = PIN_TYPE[0] ? PACKAGE_PIN : taken;
  if (PIN_TYPE[5]) assign PACKAGE_PIN = (PIN_TYPE[4] ? enabled : OUTPUT_ENABLE) ? level : 1'bz;
  else if (PIN_TYPE[4]) assign PACKAGE_PIN = level;
endmodule
