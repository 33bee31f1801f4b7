"""The levels: their chances against their own games, and which level and goal are chosen."""

import random
import statistics

import pytest

from tests.boards import SAMPLE, TRAP, crowded_boards, random_game
from tilewright import InputError, Limit
from tilewright.formats import read_boards
from tilewright.render.chances import aim_of
from tilewright.twenty48 import Board, Game, Move, Rules, coach, make_player
from tilewright.twenty48.coach import Level
from tilewright.twenty48.coach.fitted import fitted_level
from tilewright.twenty48.coach.goals import usual_goal
from tilewright.twenty48.levels.engine import LevelEngine, load_level
from tilewright.twenty48.levels.ladder import MODELS, level_for_game, level_for_results

LAST_STEPS = "1024 512 256 128 / . 2 4 8 / . . . . / . . . 2"


def board_of(text):
    return next(read_boards(text=text))


def played_on(level, game, goal):
    """Draws the level's moves, on the plain rules."""
    engine, chance = LevelEngine(level), random.Random(game.seed)
    while not game.over and game.board.max_tile < goal:
        outlooks = engine.outlooks(game.board, 0.0).by_move
        game.play(*chance.choices([*outlooks], [each.share for each in outlooks.values()]))
    return game


@pytest.mark.parametrize("level", MODELS)
def test_the_figures_were_fitted_to_the_shipped_network(level):
    assert fitted_level(level).checksum == load_level(level).checksum


def test_a_level_makes_its_tile_in_half_its_games_and_scores_what_is_forecast():
    """150 games have a standard error of 0.04, and of 4% in their mean score."""
    games = [played_on(Level.MAKES_512, Game(seed=seed), 2**20) for seed in range(150)]
    assert statistics.mean(game.board.max_tile >= 512 for game in games) == pytest.approx(
        0.5, abs=0.12
    )
    advice = coach.advise(Game(seed=0), level=512)
    assert advice.chances.top.value == pytest.approx(0.5, abs=0.05)
    assert advice.analysis[advice.best] == pytest.approx(
        statistics.mean(game.score for game in games), rel=0.15
    )


@pytest.mark.parametrize("level", MODELS[:3])
def test_a_chance_comes_true_when_the_level_plays_on(level):
    board = board_of(LAST_STEPS)
    games = (played_on(level, Game(seed=seed, start=board), 2048) for seed in range(150))
    made = statistics.mean(game.board.max_tile == 2048 for game in games)
    assert coach.advise(board, level=level, goal=2048).chances.expected == pytest.approx(
        made, abs=0.15
    )


def test_a_higher_level_has_a_better_chance():
    chances = [coach.advise(SAMPLE, level=level, goal=2048).chances.top.value for level in Level]
    assert chances == sorted(chances)
    assert chances[0] < 0.05 < 0.99 < chances[-1]


@pytest.mark.parametrize(
    ("board", "options", "level", "goal"),
    [
        ("2 . . . / . . . . / . . 2 . / . . . .", {}, "2048", 2048),
        ("2048 . . . / . . . . / . . 2 . / . . . .", {}, "4096", 4096),
        ("8192 . . . / . . . . / . . 2 . / . . . .", {}, "best", 16384),
        ("2 . . . / . . . . / . . 2 . / . . . .", {"goal": 512}, "512", 512),
        ("2 . . . / . . . . / . . 2 . / . . . .", {"level": 1024}, "1024", 1024),
        ("2 . . . / . . . . / . . 2 . / . . . .", {"level": "best"}, "best", 4),
        ("2 . . . / . . . . / . . 2 . / . . . .", {"limit": Limit(depth=2)}, "best", 4),
        ("2 . . / . . 2", {}, "best", 4),
    ],
)
def test_a_hint_goes_by_the_board(board, options, level, goal):
    chances = coach.advise(board_of(board), **options).chances
    assert (chances.level, chances.goal) == (level, goal)


def test_a_review_goes_by_the_game_and_a_person_by_their_usual_result():
    start, rules = Game(seed=0).board, Rules()
    lost = Board.from_rows([[1024, 4, 2, 4], [4, 2, 4, 2], [2, 4, 2, 4], [4, 2, 4, 2]])
    assert level_for_game(start, lost, rules) == "1024"
    assert level_for_game(start, board_of(LAST_STEPS), rules) == "2048"
    assert level_for_game(start, lost, Rules.named("lab")) == "best"
    assert (
        level_for_game(start, Board.from_rows([[8192, 4, 2, 4], *lost.rows[1:]]), rules) == "best"
    )
    assert level_for_results([256, 4096, 1024, 1024, 2048]) == "1024"
    assert level_for_results([32768, 16384]) == "best"


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        ("2 . . / . . 2", {"level": 512}, "only classic 4x4"),
        ("16384 . . . / . . . . / . . 2 . / . . . .", {"level": 512}, "only until 16384"),
        (LAST_STEPS, {"level": 512, "goal": 32768}, "only goals from 512 to 16384"),
        (LAST_STEPS, {"level": 100}, "level must be 512, 1024"),
    ],
)
def test_a_level_refuses_what_it_does_not_know(board, options, message):
    with pytest.raises(InputError, match=message):
        coach.advise(board_of(board), **options)


def test_scattering_the_top_row_is_a_mistake_with_its_reason():
    game = Game(seed=0, start=board_of(LAST_STEPS))
    game.play(Move.DOWN)
    review = coach.review(game)
    (mistake,), first = review.mistakes, review.reasons_at(0)[0]
    assert (review.level, mistake.cost > 0.05, review.accuracy) == ("2048", True, 0)
    assert (first.text, first.cells) == (
        "it pulls your 512, 256 and 128 out of the top row",
        (1, 2, 3),
    )


def test_among_equal_moves_the_advice_keeps_the_corner():
    for seed in range(30):
        board = played_on(Level.MAKES_2048, Game(seed=seed), 64).board
        kept = [m for m in board.legal_moves(Rules()) if is_cornered(board.slide(m, Rules())[0])]
        assert coach.advise(board).best in kept or not kept


def is_cornered(board):
    return board.max_tile in (row[at] for row in board.rows[::3] for at in (0, 3))


def test_the_advised_move_is_always_graded_good_and_a_fatal_one_is_exact():
    for board in crowded_boards(Rules(), 100):
        advice = coach.advise(board, level=512)
        assert (advice.chances.given_away(advice.best), advice.reasons[advice.best]) == (0, [])
    assert coach.advise(TRAP).chances.by_move[Move.LEFT] == coach.Chance(0)


def test_random_games_are_poor_and_their_moves_get_the_blame():
    reviews = [coach.review(random_game(Rules(), seed, 1000)) for seed in range(10)]
    for review in reviews:
        (account,) = review.accounts
        assert (review.level, review.accuracy < 0.7) == ("512", True)
        assert 0 < account.given_away <= account.start
        assert sum(each.share for each in review.habits) <= 1 + 1e-9
    assert sum(review.downfall.is_own_fault for review in reviews) >= 9


@pytest.mark.parametrize(
    ("tiles", "goal", "aim"),
    [
        ("32768 64 2 2", 16384, "32768+16384"),
        ("32768 16384 2 2", 8192, "32768+16384+8192"),
        ("32768 16384 8192 4096 / 2048 1024 512 2", 65536, "65536"),
        ("65536 8192 2 2", 32768, "65536+32768"),
    ],
)
def test_after_32768_goals_go_by_stages(tiles, goal, aim):
    board = board_of(tiles + " / . . . ." * (3 - tiles.count("/")))
    assert usual_goal(board) == goal
    assert aim_of(coach.advise(board, limit=Limit(depth=1)).chances) == aim


def test_a_goal_may_be_a_second_tile_of_a_size_that_stands():
    board = board_of("32768 8192 4096 2 / 2048 1024 512 4 / 2 4 8 . / . 2 . .")
    chances = coach.advise(board, goal=16384).chances
    found = [chances.by_move[move].value for move in (Move.LEFT, Move.RIGHT)]
    assert found == pytest.approx([0.8246, 0.8239], abs=1e-4)


def test_a_strong_level_expects_no_more_of_a_late_board_than_it_gets():
    """In 60 games from there it never made 16384, and scored about 40,000 more."""
    advice = coach.advise(board_of("8192 4 2 . / 2 . . . / . . . . / . . . ."), level=8192)
    assert advice.chances.top.value < 0.03
    assert advice.analysis[advice.best] == pytest.approx(40_000, rel=0.25)


def test_an_endgame_has_a_score_that_a_bad_move_lowers():
    start = board_of("16384 8192 4096 64 / 2048 1024 512 16 / 2 4 8 4 / . . 2 .")
    game, player = Game(Rules(), 0, start=start), make_player("hybrid")
    while game.move_count < 23 or Move.DOWN not in game.board.legal_moves(game.rules):
        game.play(player.analyse(game.board, game.rules, Limit()).best)
    (sound,) = coach.review(game).endgames
    game.play(Move.DOWN)
    (spoilt,) = coach.review(game).endgames
    assert sound.tiles == (16384, 8192, 4096, 2048, 1024, 512)
    assert (sound.mistakes, spoilt.mistakes) == (0, 1)
    assert spoilt.score < 0.97 < sound.score <= 1
