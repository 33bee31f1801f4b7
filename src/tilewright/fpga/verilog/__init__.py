"""Reads a design's Verilog, repairs it to mean what a vendor's tool takes it to, and runs Yosys."""
