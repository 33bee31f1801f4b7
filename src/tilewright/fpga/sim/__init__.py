"""Gateware on a PC: a netlist compiler, and models of what a board wires to the pins."""
