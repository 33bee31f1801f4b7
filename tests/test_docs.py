"""The manual's examples run, and its links lead somewhere."""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import tilewright
import tilewright.blocks
import tilewright.twenty48
from tilewright.gateware import blocks as blocks_gateware
from tilewright.gateware import boards, lib, twenty48

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_COMMANDS = ("commands.md", "players.md", "blocks-players.md", "fpga.md", "fpga-blocks.md")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def test_the_api_examples(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(
        "".join(blocks("api.md", "pycon")), {}, "api", None, 0
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 20) == (0, True)


@pytest.mark.parametrize(
    "module",
    [tilewright, tilewright.twenty48, tilewright.blocks, lib, twenty48, blocks_gateware, boards],
)
def test_the_api_page_lists_exactly_the_public_names(module):
    page = (ROOT / "docs" / "api.md").read_text()
    (names,) = re.findall(rf"^\| `{module.__name__}` \|(.*)", page, re.M)
    assert sorted(re.findall(r"\w+", names)) == sorted(module.__all__)


@pytest.mark.parametrize(
    "line", [line for page in WITH_COMMANDS for line in "".join(blocks(page, "sh")).splitlines()]
)
def test_the_command_examples(tmp_path, line):
    (tmp_path / "corner.py").write_text(*blocks("players.md", "python"))
    (tmp_path / "flat.py").write_text(*blocks("blocks-players.md", "python"))
    (tmp_path / "stripes.py").write_text(*blocks("fpga-blocks.md", "python"))
    (tmp_path / "counter.py").write_text(*blocks("fpga.md", "python"))
    command = [sys.executable, "-P", "-m", *shlex.split(line)]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / (name or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text(), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
