"""Legal Verilog that Yosys or a repair could misread, beside Icarus running it as written."""

import pytest

pytest.importorskip("pyslang")

from tests.fpga.verilog.designs import Case, expected_of, on_the_board, project_of, under_icarus

pytestmark = pytest.mark.tools

INC = "function [3:0] inc(input [3:0] a); inc = a + 1; endfunction\n"
Q = "reg [7:0] q = 0; assign y = q; integer i, j;\n"
PAIR = "reg [3:0] p = 0, q = 0; assign y = {p, q}; integer i;\n"
# They change on the falling edge, when nothing else does.
RESETS = """reg rst = 0, set = 0;
    always @(negedge clk) begin rst <= t == 5 || t == 11; set <= t == 4 || t == 5; end\n"""

LEGAL = {
    "function_in_two_blocks": f"{PAIR}{INC}always @* p = inc(t); always @* q = inc(t * 3);",
    "function_in_a_block_and_an_assign": f"""{PAIR}{INC}wire [3:0] w = inc(~t);
        always @* p = inc(t); always @(posedge clk) q <= inc(w);""",
    "function_in_a_generate_loop": f"""{INC}genvar g; for (g = 0; g < 2; g = g + 1) begin : each
        reg [3:0] r; always @* r = inc(t << g); assign y[4 * g +: 4] = r; end""",
    "nested_calls": f"""{PAIR}{INC}
        function [3:0] twice(input [3:0] a); twice = inc(inc(a)); endfunction
        always @* p = twice(t); always @* q = inc(~t);""",
    "function_that_counts_with_the_modules_integer": f"""{PAIR}
        function [3:0] flip(input [3:0] a); for (i = 0; i < 4; i = i + 1) flip[i] = a[3 - i];
        endfunction always @* p = flip(t); always @(posedge clk) q <= flip(~t);""",
    "task_in_two_blocks": f"""{PAIR}task add(input [3:0] a, output [3:0] b); b = a + 3; endtask
        always @(t) begin : one add(t, p); end always @(t) begin : two add(~t, q); end""",
    "static_local_keeps_its_value": f"""{Q}function [7:0] next(input clear); reg [7:0] n;
        begin if (clear) n = 0; n = n + 1; next = n; end endfunction
        always @(posedge clk) q <= next(t[2:0] == 0);""",
    "shared_counter": f"""{PAIR}always @(t) for (i = 0; i < 3; i = i + 1) p[i] = t[2 - i];
        always @(posedge clk) for (i = 0; i < 4; i = i + 1) q[i] <= ~t[i];""",
    "shared_scratch": f"""{PAIR}always @(t) begin i = t * 3; p = i; end
        always @(t) begin i = t * 5; q = i; end""",
    "scratch_equal_to_a_register": """integer s, a = 0, b = 0; assign y = a + 2 * b;
        always @(posedge clk) begin s = t; a <= s; end
        always @(posedge clk) begin s = ~t; b <= s; end""",
    "halves_from_two_blocks": """reg [1:0] v; reg r; assign y = r;
        always @(t) v[0] = t[0]; always @(t or v[0]) begin v[1] = t[1]; r = ^v; end""",
    "output_of_another_width": f"""{Q}task minus(input [7:0] a, output signed [2:0] b); b = -a;
        endtask always @* minus(t, q);""",
    "inout_argument": f"""{Q}task bump; inout [3:0] a; input [3:0] by; a = a + by; endtask
        always @(posedge clk) bump(q, t);""",
    "disable_task": f"""{Q}task scan; begin q = 0;
        for (i = 0; i < 3; i = i + 1) if (t[i]) disable scan; q = 9; end endtask
        always @(posedge clk) scan;""",
    "disable_block": f"""{Q}always @(t) begin begin : b q = 1; if (t[0]) disable b; q = 2; end
        q = q + t; end""",
    "disable_two_loops": f"""{Q}always @(t) begin begin : search
        for (i = 0; i < 2; i = i + 1) for (j = 0; j < 2; j = j + 1) begin : step
          if (t[2 * i + j]) disable search; if (j) disable step; end
        j = 7; end q = 16 * i + j; end""",
    "disable_while": f"""{Q}always @(t) begin begin : search i = 0;
        while (i < 4) begin if (t[i]) disable search; i = i + 1; end end q = i; end""",
    "counter_after_a_bounded_loop": f"""{Q}always @(t) begin
        for (i = 0; i < t[2:0]; i = i + 1) q = 0; q = i; end""",
    "repeat_counts_once": f"{Q}always @(t) begin q = t[1:0]; repeat (q[1:0]) q = q + 5; end",
    "delayed_lands_last": f"{Q}always @(posedge clk) begin if (t[0]) q <= 1; q = q + 2; end",
    "mixed_through_a_task": f"""{Q}task set; q[3:0] <= t; endtask
        always @(posedge clk) begin if (t[1]) set; q = q + 17; end""",
    "mixed_in_a_concatenation": f"""{PAIR}
        always @(posedge clk) begin if (t[0]) {{p, q}} <= t * 7; q = q + p; end""",
    "mixed_in_a_local": f"""{Q}always @(posedge clk) begin : b reg [7:0] n;
        if (t == 0) n = 0; n <= n + 3; n = n + 1; q <= n; end""",
    "mixed_in_half_a_vector": f"""{Q}always @(posedge clk) q[7:4] <= t;
        always @(posedge clk) begin if (t[0]) q[1:0] <= 3; q[3:0] = q[3:0] + 1; end""",
    "mixed_without_a_clock": f"{Q}always @(t) begin if (t[0]) q <= 5; q = t; end",
    "reset_while_set": f"""{Q}{RESETS}reg [7:0] n = 0; always @(posedge clk) q <= n;
        always @(posedge clk or posedge rst or posedge set)
        if (rst) n <= 0; else if (set) n <= 50; else n <= n + 1;""",
    "local_hides_a_wire": f"""{PAIR}wire [3:0] w = t + 1; always @* p = w;
        always @(t) begin : b reg [3:0] w; w = ~t; q = w; end""",
    "local_hides_a_net_at_power_up": f"""{Q}wire [7:0] n = t;
        initial begin : b integer n; n = 3; q = n + 1; end""",
    "one_name_in_two_generate_blocks": """if (1) begin : a wire [3:0] r = t; assign y[3:0] = r; end
        if (1) begin : b reg [3:0] r = 0; always @(posedge clk) r <= ~t; assign y[7:4] = r; end""",
    "test_for_zero_does_not_float": f"""{Q}reg [7:0] r; always @(posedge clk) begin
        r = t[0] == 1'b0 ? t : 3; casez (t[1:0]) 2'bz0: q <= r; endcase end""",
    "floating_register_is_read_back": f"""{Q}reg [7:0] r;
        always @(posedge clk) if (t[0]) begin r = t; q <= r; end else r = 8'bz;""",
    "task_at_power_up_and_later": """reg [7:0] q; assign y = q; task clear; q <= 7; endtask
        initial clear; always @(posedge clk) if (t == 9) clear; else q <= q + 1;""",
    "cleared_after_a_task": """reg [7:0] m[0:3]; integer i; assign y = m[t[1:0]];
        task fill; m[1] = 9; endtask
        initial begin fill; for (i = 0; i < 4; i = i + 1) m[i] = 0; end""",
    "table_from_its_own_rows": """reg [7:0] m[0:7]; integer i; assign y = m[t[2:0]];
        initial begin m[0] = 1; for (i = 1; i < 8; i = i + 1) m[i] = m[i - 1] * 3; end""",
    "write_below_the_first_row": """reg [7:0] m[1:4]; wire [1:0] at = t; assign y = m[4];
        initial m[4] = 9; always @(posedge clk) m[at] <= t;""",
    "negative_index_writes_nothing": """reg [7:0] m[0:7]; wire signed [2:0] at = t;
        assign y = m[7]; initial m[7] = 9; always @(posedge clk) m[at] <= t;""",
    "rows_below_zero": """reg [7:0] m[-2:1]; assign y = m[$signed(t[1:0])] + m[1];
        initial begin m[-2] = 3; m[-1] = 5; m[0] = 7; m[1] = 11; end""",
    "time_in_a_message": f'{Q}always @(posedge clk) begin q <= t; $display("at %t", $time); end',
    "exit_by_the_counter": f"""{Q}always @(t) begin q = 0;
        for (i = 0; i < 4; i = i + 1) if (t[i]) begin q = i; i = 4; end q = q + 16 * i; end""",
    "argument_declared_twice": f"""{Q}task next; input [7:0] a; output [7:0] b; reg [7:0] b, c;
        begin c = a; b = c + 1; end endtask always @(t) next(t, q);""",
    "output_sized_by_the_tasks_parameter": f"""{Q}task next; localparam W = 8; input [7:0] a;
        output [W - 1:0] b; b = a + 1; endtask always @(t) next(t, q);""",
    "scratch_filled_in_parts": f"""{PAIR}reg [3:0] s;
        always @(t) begin s[1:0] = t; s[3:2] = ~t; p = s; end
        always @(t) begin s[0] = t[3]; s[3:1] = t; q = s; end""",
    "compared_with_x": "assign y = {t[0] === 1'bx, t[1] !== 1'bx, t[2] === 1'bz};",
    "negative_power": """wire signed [2:0] base = t | 1, power = t >> 1;
        wire signed [7:0] r = base ** power; assign y = r;""",
    "empty_generate_arm": "generate case (1) 0: ; default: assign y = t; endcase endgenerate",
    "supplies": "supply1 high; supply0 low; assign y = {high, low};",
    "pulled_nets": "tri1 high; tri0 low; assign low = t[0] ? t[1] : 1'bz, y = {high, low};",
}
# Icarus lacks these, or their result depends on the order in which it runs the blocks.
OTHERS = {
    "edge_with_iff": Case(f"{Q}always @(posedge clk iff t[0]) q <= q + 1;", lambda t: t // 2),
    "cast_as_a_statement": Case(f"{Q}always @* $cast(q, t);", lambda t: t),
    "shared_static_local": Case(
        f"""{PAIR}function [3:0] sum(input [3:0] a); reg [3:0] n; begin n = n + a; sum = n; end
        endfunction always @* p = sum(t); always @* q = sum(1 | t >> 4);""",
        lambda t: 16 * t + 1,
        "3: sum can use n before assigning it",
    ),
    "result_left_unassigned": Case(
        """function [7:0] code(input [7:0] a); case (a) 0: code = 5; 1: code = 6; 2: code = 7;
        endcase endfunction assign y = code(t);""",
        lambda t: (t + 5) * (t < 3),
        "2: code can use its result before assigning it",
    ),
    "two_blocks_drive_a_variable": Case(
        "reg [7:0] q; assign y = q; always @* q = t;\nalways @* q = t;",
        lambda t: t,
        "2: q is also assigned in the block at two_blocks_drive_a_variable.v:3",
    ),
    "side_effect_in_an_assign": Case(
        """reg n; function [6:0] f(input [6:0] a); begin n = 1; f = a; end endfunction
        assign y = {n, f(t)};""",
        lambda t: t,
        "3: f cannot assign n",
    ),
    "side_effect_in_an_operand": Case(
        f"""{Q}reg [7:0] n = 0; function f(input a); begin n = n + 1; f = a; end endfunction
        always @(posedge clk) q <= t[0] && f(t[1]);""",
        lambda t: t > 0 and t % 4 == 0,
        "4: f assigns n even if this operand is skipped",
    ),
}
CASES = {name: Case(body, None) for name, body in LEGAL.items()}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    cases = CASES | OTHERS
    return on_the_board(project_of(tmp_path_factory.mktemp("meaning"), cases, {}), cases)


@pytest.fixture(scope="module")
def icarus(tmp_path_factory):
    project = project_of(tmp_path_factory.mktemp("meaning"), CASES, {})
    return under_icarus(project, CASES, tmp_path_factory.mktemp("written"), as_written=True)


@pytest.mark.parametrize("name", CASES)
def test_it_computes_what_icarus_does(board, icarus, name):
    # A block that waits for `t` has not run in Icarus until `t` first changes.
    assert list(map(str, board[1][name][1:])) == icarus[name][1:]


def test_legal_code_is_not_blamed(board):
    expected = ("both = and <=", "not a constant", "led has no pin", *OTHERS)
    assert [each for each in board[0] if not any(words in each for words in expected)] == []


@pytest.mark.parametrize("name", OTHERS)
def test_what_icarus_cannot_settle(board, name):
    (warnings, values), case = board, OTHERS[name]
    assert values[name] == expected_of(case)
    if case.warning:
        assert any(each.startswith(f"{name}.v:{case.warning}") for each in warnings), warnings
