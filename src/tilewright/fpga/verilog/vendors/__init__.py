"""Stand-ins for what the vendors' tools supply: primitives, and the cores that wizards make."""
