from pathlib import Path

import pytest

from tests.boards import TRAP, random_game
from tests.twenty48.endgame.plain import PerfectPlay, frozen
from tilewright import Limit
from tilewright.twenty48 import Board, Game, Move, Rules, coach, make_player, read_record
from tilewright.twenty48.autoplay import autoplay
from tilewright.twenty48.coach.practice import dealt
from tilewright.twenty48.game import NewTile, was_helped
from tilewright.twenty48.transcript import Transcript


def review_of(game, player="auto", jobs=2):
    return coach.review(game, player=player, jobs=jobs)


def played(spec, game, moves=10_000):
    list(autoplay(game, make_player(spec, jobs=1), Limit(), moves))
    return game


@pytest.mark.slow
def test_a_strong_game_is_nearly_clean_and_a_random_one_is_not():
    game = played("expectimax:depth=4", Game(seed=2), 1500)
    assert review_of(game).accuracy > 0.6 > review_of(random_game(Rules(), 0, 1000)).accuracy
    strong = coach.review(game, level="best")
    assert strong.accuracy > 0.9
    assert len(strong.mistakes) < 3
    assert strong.downfall is None


@pytest.mark.parametrize("player", ["auto", "expectimax"])
def test_a_fatal_move_is_where_the_game_was_lost(player):
    game = Game(seed=0, start=TRAP)
    game.play(Move.LEFT)
    review = review_of(game, player)
    (blunder,) = review.mistakes
    assert (blunder.played, blunder.best, blunder.grade) == (Move.LEFT, Move.DOWN, "blunder")
    assert (review.downfall.turn, review.downfall.is_own_fault, review.accuracy) == (0, True, 0)


@pytest.mark.parametrize("player", ["auto", "expectimax"])
def test_a_loss_after_the_best_move_is_put_down_to_the_tile(player):
    """Right leaves a1 free. A 2 there merges with the 2 below it, and a 4 ends the game."""
    rows = [[8, 16, 32, 0], [2, 64, 128, 256], [8, 16, 32, 64], [16, 32, 64, 128]]
    transcript = Transcript(Rules(), Board.from_rows(rows))
    transcript.add(Move.RIGHT, NewTile(0, 0, 4))
    assert not transcript.last.board.legal_moves(Rules())
    review = review_of(transcript, player, 1)
    assert (review.downfall.turn, review.downfall.is_own_fault) == (0, False)
    assert (review.downfall.before > 0, review.downfall.after, review.mistakes) == (True, 0, ())


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Rules.named("lab", stop_at=32), Rules(width=3, spawn="closest")])
def test_other_rules_and_any_number_of_threads(rules):
    game = random_game(rules, 1, 250)
    one, three = review_of(game, jobs=1), review_of(game, jobs=3)
    assert one.verdicts == three.verdicts
    assert len(one.verdicts) == game.move_count
    assert (one.downfall is None) == game.won


def test_a_lost_endgame_was_lost_near_its_end():
    """At move 163 its chance was about 0.85, and the move was right."""
    review = review_of(read_record(Path(__file__).parents[2] / "samples" / "lost-endgame.json"))
    assert (review.verdicts[162].grade, review.downfall.turn > 163) == ("good", True)
    assert min(review.prospects[160:164]) > 0.6


@pytest.mark.parametrize("seed", range(3))
def test_perfect_games_are_clean(seed):
    small = played("perfect", Game(Rules(width=3, height=2), seed))
    block = played("auto", Game(seed=seed, start=dealt("block", seed)), 270)
    assert [review_of(game).mistakes for game in (small, block)] == [(), ()]


def test_on_a_small_board_costs_and_luck_are_those_of_the_plain_recursion():
    rules = Rules(width=3, height=2)
    game, plain = random_game(rules, 4), PerfectPlay(rules, 64)
    review = coach.review(transcript := Transcript.of(game), goal=64, jobs=1)
    chances = [plain.moves(frozen(each.board.rows)) for each in transcript.moments()]
    best = [max(each.values(), default=0) for each in chances]
    own = [each[move] for each, move in zip(chances, game.moves, strict=False)]
    costs = [top - each for top, each in zip(best, own, strict=False)]
    assert [each.cost for each in review.verdicts] == pytest.approx(costs, abs=1e-6)
    (account,) = review.accounts
    assert account.luck == pytest.approx(sum(best[1:]) - sum(own), abs=1e-5)
    assert (review.is_exact, account.given_away > 0.02) == (True, True)


def test_a_new_goal_is_no_fall():
    review = review_of(played("perfect", Game(Rules(width=3, height=2), 0)))
    goals = [each.goal for each in review.accounts]
    assert goals == [goals[0] << n for n in range(len(goals))]
    assert [each.end for each in review.accounts] == [1] * (len(goals) - 1) + [0]
    assert review.downfall.turn in review.accounts[-1].turns


@pytest.mark.slow
def test_random_play_is_poor_on_any_board():
    assert review_of(random_game(Rules(width=3, height=4), 2, 500)).accuracy < 0.8


def test_a_game_with_no_moves():
    review = review_of(Game(seed=0))
    assert (review.accuracy, review.mistakes, review.downfall) == (None, (), None)


def test_taking_over_keeps_the_score_and_the_tiles_and_counts_as_help():
    game = random_game(Rules(), 3, 100)
    again = Transcript.of(game).game_from(70)
    for move in game.moves[70:]:
        again.play(move)
    assert (again.board, again.score, was_helped(again)) == (game.board, game.score, True)
    assert was_helped(Game(start=TRAP))
    assert not was_helped(Game(seed=3, start=game.start))
