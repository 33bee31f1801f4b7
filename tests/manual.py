"""The manual's pages, and the examples on them. docs/internals/testing.md has the conventions."""

import doctest
import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])

_BLOCK = re.compile(r"^(?:<!-- (.*) -->\n)?```(\w*)\n((?s:.*?))^```", re.M)


class Block(NamedTuple):
    """A fenced block, with the mark in the comment before it."""

    mark: str
    language: str
    text: str


class Command(NamedTuple):
    """The arguments of `tilewright`, and the output that the page shows for them, if any."""

    arguments: list
    shown: str


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_on(page):
    return [Block(*found) for found in _BLOCK.findall(page.read_text("utf-8"))]


def files_on(page):
    """The files that a page tells its reader to save: each has its name in a first comment."""
    return {
        named[1]: block.text
        for block in blocks_on(page)
        if (named := re.match(r"(?:#|//) ([\w/-]+\.\w+)\n", block.text))
    }


def commands_in(block):
    text = re.sub(r"^((?:\$ )?tilewright(?:.*\\\n)+)", _on_one_line, block.text, flags=re.M)
    if block.language == "console":
        steps = [step.partition("\n")[::2] for step in re.split(r"^\$ ", text, flags=re.M)]
    else:
        steps = [(line, "") for line in re.split(r"\n|&&", text) if block.language == "sh"]
    return [
        Command(shlex.split(line, comments=True)[1:], shown)
        for line, shown in steps
        if line.split()[:1] == ["tilewright"]
    ]


def _on_one_line(continued):
    return continued[0].replace("\\\n", " ")


def is_shown_truly(shown, out, err, *, figures_vary):
    """Whether a page shows what a command printed. `...` stands for what it leaves out.

    The time that a search took is never compared.
    """

    def lines(text):
        # The pages show paths and scripts as they are on Linux.
        text = text.replace("\\", "/").replace(".bat ", ".sh ")
        text = re.sub(r"(?<= )[\d.]+ s\)", "# s)", text)
        if figures_vary:
            text = re.sub(r" +", " ", re.sub(r"[-+]?\d[\d,.]*(e[-+]\d+)?[kMG]?", " # ", text))
        return [line.strip() if figures_vary else line.rstrip() for line in text.splitlines()]

    # A page may leave out notes and warnings, and may show them at any place.
    notes = set(lines(err)) - set(lines(out))
    wanted = "\n".join(line for line in lines(shown) if line not in notes).strip("\n")
    printed = "\n".join(lines(out)).strip("\n")
    return doctest.OutputChecker().check_output(wanted, printed, doctest.ELLIPSIS)
