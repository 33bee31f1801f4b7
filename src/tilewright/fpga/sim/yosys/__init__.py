"""The JSON netlist of a Verilog design as a circuit."""
