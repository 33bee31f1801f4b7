"""Designs on a virtual board: those of students in Verilog, and ours in Amaranth."""
