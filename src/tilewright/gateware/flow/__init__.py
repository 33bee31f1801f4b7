"""From a design to Verilog, a vendor's project, a bitstream or a proof."""
