"""A folder of Verilog, from its project files to a netlist."""
