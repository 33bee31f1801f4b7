"""What initial blocks work out before power-up, beside Icarus on the text as written."""

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.designs import Case, on_the_board, project_of, under_icarus

pytestmark = pytest.mark.tools

EACH = "for (i = 0; i < 16; i = i + 1)"
PICK = "case (x) 1, 2: {0} = 7; 3: {0} = 8; default: {0} = x + 40; endcase"
FUNCTION = f"function [7:0] f(input [3:0] x); {PICK.format('f')} endfunction"
CHAIN = " else ".join(f"if (i * 9 <= {n}) m[i] = {n};" for n in range(140))

# Each fills the sixteen words of `m`.
BODIES = {
    "parameter_case": f"initial begin {EACH} m[i] = 0; case (P) 1: m[1] = 2; default: m[1] = 9;"
    "endcase end",
    "looped_case": f"initial {EACH} case (i) default: m[i] = i; 1: m[i] = 9;"
    "1, 5: m[i] = 3; endcase",
    "wildcards": f"initial {EACH} casez (i[3:0]) 4'b???1: m[i] = 1; 4'b??1?: m[i] = 2;"
    "4'b????: m[i] = 3; endcase",
    "nested": f"initial {EACH} case (1) i < 4: case (i) 0: m[i] = 5; default: m[i] = 6; endcase "
    "i < 9: m[i] = 7; default: m[i] = 8; endcase",
    "compact": f"initial {EACH} if (P) unique case(i)1:case(P)1:m[i]=4;endcase 2:;default:m[i]=P;"
    "endcase else m[i] = 9; initial m[2] = 0;",
    "in_a_function": f"{FUNCTION} initial {EACH} m[i] = f(i);",
    "also_in_hardware": f"{FUNCTION} reg [7:0] u = 0, v = 0; always @(posedge clk) u <= f(t);"
    f"always @(posedge clk) v <= f(t + 1); assign more = u + 3 * v; initial {EACH} m[i] = f(i);",
    "in_a_task": f"task put(input [3:0] x); {PICK.format('m[x]')} endtask initial {EACH} put(i);",
    "long_chain": f"initial {EACH} {CHAIN}",
    "early_return": "function [7:0] f(input [3:0] x); if (x > 5) return 1; if (x > 2) return 2;"
    f"return 3; endfunction initial {EACH} m[i] = f(i);",
    "left_early": f"initial begin : fill {EACH} m[i] = 1; {EACH} begin if (i == 6) disable fill;"
    "m[i] = 2; end end",
    "skipping": f"initial {EACH} begin : turn m[i] = 1; if (i[0]) disable turn; m[i] = 2; end",
    "while_loop": "initial begin i = 0; while (i < 16) begin m[i] = i * i; i = i + 1; end end",
    "repeated": "initial begin i = 0; repeat (16) begin m[i] = i > 3 ? i : 50; i = i + 1; end end",
    "delayed_reversal": f"initial begin {EACH} m[i] = i; {EACH} m[i] <= m[15 - i]; end",
    "delayed_lands_last": f"initial begin m[3] <= 9; {EACH} m[i] = i; end",
    "unknown_condition": f"reg u[0:1]; initial {EACH} begin u[0] = 0; m[i] = i; "
    "if (u[1]) m[i] = 1; end",
    "widened_selector": f"reg [1:0] a; initial {EACH} begin a = i; "
    "case (a + a) 2'd2: m[i] = 1; 3'd6: m[i] = 2; default: m[i] = 3; endcase end",
    "variable_labels": f"initial {EACH} casez (1'b1) i[0]: m[i] = 1; i[1]: m[i] = 2;"
    "default: m[i] = 3; endcase",
    "counter_read_after": "initial begin for (i = 0; i < 15; i = i + 1) m[i] = 0; m[i] = 7; end",
    "cleared_again": f"integer j; initial for (j = 0; j < 2; j = j + 1) begin {EACH} m[i] = 0;"
    "m[j] = 7; end",
    "x_in_a_casez": f"initial {EACH} casez (i[1:0]) 2'b1x: m[i] = 1; default: m[i] = 3; endcase",
    "images": f'initial begin {EACH} m[i] = 0; case (P) 1: $readmemh("a.mem", m, 0, 1);'
    'default: $readmemh("b.mem", m); endcase end',
}
HEAD = (
    "parameter P = 1; integer i; reg [7:0] m[0:15]; wire [7:0] more; assign y = m[t[3:0]] + more;"
)
CASES = {
    name: Case(HEAD + body + (" assign more = 0;" * ("more" not in body)), None)
    for name, body in BODIES.items()
}


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("initial")
    project = project_of(folder, CASES, {"a.mem": "11 12"})
    warnings, ours = on_the_board(project, CASES)
    return warnings, ours, under_icarus(project, CASES, folder, as_written=True)


@pytest.mark.parametrize("name", CASES)
def test_equal_to_icarus(both, name):
    warnings, ours, theirs = both
    assert list(map(str, ours[name])) == theirs[name]
    assert not [each for each in warnings if each.startswith(f"{name}.v")]
