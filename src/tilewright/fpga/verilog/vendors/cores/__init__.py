"""Verilog for the cores that vendors' wizards make, from the settings that they save."""

from pathlib import Path

from tilewright.core.files import prefixing_errors
from tilewright.fpga.verilog.strings import encoded_as_source
from tilewright.fpga.verilog.text import read_text, read_verilog
from tilewright.fpga.verilog.vendors.cores import quartus, xilinx
from tilewright.fpga.verilog.vendors.cores.xilinx_settings import UnsupportedCoreError

__all__ = ["SUFFIXES", "UnsupportedCoreError", "is_description", "verilog_of"]

SUFFIXES = (".xci", ".xco")


def is_description(path: Path) -> bool:
    """Tells whether the file holds a wizard's settings rather than Verilog that can be run."""
    if path.suffix.lower() in SUFFIXES:
        return True
    may_be = path.stem.endswith("_bb") or path.suffix.lower() == ".vhd"
    return may_be and quartus.has_settings(read_text(path))


def verilog_of(path: Path) -> str:
    """Gives a source's own text, or for a core's description, a module that stands for it."""
    if not is_description(path):
        return read_verilog(path)
    text, name = read_text(path), path.stem.removesuffix("_bb")
    with prefixing_errors(path):
        is_xilinx = path.suffix.lower() in SUFFIXES
        module = xilinx.module(path, text) if is_xilinx else quartus.module(name, text)
    return encoded_as_source(module)
