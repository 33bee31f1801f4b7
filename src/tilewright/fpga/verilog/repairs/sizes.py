"""Refuses an array that is too large to run, by its name and before Yosys fills the memory."""

from pyslang import Diags
from pyslang.ast import SymbolKind
from pyslang.syntax import SyntaxKind as Kind

from tilewright.core.errors import InputError
from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.tree.syntax import find, span

# Yosys writes a memory's contents as one string, and its runtime can write no longer one.
MOST_BITS = (1 << 27) - 1024

_BEYOND_SLANG = (Diags.ObjectTooLarge, Diags.ArrayDimTooLarge, Diags.PackedTypeTooLarge)
_ADVICE = "an FPGA on these boards holds less than 1 MB, so give it fewer or narrower words"


def _too_large(design: Design, offset: int, name: str, size: str) -> InputError:
    subject = "this memory" if design.is_model(offset) else name
    return design.error(offset, f"{subject} is too large{size}; {_ADVICE}")


def check_sizes(design: Design) -> None:
    """Refuses huge arrays, and warns of one whose bound has overflowed to leave it two words."""
    for diagnostic in design.compilation.getAllDiagnostics():
        if diagnostic.code == Diags.MaxInstanceArrayExceeded:
            raise design.error(diagnostic.location.offset, "this array has too many instances")
        if diagnostic.code in _BEYOND_SLANG:
            offset = diagnostic.location.offset
            names = (each.name for each in design.find(Kind.Declarator) if span(each)[1] > offset)
            raise _too_large(design, offset, next((n.valueText for n in names), "this"), "")
    variables = find(design.compilation.getRoot(), SymbolKind.Variable)
    for array in (each for each in variables if each.type.isUnpackedArray):
        offset, bits = array.location.offset, array.type.bitstreamWidth
        if bits > MOST_BITS:
            size = f": it has {bits / (8 << 20):,.0f} MB"
            raise _too_large(design, offset, array.name, size)
        bounds = array.type.fixedRange if array.type.hasFixedRange else None
        if bounds and {bounds.left, bounds.right} == {0, -1}:
            wording = "{} has only the words 0 and -1, since its size is 0 or does not fit 32 bits"
            design.warn(offset, wording, array.name)
