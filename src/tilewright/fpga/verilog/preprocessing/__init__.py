"""The Verilog preprocessor: macros, conditional compilation and included headers."""
