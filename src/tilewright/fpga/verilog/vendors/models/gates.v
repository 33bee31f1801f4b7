// The gates of Xilinx's schematics, which courses also hand out as netlists.

module GND(output G); assign G = 0; endmodule
module VCC(output P); assign P = 1; endmodule
module INV(output O, input I); assign O = !I; endmodule
// It has no GSR, so that a design which uses that global reset gets a warning.
module STARTUPE2(output EOS); assign EOS = 1; endmodule
