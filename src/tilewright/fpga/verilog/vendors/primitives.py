"""Our models of the vendors' primitives, for a design that uses them and has none of its own."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from pyslang.syntax import SyntaxKind as Kind

from tilewright.fpga.verilog.design import Design
from tilewright.fpga.verilog.outline import Outline
from tilewright.fpga.verilog.places import mark_for_model
from tilewright.fpga.verilog.strings import escaped
from tilewright.fpga.verilog.tree.syntax import span
from tilewright.fpga.verilog.vendors.pull_resistors import name_pull_resistors

# The primitives that differ from a model only in their names: the model, and what to rename in it.
_ALIASES: dict[str, tuple[str, dict[str, str]]] = {
    **{name: ("MMCME2_ADV", {}) for name in ("MMCME2_BASE", "PLLE2_ADV", "PLLE2_BASE", "PLL_ADV")},
    "PLL_BASE": ("MMCME2_ADV", {"CLKIN1": "CLKIN"}),
    **{name: ("DCM_SP", {}) for name in ("DCM", "DCM_BASE", "DCM_ADV")},
    **{name: ("BUFG", {}) for name in ("BUF", "BUFGP", "BUFH", "BUFIO", "IBUF", "IBUFG", "OBUF")},
    **{name: ("BUFG", {}) for name in ("IBUFDS", "IBUFGDS")},
    "BUFGMUX_CTRL": ("BUFGMUX", {}),
    "BUFHCE": ("BUFGCE", {}),
    **{name: ("BUFG", {"I": "in", "O": "out"}) for name in ("lcell", "global")},
    "EHXPLLJ": ("EHXPLLL", {}),
    "VLO": ("GND", {"G": "Z"}),
    "VHI": ("VCC", {"P": "Z"}),
    "dff": ("dffe", {}),
    "SB_PLL40_PAD": ("SB_PLL40_CORE", {"REFERENCECLK": "PACKAGEPIN"}),
    "SB_GB": ("BUFG", {"I": "USER_SIGNAL_TO_GLOBAL_BUFFER", "O": "GLOBAL_BUFFER_OUTPUT"}),
    "dcfifo": ("dcfifo_mixed_widths", {}),
}
_GATES = {"AND": "&", "NAND": "~&", "OR": "|", "NOR": "~|", "XOR": "^", "XNOR": "~^"}
_MOST_INPUTS = 5


def _gates() -> Iterator[tuple[str, str]]:
    """Yields Xilinx's gates, such as AND3, and AND3B1, whose first input is inverted."""
    for (kind, operator), count in itertools.product(_GATES.items(), range(2, _MOST_INPUTS + 1)):
        inputs = [f"I{number}" for number in range(count)]
        for inverted in range(1 if "X" in kind else count + 1):
            name = f"{kind}{count}B{inverted}".removesuffix("B0")
            terms = ", ".join("!" * (at < inverted) + each for at, each in enumerate(inputs))
            body = f"assign O = {operator}{{{terms}}};"
            yield name, f"module {name}(output O, input {', '.join(inputs)}); {body} endmodule"


@functools.cache
def _models() -> dict[str, tuple[str, str]]:
    """Gives the name and the text of each model, by its name in lower case."""
    paths = sorted(Path(__file__).with_name("models").glob("*.v"))
    texts = {unit.name: unit.text for path in paths for unit in Outline(path).units}
    texts.update(_gates())
    for name, (model, changes) in _ALIASES.items():
        texts[name] = texts[model]
        for old, new in {model: name, **changes}.items():
            texts[name] = re.sub(rf"\b{old}\b", escaped(new).replace("\\", r"\\"), texts[name])
    return {name.lower(): (name, text) for name, text in texts.items()}


def model_text(name: str) -> str:
    """Gives nothing if there is no such model."""
    return _models().get(name.lower(), ("", ""))[1]


def add_models(design: Design) -> None:
    """Appends the models that the design uses, and those that they use."""
    name_pull_resistors(design)
    while True:
        uses = defaultdict(list)
        for statement in design.find(Kind.HierarchyInstantiation):
            name = statement.type.valueText
            if name not in design.modules and (model := _models().get(name.lower())):
                uses[model[0]].append(span(statement.type)[0])
                if name != model[0]:
                    design.replace(statement.type, escaped(model[0]))
        for name in sorted(uses.keys() - design.modules.keys()):
            design.append(mark_for_model(design.text, uses[name]) + _models()[name.lower()][1])
        if not design.commit():
            return
