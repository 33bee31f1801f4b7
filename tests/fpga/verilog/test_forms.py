"""The forms that vendors' tools let pass: what each computes, and what it is warned of."""

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.designs import Case, expected_of, on_the_board, project_of, under_icarus

pytestmark = pytest.mark.tools

COUNTS = "reg [7:0] q; assign y = q; wire rst = t == 5;\n"
FILES = {
    "parts.v": """
        module invert(input [7:0] a, output [7:0] b); assign b = ~a; endmodule
        module add #(parameter N = 1) (input [7:0] a, b, output [7:0] sum);
          assign sum = a + b + N;
        endmodule
        module offset(a, by, b); input [7:0] a; input [7:0] by = 3; output [7:0] b;
            assign b = a + by; endmodule
        module backwards(input [7:0] a, input [7:0] b); assign b = a + 2; endmodule
        module pad(inout [7:0] p, input on, input [7:0] a); assign p = on ? a : 8'hzz; endmodule
        module pad_register(clk, p, on); input clk, on; inout reg [7:0] p;
          always @(posedge clk) if (on) p <= 9; else p <= 8'bz;
        endmodule
        module counters(input clk, output reg [7:0] ones, twos);
          always @(posedge clk) begin ones <= ones + 1; twos <= twos + 2; end
        endmodule
        module pick(input [7:0] row [0:1], input at, output [7:0] b); assign b = row[at]; endmodule
        module unused_bench; this is not Verilog endmodule""",
    "inc/Defs.vh": "`ifndef DEFS\n`define DEFS\n`define TWICE(x) \\\n (2 * (x))\n`endif\n",
    "constants.v": "`define SEVEN 7\n",
    "data/Table.MEM": b"\xef\xbb\xbf// caf\xe9\r\n0a 0b\r\n@3 0_d\r\n",
    "data/bits.txt": "0001\n0010\n0100\n1000",
    "data/quartus.mif": "WIDTH=8; DEPTH=4; DATA_RADIX=UNS; CONTENT BEGIN [0..2]:20; 3:30; END;",
    "shapes.sv": """package shapes;
        typedef enum logic [1:0] {A, B, C} state; typedef struct packed {logic [3:0] x, y;} point;
        endpackage""",
}


def reset_at_five(t):
    return t if t < 5 else max(0, t - 6)


CASES = {
    "nameless": Case("invert(t, y);", lambda t: ~t, "2: this invert has no name"),
    "open_registers": Case(
        "counters a(clk, , y), b(clk); counters c(clk, 3, );",
        lambda t: 2 * t,
        "2: output ones of counters cannot drive 3",
    ),
    "wired_or": Case(
        "wire [7:0] a = t * 3, b = t << 2; wor [7:0] w; assign w = a; assign w = b, y = w + a;",
        lambda t: (t * 3 | t << 2) + t * 3,
        suits_icarus=False,
    ),
    "counter_as_register": Case(
        """integer i; reg [7:0] r; assign y = r;
        always @(posedge clk) if (t == 0) begin for (i = 0; i < 5; i = i + 1) r[i] <= 1; i <= 0; end
        else begin i <= i + 2; r <= i; end""",
        lambda t: (0, 31)[t] if t < 2 else 2 * (t - 2),
        "3: i is assigned with both",
    ),
    "assigned_twice": Case(
        "assign y = t + 1;\nassign y[0] = ~t[0];",
        lambda t: t + 1,
        "3: y is assigned a second time",
        suits_icarus=False,
    ),
    "same_name": Case("wire u;\ninvert u(t, y);", lambda t: ~t, "3: u is also a signal"),
    "no_such_port": Case(
        "invert u(.z(clk), .a(t),\n.b(y), .w());", lambda t: ~t, "3: invert has no port w"
    ),
    "no_such_parameter": Case(
        "add #(.M(2), .N(3)) u(t, t, y);", lambda t: 2 * t + 3, "2: add has no parameter M"
    ),
    "bare_parameter": Case("add #4 u(t, t, y);", lambda t: 2 * t + 4),
    "by_defparam": Case("add u(t, t, y); defparam u.N = 5;", lambda t: 2 * t + 5),
    "too_many": Case("invert u(t, y, clk, t);", lambda t: ~t, "2: invert has only 2 ports"),
    "open_input": Case(
        "add u(.a(t), .sum(y));", lambda t: t + 1, "2: input b of add is not connected"
    ),
    "gap_input": Case("add u(, t, y);", lambda t: t + 1, "2: input a of add is not connected"),
    "spare_comma": Case(
        "invert u(.a(t), .b(y),\n);", lambda t: ~t, "2: this comma is one too many"
    ),
    "miswired": Case(
        f"{COUNTS}always @(posedge clk) q <= q + 1;\ninvert u(t, q);",
        lambda t: t,
        "4: output b of invert cannot drive q",
    ),
    "narrow_wire": Case(
        "invert u(t, bit0);\nassign y = bit0;",
        lambda t: ~t & 1,
        "2: bit0 and its port of invert differ",
    ),
    "driven_input": Case("backwards u(t, y);", lambda t: t + 2),
    "array_port": Case(
        "wire [7:0] row [0:1]; assign row[0] = t, row[1] = 7; pick u(row, t[0], y);",
        lambda t: 7 if t % 2 else t,
        suits_icarus=False,
    ),
    "widened": Case(
        "input clk, t; output y;\nwire [7:0] t;\nreg [7:0] y; always @* y = t * 9;",
        lambda t: 9 * t,
        "4: y is declared again with another width",
        header="(clk, t, y);",
    ),
    "redeclared": Case(
        "reg [7:0] y = 3; always @(posedge clk) y <= y + 1;",
        lambda t: t + 3,
        "2: y is declared twice",
    ),
    "wire_as_reg": Case(
        "always @(posedge clk) y <= t;",
        lambda t: max(0, t - 1),
        "1: y is assigned in an always block",
    ),
    "reg_as_wire": Case(
        "reg [7:0] a,\nb = 1; assign b = t, y = a + b;", lambda t: t, "3: b is driven like a wire"
    ),
    "used_early": Case(
        "assign y = late + STEP; wire [7:0] late = t; localparam STEP = 2;", lambda t: t + 2
    ),
    "keywords": Case("wire [7:0] rand = t; reg bit = 1; assign y = rand + bit;", lambda t: t + 1),
    "newer_language": Case(
        "import shapes::*; point p; state s = B; always_comb p = t; "
        "always_ff @(posedge clk) s <= C;"
        "assign y = p.y + s;",
        lambda t: t + (2 if t else 1),
        suits_icarus=False,
    ),
    "default_below_the_header": Case(
        "wire [7:0] m; offset open(.a(t), .b(m)), given(m, 8'd1, y);",
        lambda t: t + 4,
        suits_icarus=False,
    ),
    "starts": Case(
        "reg [7:0] a, b, m[0:3]; initial b <= 4; assign y = a + b + m[t[1:0]];", lambda t: 4
    ),
    "starts_from_input": Case(
        f"{COUNTS}initial q = t + 9; always @(posedge clk) q <= q + 1;",
        lambda t: t,
        "3: t has no value before power-up",
    ),
    "cleared": Case(
        "reg [7:0] m[0:65535]; integer i; initial for (i = 0; i < 65536; "
        "i = i + 1) m[i] = {8{1'b0}};"
        "always @(posedge clk) m[t + 2] <= t; assign y = m[t];",
        lambda t: max(0, t - 2),
    ),
    "delays": Case(
        f'{COUNTS}always @(posedge clk) begin #1 q <= #2 q + 1; $display("q"); '
        "if (rst) $finish; end",
        lambda t: t,
        "3: a delay does nothing",
    ),
    "short_list": Case(
        f"{COUNTS}wire z = 0; always @(z) q = t + z;",
        lambda t: t,
        "3: t is not in the sensitivity list",
    ),
    "no_list": Case(
        f"{COUNTS}always begin assign q = t; end", lambda t: t, "3: this always has no @"
    ),
    "level_in_list": Case(
        f"{COUNTS}always @(posedge clk or rst) if (rst) q <= 0; else q <= q + 1;",
        lambda t: t if t < 6 else t - 6,
        "3: rst has no edge",
    ),
    "vector_edge": Case(
        f"{COUNTS}always @(posedge t) q <= q + 1;", lambda t: (t + 1) // 2, "3: t is a vector"
    ),
    "mixed": Case(
        f"{COUNTS}always @(posedge clk) begin q = q + 1; if (q == 3) q <= 0; end",
        lambda t: t % 3,
        "3: q is assigned with both",
    ),
    "mixed_delayed_wins": Case(
        f"{COUNTS}always @(posedge clk) begin q <= q + 1; if (q == 3) q = 0; end", lambda t: t
    ),
    "mixed_array": Case(
        f"{COUNTS}reg [7:0] m[0:1]; always @(posedge clk) begin m[0] = m[0] + 2; "
        "m[1] <= m[0]; q <= m[1]; end",
        lambda t: max(0, 2 * t - 2),
    ),
    "mixed_step": Case(
        f"{COUNTS}always @(posedge clk) begin q++; if (q == 3) q <= 0; end", lambda t: t % 3
    ),
    "racing": Case(
        "reg [7:0] a, b, c; always @(posedge clk) b = a; always @(posedge clk) a = t;"
        "always @(posedge clk) c = a; assign y = b + c;",
        lambda t: 2 * max(0, t - 2),
    ),
    "plain_reset": Case(
        f"{COUNTS}always @(posedge clk, posedge rst) if (rst == 1'b1) q <= 0; else q <= q + 1;",
        reset_at_five,
    ),
    "late_reset": Case(
        f"{COUNTS}always @(posedge rst or posedge clk) begin q <= q + 1; if (rst) q <= 0; end",
        reset_at_five,
        "3: this block does not start by testing its reset",
    ),
    "reset_or_more": Case(
        f"{COUNTS}always @(posedge clk or posedge rst) if (rst || q == 7) q <= 0; else q <= q + 1;",
        lambda t: reset_at_five(t) % 8,
    ),
    "two_resets": Case(
        f"{COUNTS}wire set_n = t != 9; always @(posedge clk or posedge rst or negedge set_n)"
        " if (rst) q <= 0; else if (!set_n) q <= 50; else q <= q + 1;",
        lambda t: reset_at_five(t) if t < 9 else max(50, 40 + t),
    ),
    "bus": Case(
        "wire [7:0] p; pad a(p, t[0], t), b(p, !t[0], 8'd99); assign y = p;",
        lambda t: t if t % 2 else 99,
    ),
    "floating_register": Case(
        "wire [7:0] p; reg was; always @(posedge clk) was <= t[0];"
        "pad_register a(clk, p, t[0]); pad b(p, !was, 8'd6); assign y = p;",
        lambda t: 9 if t and t % 2 == 0 else 6,
    ),
    "real_number": Case(
        "assign y = t < 1e1 ? t * 2.0 : 0;", lambda t: 2 * t * (t < 10), "2: 1e1 is a real number"
    ),
    "no_bits": Case("assign y = t + 0'b0;", lambda t: t, "2: a number cannot have 0 bits"),
    "scalar_index": Case(
        "wire b = t[1]; assign y = b[0];", lambda t: t >> 1 & 1, "2: b is a single bit"
    ),
    "undeclared": Case(
        f"{COUNTS}always @* q = t + MISSING;", lambda t: t, "3: MISSING is declared nowhere"
    ),
    "bounded_loop": Case(
        f"{COUNTS}integer i; always @* begin q = 0; for (i = 0; i < 1 + t[2:0]; "
        "i = i + 1) q = q + i; end",
        lambda t: sum(range(t % 8 + 1)),
        "3: t[2:0] is not a constant",
    ),
    "repeated": Case(f"{COUNTS}always @* begin q = 0; repeat (3) q = q + t; end", lambda t: 3 * t),
    "disabled": Case(
        f"{COUNTS}integer i; always @* begin : find q = 8; for (i = 0; i < 8; i = i + 1)"
        " if (t[i]) begin q = i; disable find; end end",
        lambda t: (t & -t).bit_length() - 1 if t else 8,
        suits_icarus=False,
    ),
    "long_chain": Case(
        f"{COUNTS}always @* "
        + " else ".join(f"if (t <= {2 * n}) q = {n};" for n in range(120))
        + " else q = 0;",
        lambda t: (t + 1) // 2,
    ),
    "deep_choice": Case(
        "assign y = " + "".join(f"t == {n} ? {3 * n % 256} :" for n in range(1100)) + " 0;",
        lambda t: 3 * t,
        suits_icarus=False,
    ),
    "macros": Case(
        '`include "C:\\lab\\INC\\defs.vh"\n`ifdef SYNTHESIS\nassign y = `TWICE(t) + '
        '`SEVEN;\n`else\n`include "no.v"\n`endif\n'
        "// synthesis translate_off\nassign y = 1;\n// synthesis translate_on\nwire z; wire z;",
        lambda t: 2 * t + 7,
        "11: z is declared twice",
    ),
    "counter_hides_a_wire": Case(
        "wire c = t[0]; reg [7:0] s; assign y = s + c;"
        "always @* begin s = t; for (int c = 0; c < 4; c += 1) s = s + c; end",
        lambda t: t + 6 + t % 2,
    ),
    "hex_image": Case(
        'reg [7:0] m[3:0]; initial $readmemh("C:\\\\Users\\\\Zoë B\\\\data\\\\table.mem", '
        "m); assign y = m[t[1:0]];",
        lambda t: (10, 11, 0, 13)[t % 4],
    ),
    "binary_image": Case(
        'parameter AT = "../old/"; reg [3:0] m[0:3]; initial $readmemb({AT, "bits.txt"}, m); '
        "assign y = m[t[1:0]];",
        lambda t: 1 << t % 4,
    ),
    "attribute_image": Case(
        '(* ram_init_file = "quartus.mif" *) reg [7:0] m[0:3];'
        'reg [7:0] n[0:3] /* synthesis ram_init_file = "quartus.mif" */; '
        "assign y = m[t[1:0]] + n[t[2:1]];",
        lambda t: 40 + 10 * (t % 4 == 3) + 10 * (t // 2 % 4 == 3),
    ),
    "lost_image": Case(
        'reg [7:0] m[0:3];\ninitial $readmemh("lost.mem", m); assign y = m[t[1:0]];',
        lambda t: 0,
        "3: cannot find 'lost.mem'",
    ),
}
FOR_ICARUS = {name: case for name, case in CASES.items() if case.suits_icarus}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    return on_the_board(project_of(tmp_path_factory.mktemp("forms"), CASES, FILES), CASES)


@pytest.fixture(scope="module")
def icarus(tmp_path_factory):
    project = project_of(tmp_path_factory.mktemp("forms"), FOR_ICARUS, FILES)
    return under_icarus(project, FOR_ICARUS, tmp_path_factory.mktemp("staged"))


@pytest.mark.parametrize("name", CASES)
def test_runs_and_warns(board, name):
    (warnings, values), case = board, CASES[name]
    assert values[name] == expected_of(case)
    if case.warning:
        assert any(each.startswith(f"{name}.v:{case.warning}") for each in warnings), warnings


@pytest.mark.parametrize("name", FOR_ICARUS)
def test_icarus_agrees_on_the_staged_text(icarus, name):
    assert icarus[name] == list(map(str, expected_of(CASES[name])))


def test_clean_code_gets_no_warning(board):
    clean = (
        "plain_reset",
        "two_resets",
        "bus",
        "keywords",
        "newer_language",
        "hex_image",
    )
    assert [each for each in board[0] if each.partition(".v:")[0] in clean] == []
