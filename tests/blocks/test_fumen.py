"""The fumens that are spelt out here were written or read by knewjade's tetris-fumen too."""

import itertools
import random
import urllib.parse
from dataclasses import replace

import pytest

from tests.blocks.staging import LAB, MODERN, mixed_game
from tilewright import InputError
from tilewright.blocks import Game, Input, Piece
from tilewright.blocks.diagram import Diagram, Origin, diagram_of
from tilewright.blocks.fumen import fumen_of_diagram, fumen_of_game, read_fumen
from tilewright.blocks.fumen.codec import Page, encode
from tilewright.blocks.fumen.pasted import pages_in
from tilewright.blocks.fumen.quiz import Quiz
from tilewright.blocks.game import practice_at
from tilewright.blocks.modes import Mode, with_mode
from tilewright.blocks.notation import read_diagram
from tilewright.blocks.record import from_document, to_document
from tilewright.blocks.start import Start, letters_of, pieces_in
from tilewright.blocks.tbp.messages import move_for
from tilewright.blocks.timeline import Timeline

WELL = "v115@bhI8KeAgWCAouBAA"


def pieces_of(diagram):
    return letters_of(diagram.start.held), letters_of(*diagram.start.queue)


def commented(comment):
    return encode([Page((), comment=comment)])


def test_fumens_that_the_editor_writes():
    assert read_fumen("v115@vhAAgH") == read_fumen("v110@7eAA4G") == Diagram(Start())
    assert read_fumen("v115@vhAVQJ").start == Start(queue=(Piece.T,))
    assert read_fumen(WELL) == Diagram(Start(("GGGGGGGGG.",)), comment="hi")
    assert fumen_of_diagram(Diagram(Start())) == "v115@vhAAgH"
    assert read_fumen("v115@vhAAgWSAlHxRASoDfEkUL6Bl/K+BUbAAA").comment == "é 🙂"
    seventy_pages = encode([Page(())] * 70).replace("?", "")
    assert seventy_pages == f"v115@vh/AgH{'AAA' * 63}vhF{'AAA' * 6}"


def test_every_piece_in_every_rotation():
    """Each has its centre at column 4 of row 5, and the bot protocol names the same centre."""
    text = (
        "v115@vhbR3mJXfhWfZSfWXfOXfGXfeXfSXfKXfCXfaXfTSf?"
        "LXfjWf7RfXSfvXfHXffXfVXfNXfFXfdXfUSfMXfEXf8Wf"
    )
    pages = pages_in(text)
    assert [page.placement[:2] for page in pages] == [*itertools.product(Piece, range(4))]
    centres = [move_for(page.placement)["location"] for page in pages]
    assert {(at["x"], at["y"]) for at in centres} == {(4, 5)}
    assert encode(pages) == text


def test_later_pages():
    quiz = "v115@vhCVQYYAFLDmClcJSAVjrSAVG88AYe88A5tKWC3sBA?AA"
    assert [read_fumen(quiz, page).start.held for page in (1, 2, 3)] == [Piece.S, Piece.S, Piece.I]
    risen_and_mirrored = "v115@bhilGeD8AeE8AIcSAlvs2AjxDfETIPSBl/nzB10AAA?vhAAAA"
    left = Start(("GGGGG.GGGG", ".......LLL"))
    assert read_fumen(risen_and_mirrored, 2) == Diagram(left, comment="テト譜")


def test_a_piece_may_lock_over_filled_cells():
    assert read_fumen("v115@bhI8KeVLJvhBTmBAAA").start.rows == ("GGGGGGGGG.",)


def test_the_last_run_may_be_too_long():
    assert read_fumen("v115@bhI8LeAgH").start.rows == ("GGGGGGGGG.",)


def test_full_rows_are_cleared():
    diagram = read_fumen("v115@9gB8HeA8ywH8wwL8AeD8JeAgH")
    assert (diagram.start.rows, diagram.cleared) == (("GGGGG.GGGG", "GG........"), 2)


@pytest.mark.parametrize(
    ("comment", "held", "queue", "remark"),
    [
        ("#Q=[](t)iosz", "", "TIOSZ", ""),
        ("#Q=[] (T) IOSZ", "", "TIOSZ", ""),
        ("#Q=[ s ](T) I O ;it is", "S", "TIO", "it is"),
        ("#Q=[S]()IO", "", "SIO", ""),
        ("#Q=[]();#Q=[I](T)O;well done", "I", "TO", "well done"),
        ("#Q=[](T)IO it is hard", "", "TIO", " it is hard"),
        ("#Q=[SS](T)", "", "", "#Q=[SS](T)"),
    ],
)
def test_quizzes(comment, held, queue, remark):
    diagram = read_fumen(commented(comment))
    assert (*pieces_of(diagram), diagram.comment) == (held, queue, remark)


@pytest.mark.parametrize(
    ("before", "piece", "after"),
    [
        ("#Q=[S](T)IO", "T", "#Q=[S](I)O"),
        ("#Q=[S](T)IO", "S", "#Q=[T](I)O"),
        ("#Q=[](T)IO", "I", "#Q=[T](O)"),
        ("#Q=[S](T)IO", "I", "#Q=[S](T)IO"),
        ("#Q=[S](T)", "T", "#Q=[](S)"),
        ("#Q=[](T);#Q=[J](L)", "T", "#Q=[J](L)"),
    ],
)
def test_a_quiz_follows_the_pieces_placed(before, piece, after):
    assert Quiz.in_comment(before).after(piece).comment == after


@pytest.mark.parametrize(
    "text",
    [
        f"https://fumen.example/?{WELL}#english.js",
        f"https://fumen.example/?d={urllib.parse.quote(WELL)}&page=1",
        f"[{WELL}](https://fumen.example/?{WELL})",
        f"try <{WELL}>, it is good",
        f"is {WELL} any good?",
        f"{WELL}\nthanks\n",
        f"{WELL[:12]}\r\n{WELL[12:]}\r\n",
        f"{WELL[:12]}? {WELL[12:]}",
        WELL.replace("v", "m", 1),
    ],
)
def test_a_fumen_as_it_is_pasted(text):
    assert read_diagram(text, 10) == read_fumen(WELL)


def test_a_million_blank_lines_are_skipped():
    assert read_fumen(WELL + "\n" * 1_000_000 + "!") == read_fumen(WELL)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (WELL[:-3], "cut short or damaged"),
        (f"{WELL}\n{'bhI8Ke' * 5}", "cut short or damaged"),
        ("v115@", "cut short"),
        ("v095@vhAAgH", "version 115 or 110"),
        (f"{WELL} v115@vhAAgH", "more than one"),
        ("v115@" + "A" * 250_001, "limit of 250,000"),
        (commented("TW:combo=x"), "comment: combo must be"),
        (commented(f"TW:garbage={'9' * 4000}"), "comment: garbage must be"),
        (commented("TW:mode=zen"), "comment: mode must be"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_fumen_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        read_diagram(text, 10)


def test_any_damage_gives_a_position_or_a_clear_error():
    chance, whole = random.Random(0), fumen_of_game(Timeline(mixed_game(MODERN, 1, 6)))
    refused = 0
    for _ in range(400):
        letters = [*whole[: chance.randint(6, len(whole) + 20)]]
        for _ in range(chance.randrange(3)):
            letters[chance.randrange(5, len(letters))] = chance.choice("AQgvw/+9")
        try:
            read_fumen("".join(letters))
        except InputError:
            refused += 1
    assert 100 < refused < 400


@pytest.mark.parametrize(("rules", "seed"), [(MODERN, 1), (with_mode(LAB, Mode.DIG), 3)])
def test_a_game_goes_out_and_comes_back(rules, seed):
    timeline = Timeline(mixed_game(rules, seed, 25))
    text = fumen_of_game(timeline)
    for pieces, page in enumerate(pages_in(text)[:-1]):
        game = timeline.at(pieces)
        diagram = read_fumen(fumen_of_diagram(diagram_of(game)))
        assert (diagram, diagram.start.state_under(rules)) == (diagram_of(game), game.state)
        start, origin, *_ = read_fumen(text, pieces + 1)
        assert replace(diagram.start, queue=start.queue, held=None, bag=()) == start
        assert origin == diagram.origin._replace(level=None)
        assert page.placement.cells == timeline.at(pieces + 1).last_lock.placement.cells


def test_the_extras_are_a_quizs_remark():
    text = (
        "v115@bhI8KeAgWmBFLDmClcJSAVjrSAVG88AYe88A5tiSAT?zd7ClsSjDvU+MElcB+AFL/fDSzUABEq78AD7DXEiSZr"
        "DlcZ?BBFL/fDh7UABk/bSAy0jrD2okTAT2lRAyEWNEk4UABEANeE?yiBAA"
    )
    counts = {"combo": 2, "back_to_back": True, "garbage": 3, "bag": (Piece.J, Piece.L)}
    start = Start(("GGGGGGGGG.",), pieces_in("queue", "TIO"), Piece.S, **counts)
    diagram = Diagram(start, Origin(mode=Mode.ULTRA, level=4))
    assert (read_fumen(text), fumen_of_diagram(diagram)) == (diagram, text)
    assert read_fumen(commented("TW:novel=1,combo=1")).start.combo == 1


def test_the_extras_end_when_someone_plays_on_in_an_editor():
    text = "v115@vhBRQYnAFLDmClcJSAVDEHBEooRBUoAVBJXUABi+0S?Azh/MENUrTATWpAAAAA"
    assert [read_fumen(text, page).start.combo for page in (1, 2)] == [2, 0]


def test_practice_and_its_record_go_on_with_all_of_a_position():
    game = Game(MODERN, 5)
    game.receive(3)
    game.state = replace(game.state, combo=4, back_to_back=True)
    game.press(Input.HOLD)
    practice = practice_at(read_fumen(fumen_of_diagram(diagram_of(game))).start, MODERN)
    document = to_document(practice)
    assert (practice.state, from_document(document).state) == (game.state, game.state)
    assert document["version"] == 3
