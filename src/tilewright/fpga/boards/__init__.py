"""Development boards as data, and the pin files that put a design on one."""

from pathlib import Path

SHIPPED = Path(__file__).with_name("descriptions")
"""The folder of the boards that we describe. `--help` lists it, and loads none of them."""
