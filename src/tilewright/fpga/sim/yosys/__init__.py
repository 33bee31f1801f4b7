"""The front end for Verilog, which translates the JSON netlist that Yosys writes."""
