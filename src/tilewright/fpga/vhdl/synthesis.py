"""Has GHDL turn a project's VHDL into Verilog."""

import re
from collections.abc import Iterator

from tilewright.core.errors import InputError
from tilewright.core.janitor import workspace
from tilewright.fpga.verilog.places import first_few
from tilewright.fpga.verilog.sources import Sources
from tilewright.fpga.verilog.text import line_at
from tilewright.fpga.verilog.translated import NO_VHDL, Translated
from tilewright.fpga.vhdl import dialect, ghdl
from tilewright.fpga.vhdl.generated import modules_in
from tilewright.fpga.vhdl.outline import VhdlOutline, declared_ports
from tilewright.fpga.vhdl.staging import StagedVhdl

# Version 2 was seen to lose registers without a word.
_LEAST_VERSION = 4
# -de leaves an index as one operation, which would else become a gate for each element.
_OPTIONS = ("-de", "--out=verilog", "--no-formal", "--latches")
_MOST_LINES = 150_000
_RANGE = re.compile(r"\(\s*(\d{1,9})\s+(to|downto)\s+(\d{1,9})\s*\)", re.I)


def _warnings(staged: StagedVhdl, log: str) -> list[str]:
    return first_few(
        [
            f"{staged.place(each)}: nothing drives {name[1]}, so it is 0; assign it"
            for each in dict.fromkeys(ghdl.messages_in(log))
            if each.warning == "nowrite"
            and (name := re.search(r'"(\w+)" is never assigned and', each.text))
        ]
    )


def _check_size(root: str, output: str) -> None:
    if output.count("\n") > _MOST_LINES:
        raise InputError(
            f"GHDL makes more than {_MOST_LINES:,} lines of {root}; look for a long loop, "
            "or for a large array that is indexed in many places"
        )


def _port_indices(entity: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    """GHDL numbers every vector down to 0, but a pin file goes by the declaration."""
    for name, declaration in declared_ports(entity):
        if bounds := _RANGE.search(declaration):
            step = 1 if bounds[2].lower() == "downto" else -1
            yield name, tuple(range(int(bounds[3]), int(bounds[1]) + step, step))


def translate_vhdl(sources: Sources) -> Translated:
    """Gives Verilog for each entity that is the top, or that a Verilog module uses."""
    if not sources.vhdl:
        return NO_VHDL
    program = ghdl.require_ghdl(f"{sources.vhdl[-1].name} is in VHDL", _LEAST_VERSION)
    outlines = list(map(VhdlOutline, sources.vhdl))
    places = {
        unit.name.lower(): f"{number}:{line_at(outline.code, unit.start)}"
        for number, outline in enumerate(outlines, 1)
        for unit in outline.units
    }
    others = [name for name, path in sources.modules.items() if path not in sources.vhdl]
    modules: dict[str, str] = {}
    warnings: list[str] = []
    with workspace() as space:
        staged = StagedVhdl(sources, space, program)
        while roots := [
            name for name in (*sources.vhdl_roots, *staged.set_apart) if name not in modules
        ]:
            root = roots[0]
            entity = root + dialect.APART * (root in staged.set_apart)
            output = staged.run_until_sound(["synth"], [*_OPTIONS, *staged.files, "-e", entity])
            _check_size(root, output)
            found = modules_in(output, places, [*others, *staged.set_apart])
            *_, own = found
            text = found.pop(own).replace(f"module {own}", f"module {root}", 1)
            modules |= found | {root: text}
            warnings += _warnings(staged, output)
    top = "".join(outline.text_of(sources.top) for outline in outlines)
    indices = dict(_port_indices(top))
    ports = {name.lower(): (name, indices.get(name, ())) for name, _ in declared_ports(top)}
    return Translated("".join(modules.values()), sources.vhdl, [*staged.warnings, *warnings], ports)
