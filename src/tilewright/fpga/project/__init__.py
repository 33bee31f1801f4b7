"""Finds the sources, top module, pin files and device of a Verilog project. It starts no tool."""
