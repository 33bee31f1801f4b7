"""Forms that Yosys would misread in silence. Each has Verilog's value, or is refused."""

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.designs import Case, expected_of, on_the_board, project_of
from tilewright.core.errors import InputError
from tilewright.fpga.verilog.staging import stage

pytestmark = pytest.mark.tools

TWO_ARMS = "case (t[1:0]) 1: r {0} t; 2: r {0} 1; endcase"
FUNCTION = (
    "function [7:0] f(input [3:0] x); case (x) 1, 2: f = 7; default: f = 9; endcase endfunction"
)
COUNTING = "always @* begin v = t * 17; r = 0; while ({}) begin r = r + 1; {} end end"

CASES = {
    "priority_with_a_default": Case(
        f"always @* begin r = 9; priority {TWO_ARMS.format('=')} end", lambda t: (9, t, 1, 9)[t % 4]
    ),
    "unique_holds_a_register": Case(
        f"always @(posedge clk) unique {TWO_ARMS.format('<=')}",
        lambda t: 0 if t < 2 else t - 1 if t % 4 == 2 else 1,
    ),
    "unique_with_an_overlap": Case(
        "always @* unique casez (t[1:0]) 2'b1?: r = 1; 2'b?1: r = 2; default: r = 4; endcase",
        lambda t: (4, 2, 1, 1)[t % 4],
    ),
    "by_reference": Case(
        "task automatic step(ref reg [7:0] a); a = a + 1; endtask "
        "always @* begin r = t; step(r); end",
        lambda t: t + 1,
    ),
    "cleared_after_its_declaration": Case(
        "reg [7:0] m[4] = '{1, 2, 3, 4}; initial for (v = 0; v < 2; v++) m[v] = 0;"
        "always @* r = m[t[1:0]];",
        lambda t: (0, 0, 3, 4)[t % 4],
    ),
    "case_in_an_initial_value": Case(
        f"{FUNCTION} reg [3:0] k = 1; reg [7:0] s = f(k); always @* r = s + t;", lambda t: t + 7
    ),
    "case_in_another_module": Case(
        "holder u(); reg [7:0] s; initial begin v = 1; s = u.f(v); end always @* r = s + t;"
        f"endmodule module holder; {FUNCTION}",
        lambda t: t + 7,
    ),
    "word_in_an_initial_value": Case(
        "reg [7:0] m[4] = '{1, 2, 3, 4}; reg [7:0] s = m[2]; always @* r = s + m[t[1:0]];",
        lambda t: 4 + t % 4,
    ),
    "word_stepped": Case(
        "reg [7:0] m[2] = '{0, 0}; always @(posedge clk) begin m[t[0]]++; "
        "if (t == 9) --m[t[1]]; end always @* r = m[0];",
        lambda t: (t + 1) // 2 - (t > 9),
    ),
    "equal_to_x": Case(
        "always @* if (t[1:0] == 2'b1x) r = 1; else r = 2;", lambda t: 2, "nothing equals 2'b1x"
    ),
    "x_in_a_parameter": Case(
        "localparam X = 2'b1x; always @* if (X == t[1:0]) r = 1; else r = 2;",
        lambda t: 2,
        "nothing equals X",
    ),
    "unequal_to_x": Case(
        "always @* if (t[1:0] != 2'b1x) r = 1; else r = 2;",
        lambda t: 2 if t & 2 else 1,
        "nothing equals 2'b1x",
    ),
    "number_past_32_bits": Case(
        "always @* r = t + 5000000000 / 1000000000;", lambda t: t, "a number with no size"
    ),
    "both_edges": Case(
        "always @(posedge clk or negedge clk) r <= r + 1;", lambda t: 2 * t, "this block does not"
    ),
    "shifted_until_empty": Case(
        COUNTING.format("v", "v = v >> 1;"), lambda t: (t * 17).bit_length()
    ),
    "divided_until_empty": Case(
        COUNTING.format("v > 0 && r < 9", "v = v / 10;"), lambda t: len(str(t * 17).lstrip("0"))
    ),
    "lowest_bit_cleared": Case(
        COUNTING.format("v != 0", "v = v & (v - 1);"), lambda t: (t * 17).bit_count()
    ),
}
REFUSED = {
    "initial for (v = 0; v < 4; v++) r = v * 1.5;": "1.5 is a real number",
    "always @* casez ({t[0], 1'bz}) 1: r = 1; default: r = 2; endcase": "not in its head",
    "always @* begin v = 0; r = t[0] && v++; end": r"v\+\+ must be a statement",
    "always @* begin v = 0; r = t; r[v++] += 1; end": r"v\+\+ must be a statement",
    "task put; r <= 1; endtask initial begin put; v = r; end": "uses r before this <= lands",
}


def with_registers(case):
    return case._replace(body=f"reg [7:0] r = 0, v; assign y = r; {case.body}")


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    cases = {name: with_registers(case) for name, case in CASES.items()}
    return on_the_board(project_of(tmp_path_factory.mktemp("misread"), cases, {}), cases)


@pytest.mark.parametrize("name", CASES)
def test_value_and_warning(board, name):
    (warnings, values), case = board, CASES[name]
    assert values[name] == expected_of(case)
    said = [each for each in warnings if each.startswith(f"{name}.v:2: ")]
    assert [case.warning in each for each in said] == [True] * bool(case.warning)


@pytest.mark.parametrize("body", REFUSED)
def test_refusal(tmp_path, body):
    project = project_of(tmp_path, {"odd": with_registers(Case(body, None))}, {})
    with pytest.raises(InputError, match=f"odd.v:2: .*{REFUSED[body]}"):
        stage(project, tmp_path)
