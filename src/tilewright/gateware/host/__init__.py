"""The PC's side of our gateware: it speaks 2048's serial protocol, and reads Blocks's picture."""
