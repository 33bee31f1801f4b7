"""Our preprocessor, held equal to slang's, and the inputs that it must refuse."""

import random
import re

import pytest

pytest.importorskip("pyslang")

from pyslang import SourceManager
from pyslang.parsing import Token, TokenKind
from pyslang.syntax import SyntaxTree

from tests.fpga.verilog.folders import CLOCK_PIN, write
from tilewright.core.errors import InputError
from tilewright.fpga.project.discovery import find_project
from tilewright.fpga.verilog.preprocessing.joining import join

HEAD = "module top(input clk);\n"


def expanded(folder, body, **files):
    files = {"top.sv": f"{HEAD}{body}\nendmodule\n", "pins.xdc": CLOCK_PIN} | {
        name.replace("_", "."): text for name, text in files.items()
    }
    return join(find_project([write(folder, files)], top="top").code)[0]


def tokens(text):
    tree, found = SyntaxTree.fromText(text, SourceManager()), []
    assert not [each.code for each in tree.diagnostics if each.isError()], text
    tree.root.visit(lambda each: found.append(each) if isinstance(each, Token) else None)
    return [t.valueText if t.kind == TokenKind.StringLiteral else t.rawText for t in found]


FORMS = [
    "`define W 8\nwire [`W-1:0] a = `W'hA + 4'd`W;",
    "`define SUM(a, b = 2) (a + b) // no\nwire a = `SUM({1, 2}, f(3, 4)) + `SUM(5) + `SUM(6,);",
    "`define BRACKETED (1)\nwire a = `BRACKETED;",
    "`define LONG(a) \\\n  wire a; \\\n  wire a``_next;\n`LONG\n (\nb\n)",
    '`define SAY(a) `"a is `\\`"a`\\`"`"\nwire [99:0] s = `SAY(b);',
    '`define KEEP(a) "a `KEEP"\nwire [99:0] s = `KEEP("x, y)");',
    "`define A 1\n`define B (`A + 1)\n`undef A\n`define A 2\nwire a = `B;",
    "`define TWICE(a) (a + a)\nwire a = `TWICE(`TWICE(1));",
    "`define CALL(f, a) `f(a)\n`define NEXT(a) a + 1\nwire a = `CALL(NEXT, 2);",
    "`define PICK `ifdef A 1 `else 2 `endif\nwire a = `PICK;\n`define A\nwire b = `PICK;",
    "`ifdef A\n`define B\n`else wire a; `endif `ifdef B wire b; `endif",
    "`define ab 1\n`define NAMED(a) `a``b\nwire c = `NAMED(a);",
    "`define SET(x) wire x_1 = x + x$;\n`SET(y)",
    "wire \\a+b = `__LINE__;\n`celldefine `endcelldefine",
]


@pytest.mark.parametrize("body", FORMS)
def test_forms_equal_slang(tmp_path, body):
    assert tokens(expanded(tmp_path, body)) == tokens(f"{HEAD}{body}\nendmodule\n")


def random_lines(rng, depth):
    for _ in range(rng.randrange(4)):
        name, kind = rng.choice("ABC"), rng.randrange(5 if depth else 3)
        if kind < 3:
            yield (f"`define {name} {rng.randrange(99)}", f"`undef {name}", f"wire w{depth};")[kind]
            yield f"`ifdef {name} wire v = `{name}; `endif"
            continue
        arms = [f"`{rng.choice(['ifdef', 'ifndef'])} {name}"]
        arms += [f"`elsif {rng.choice('ABC')}" for _ in range(rng.randrange(3))]
        for arm in arms + ["`else"] * rng.randrange(2):
            yield from (arm, *random_lines(rng, depth - 1))
        yield "`endif"


def test_random_conditions_equal_slang(tmp_path):
    rng = random.Random(1)
    body = "\n".join(line for _ in range(60) for line in random_lines(rng, 3))
    assert tokens(expanded(tmp_path, body)) == tokens(f"{HEAD}{body}\nendmodule\n")


def test_lines_keep_their_places(tmp_path):
    body = '`define F(a) \\\n a\nwire b = `F(\n1);\n`define H "h.vh"\n`include `H\nwire d;'
    text = expanded(tmp_path, body, h_vh="\nwire c;")
    assert re.findall(r"/\*(\d:\d)\*/wire (\w)", text) == [("1:4", "b"), ("2:2", "c"), ("1:8", "d")]


def test_a_macro_serves_in_a_file_that_is_read_earlier(tmp_path):
    inner = "module inner(output o); assign o = `N; endmodule"
    text = expanded(tmp_path, '`include "n.h"\ninner i();', inner_v=inner, n_h="`define N 12")
    assert "o = 12;" in text


def inner(value, before=""):
    return f"{before}\nmodule inner(output o); assign o = {value}; endmodule"


FLAG = "`ifdef FAST 1 `else 2 `endif"
DEFAULT = "`ifndef W\n`define W 3\n`endif"
LISTED = "set_global_assignment -name VERILOG_FILE settings.v"


@pytest.mark.parametrize(
    ("before", "files", "value"),
    [
        ('`define W 4\n`include "inner.v"\n`undef W', {"inner.v": inner("`W")}, 4),
        ('`define W 5\n`include "inner.v"', {"inner.v": inner("`W", DEFAULT)}, 5),
        (
            '`include "a.vh"\n`include "inner.v"',
            {"inner.v": inner(FLAG), "a.vh": "`define FAST"},
            1,
        ),
        ('`include "a.vh"', {"inner.v": inner(FLAG), "a.vh": "`define FAST"}, 1),
        ('`include "quick.v"', {"inner.v": inner(6), "quick.v": inner(7)}, 7),
        ('`include "a.vh"', {"inner.v": inner("`W"), "a.vh": '`define W 8\n`include "inner.v"'}, 8),
        ("", {"inner.v": inner("`W", DEFAULT), "settings.v": "`define W 9", "a.qsf": LISTED}, 9),
        ("", {"inner.v": inner("`W", DEFAULT), "settings.v": "`define W 9"}, 3),
        (
            "",
            {
                "inner.v": inner("`W", '`include "a.vh"'),
                "a.vh": "`ifdef FAST\n`define W 1\n`else\n`define W 2\n`endif",
                "settings.v": "`define FAST",
                "a.qsf": LISTED,
            },
            1,
        ),
        (
            "",
            {"inner.v": inner("\n// // synthesis translate_off\n4\n// synthesis translate_on\n")},
            4,
        ),
    ],
)
def test_each_module_sees_the_macros_that_its_author_meant(tmp_path, before, files, value):
    files |= {"top.v": f"{before}\n{HEAD}inner i();\nendmodule", "pins.xdc": CLOCK_PIN}
    project = find_project([write(tmp_path, files)], top="top", pins=tmp_path / "pins.xdc")
    text = re.sub(r"/\*.*?\*/|\s", "", join(project.code)[0])
    assert (re.findall(r"assigno=(\d*)", text), project.warnings) == ([str(value)], ())


def test_no_backtick_is_left_for_slang(tmp_path):
    body = 'wire [999:0] s = """\n`define I "`include <x>"\n`I """; wire \\"`include ;'
    assert "`" not in expanded(tmp_path, body)


def doubling(first, levels, line="`define A{0} `A{1} `A{1}\n"):
    return first + "".join(line.format(n + 1, n) for n in range(levels))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (doubling("`define A0 x\n", 39) + "`A39", "42: this macro uses others more than 50,000"),
        ("`define D(x) x x x x\n" + "`D(" * 40 + "x" + ")" * 40, "3: this macro uses others"),
        (
            f"`define D(x) {'x ' * 9999}\n`D({'y' * 9999})",
            "3: macros add more than",
        ),
        ("`define A `B\n`define B `A\n`A", "4: this macro uses itself"),
        ("`define A `A\n`include `A", "3: `include needs the name of a file"),
        ("`include `F", "2: unknown macro or compiler directive '`F'"),
        ("wire a = `A;\n`define A 1", "2: unknown macro or compiler directive '`A'"),
        ("`define F(a) a\n`F(1, 2)", "3: `F has too many arguments"),
        ("`define F(a, b) a\n`F(1)", "3: `F needs an argument for b"),
        ("`define F(a) a\n`F;", "3: `F needs its arguments"),
        ("`define F(a) a\n`F((1)", "3: the brackets of this macro are never closed"),
        ("`define F(1 + 2)", "2: the parameters of `F must be names"),
        ("\n`endif", "3: this `endif has no `ifdef"),
        ("`ifdef A\n`ifdef B\n`endif", "4: the `ifdef or `ifndef on line 2 has no `endif"),
        ("wire a = 4` b1;", "2: a backtick must be followed"),
        ("\n" + "/* " * 100_000, "3: this comment is never closed"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(tmp_path, body, message):
    with pytest.raises(InputError, match=f"^top.sv:{re.escape(message)}"):
        expanded(tmp_path, body)


def test_headers_that_double_are_refused(tmp_path):
    headers = {f"h{n}_vh": f'`include "h{n + 1}.vh"\n' * 2 for n in range(30)}
    with pytest.raises(InputError, match="more than 10,000 includes"):
        expanded(tmp_path, '`include "h0.vh"', h30_vh="", **headers)
