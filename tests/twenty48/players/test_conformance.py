"""What every built-in player must do."""

import itertools
import signal
import threading

import pytest

from tests.boards import DEAD, MIDDLE, RULE_SETS, TRAP, crowded_boards
from tilewright import Cancellation, Limit
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.players import BUILT_IN, prepare

SEARCHERS = ["expectimax", "minimax", "beam", "mcts"]
# Each of these would search for days.
ENDLESS = {
    "expectimax": ("expectimax:cutoff=0", {"depth": 40}),
    "ntuple": ("ntuple:cutoff=0", {"depth": 40}),
    "hybrid": ("hybrid:cutoff=0,margin=1e9", {"depth": 40}),
    "minimax": ("minimax", {"depth": 40}),
    "beam": ("beam", {"nodes": 10**15}),
    "mcts": ("mcts", {"depth": 2, "nodes": 10**15}),
}
EMPTY = [0, 0, 0, 0]


def plays(name, size):
    """The table of 3x3 takes too long to build for each test."""
    if name in ("ntuple", "hybrid"):
        return size == (4, 4)
    return size == (2, 2) if name == "perfect" else (name, size) != ("auto", (3, 3))


@pytest.mark.parametrize(
    ("name", "rules"),
    [
        (name, rules)
        for name, rules in itertools.product(BUILT_IN, RULE_SETS)
        if plays(name, (rules.width, rules.height))
    ],
)
def test_exactly_the_legal_moves_get_values_and_the_same_each_time(name, rules):
    player, limit = make_player(name, seed=3), Limit(nodes=3000)
    boards = [Game(rules, 1).board, *crowded_boards(rules, 5)]
    answers = [player.analyse(board, rules, limit) for board in boards]
    assert [list(answer) for answer in answers] == [board.legal_moves(rules) for board in boards]
    other = make_player(name, seed=3, jobs=1)
    assert [other.analyse(board, rules, limit) for board in boards[::-1]] == answers[::-1]


@pytest.mark.parametrize("name", BUILT_IN)
def test_an_ended_game_has_no_moves(name):
    side = 2 if name == "perfect" else 4
    made, dead = (
        Board.from_rows([row[:side] for row in rows[:side]])
        for rows in ([[16, 0, 0, 0], EMPTY, EMPTY, EMPTY], DEAD.rows)
    )
    assert make_player(name).analyse(dead, Rules(), Limit()) == {}
    assert make_player(name).analyse(made, Rules.named("lab", stop_at=16), Limit()).best is None


@pytest.mark.parametrize("name", SEARCHERS)
@pytest.mark.parametrize("nodes", [1, 100, 5000, 100_000])
def test_a_node_limit_is_kept_and_used(name, nodes):
    analysis = make_player(name).analyse(MIDDLE, Rules(), Limit(nodes=nodes))
    assert nodes - 200 <= analysis.nodes <= nodes


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_depth_limit_decides_what_is_seen(name):
    board = Board.from_rows([[512, 256, 128, 128], [8, 16, 32, 64], EMPTY, EMPTY])
    settings = ",rollout=0,exploration=100" if name == "mcts" else ""
    player = make_player(f"{name}:eval=score{settings}")
    for depth, points in enumerate([256, 256 + 512, 256 + 512 + 1024], 1):
        analysis = player.analyse(board, Rules(), Limit(depth=depth))
        assert analysis.depth == depth
        assert 0.9 * points <= analysis[Move.LEFT] <= points + 32


@pytest.mark.parametrize("name", ENDLESS)
@pytest.mark.parametrize("ending", ["time", "cancel", "cancel first"])
def test_an_endless_search_can_be_ended(name, ending):
    spec, bounds = ENDLESS[name]
    cancellation = Cancellation()
    if ending == "cancel":
        threading.Timer(0.05, cancellation.cancel).start()
    elif ending == "cancel first":
        cancellation.cancel()
    limit = Limit(**bounds, time=0.05 if ending == "time" else None, cancellation=cancellation)
    analysis = make_player(spec).analyse(MIDDLE, Rules(), limit)
    assert list(analysis) == MIDDLE.legal_moves(Rules())
    assert analysis.depth < 40


@pytest.mark.parametrize("name", ENDLESS)
def test_ctrl_c_reaches_a_running_search(name):
    spec, bounds = ENDLESS[name]
    player = make_player(spec)
    prepare(player, MIDDLE, Rules())
    expected = player.analyse(MIDDLE, Rules(), Limit(depth=4))
    threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        player.analyse(MIDDLE, Rules(), Limit(**bounds))
    assert player.analyse(MIDDLE, Rules(), Limit(depth=4)) == expected


@pytest.mark.parametrize("name", SEARCHERS)
def test_a_move_that_loses_at_once_is_valued_lowest(name):
    analysis = make_player(name).analyse(TRAP, Rules(), Limit(depth=2))
    assert analysis[Move.LEFT] <= 0 < analysis[Move.DOWN]


@pytest.mark.parametrize("name", [*SEARCHERS, "greedy"])
@pytest.mark.parametrize("evaluation", ["heuristic", "score"])
@pytest.mark.parametrize("width", [4, 5])
def test_the_goal_comes_before_all_else_and_is_not_put_off(name, evaluation, width):
    rows = [[512, 0, 0, 0], [512, 1024, 0, 0], [2, 1024, 0, 0], [256, 256, 128, 128]]
    board = Board.from_rows([row + [0] * (width - 4) for row in rows])
    player = make_player(f"{name}:eval={evaluation}")
    analysis = player.analyse(board, Rules.named("lab"), Limit(depth=4))
    assert min(analysis[Move.UP], analysis[Move.DOWN]) > max(
        analysis[Move.LEFT], analysis[Move.RIGHT]
    )


@pytest.mark.parametrize("name", SEARCHERS)
@pytest.mark.parametrize("top", [2**15, 2**17, 2**70])
@pytest.mark.parametrize("gaps", [True, False])
def test_the_largest_tiles_merge(name, top, gaps):
    smaller = [0] * 8 if gaps else [top >> step for step in range(1, 9)]
    board = Board.from_rows([[top, top, 2, 4], smaller[:4], smaller[4:], [8, 0, 0, 0]])
    analysis = make_player(f"{name}:eval=score").analyse(board, Rules(), Limit(depth=1))
    assert analysis[Move.LEFT] == 2 * top
    assert make_player(name).analyse(board, Rules(), Limit(depth=2)).best is not None


@pytest.mark.parametrize("name", SEARCHERS)
@pytest.mark.parametrize("preset", ["classic", "lab"])
def test_every_searcher_makes_512(name, preset):
    game = Game(Rules.named(preset, stop_at=512), 1)
    for _ in autoplay(game, make_player(name), Limit(nodes=20_000), 1000):
        pass
    assert game.won
    assert game.ai_used
