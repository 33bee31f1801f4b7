"""`fpga mark`, as a teacher uses it."""

import csv

import pytest

from tests.fpga.verilog.folders import write

pytestmark = pytest.mark.tools

WIRE = "module top(input [3:0] sw, output [3:0] led); assign led = {}; endmodule"
CHECKS = """
import time
import pytest

@pytest.mark.points(2)
@pytest.mark.parametrize("value", [1, 6])
def test_copies(board, value):
    board.switch("SW", value)
    print("<b>said</b>")
    assert board.leds == value

def test_is_not_stuck(board):
    board.run("1us")
    while board.leds == 15:
        time.sleep(1)
"""


def marked(tilewright, folder, *options):
    folders = sorted((folder / "class").iterdir())
    arguments = "--checks", folder / "checks.py", "--out", folder / "out", "--board", "basys3"
    return tilewright("fpga", "mark", *folders, *arguments, "--json", *options)


def test_no_submission_stops_the_rest_and_a_second_run_does_only_what_changed(tilewright, tmp_path):
    designs = {"=1+1": "sw", "a&b": "sw & 3", "broken": "", "stuck": "15"}
    files = {f"class/{name}/top.v": WIRE.format(text) for name, text in designs.items()}
    write(
        tmp_path, files | {"checks.py": CHECKS, "class/empty/notes.txt": "", "class/list.txt": ""}
    )
    run = marked(tilewright, tmp_path, "--seconds", 8)
    marks = {each["name"]: (each["points"], each["error"]) for each in run.objects}
    assert (run.code, "list.txt is not a folder" in run.err) == (0, True)
    assert marks.pop("empty")[1].endswith("has no Verilog or VHDL")
    assert marks == {
        "=1+1": (5, None),
        "a&b": (3, None),
        "broken": (0, "top.v:1: expected expression"),
        "stuck": (0, "it was stopped after 8 s"),
    }
    assert run.objects[1]["failed"] == {"copies[6]": "assert 2 == 6\n +  where 2 = board.leds"}
    page, table = (tmp_path / "out" / "index.html").read_text(), tmp_path / "out" / "marks.csv"
    assert ("a&amp;b" in page, "&lt;b&gt;said" in page, "<b>" in page) == (True, True, False)
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["'=1+1", "5", "5", "2", "2", "1", "0", ""]

    table.write_text("the teacher's own")
    write(tmp_path, {"class/broken/top.v": WIRE.format("sw")})
    run = marked(tilewright, tmp_path, "--seconds", 8)
    assert ("4 of 5 submissions are unchanged" in run.err, run.objects[2]["points"]) == (True, 5)
    assert next((tmp_path / "out").glob("marks-edited-*.csv")).read_text() == "the teacher's own"


def test_a_cluster_needs_none_of_our_files(tilewright, tmp_path):
    distributed = pytest.importorskip("distributed")
    write(tmp_path, {"checks.py": CHECKS, "class/ada/src/top.v": WIRE.format("sw")})
    options = {"n_workers": 1, "processes": False, "dashboard_address": None, "protocol": "tcp"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        run = marked(tilewright, tmp_path, "--cluster", cluster.scheduler_address)
    assert [each["points"] for each in run.objects] == [5], run.err


@pytest.mark.parametrize(
    ("checks", "cause"),
    [("def test_a(:", "SyntaxError"), ("x = 1", "no function whose name begins with test")],
)
def test_a_fault_in_the_checks_is_the_teachers_and_marks_nobody(
    tilewright, tmp_path, checks, cause
):
    write(tmp_path, {"checks.py": checks, "class/ada/top.v": WIRE.format("sw")})
    run = marked(tilewright, tmp_path)
    assert (run.code, cause in run.err, (tmp_path / "out").exists()) == (2, True, False), run.err
