import pytest

from tests.boards import TRAP, random_game
from tilewright import Analysis, Limit, ValueKind
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.game import NewTile, was_helped
from tilewright.twenty48.review import INACCURACY, Assessment, verdict_on
from tilewright.twenty48.reviewer import Reviewer
from tilewright.twenty48.transcript import Transcript


def review_of(game, player="auto", jobs=2):
    reviewer = Reviewer(player=player, weights=None, limit=Limit(), jobs=jobs)
    return reviewer.review(Transcript.of(game))


def leaves_the_corner(game, move):
    def is_cornered(board):
        return max(board.exponents) in [board.exponents[cell] for cell in (0, 3, 12, 15)]

    return is_cornered(game.board) and not is_cornered(game.board.slide(move, game.rules)[0])


def strong_game(moves, blunders_after=()):
    """By the hand-written evaluation, which shares nothing with the reviewer's network."""
    game, player = Game(seed=2), make_player("expectimax", jobs=1)
    planted, due = [], list(blunders_after)
    while game.move_count < moves:
        values = player.analyse(game.board, game.rules, Limit(depth=4))
        move, worst = values.best, min(values, key=values.get)
        if due and game.move_count >= due[0] and leaves_the_corner(game, worst):
            planted.append(game.move_count)
            move, due = worst, due[1:]
        game.play(move)
    return game, planted


def test_a_strong_game_is_nearly_clean_and_a_random_one_is_not():
    strong, chance = review_of(strong_game(1500)[0]), review_of(random_game(Rules(), 0, 1000))
    assert strong.accuracy > 0.9 > chance.accuracy
    assert len(strong.mistakes) < 15
    assert strong.downfall is None


def test_planted_blunders_come_out_on_top():
    game, planted = strong_game(1500, [700, 1200])
    assert len(planted) == 2
    assert set(planted) <= {each.turn for each in review_of(game).mistakes[:3]}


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
    review = Reviewer(player=player, weights=None, limit=Limit(), jobs=1).review(transcript)
    assert (review.downfall.turn, review.downfall.is_own_fault) == (0, False)
    assert (review.downfall.before > 0, review.downfall.after, review.mistakes) == (True, 0, [])


@pytest.mark.parametrize(
    ("share_cap", "cost", "grade"),
    [(None, 200, "blunder"), (0.5, 200, "blunder"), (0.05, 50, "mistake"), (0, 0, "good")],
)
def test_a_second_opinion_lowers_a_cost_and_never_raises_it(share_cap, cost, grade):
    transcript = Transcript(Rules(), TRAP)
    transcript.add(Move.LEFT, NewTile(3, 3, 2))
    values = Analysis({Move.DOWN: 1000, Move.LEFT: 800}, kind=ValueKind.POINTS)
    verdict = verdict_on(transcript, 0, Assessment(values, score=0, share_cap=share_cap))
    assert (verdict.cost, verdict.share, verdict.grade) == (cost, cost / 1000, grade)


def test_the_second_opinion_clears_moves_that_only_the_network_dislikes():
    """The game is played by the search that gives the second opinion, so it faults no move."""
    game, player = Game(seed=2), make_player("expectimax", jobs=1)
    while game.move_count < 400:
        game.play(player.analyse(game.board, game.rules, Limit(nodes=20_000)).best)
    alone, with_second_opinion = review_of(game, "ntuple"), review_of(game, "auto")
    assert any(verdict.share >= INACCURACY for verdict in alone.verdicts)
    assert with_second_opinion.accuracy == 1


@pytest.mark.parametrize("rules", [Rules.named("lab", stop_at=32), Rules(width=3, spawn="closest")])
def test_other_rules_and_any_number_of_threads(rules):
    game = random_game(rules, 1, 250)
    one, three = review_of(game, jobs=1), review_of(game, jobs=3)
    assert one.verdicts == three.verdicts
    assert len(one.verdicts) == game.move_count
    assert (one.downfall is None) == game.won


def test_random_play_is_poor_on_any_board():
    assert review_of(random_game(Rules(width=3, height=4), 2, 500)).accuracy < 0.8


def test_a_game_with_no_moves():
    review = review_of(Game(seed=0))
    assert (review.accuracy, review.mistakes, review.downfall) == (None, [], None)


def test_taking_over_keeps_the_score_and_the_tiles_and_counts_as_help():
    game = random_game(Rules(), 3, 100)
    again = Transcript.of(game).game_from(70)
    for move in game.moves[70:]:
        again.play(move)
    assert (again.board, again.score, was_helped(again)) == (game.board, game.score, True)
    assert was_helped(Game(start=TRAP))
    assert not was_helped(Game(seed=3, start=game.start))
