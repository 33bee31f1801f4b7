"""Which copy of a header or an image a name means, and what a design may not read."""

import re
from pathlib import Path

import pytest

from tests.fpga.verilog.folders import CLOCK_PIN, write
from tilewright.core.errors import InputError
from tilewright.fpga.project.discovery import find_project

TOP = "module top(input clk); inner i(clk); endmodule"
INNER = "module inner(input c); wire w = c; endmodule"
PLAIN = {"src/top.v": TOP, "src/inner.v": INNER, "pins.xdc": CLOCK_PIN}
REFUSAL = r" is outside .*student\. A design may read only under .* --root"


def qsf(**settings):
    settings = {"TOP_LEVEL_ENTITY": "top", **settings}
    return "".join(f'set_global_assignment -name {k} "{v}"\n' for k, v in settings.items())


def look_up(folder, name, copies, **settings):
    files = PLAIN | {path: path for path in copies} | {"lab.qsf": qsf(**settings)}
    path, warnings = find_project([write(folder, files)]).references.find(
        name, [folder / "src/top.v"]
    )
    return path and path.relative_to(folder).as_posix(), warnings


@pytest.mark.parametrize(
    ("name", "copies", "settings", "is_a_guess"),
    [
        ("x.mif", ["mem/x.mif", "backup/x.mif"], {"MIF_FILE": "mem/x.mif"}, False),
        ("x.mif", ["mem/x.mif", "src/x.mif"], {"MIF_FILE": "mem/x.mif"}, True),
        ("x.mif", ["deep/down/x.mif", "old/x.mif"], {}, True),
        ("x.mif", ["src/X.MIF", "a/x.mif"], {}, False),
        ("x.mif", ["b/x.mif", "a/x.mif"], {"SEARCH_PATH": "b"}, False),
        ("../b/x.mif", ["b/x.mif", "a/x.mif"], {"MIF_FILE": "a/x.mif"}, False),
        ("C:\\lab\\b\\x.mif", ["b/x.mif", "a/x.mif"], {}, False),
        ("/home/me/test/x.mif", ["test/x.mif", "a/x.mif"], {}, False),
        ("mem/x.mif", ["data/x.mif", "backup/mem/x.mif"], {}, True),
        ("b/x.mif", ["a/x.mif"], {}, True),
        ("C:/lab/b/x.mif", ["a/x.mif"], {}, True),
        ("C:/Desktop/x.mif", ["src/x.mif"], {}, False),
        ("x.vh", ["src/x.vh", "a/x.vh"], {"VERILOG_FILE": "a/x.vh"}, False),
    ],
)
def test_the_first_copy_is_the_one_meant(tmp_path, name, copies, settings, is_a_guess):
    path, warnings = look_up(tmp_path, name, copies, **settings)
    assert (path, len(warnings)) == (copies[0], is_a_guess)


def test_a_tie_is_an_error_unless_the_copies_agree(tmp_path):
    copies = f"{Path('a/x.mif')} or {Path('b/x.mif')}"
    with pytest.raises(InputError, match=re.escape(f"'x.mif' could be the one in {copies}")):
        look_up(tmp_path, "x.mif", ["a/x.mif", "b/x.mif"])
    write(tmp_path, {"b/x.mif": "a/x.mif\r\n"})
    assert look_up(tmp_path, "x.mif", []) == ("a/x.mif", [])


def test_a_header_and_a_macro_come_from_outside_the_backup(tmp_path):
    top = '`include "a.vh"\n' + TOP.replace("(clk);", "(`A + `B);")
    files = {"backup/a.vh": "`define A 1", "inc/2/a.vh": "`define A 2", "src/top.v": top}
    files |= {"backup/b.v": "`define B 3", "inc/2/b.v": "`define B 4"}
    project = find_project([write(tmp_path, PLAIN | files)])
    assert "i(2 + 4)" in project.code[-1].text
    assert [warning.partition(" is taken")[0] for warning in project.warnings] == [
        "Macro B",
        "top.v:1: 'a.vh'",
    ]


@pytest.fixture
def student(tmp_path):
    write(tmp_path / "teacher", {"inner.v": INNER, "secret.vh": "", "pins.xdc": CLOCK_PIN})
    return write(tmp_path / "student", PLAIN)


def link(path, target):
    path.unlink(missing_ok=True)
    try:
        path.symlink_to(target, target.is_dir())
    except OSError:
        pytest.skip("this user may not make links")
    if not path.is_symlink():
        pytest.skip("this system makes no links")


@pytest.mark.parametrize(
    "directive",
    [
        '`include "../../teacher/secret.vh"',
        '`include "..\\TEACHER\\secret.vh"',
        '`include "{teacher}/secret.vh"',
        "`include <{teacher}/secret.vh>",
        '`define F "{teacher}/secret.vh"\n`include `F',
        '`define IN(x) `inc``lude x\n`IN("../teacher/secret.vh")',
        '`define F(x) `"../x/secret.vh`"\n`include `F(teacher)',
    ],
)
def test_an_include_outside_is_refused(student, directive):
    write(student, {"src/top.v": directive.format(teacher=student.parent / "teacher") + "\n" + TOP})
    with pytest.raises(InputError, match=r"^top\.v:\d: .*secret\.vh" + REFUSAL):
        find_project([student])
    assert (
        student.parent / "teacher/secret.vh" in find_project([student], root=student.parent).files
    )


def test_an_include_that_is_switched_off_is_not_followed(student):
    write(student, {"src/top.v": '`ifdef NO\n`include "../teacher/secret.vh"\n`endif\n' + TOP})
    assert len(find_project([student]).files) == 3


@pytest.mark.parametrize("given", ["", "lab.qsf"])
def test_a_project_file_lists_nothing_outside(student, given):
    write(student, {"lab.qsf": qsf(VERILOG_FILE="../teacher/inner.v")})
    with pytest.raises(InputError, match=r"^lab\.qsf: .*inner\.v" + REFUSAL):
        find_project([student / given])
    project = find_project([student / given], root=student.parent)
    assert project.modules["inner"] == student.parent / "teacher/inner.v"


def test_a_search_path_leads_nowhere_outside(student):
    files = {"lab.qsf": qsf(SEARCH_PATH="../teacher"), "src/top.v": '`include "secret.vh"\n' + TOP}
    with pytest.raises(InputError, match=REFUSAL):
        find_project([write(student, files)])


@pytest.mark.parametrize("name", ["src/inner.v", "pins.xdc"])
@pytest.mark.parametrize("given", [[""], list(PLAIN)])
def test_a_link_to_a_file_outside_is_refused(student, name, given):
    link(student / name, student.parent / "teacher" / Path(name).name)
    with pytest.raises(InputError, match=r"teacher.* is outside .*--root"):
        find_project([student / each for each in given])


def test_links_to_an_image_and_a_folder_outside_are_refused(student):
    link(student / "rom.mem", student.parent / "teacher/secret.vh")
    link(student / "shelf", student.parent / "teacher")
    link(student / "own.mem", student / "pins.xdc")
    references = find_project([student]).references
    for name in ("rom.mem", "C:/lab/rom.mem", "shelf/secret.vh"):
        with pytest.raises(InputError, match="is a link to .*secret.vh, which" + REFUSAL):
            references.find(name, [])
    assert references.find("own.mem", []).path == student / "own.mem"


def test_a_wildcard_that_leads_through_a_link_is_refused(student):
    link(student / "src/rtl", student.parent / "teacher")
    with pytest.raises(InputError, match=r"is a link to .*inner.v, which is outside"):
        find_project([student / "src/top.v", student / "src/rtl/inner.v", student / "pins.xdc"])


def test_a_list_of_files_opens_only_their_folders(student):
    write(student.parent, {"library/inner.v": INNER})
    paths = [student / "src/top.v", student.parent / "library/inner.v", student / "pins.xdc"]
    references = find_project(paths).references
    assert references.find("secret.vh", paths[:1]).path is None
    with pytest.raises(InputError, match="is outside"):
        references.find("teacher/secret.vh", paths[:1])
