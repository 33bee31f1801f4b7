"""The netlist compiler: it turns an Amaranth or a Verilog design into native code."""
