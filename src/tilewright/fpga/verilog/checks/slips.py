"""Those of slang's warnings that nearly always mean a bug, each with what to try."""

import re

from pyslang import Diags

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.tree.syntax import message_of

_WORDINGS = {
    Diags.VectorLiteralOverflow: "this number does not fit its size, so its top bits are lost; "
    "give it more bits",
    Diags.ConsecutiveComparison: "a < b < c compares the 0 or 1 of a < b with c; "
    "write a < b && b < c",
    Diags.BitwiseRelPrecedence: "a & b == c means a & (b == c); write (a & b) == c",
    Diags.MisleadingIndentation: "this statement is not part of the if or loop above it; "
    "add begin and end if it should be",
    Diags.EmptyBody: "this ; is the whole body of its if or loop; take it out",
    Diags.CaseDup: "an earlier arm of the case has this value, so this one is never taken",
    Diags.CaseOutsideRange: "the case's selector is too narrow for this value, "
    "so this arm is never taken",
}
_CHANGE = re.compile(r"changes value from (?:\d+'s?([bdh]))?([0-9a-f]+) to ")
_STRING = re.compile(r'[<= ]*"')
_BASES = {"b": 2, "h": 16}


def _warn_of_cut_constant(design: Design, offset: int, message: str) -> None:
    """Leaves alone -1 and ~0, by which people mean all ones."""
    if (change := _CHANGE.search(message)) and (
        target := re.search(r"to '[^']*?(\[.*?\])?'", message)
    ):
        value = int(change[2], _BASES.get(change[1], 10))
        high, low = map(int, re.findall(r"-?\d+", target[1] or "[0:0]")[:2])
        width = abs(high - low) + 1
        if value >> width and value < 1 << 31:
            wording = "{:,} needs {} bits, so in {} it becomes {:,}; widen the signal"
            design.warn(offset, wording, value, value.bit_length(), width, value % (1 << width))


def check_slips(design: Design) -> None:
    for diagnostic in design.diagnostics:
        is_string = _STRING.match(design.text, diagnostic.location.offset)
        if diagnostic.code in _WORDINGS:
            design.warn(diagnostic.location.offset, _WORDINGS[diagnostic.code])
        elif diagnostic.code == Diags.ConstantConversion and not is_string:
            message = message_of(diagnostic, design.tree)
            _warn_of_cut_constant(design, diagnostic.location.offset, message)
