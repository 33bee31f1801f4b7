"""What this package needs to be told about a design. `fpga.project` finds it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from tilewright.fpga.verilog.preprocessing.directives import PreprocessedFile

ABSENT = "but is not there"
"""Ends the reason for a module whose file is listed in the project."""


class Found(NamedTuple):
    """The file that a name in the design means, if there is one, and any doubts about it."""

    path: Path | None
    warnings: list[str]


class FileFinder(Protocol):
    def find(self, name: str, sources: Sequence[Path]) -> Found:
        """Looks for a header or a memory image, first beside the `sources` that name it."""


@dataclass(frozen=True, kw_only=True)
class Sources:
    """The preprocessed Verilog of a design, and its VHDL."""

    code: tuple[PreprocessedFile, ...]
    """The source files in the order to read them, with their directives carried out."""
    top: str
    modules: Mapping[str, Path]
    """The file of each module that the design needs."""
    unavailable: Mapping[str, str]
    """Why a module, named in lower case, cannot be had. Each reason goes on from the name."""
    references: FileFinder
    vhdl: tuple[Path, ...] = ()
    """The VHDL files that the design needs, each after those that it uses."""
    vhdl_roots: tuple[str, ...] = ()
    """The entities that are the top, or that Verilog modules use."""
