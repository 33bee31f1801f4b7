"""VHDL, which GHDL turns into Verilog. From there on it is treated like any other design."""
