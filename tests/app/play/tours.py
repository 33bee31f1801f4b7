"""All that a user does in each game, by calling app/ alone."""

from tests.app.play.client import playing_2048, playing_blocks
from tilewright.app.play.blocks import menus as blocks_menus
from tilewright.app.play.twenty48 import menus
from tilewright.blocks import Input
from tilewright.twenty48 import Move, Rules


def twenty48(trap):
    """`trap` is the text of a board on which Left loses at once."""
    with playing_2048(rules=Rules.named("lab"), seed=7) as client:
        session = client.session
        session.move(Move.LEFT, 0)
        session.move(Move.UP, 0)
        session.undo()
        assert client.game.moves == [Move.LEFT]
        session.restart(Rules())

        client.clipboard = trap
        client.choose(menus.practice_menu(session), "Paste one")
        start = client.wait_for(lambda: session.practice).start
        session.move(Move.LEFT, 0)
        assert client.wait_for(lambda: session.coaching.last_grade).verdict.grade == "blunder"

        session.review()
        replay = session.front()
        assert [each.turn for each in client.wait_for(lambda: replay.review).mistakes] == [0]
        replay.go_to(replay.length)
        replay.go_to_mistake(-1)
        replay.take_over(practises=True)
        assert (session.front(), client.game.board) == (session, start)

        session.open_notebook()
        quiz = session.front()
        assert sorted(quiz.card.board.exponents) == sorted(start.exponents)
        quiz.answer(quiz.card.chances.best)
        quiz.go_on()
        assert (quiz.right, quiz.asked, quiz.card, quiz.cards[0].streak) == (1, 1, None, 1)
        assert client.warnings == []


def blocks():
    sounds = []
    with playing_blocks(lambda name, volume: sounds.append(name), seed=1) as client:
        session = client.session
        session.press(1, Input.LEFT, 0)
        client.wait_for(lambda: min(x for x, _ in client.game.piece.cells) == 0)
        session.release(1, 0)
        for _ in range(3):
            session.press(2, Input.HARD_DROP, 0)
        assert (client.game.pieces, sounds) == (3, ["step", "lock", "lock", "lock"])

        session.review()
        replay = session.front()
        assert len(client.wait_for(lambda: replay.review).verdicts) == 3
        replay.go_to(2)
        replay.take_over(practises=True)
        assert (session.front(), client.game.pieces, client.game.is_practice) == (session, 2, True)

        session.undo()
        rows = client.game.rows
        client.choose(blocks_menus.practice_menu(session), "Copy the position")
        session.practise_afresh()
        session.paste()
        empty = client.game
        client.wait_for(lambda: client.game is not empty)
        assert client.game.rows == rows != empty.rows

        session.list_games()
        history = session.front()
        assert sorted(game.pieces for game in client.wait_for(lambda: history.games)) == [1, 3]
        assert client.warnings == []
