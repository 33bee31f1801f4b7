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
# The examples on these pages open a window, which the tests of `ui` cover.
WITH_WINDOWS = ("playing.md", "blocks.md")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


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
    [tilewright, tilewright.twenty48, tilewright.blocks, lib, twenty48, blocks_gateware, boards],
)
def test_the_api_page_lists_exactly_the_public_names(module):
    page = (ROOT / "docs" / "api.md").read_text()
    (names,) = re.findall(rf"^\| `{module.__name__}` \|(.*)", page, re.M)
    assert sorted(re.findall(r"\w+", names)) == sorted(module.__all__)


def commands(page):
    """Those of one line follow each other in one folder."""
    text = "".join(blocks(page, "sh")).replace(" &&\n", " && ")
    return [line for line in text.splitlines() if line.startswith("tilewright ")]


@pytest.mark.parametrize(
    "line",
    [line for page in PAGES[1:] if page.name not in WITH_WINDOWS for line in commands(page.name)],
)
def test_the_command_examples(tmp_path, line):
    (tmp_path / "corner.py").write_text(*blocks("players.md", "python"))
    (tmp_path / "flat.py").write_text(*blocks("blocks-players.md", "python"))
    (tmp_path / "stripes.py").write_text(*blocks("fpga-blocks.md", "python"))
    (tmp_path / "counter.py").write_text(*blocks("fpga.md", "python"))
    for part in line.split(" && "):
        command = [sys.executable, "-P", "-m", *shlex.split(part)]
        finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr


@pytest.mark.parametrize(
    "line", [line for page in ("../README.md", *WITH_WINDOWS) for line in commands(page)]
)
def test_the_options_of_the_other_examples_exist(line):
    words = shlex.split(line, comments=True)
    command = [sys.executable, "-m", *words, "--help"]
    assert subprocess.run(command, capture_output=True).returncode == 0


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
