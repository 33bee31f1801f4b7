"""The whole design as one text and its syntax tree, and the edits that repair it."""

import functools
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from pyslang import Bag, Diagnostic
from pyslang.analysis import AnalysisFlags, AnalysisManager, AnalysisOptions
from pyslang.ast import Compilation, CompilationFlags, CompilationOptions, SymbolKind, VisitAction
from pyslang.syntax import SyntaxKind as Kind

from tilewright.core.errors import InputError
from tilewright.fpga.pinout import Fatal
from tilewright.fpga.verilog.places import MARK, first_few, mark_at, place_at, with_place
from tilewright.fpga.verilog.text import Edit, spliced
from tilewright.fpga.verilog.tree.scopes import Scopes
from tilewright.fpga.verilog.tree.signals import MODULE_LEVEL
from tilewright.fpga.verilog.tree.syntax import Node, find, message_of, parse, span

MOST_INSTANCES = 100_000


def _offset(where: Node | int) -> int:
    return where if isinstance(where, int) else span(where)[0]


class Design:
    """A design under repair. Edits and warnings are collected, and `commit` makes the edits."""

    def __init__(self, text: str, files: Sequence[Path], top: str) -> None:
        self.top = top
        self._files, self.file_names = files, [path.name for path in files]
        self._edits: list[Edit] = []
        self._warnings: dict[str, dict[str, None]] = defaultdict(dict)
        self._parse(text)

    def _parse(self, text: str) -> None:
        self.text, self.tree = text, parse(text)
        for derived in ("scopes", "compilation", "diagnostics"):
            vars(self).pop(derived, None)
        root: Node = self.tree.root
        members = root.members if root.kind == Kind.CompilationUnit else [root]
        self.modules: dict[str, Node] = {
            each.header.name.valueText: each
            for each in members
            if each.kind == Kind.ModuleDeclaration
        }

    def find(self, *kinds: Kind) -> list[Node]:
        return find(self.tree.root, *kinds)

    def place(self, where: Node | int) -> str:
        return place_at(self.text, _offset(where), self.file_names)

    def file_at(self, offset: int) -> Path | None:
        mark = mark_at(self.text, offset)
        return [None, *self._files][int(mark[1])] if mark else None

    @functools.cached_property
    def scopes(self) -> Scopes:
        return Scopes(self.tree.root)

    @functools.cached_property
    def compilation(self) -> Compilation:
        """The design as slang elaborates it, with types and the parameters' values."""
        options = CompilationOptions()
        options.topModules, options.errorLimit = {self.top}, 0
        options.flags = CompilationFlags.AllowUseBeforeDeclare
        # slang makes a whole array of instances at once, before they can be counted.
        arrays = (each.decl for each in self.find(Kind.HierarchicalInstance) if each.decl)
        dimensions = max((len(each.dimensions) for each in arrays), default=0)
        options.maxInstanceArray = int(MOST_INSTANCES ** (1 / max(1, dimensions)))
        compilation = Compilation(Bag([options]))
        compilation.addSyntaxTree(self.tree)
        self._count_instances(compilation)
        return compilation

    @functools.cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """All that slang has to say, with what it finds of drivers and uses."""
        found, options = list(self.compilation.getAllDiagnostics()), AnalysisOptions()
        options.flags = AnalysisFlags.CheckUnused
        # The diagnostics point into its memory, so it must be kept.
        self._analysis = AnalysisManager(options)
        self.compilation.freeze()
        self._analysis.analyze(self.compilation)
        self.compilation.unfreeze()
        return [*found, *self._analysis.getDiagnostics()]

    def _count_instances(self, compilation: Compilation) -> None:
        """Stops a design that keeps doubling, before slang has elaborated all of it."""
        offsets = []

        def count(symbol: Node) -> VisitAction:
            offsets.append(symbol.location.offset)
            return VisitAction.Interrupt if len(offsets) > MOST_INSTANCES else VisitAction.Advance

        visitors = dict.fromkeys((SymbolKind.Instance, SymbolKind.GenerateBlock), count)
        compilation.getRoot().visit(lookup_table=visitors)
        if len(offsets) > MOST_INSTANCES:
            limit = f"the limit of {MOST_INSTANCES:,} instances and generate blocks"
            raise self.error(offsets[-1], f"here the design passes {limit}")

    def is_model(self, where: Node | int) -> bool:
        return bool((mark := mark_at(self.text, _offset(where))) and mark[3])

    def error(self, where: Node | int, message: str) -> InputError:
        return InputError(with_place(self.place(where), message))

    def check_syntax(self) -> None:
        if errors := [each for each in self.tree.diagnostics if each.isError()]:
            first = min(errors, key=lambda each: each.location.offset)
            raise self.error(first.location.offset, message_of(first, self.tree))

    def warn(self, where: Node | int, wording: str, *names: object) -> None:
        """Notes a warning, with the `names` in the wording's braces. Our models get none."""
        if not self.is_model(where):
            self.warn_anywhere(where, wording, *names)

    def warn_anywhere(self, where: Node | int, wording: str, *names: object) -> None:
        """Warns even in what was made from VHDL, which otherwise counts as a model."""
        self._warnings[wording][with_place(self.place(where), wording.format(*names))] = None

    def object_to(self, where: Node | int, wording: str, *names: object) -> None:
        """Is like `warn`, for what a vendor's tool would refuse."""
        self.warn(where, Fatal(wording), *names)

    @property
    def warnings(self) -> list[str]:
        kinds = self._warnings.items()
        return [type(wording)(each) for wording, alike in kinds for each in first_few(list(alike))]

    def splice(self, start: int, end: int, text: str) -> None:
        """Replaces a stretch of the text. What follows keeps its line in the user's file."""
        marks = [mark[0] for mark in MARK.finditer(self.text, start, end)]
        self._edits.append((start, end, f"{text}\n{marks[-1]}" if marks else text))

    def replace(self, node: Node, text: str) -> None:
        self.splice(*span(node), f" {text} ")

    def before(self, node: Node, text: str) -> None:
        self.splice(span(node)[0], span(node)[0], f" {text} ")

    def after(self, node: Node, text: str) -> None:
        self.splice(span(node)[1], span(node)[1], f" {text} ")

    def wrap(self, node: Node, opening: str, closing: str) -> None:
        self.before(node, opening)
        self.after(node, closing)

    def declare_before(self, block: Node, declarations: str) -> None:
        """Adds declarations before an always block, even one that is alone in a generate arm."""
        if block.parent.kind in MODULE_LEVEL:
            self.before(block, declarations)
        else:
            self.wrap(block, f"begin {declarations}", "end")

    def append(self, text: str) -> None:
        self.splice(len(self.text), len(self.text), f"\n{text}")

    def edited(self) -> str:
        """Gives the text with the edits made, and does not parse it."""
        return spliced(self.text, self._edits)

    def commit(self) -> bool:
        """Makes the edits, after which all nodes are stale. Returns whether there were any."""
        if not self._edits:
            return False
        self._parse(self.edited())
        self._edits = []
        return True
