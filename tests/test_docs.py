"""The manual's examples run, and its links lead somewhere."""

import doctest
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

import tilewright
import tilewright.blocks
import tilewright.twenty48
import tilewright.twenty48.tables
from tilewright.gateware import blocks as blocks_gateware
from tilewright.gateware import boards, lib, twenty48

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

# Options that cut a long example short, by the command's first words. The long examples are the
# indented ones and the README's. Those in the other `sh` blocks run as they are written.
SMALL = {
    "bench": "--games 2 --max-moves 3 --jobs 1",
    "solve": "--max-moves 3",
    "versus": "--games 1 --max-moves 3",
    "table build": "--estimate",
    "train 2048": "--network 0123,4567 --games 20",
    "train blocks --rules versus": "--generations 1 --beam 1",
    "train blocks": "--generations 1 --games 1 --jobs 1",
}
# These need a second program or an extra. Other tests run them, and here their options are checked.
RUN_ELSEWHERE = ("bench --cluster", "fpga connect", "fpga prove", "fpga sim 2048 --pty")
# The files that the pages tell a reader to save.
SAVED_FROM = {
    "corner.py": "players.md",
    "flat.py": "blocks-players.md",
    "stripes.py": "fpga-blocks.md",
    "counter.py": "fpga.md",
}
TYPED_BOARD = "2 2 0 0 / 4 0 0 0 / 16 2 2 0 / 2 8 16 2\n"
# The command, with a user who closes its window after ten frames.
TILEWRIGHT = """
import itertools, pygame, tilewright.cli.main
frames, get = itertools.count(), pygame.event.get
pygame.event.get = lambda: get() if next(frames) < 10 else [pygame.event.Event(pygame.QUIT)]
tilewright.cli.main.main()
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


@pytest.mark.parametrize("page", ["api.md", "environments.md"])
def test_the_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        "".join(blocks(page, "pycon")), {}, "api", None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 8) == (0, True)


@pytest.mark.parametrize(
    "module",
    [
        *(tilewright, tilewright.twenty48, tilewright.twenty48.tables, tilewright.blocks),
        *(lib, twenty48, blocks_gateware, boards),
    ],
)
def test_the_api_page_lists_exactly_the_public_names(module):
    page = (ROOT / "docs" / "api.md").read_text("utf-8")
    (names,) = re.findall(rf"^\| `{module.__name__}` \|(.*)", page, re.M)
    assert sorted(re.findall(r"\w+", names)) == sorted(module.__all__)


def commands_in(block):
    """The arguments of each `tilewright` command."""
    lines = re.split(r"\n|&&", block.replace("\\\n", " "))
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.split()[:1] == ["tilewright"]
    ]


def examples():
    """Each block of commands, and whether it is a long one."""
    for page in PAGES:
        found = re.findall(
            r"^```(\w*)\n(.*?)^```|((?:^ {4}[^\n]*\n)+)", page.read_text("utf-8"), re.M | re.S
        )
        for language, fenced, indented in found:
            if commands := commands_in(fenced if language == "sh" else indented):
                is_long = bool(indented) or page.name == "README.md"
                needs_yosys = any(each[:2] == ["fpga", "run"] for each in commands)
                yield pytest.param(
                    commands,
                    is_long,
                    id=f"{page.name}: {shlex.join(commands[0])}",
                    marks=[pytest.mark.tools] if needs_yosys else [],
                )


def added_options(arguments, is_long):
    line = " ".join(arguments)
    if line.startswith(RUN_ELSEWHERE):
        return ["--help"]
    small = (options for start, options in SMALL.items() if line.startswith(start))
    return next(small, "").split() if is_long else []


@pytest.mark.parametrize(("commands", "is_long"), list(examples()))
def test_the_command_examples(run_forked, monkeypatch, tmp_path, home, commands, is_long):
    """The commands of a block follow each other in one folder, for a user with some past games."""
    shutil.copytree(ROOT / "tests" / "samples" / "home-v1", home)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for name, page in SAVED_FROM.items():
        (tmp_path / name).write_text(*blocks(page, "python"))
    # An example may start `tilewright tbp` as a bot.
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}")
    for arguments in commands:
        added = added_options(arguments, is_long)
        typed = TYPED_BOARD if "--follow" in arguments else ""
        finished = run_forked(TILEWRIGHT, arguments + added, cwd=tmp_path, stdin=typed)
        assert finished.code == 0, f"{shlex.join(arguments + added)}\n{finished.err}"


def test_no_command_example_is_overlooked():
    written = sum(
        len(re.findall(r"^ *tilewright ", page.read_text("utf-8"), re.M)) for page in PAGES
    )
    assert sum(len(example.values[0]) for example in examples()) >= written > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
