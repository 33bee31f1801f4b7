"""The commands that lead to a real board, with stand-ins for the vendors' tools."""

import re

import pytest

from tests.systems import IS_WINDOWS, needs_batch_files, needs_list_of_ports, write_program


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("sim chess", "game must be 2048"),
        ("sim --keys left,lfet", "key 2 must be up, right, down, left or reset, not 'lfet'"),
        ("sim --seed 4294967296", "seed must be"),
        ("sim --terminal --pty", "one serial line"),
        ("sim --screenshot board.txt", "must end in .png"),
        ("sim --vcd no/folder/a.vcd", "there is no folder"),
        ("sim --clock-hz 1000", "at least 460,800 Hz"),
        ("sim --baud 0", "baud must be"),
        ("sim --debounce-ms nan", "debounce time"),
        ("sim --design mine.py", "must look like package.module:Name"),
        ("sim --design nowhere:Top", "no module named 'nowhere'"),
        ("sim --design tests.own_designs:MyBoard", "must be an Amaranth component"),
        ("sim --design tests.own_designs:Misspelt", "or led, not 'leds'"),
        ("sim --design tests.own_designs:Backwards", "tx must be Out, not In"),
        ("sim --design tests.own_designs:Narrow", "width of led must be 8, not 4"),
        ("sim --design tests.own_designs:Loop", "own_designs.py:"),
        ("sim --design tests.own_designs:Slip", "own_designs.py, line"),
        ("sim --design tests.own_designs:OwnClock", "remove its own"),
        ("sim --design tests.own_designs:DrivesReset", "ResetInserter"),
        ("verilog --design tests.own_designs:DrivesReset", "ResetInserter"),
        ("sim --design tests.own_designs:AsksPlatform", "use its ports"),
        ("sim --design mine.py:Top", "leave out .py"),
        ("verilog --design tests.own_designs:Slip", "own_designs.py, line"),
        ("verilog --out tests", "it is a folder"),
        ("build --board basys", "board must be basys2, basys3, de0, de1-soc, de10-lite, de2, "),
        ("build --board tests.own_designs:Echo", "subclass of FpgaBoard"),
        ("build --out README.md", "cannot write to README.md"),
        ("build --cable ft232", "goes with --program"),
        ("prove --plant-bug all", "merge, spawn or ending"),
        pytest.param(
            "connect --port no/such/port",
            "cannot open no/such/port: No such file",
            marks=needs_list_of_ports,
        ),
        ("connect --port README.md", "not a serial port"),
        ("connect --port x --player nobody", "player must be"),
    ],
)
def test_bad_input_exits_2_with_one_message(tilewright, arguments, cause):
    run = tilewright("fpga", *arguments.split())
    assert (run.code, run.out, run.err.count("\n")) == (2, "", 1), run.err
    assert cause in run.err


def test_the_verilog_is_plain_and_documents_its_ports_in_order(tilewright):
    text = tilewright("fpga", "verilog", "2048", "--clock-hz", 50_000_000).out
    documented = re.findall(r"^// (?:in|out)put +(?:\[\d:0\])? *(\w+)", text, re.M)
    assert f"module twenty48({', '.join(documented)});" in text
    assert (len(documented), "50000000 Hz" in text) == (13, True)
    assert not re.search(r"\\|\.py|/home/", text)


def test_verilog_with_no_clock_documents_none(tilewright):
    text = tilewright("fpga", "verilog", "--design", "tests.own_designs:Wires").out
    assert ("clk" in text, "closest" in text, ".led(led)" in text) == (False, False, True)


@pytest.fixture
def install(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    if not IS_WINDOWS:
        (folder / "sh").symlink_to("/bin/sh")
    monkeypatch.setenv("PATH", str(folder))
    return lambda name, source: write_program(folder / name, source)


@pytest.mark.parametrize(
    ("board", "file", "lines"),
    [
        ("nexys3", "top.ucf", ['NET "clk_0__io" LOC=V10;', '"PRDclk_0__io" 10.0 ns']),
        ("DE2", "top.qsf", ["DEVICE EP2C35F672C6", 'FAMILY "Cyclone II"', "PIN_N2\n"]),
        ("nexys4ddr", "top.xdc", ["LOC E3", "create_clock -name clk_0__io -period 10.0"]),
    ],
)
def test_a_project_is_written_with_no_tools(tilewright, tmp_path, install, board, file, lines):
    run = tilewright("fpga", "build", "2048", "--board", board, "--out", tmp_path / "my project")
    assert (run.code, "no bitstream yet" in run.out) == (0, True)
    assert all(line in (tmp_path / "my project" / file).read_text() for line in lines)
    assert not re.search("altiobuf|altera_std|\\.py", (tmp_path / "my project/top.v").read_text())


@pytest.mark.slow
def test_a_students_own_files_and_edits_are_never_overwritten(tilewright, tmp_path, install):
    def build(*options):
        return tilewright("fpga", "build", "--out", tmp_path / "out", *options)

    (tmp_path / "out").mkdir()
    (verilog := tmp_path / "out/top.v").write_text("module mine;")
    assert "top.v has your own work in it" in build().err
    assert list(verilog.parent.iterdir()) == [verilog]
    verilog.unlink()
    build()
    before = verilog.read_text()
    (pins := tmp_path / "out/top.ucf").write_text("LVCMOS25")
    assert "top.ucf were kept" in build("--baud", 9600).out
    assert (pins.read_text(), verilog.read_text() != before) == ("LVCMOS25", True)


@pytest.mark.slow
@needs_batch_files
def test_the_tools_are_run_and_only_a_fresh_bitstream_is_programmed(tilewright, tmp_path, install):
    def build(*options):
        return tilewright(
            *("fpga", "build", "--board", "tests.own_designs:MyBoard", "--out", tmp_path / "out"),
            *("--design", "tests.own_designs:Echo", "--json", "--program", *options),
        )

    assert "--program needs openFPGALoader" in build().err
    install("openFPGALoader", "import sys; print('loading', *sys.argv[1:])")
    assert "nothing to program" in build().err
    for tool in ("xst", "ngdbuild", "map", "par"):
        install(tool, f"print('{tool} ran')")
    install("bitgen", "open('top.bit', 'w').close()")
    run = build()
    assert run.objects[0]["bitstream"] == str(tmp_path / "out/top.bit")
    assert re.search("xst ran.*par ran\nloading --board mine top.bit", run.err, re.S)
    broken = install("map", "raise SystemExit(1)")
    run = build()
    assert (run.code, "ISE made no bitstream" in run.err, "loading" in run.err) == (1, True, False)
    broken.unlink()
    assert "loading --cable ft232 top.bit" in build("--cable", "ft232").err
    assert "older than the design" in build("--baud", 9600).err
