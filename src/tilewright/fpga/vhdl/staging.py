"""A project's VHDL in a scratch folder, where it is repaired until GHDL takes it."""

import functools
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence

from tilewright.core.errors import InputError
from tilewright.core.janitor import Workspace
from tilewright.fpga.verilog.outline import Outline
from tilewright.fpga.verilog.places import first_few
from tilewright.fpga.verilog.sources import Sources
from tilewright.fpga.verilog.text import Edit, parts_of, spliced
from tilewright.fpga.verilog.vendors.primitives import model_text
from tilewright.fpga.verilog.vendors.stand_ins import CLOCK_CORE
from tilewright.fpga.vhdl import confinement, dialect, ghdl, repairs
from tilewright.fpga.vhdl.components import with_components
from tilewright.fpga.vhdl.outline import VhdlOutline, code_of

_MOST_ROUNDS = 60
# Looking for memories in arrays of arrays can crash it.
_NO_MEMORIES = "-dm"
_DATA_FILE = re.compile(r'"([^"\n]*\.\w{1,5})"')
_OUR_FILE = re.compile(r"\b(\d+)\.vhd\b")


def _verilog_of(sources: Sources, name: str) -> str:
    """Gives the text of the module or the model with that name, in lower case."""
    if (path := {n.lower(): p for n, p in sources.modules.items()}.get(name)) is None:
        return model_text(name) or f"module {name};" * bool(CLOCK_CORE.search(name))
    units = () if path in sources.vhdl else Outline(path).units
    return next((unit.text for unit in units if unit.name.lower() == name), "")


class StagedVhdl:
    """File 0 is our own, and the others are numbered from 1."""

    def __init__(
        self, sources: Sources, space: Workspace, program: str, *, for_simulation: bool = False
    ) -> None:
        self._space, self._program, self._paths = space, program, sources.vhdl
        self.set_apart: list[str] = []
        """The entities that are to be translated alone, and then joined to the rest by name."""
        self._remarks: dict[str, dict[str, None]] = defaultdict(dict)
        self._may_set_apart = not for_simulation
        units = (unit for path in self._paths for unit in VhdlOutline(path).units)
        packages = {unit.name.lower() for unit in units}
        self.texts = [confinement.PACKAGE + repairs.PACKAGE]
        for path in self._paths:
            code = code_of(path, for_simulation=for_simulation)
            self.texts.append(dialect.for_2008(dialect.in_one_library(code, packages)))
            for name in _DATA_FILE.findall(code) if re.search(r"(?i)\bfile\b", code) else ():
                if (found := sources.references.find(name, [path]).path) and found.suffix != ".vhd":
                    shutil.copyfile(found, space.folder / parts_of(name)[-1])
        if not for_simulation:
            declared = set(re.findall(r"\bcomponent\s+(\w+)", " ".join(self.texts).lower()))
            verilog = functools.cache(functools.partial(_verilog_of, sources))
            self.texts = [with_components(text, verilog, declared) for text in self.texts]
        self.files = list(map(ghdl.file_name, range(len(self.texts))))

    def place(self, message: ghdl.Message) -> str:
        return f"{self._paths[message.file - 1].name}:{message.line}"

    @property
    def warnings(self) -> list[str]:
        """What the repairs had to assume."""
        kinds = self._remarks.items()
        return [type(wording)(each) for wording, alike in kinds for each in first_few(list(alike))]

    def in_users_words(self, said: str) -> str:
        names = {str(number): path.name for number, path in enumerate(self._paths, 1)}
        return _OUR_FILE.sub(lambda m: names.get(m[1], m[0]), said).replace(dialect.RENAMED, "")

    def command(self, verb: Sequence[str], arguments: Sequence[str]) -> list[str]:
        """Writes out the files as they are now, and gives GHDL's command line."""
        for number, text in enumerate(self.texts):
            safe = confinement.confined(text, self._paths[number - 1].name) if number else text
            (self._space.folder / self.files[number]).write_text(safe, "latin-1", "replace")
        return [self._program, *verb, "--std=08", *ghdl.OPTIONS, *arguments]

    def _set_apart(self, error: ghdl.Message) -> None:
        """Unbinds a component whose ports differ in type from its entity's. Vendors allow that."""
        if not (label := re.search(r'binding of component instance "(\w+)"', error.text)):
            return
        instance = rf"(?i)\b{label[1]}\s*:\s*(?:component\s+)?(\w+)\s+port\b"
        if found := re.search(instance, self.texts[error.file]):
            self.set_apart += [found[1]] * (found[1] not in self.set_apart)
            self.texts = [dialect.with_entity_apart(text, found[1]) for text in self.texts]

    def _repair(self, errors: Sequence[ghdl.Message]) -> bool:
        """Returns whether anything changed. Of two edits that overlap, one waits for next time."""
        before = list(self.texts)
        edits: dict[int, dict[Edit, None]] = defaultdict(dict)
        for error in errors:
            fault = repairs.repair(before, error)
            edits[error.file] |= dict.fromkeys(fault.edits)
            for line, wording, names in fault.remarks:
                said = f"{self.place(error._replace(line=line))}: {wording.format(*names)}"
                self._remarks[wording][self.in_users_words(said)] = None
        self.texts = [spliced(text, edits[number]) for number, text in enumerate(before)]
        for error in errors if self._may_set_apart else ():
            self._set_apart(error)
        return self.texts != before

    def run_until_sound(self, verb: Sequence[str], arguments: Sequence[str]) -> str:
        """Runs GHDL until it succeeds, and returns what it wrote."""
        for _ in range(_MOST_ROUNDS):
            has_succeeded, output = ghdl.run_ghdl(self.command(verb, arguments), self._space)
            reported = [each for each in ghdl.messages_in(output) if each.kind == "error"]
            errors = ghdl.lost_edges_in(output) if has_succeeded else reported
            if has_succeeded and not errors:
                return output
            if not errors and "netlists-memories" in output and _NO_MEMORIES not in verb:
                verb = [*verb, _NO_MEMORIES]
                continue
            if not errors and "disp_verilog" in output:
                before, self.texts = self.texts, dialect.with_one_way_ports(self.texts)
                if self.texts != before:
                    continue
                errors = ghdl.unjoined_drivers_in(output)
            if not self._repair(errors):
                break
        if errors:
            # One that ends in a colon goes on in the next lines.
            said = " ".join(
                each.text for each in errors[: 3 if errors[0].text.endswith(":") else 1]
            )
            said = re.sub(
                r'unit "(\w+)" not found in library "work"',
                r"\1 is in none of the VHDL files",
                said,
            )
            raise InputError(f"{self.place(errors[0])}: {self.in_users_words(said)}")
        if "textio" in output:
            raise InputError(
                "a file that the VHDL reads is missing, or ends before its memory is full"
            )
        crash = re.search(r"(?m)^(?:raised |\S*ghdl\S*:(?!warning|note)|error:).*", output)
        cause = self.in_users_words(crash[0] if crash else output.strip().rpartition("\n")[2])
        raise InputError(
            f"GHDL {ghdl.version_of(self._program)} itself failed on this design: {cause[:200]}. "
            "Its own repository, github.com/ghdl/ghdl, may have a release that takes it"
        )
