"""Rewrites what vendors' tools let pass as plain SystemVerilog that means the same."""
