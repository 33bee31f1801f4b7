"""The JSON view of every result. Its keys are documented, so scripts depend on them."""
