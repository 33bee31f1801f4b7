"""The compiled searches against plain exhaustive ones."""

import math

import pytest

from tests.boards import MIDDLE, RULE_SETS, SAMPLE, crowded_boards
from tests.reference import Exhaustive
from tilewright import Cancellation, Limit
from tilewright.twenty48 import Board, Game, Rules, make_player
from tilewright.twenty48.autoplay import autoplay

EVALUATIONS = ["heuristic", "score"]


def depth_for(rules):
    return 3 if rules.width * rules.height <= 16 else 2


def close_to(values):
    return pytest.approx(values, rel=1e-12, abs=1e-7)


@pytest.mark.parametrize("evaluation", EVALUATIONS)
@pytest.mark.parametrize("rules", RULE_SETS)
def test_expectimax_equals_an_exhaustive_search(rules, evaluation):
    player, depth = make_player(f"expectimax:cutoff=0,eval={evaluation}"), depth_for(rules)
    for board in crowded_boards(rules, 3):
        expected = Exhaustive(board.rows, rules, evaluation == "score").expectimax(depth)
        assert player.analyse(board, rules, Limit(depth=depth)) == close_to(expected)


@pytest.mark.slow
@pytest.mark.parametrize("cutoff", [0.21, 0.052, 0.0135])
@pytest.mark.parametrize("rules", [Rules(), Rules(width=3, height=2), Rules(spawn="closest")])
def test_the_cutoff_ends_the_lines_that_are_less_likely(rules, cutoff):
    # The reference ends a line after the move that follows its unlikely tile, and so must we.
    player = make_player(f"expectimax:cutoff={cutoff}")
    for board in crowded_boards(rules, 2, seed=4):
        expected = Exhaustive(board.rows, rules, by_score=False).expectimax(4, cutoff)
        assert player.analyse(board, rules, Limit(depth=4)) == close_to(expected)


@pytest.mark.parametrize(
    "rows",
    [
        [[32768, 16384, 16384, 2], [4, 8, 2, 4], [2, 4, 8, 16], [0, 2, 4, 65536]],
        [[32768, 16384, 8192, 4096], [256, 512, 1024, 2048], [256, 32, 16, 8], [0, 2, 4, 32768]],
    ],
)
def test_expectimax_is_exact_among_huge_tiles(rows):
    values = make_player("expectimax:eval=score").analyse(Board.from_rows(rows), Rules(), Limit(3))
    assert values == close_to(Exhaustive(rows, Rules(), by_score=True).expectimax(3))


@pytest.mark.parametrize("rules", [Rules(), Rules.named("lab"), Rules(spawn="closest")])
def test_threads_deepening_and_a_used_table_never_change_a_value(rules):
    alone, together = make_player("expectimax", jobs=1), make_player("expectimax", jobs=4)
    for board in (MIDDLE, SAMPLE, *crowded_boards(rules, 3)):
        expected = alone.analyse(board, rules, Limit(depth=6))
        assert together.analyse(board, rules, Limit(depth=6)) == expected
        assert together.analyse(board, rules, Limit(6, cancellation=Cancellation())) == expected


def test_left_to_itself_expectimax_tightens_the_cutoff_as_it_deepens():
    chosen = make_player("expectimax").analyse(MIDDLE, Rules(), Limit())
    spelt_out = make_player(f"expectimax:cutoff={2**-10.5}").analyse(MIDDLE, Rules(), Limit(7))
    assert (chosen, chosen.depth) == (spelt_out, 7)
    roomy = Rules(width=8, height=8)
    assert (
        make_player("expectimax").analyse(Game(roomy, 1).board, roomy, Limit(nodes=5000)).depth == 2
    )


@pytest.mark.slow
@pytest.mark.parametrize("evaluation", EVALUATIONS)
@pytest.mark.parametrize("rules", RULE_SETS)
def test_minimax_equals_an_exhaustive_search(rules, evaluation):
    player, depth = make_player(f"minimax:eval={evaluation}"), depth_for(rules)
    for board in crowded_boards(rules, 3):
        expected = Exhaustive(board.rows, rules, evaluation == "score").minimax(depth)
        values = player.analyse(board, rules, Limit(depth=depth))
        assert {move: v if v >= 0 else -math.inf for move, v in values.items()} == expected


@pytest.mark.parametrize("evaluation", EVALUATIONS)
@pytest.mark.parametrize("rules", [*RULE_SETS, Rules(stop_at=256)])
def test_pruning_saves_nodes_and_never_changes_a_value(rules, evaluation):
    players = [make_player(f"minimax:eval={evaluation},prune={on}") for on in ("true", "false")]
    saved = 0
    for board in crowded_boards(rules, 12, seed=1):
        pruned, whole = (p.analyse(board, rules, Limit(depth_for(rules) + 1)) for p in players)
        assert pruned == whole
        saved += whole.nodes - pruned.nodes
    assert saved > 0


@pytest.mark.parametrize("rules", [Rules(), Rules.named("lab"), Rules(width=3, height=3)])
@pytest.mark.parametrize(
    ("spec", "depth", "tolerance"),
    [("mcts:eval=score,rollout=0,exploration=1000", 3, 1e-9), ("beam:eval=score", 2, 0.03)],
)
def test_sampling_converges_on_expectimax(rules, spec, depth, tolerance):
    for board in crowded_boards(rules, 3):
        expected = Exhaustive(board.rows, rules, by_score=True).expectimax(depth)
        values = make_player(spec).analyse(board, rules, Limit(depth=depth, nodes=3_000_000))
        assert values == pytest.approx(expected, rel=tolerance)


def test_a_beam_that_holds_every_line_finds_more_than_a_narrow_one():
    narrow, whole = (make_player(f"beam:width={width}") for width in (1, 64))
    values = [player.analyse(SAMPLE, Rules(), Limit(depth=4)) for player in (narrow, whole)]
    assert all(values[1][move] > values[0][move] for move in values[0])


@pytest.mark.parametrize(
    ("name", "depth", "nodes", "score"),
    [
        ("expectimax", 5, 39_427_112, 508),
        ("minimax", 4, 10_543_904, 448),
        ("beam", 5, 364_836, 496),
        ("mcts", 5, 11_999_564, 500),
    ],
)
def test_a_fixed_game_takes_its_known_nodes(name, depth, nodes, score):
    """A change that was meant to leave the search alone shows up here if it did not."""
    game = Game(Rules(), 1)
    analyses = list(autoplay(game, make_player(name, jobs=1), Limit(depth=depth), 60))
    assert (sum(analysis.nodes for analysis in analyses), game.score) == (nodes, score)
