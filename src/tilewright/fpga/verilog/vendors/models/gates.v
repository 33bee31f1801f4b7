// The gates of Xilinx's schematics, which courses also hand out as netlists.

module GND(output G); assign G = 0; endmodule
module VCC(output P); assign P = 1; endmodule
module INV(output O, input I); assign O = !I; endmodule
module AND2(output O, input I0, I1); assign O = I0 & I1; endmodule
module AND3(output O, input I0, I1, I2); assign O = I0 & I1 & I2; endmodule
module AND4(output O, input I0, I1, I2, I3); assign O = I0 & I1 & I2 & I3; endmodule
module OR2(output O, input I0, I1); assign O = I0 | I1; endmodule
module OR3(output O, input I0, I1, I2); assign O = I0 | I1 | I2; endmodule
module OR4(output O, input I0, I1, I2, I3); assign O = I0 | I1 | I2 | I3; endmodule
module XOR2(output O, input I0, I1); assign O = I0 ^ I1; endmodule
// It has no GSR, so that a design which uses that global reset gets a warning.
module STARTUPE2(output EOS); assign EOS = 1; endmodule
