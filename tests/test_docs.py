"""The manual's examples run and print what it shows, and its links lead somewhere."""

import doctest
import importlib
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from docs import make_commands
from tests.manual import PAGES, ROOT, blocks_on, commands_in, files_on, is_shown_truly, name_of

# Options that cut a long example short, by the command's first words.
SMALL = {
    "solve": "--max-moves 3",
    "versus": "--games 1 --max-moves 3",
    "table build": "--estimate",
    "train 2048 --chance": "--size 4x3 --games 2",
    "train 2048 --resume": "--games 2",
    "bench --weights chances": "--size 4x3 --games 2 --max-moves 3 --jobs 1",
    "bench": "--games 2 --max-moves 3 --jobs 1",
    "train 2048": "--network 0123,4567 --games 20",
    "train blocks --rules versus": "--generations 1 --beam 1",
    "train blocks --rules tetrio": "--generations 1 --beam 1",
    "train blocks": "--generations 1 --games 1 --jobs 1",
}
# These need a second program or an extra. Other tests run them, and here their options are checked.
RUN_ELSEWHERE = ("bench --cluster", "fpga connect", "fpga prove", "fpga sim 2048 --pty")
WITH_TOOLS = ("fpga run", "fpga test", "fpga mark")
TYPED_BOARD = "2 2 0 0 / 4 0 0 0 / 16 2 2 0 / 2 8 16 2\n"
# The command, with a user who closes its window after ten frames.
TILEWRIGHT = """
import itertools, pygame, tilewright.cli.main
frames, get = itertools.count(), pygame.event.get
pygame.event.get = lambda: get() if next(frames) < 10 else [pygame.event.Event(pygame.QUIT)]
tilewright.cli.main.main()
"""
STATUS_BY_MARK = {"": 0, "long": 0, "figures vary": 0, "fails a check": 1, "bad input": 2}


def python_on(page):
    return "\n".join(block.text for block in blocks_on(page) if block.language == "pycon")


def save_files_of(page, folder):
    shutil.copytree(ROOT / "examples", folder / "examples")
    for name, text in files_on(page).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


@pytest.mark.parametrize("page", list(filter(python_on, PAGES)), ids=name_of)
def test_the_python_examples(page, tmp_path, monkeypatch):
    save_files_of(page, tmp_path)
    monkeypatch.chdir(tmp_path)
    examples = doctest.DocTestParser().get_doctest(python_on(page), {}, name_of(page), None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted > 0) == (0, True)


def test_the_api_pages_list_exactly_the_public_names():
    text = "".join(page.read_text("utf-8") for page in PAGES if page.name.startswith("api"))
    rows = re.findall(r"^\| `(tilewright[\w.]*)` \|(.*)", text, re.M)
    assert len(rows) >= 8
    for module, names in rows:
        assert sorted(re.findall(r"\w+", names)) == sorted(importlib.import_module(module).__all__)


def test_the_page_of_commands_is_made_from_the_code():
    assert make_commands.PAGE.read_text("utf-8") == make_commands.whole_page(), "run make docs"


def examples():
    for page in PAGES:
        for block in blocks_on(page):
            if commands := commands_in(block):
                needs_yosys = any(" ".join(each.arguments[:2]) in WITH_TOOLS for each in commands)
                yield pytest.param(
                    page,
                    block.mark,
                    commands,
                    id=f"{page.name}: {shlex.join(commands[0].arguments)}",
                    marks=[pytest.mark.tools] if needs_yosys else [],
                )


def added_options(arguments, mark):
    line = " ".join(arguments)
    if line.startswith(RUN_ELSEWHERE):
        return ["--help"]
    small = (options for start, options in SMALL.items() if line.startswith(start))
    return next(small, "").split() if mark == "long" else []


@pytest.mark.slow
@pytest.mark.parametrize(("page", "mark", "commands"), list(examples()))
def test_the_command_examples(run_forked, monkeypatch, tmp_path, home, page, mark, commands):
    """The commands of a block follow each other in one folder, for a user with some past games."""
    shutil.copytree(ROOT / "tests" / "samples" / "home-v1", home)
    save_files_of(page, tmp_path)
    # An example may start `tilewright tbp` as a bot.
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    for arguments, shown in commands:
        added = added_options(arguments, mark)
        typed = TYPED_BOARD if "--follow" in arguments else ""
        code, out, err = run_forked(TILEWRIGHT, arguments + added, cwd=tmp_path, stdin=typed)
        report = f"$ tilewright {shlex.join(arguments + added)}\n{err}{out}"
        assert code == (STATUS_BY_MARK[mark] if arguments is commands[-1].arguments else 0), report
        if shown and mark != "long" and not added:
            assert is_shown_truly(shown, out, err, figures_vary=mark == "figures vary"), report


@pytest.mark.parametrize(
    ("shown", "figures_vary", "is_true"),
    [
        ("score 12\ntook 0.5 s\n", False, True),
        ("slow\nscore 12\n...\n", False, True),
        ("score 13\ntook 0.5 s\n", False, False),
        ("score 12\n", False, False),
        ("score 12\ntook 10.25 s\n", True, True),
        ("score 12\ntook 0.5 ms\n", True, False),
    ],
)
def test_the_comparison_of_output(shown, figures_vary, is_true):
    out, err = "score 12\ntook 0.5 s\n", "slow\n"
    assert is_shown_truly(shown, out, err, figures_vary=figures_vary) == is_true


def test_no_command_example_is_overlooked():
    for page in PAGES:
        written = re.findall(r"^ *(?:\$ )?tilewright [a-z-]", page.read_text("utf-8"), re.M)
        run = [command for block in blocks_on(page) for command in commands_in(block)]
        assert len(run) >= len(written), name_of(page)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links(page):
    text = page.read_text("utf-8")
    links = re.findall(r"\]\((?!https:)([^)]*)\)", text) + re.findall(r'src="([^"]*)"', text)
    for name, _, anchor in (link.partition("#") for link in links):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        if anchor:
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ], name


def test_the_source_names_only_pages_that_exist():
    for path in [*(ROOT / "src").rglob("*.py"), *(ROOT / "benchmarks").glob("*.py")]:
        for name in re.findall(r"docs/[\w/-]+\.md", path.read_text("utf-8")):
            assert (ROOT / name).exists(), f"{path.name} names {name}"


def test_the_internals_name_only_files_that_exist():
    source = ROOT / "src" / "tilewright"
    for page in (ROOT / "docs" / "internals").glob("*.md"):
        paths = re.findall(r"`([\w.][\w/.-]*(?:/|\.py))`", page.read_text("utf-8"))
        for path in set(paths) - {".systems/"}:
            is_found = (ROOT / path).exists() or any(source.rglob(path.rstrip("/")))
            assert is_found or any((ROOT / "tests").rglob(path)), f"{page.name} names {path}"
