// Altera's block memory.

module altsyncram #(parameter operation_mode = "BIDIR_DUAL_PORT",
    parameter init_file = "UNUSED", init_file_layout = "PORT_A", intended_device_family = "",
    parameter width_a = 1, widthad_a = 1, numwords_a = 0, width_byteena_a = 1,
    parameter width_b = 1, widthad_b = 1, width_byteena_b = 1,
    parameter outdata_reg_a = "UNREGISTERED", outdata_reg_b = "UNREGISTERED",
    parameter outdata_aclr_a = "NONE", outdata_aclr_b = "NONE", address_reg_b = "CLOCK1",
    parameter address_aclr_a = "NONE", address_aclr_b = "NONE",
    parameter clock_enable_input_a = "NORMAL", clock_enable_output_a = "NORMAL",
    parameter clock_enable_input_b = "NORMAL", clock_enable_output_b = "NORMAL",
    parameter read_during_write_mode_port_a = "NEW_DATA_NO_NBE_READ",
    parameter read_during_write_mode_port_b = "NEW_DATA_NO_NBE_READ")
    (input tri1 clock0, clock1, clocken0, clocken1, rden_a, rden_b,
     input aclr0, aclr1, wren_a, wren_b, addressstall_a, addressstall_b,
     input [widthad_a-1:0] address_a, input [widthad_b-1:0] address_b,
     input tri1 [width_byteena_a-1:0] byteena_a, input tri1 [width_byteena_b-1:0] byteena_b,
     input [width_a-1:0] data_a, input [width_b-1:0] data_b,
     output [width_a-1:0] q_a, output [width_b-1:0] q_b);
  localparam A_WRITES = operation_mode != "ROM", B_WRITES = operation_mode == "BIDIR_DUAL_PORT";
  localparam HAS_B = B_WRITES || operation_mode == "DUAL_PORT";
  localparam WIDTH_B = HAS_B ? width_b : width_a;
  localparam WIDTH = init_file_layout == "PORT_B" ? WIDTH_B : width_a;
  localparam DEPTH = (numwords_a > 0 ? numwords_a : 1 << widthad_a) * width_a / WIDTH;
  // A Cyclone II can clear only an output register. Later families can also clear the latch before
  // it, and the address of a port that only reads.
  localparam CLEARS_MORE = intended_device_family != "Cyclone II";

  wire clock_b = address_reg_b == "CLOCK0" ? clock0 : clock1;
  wire enable_a = clock_enable_input_a == "BYPASS" || clocken0;
  wire enable_b = clock_enable_input_b == "BYPASS"
    || (address_reg_b == "CLOCK0" ? clocken0 : clocken1);
  wire writes_a = A_WRITES && enable_a && wren_a, writes_b = B_WRITES && enable_b && wren_b;
  wire [widthad_a-1:0] at_a;
  wire [widthad_b-1:0] at_b;
  wire [width_a-1:0] old_a, new_a;
  wire [WIDTH_B-1:0] old_b, new_b;
  tilewright_array #(WIDTH, DEPTH, init_file == "UNUSED" ? "" : init_file, 0,
      width_a, widthad_a, width_byteena_a, A_WRITES, WIDTH_B, widthad_b, width_byteena_b, B_WRITES)
    array(clock0, at_a, writes_a ? byteena_a : 0, data_a, old_a, new_a,
      clock_b, at_b, writes_b ? byteena_b : 0, data_b, old_b, new_b);
  tilewright_altera_port #(width_a, widthad_a, read_during_write_mode_port_a, outdata_reg_a,
      outdata_aclr_a, clock_enable_output_a, CLEARS_MORE, A_WRITES ? "NONE" : address_aclr_a)
    a(clock0, enable_a, rden_a && operation_mode != "DUAL_PORT", addressstall_a, address_a,
      old_a, new_a, clock0, clock1, clocken0, clocken1, aclr0, aclr1, at_a, q_a);
  tilewright_altera_port #(width_b, widthad_b, read_during_write_mode_port_b, outdata_reg_b,
      outdata_aclr_b, clock_enable_output_b, CLEARS_MORE, B_WRITES ? "NONE" : address_aclr_b)
    b(clock_b, enable_b, rden_b && HAS_B, addressstall_b, address_b,
      old_b, new_b, clock0, clock1, clocken0, clocken1, aclr0, aclr1, at_b, q_b);
endmodule

// The registers before and after one port of the array.
module tilewright_altera_port #(parameter WIDTH = 1, ADDRESS_BITS = 1, MODE = "OLD_DATA",
    parameter OUT_CLOCK = "UNREGISTERED", OUT_CLEAR = "NONE", OUT_ENABLE = "NORMAL",
    parameter CLEARS_MORE = 1, ADDRESS_CLEAR = "NONE")
    (input clock, enable, reads, stalls, input [ADDRESS_BITS-1:0] address,
     input [WIDTH-1:0] old, merged, input clock0, clock1, enable0, enable1, clear0, clear1,
     output [ADDRESS_BITS-1:0] at, output [WIDTH-1:0] q);
  localparam IS_REGISTERED = OUT_CLOCK != "UNREGISTERED", IS_ON_1 = OUT_CLOCK == "CLOCK1";
  wire clears_output = OUT_CLEAR == "CLEAR0" && clear0 || OUT_CLEAR == "CLEAR1" && clear1;
  wire clears_address =
    CLEARS_MORE && (ADDRESS_CLEAR == "CLEAR0" && clear0 || ADDRESS_CLEAR == "CLEAR1" && clear1);
  wire [ADDRESS_BITS-1:0] last;
  wire [WIDTH-1:0] latched;
  assign at = clears_address ? 0 : stalls ? last : address;
  tilewright_delay #(ADDRESS_BITS) address_register(clock, enable, clears_address, at, last);
  tilewright_delay #(WIDTH) latch(clock, enable && reads,
    CLEARS_MORE && !IS_REGISTERED && clears_output, MODE == "OLD_DATA" ? old : merged, latched);
  tilewright_delay #(WIDTH, IS_REGISTERED) output_register(IS_ON_1 ? clock1 : clock0,
    OUT_ENABLE == "BYPASS" || (IS_ON_1 ? enable1 : enable0), clears_output, latched, q);
endmodule
