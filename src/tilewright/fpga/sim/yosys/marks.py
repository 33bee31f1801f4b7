"""The marks that the repairs leave in Verilog, so that they can be found again in the netlist."""

RESET_CAUSES = "$causes"
"""Ends the name of a vector: a block's reset, and above it the signals that it is the OR of."""
UNINITIALISED = "uninitialised"
"""An attribute of the registers and memories to which the design gives no initial value."""
PLL = "tilewright_pll"
"""The black box that stands for each output of a vendor's clock generator."""
