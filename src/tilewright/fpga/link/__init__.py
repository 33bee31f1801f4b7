"""The PC's side of the gateware: 2048's serial protocol, and the picture of Blocks."""
