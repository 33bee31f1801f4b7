"""Chances against tables, plain recursion and games played out, and how they are worded."""

import statistics
from dataclasses import replace

import pytest

from tests.boards import MIDDLE, RULE_SETS, TRAP, crowded_boards, random_game
from tests.twenty48.endgame.plain import PerfectPlay, frozen
from tilewright import Limit, ValueKind
from tilewright.render.chances import figures_of, rounded_text
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.coach.advice import Coach
from tilewright.twenty48.coach.chances import Chance, Chances, Effort
from tilewright.twenty48.coach.estimator import Estimator
from tilewright.twenty48.coach.goals import usual_goal
from tilewright.twenty48.coach.practice import ENDGAMES, dealt
from tilewright.twenty48.endgame.library import open_table
from tilewright.twenty48.levels.ladder import Level
from tilewright.twenty48.tables import build_table
from tilewright.twenty48.transcript import Transcript

SURE = [[16384, 8192, 4096, 2048], [128, 256, 512, 1024], [64, 32, 16, 8], [0, 2, 2, 4]]
# The chances of perfect play, as the manual lists them for the shipped tables.
TABLED_ENDGAMES = {"block5": 0.9937, "block": 0.8336, "snake": 0.7240, "block7": 0.1100}


@pytest.fixture(scope="module")
def advise():
    coach = Coach(jobs=1)
    return lambda board, goal=None: coach.advise(
        board, Rules(), Limit(), goal, Level.BEST, is_deep=False
    )


def test_a_sure_32768_and_a_coin_flip(advise):
    advice = advise(Board.from_rows(SURE))
    assert (advice.best, advice.chances.goal, advice.chances.top) == (Move.RIGHT, 32768, Chance(1))
    assert advice.chances.by_move[Move.LEFT].value == pytest.approx(0.5, abs=0.1)
    assert advice.analysis[Move.RIGHT] > 65_000


@pytest.mark.parametrize("smallest", [128, 32])
def test_a_move_that_breaks_the_formation_has_its_chance_of_the_tables_own_goal(tmp_path, smallest):
    table = build_table(formation="LLLL/LLLL/L...", goal=32, path=tmp_path / "table", jobs=1)
    large = [[32768, 16384, 8192, 4096], [256, 512, 1024, 2048]]
    board = Board.from_rows([*large, [smallest, 16, 4, 2], [2, 8, 2, 0]])
    chances = Estimator([table]).chances(board, Rules(), 32, Effort.HINT)
    # After down, a search of six moves makes another 32 whatever tiles come. 65536 is far off.
    assert Move.DOWN not in chances.table.by_move
    assert (chances.by_move[Move.DOWN].value > 0.9, chances.top) == (True, Chance(1))


@pytest.mark.parametrize("tile", [16384, 32768, 65536, 2**40])
def test_a_forecast_is_never_less_than_the_moves_own_points(advise, tile):
    board = Board.from_rows([[tile, tile, 8, 4], [2, 4, 0, 0], [0] * 4, [0, 0, 0, 2]])
    advice = advise(board)
    assert advice.chances.by_move[Move.LEFT] == Chance(1)
    assert advice.chances.by_move[Move.DOWN].value > 0.9
    assert advice.analysis[Move.LEFT] >= 2 * tile
    kinds = {make_player(spec).analyse(board, Rules()).kind for spec in ("ntuple", "hybrid")}
    assert kinds == {ValueKind.RANKING}


def test_a_new_game_is_promised_what_the_benchmark_found(advise):
    advice = advise(Game(Rules(), 0).board, 32768)
    assert 0.74 < advice.chances.top.value < 0.84
    assert advice.analysis.kind is ValueKind.POINTS
    assert 660_000 < advice.analysis[advice.best] < 740_000


def test_a_chain_of_ten_tiles_from_65536_is_not_taken_for_an_easier_one(advise):
    """The last 128 must be made in six cells, which perfect play on 3x2 does once in 18 games."""
    rows = [[65536, 32768, 16384, 8192], [512, 1024, 2048, 4096], [256, 128, 4, 2], [2, 2, 8, 2]]
    assert advise(Board.from_rows(rows)).chances.top.value < 0.1


def test_a_move_is_not_charged_for_a_formation_that_it_need_not_keep(advise):
    rows = [[16384, 8192, 4096, 256], [2048, 1024, 512, 128], [64, 32, 16, 4], [4, 2, 2, 2]]
    chances = advise(Board.from_rows(rows)).chances
    assert chances.table.by_move[Move.LEFT] < chances.table.by_move[Move.RIGHT] - 0.1
    assert (chances.given_away(Move.LEFT), chances.by_move[Move.LEFT].is_exact) == (0, False)


def test_a_further_goal_is_never_likelier(advise):
    chances = [advise(MIDDLE, 1 << exponent).chances.top.value for exponent in range(13, 19)]
    assert chances == sorted(chances, reverse=True)
    assert chances[-1] == 0


def test_estimates_come_true_on_boards_from_lost_games():
    """60 games whose chances spread from 0 to 1 have a standard error of under 0.06."""
    estimator, player, said, made = Estimator(), make_player(jobs=1), [], []
    for seed in range(60):
        lost = random_game(Rules(), seed, 1000)
        board = Transcript.of(lost).before(lost.move_count - 1 - seed % 3).board
        game, goal = Game(Rules(), seed, start=board), 2 * board.max_tile
        said.append(estimator.chances(board, Rules(), goal, Effort.GLANCE).top.value)
        made.append(any(game.board.max_tile == goal for _ in autoplay(game, player, Limit(), 999)))
    assert statistics.mean(said) == pytest.approx(statistics.mean(made), abs=0.12)
    assert statistics.correlation(said, made) > 0.5


class Comparison:
    """Estimates beside the true chances, for every move that has both."""

    def __init__(self):
        self.errors, self.uncertainties, self.covered, self.covered_gaps = [], [], [], []

    def add(self, found, true):
        best = max(true, key=lambda move: found[move].value)
        for move in true:
            value, uncertainty, gap_uncertainty = found[move]
            self.errors.append(error := value - true[move])
            if not uncertainty:
                assert error == pytest.approx(0, abs=1e-4)
                continue
            self.uncertainties.append(uncertainty)
            self.covered.append(abs(error) <= uncertainty)
            if move != best:
                error_of_gap = found[best].value - true[best] - error
                self.covered_gaps.append(abs(error_of_gap) <= gap_uncertainty)

    def check(self, *, mean_error, mean_uncertainty):
        """An uncertainty is two standard errors, so it should cover about 95% of the errors."""
        assert len(self.covered) > len(self.covered_gaps) > 10
        assert statistics.mean(map(abs, self.errors)) < mean_error
        assert statistics.mean(self.covered) > 0.85
        assert statistics.mean(self.covered_gaps) > 0.75
        assert statistics.mean(self.uncertainties) < mean_uncertainty


def positions_of_perfect_play(table, start, seed):
    game = Game(Rules(), seed, start=start)
    while game.board.max_tile == start.max_tile and any(
        (true := table.analyse(game.board)).values()
    ):
        yield game.board, true
        game.play(true.best)


@pytest.mark.parametrize("name", ["block", "snake"])
def test_with_its_tables_hidden_the_coach_finds_their_chances_within_its_uncertainty(name):
    table, comparison = open_table(f"shipped:{name}-512"), Comparison()
    estimator = Estimator(has_shipped_tables=False)
    for seed in range(3):
        for board, true in [*positions_of_perfect_play(table, dealt(name, seed), seed)][::10]:
            comparison.add(estimator.estimates(board, Rules(), 32768, Effort.REVIEW), true)
    comparison.check(mean_error=0.09, mean_uncertainty=0.25)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules(width=3, height=2), Rules.named("lab", width=3, height=2)])
def test_playouts_find_what_the_plain_recursion_does_within_their_uncertainty(rules):
    estimator, comparison = Estimator(), Comparison()
    plain = PerfectPlay(replace(rules, stop_at=None), 64)
    for board in crowded_boards(rules, 200):
        if board.max_tile == 32 and board.tile_sum >= 56:
            true = plain.moves(frozen(board.rows))
            comparison.add(estimator.estimates(board, rules, 64, Effort.REVIEW), true)
    comparison.check(mean_error=0.03, mean_uncertainty=0.1)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [r for r in RULE_SETS if r.width * r.height > 9], ids=str)
def test_every_legal_move_has_a_chance_and_always_the_same(rules):
    for board in [Game(rules, 0).board, *crowded_boards(rules, 2)]:
        first, second = (Estimator().chances(board, rules, 256, Effort.GLANCE) for _ in range(2))
        assert (first, sorted(first.by_move)) == (second, board.legal_moves(rules))
        assert all(0 <= each.value <= 1 for each in first.by_move.values())
        assert all(each.value in (0, 1) for each in first.by_move.values() if each.is_exact)


@pytest.mark.parametrize("second", [2, 4, 16])
def test_a_small_goal_on_ten_cells_is_not_charged_a_whole_stretch(second):
    """The default player makes it in about 7 games of 8."""
    board, rules = Board.from_rows([[128, second, 0, 0, 0], [0] * 5]), Rules(width=5, height=2)
    found = Estimator().chances(board, rules, 256, Effort.REVIEW).top
    assert abs(found.value - 7 / 8) < min(found.uncertainty, 0.2)


def test_a_move_that_any_tile_punishes_has_no_chance(advise):
    advice = advise(TRAP)
    assert (advice.chances.by_move[Move.LEFT], advice.analysis[Move.LEFT]) == (Chance(0), 0)
    assert not advice.chances.is_exact


@pytest.mark.parametrize("name", ENDGAMES)
def test_a_dealt_endgame_is_one_stretch_from_its_goal_and_has_its_known_chance(advise, name):
    board = dealt(name, 0)
    assert 0 < usual_goal(board) - board.tile_sum <= 512
    found = advise(board).chances.top
    if name in TABLED_ENDGAMES:
        assert (found.value, found.is_exact) == (
            pytest.approx(TABLED_ENDGAMES[name], abs=0.002),
            True,
        )
    else:
        # With more free cells than the block or the snake, it is easier than either.
        assert TABLED_ENDGAMES["block"] < found.value < 1


def test_a_gap_within_its_uncertainty_gives_nothing_away():
    figures = {Move.UP: (0.8, 0.1, 0.05), Move.LEFT: (0.76, 0.1, 0.05), Move.DOWN: (0.7, 0.1, 0.05)}
    chances = Chances(64, {move: Chance(*each) for move, each in figures.items()})
    assert [chances.given_away(move) for move in figures] == pytest.approx([0, 0, 0.1])


def test_an_exact_chance_is_behind_an_estimate_only_beyond_that_ones_uncertainty():
    figures = {Move.UP: (0.87, 0.1, 0.02), Move.LEFT: (0.83,), Move.DOWN: (0.7,)}
    chances = Chances(64, {move: Chance(*each) for move, each in figures.items()})
    assert [chances.given_away(move) for move in figures] == pytest.approx([0, 0, 0.17])


def test_wording():
    estimates = [(0.814, 0.06), (0.9924, 0.003), (0.999, 0.04), (0.0, 0.01)]
    assert [rounded_text(Chance(*each)) for each in estimates] == ["81%", "99.2%", ">99%", "<0.1%"]
    sure = dict(
        zip(Move, [Chance(1), Chance(0.99875), Chance(0.998, 0.004), Chance(1, 0.01)], strict=True)
    )
    risks = ["none", "1 in 800", "about 1 in 500", "under 1 in 100"]
    assert [*figures_of(Chances(64, sure), "±").values()] == risks
    mixed = Chances(64, {Move.UP: Chance(0.8336), Move.DOWN: Chance(0.27, 0.16)})
    assert [*figures_of(mixed, "±").values()] == ["83.36%", "27% ±16"]
