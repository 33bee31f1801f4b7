"""A project's own testbenches, run in Icarus Verilog or in GHDL."""
