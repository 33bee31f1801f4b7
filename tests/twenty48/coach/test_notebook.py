import json
import shutil
import time
from dataclasses import replace
from pathlib import Path

import pytest

from tests.boards import TRAP, crowded_boards, random_game
from tilewright import InputError
from tilewright.twenty48 import Game, Move, Rules, coach, write_record
from tilewright.twenty48.coach import notebook
from tilewright.twenty48.coach.chances import Chance, Chances
from tilewright.twenty48.coach.habits import GameFigures
from tilewright.twenty48.coach.notebook import Card, Notebook
from tilewright.twenty48.coach.past_games import figures_file, past_games

SAMPLES = Path(__file__).parents[2] / "samples"
CARD = Card(TRAP, Rules(), Chances(1024, {Move.DOWN: Chance(0.7, 0.1, 0.05), Move.LEFT: Chance(0)}))
DAY = 86_400


def card_on(board, rules):
    """Each move's chance is made of what it leaves, which no symmetry changes."""
    chances = {m: Chance(board.slide(m, rules)[1] / 1000) for m in board.legal_moves(rules)}
    return Card(board, rules, Chances(1024, chances))


@pytest.mark.parametrize("symmetry", range(8))
def test_a_turned_card_keeps_each_chance_with_its_move(symmetry):
    rules = Rules(width=5, height=3)
    for board in crowded_boards(rules, 30):
        card = card_on(board, rules)
        turned = card.turned(symmetry)
        assert turned == card_on(turned.board, turned.rules)
        assert (turned.key, turned.rules.width) == (card.key, turned.board.width)


def test_intervals_grow_and_a_wrong_answer_starts_them_again():
    book, waits = Notebook(pytest.fail), []
    assert (book.add([CARD]), book.add([CARD.turned(5)])) == (1, 0)
    for is_right in True, True, True, False, True:
        book.record(CARD.turned(3), is_right=is_right)
        waits.append((book.cards()[0].due - time.time()) / DAY)
    assert waits == pytest.approx([1, 2.5, 6.25, 600 / DAY, 1], abs=0.002)
    book.add([CARD])
    assert book.cards()[0].streak == 1
    book.add([CARD], again=True)
    assert (book.cards()[0].streak, book.cards()[0].due < time.time() + 1) == (0, True)
    book.remove(CARD.turned(6))
    assert book.cards() == []


def test_a_full_notebook_refuses_and_loses_nothing(monkeypatch):
    monkeypatch.setattr(notebook, "MOST_CARDS", 2)
    book, cards = Notebook(pytest.fail), [card_on(b, Rules()) for b in crowded_boards(Rules(), 3)]
    book.add(cards[:2])
    with pytest.raises(InputError, match="is full"):
        book.add(cards)
    assert [card.board for card in book.cards()] == [card.board for card in cards[:2]]


@pytest.mark.parametrize(
    ("version", "of_card", "of_game"),
    [
        (1, {}, {"level": "best", "accuracy": 0.75}),
        (
            2,
            {"level": "1024", "advised": Move.DOWN},
            {
                "level": "512",
                "accuracy": 0.5,
                "time": 1_800_000_000,
                "moves": 60,
                "habits": {"corner": 3},
            },
        ),
    ],
)
def test_the_frozen_samples(home, version, of_card, of_game):
    (home / "2048" / "games").mkdir(parents=True)
    for name in "notebook", "accuracies":
        shutil.copy(SAMPLES / f"{name}-v{version}.json", home / "2048" / f"{name}.json")
    shutil.copy(SAMPLES / "game-v1.json", home / "2048" / "games")
    card = Card(TRAP, Rules(), replace(CARD.chances, **of_card), 1_800_000_000, 2)
    figures = GameFigures(game=past_games()[0][0].fingerprint, **of_game)
    assert (Notebook(pytest.fail).cards(), figures_file(pytest.fail).read()) == ([card], [figures])
    coach.keep_findings(coach.review(random_game(Rules(), 0, 1000)), warn=pytest.fail)
    assert (card in Notebook(pytest.fail).cards(), figures in figures_file(pytest.fail).read()) == (
        True,
        True,
    )


@pytest.mark.parametrize(
    "damage",
    [
        {"board": [[2]]},
        {"goal": 3},
        {"chances": {"down": 1}},
        {"due": "x"},
        {"excused": 1},
        {"rules": 1},
    ],
)
def test_a_damaged_notebook_is_set_aside(home, damage):
    document, warnings = json.loads((SAMPLES / "notebook-v1.json").read_text()), []
    document["cards"][0] |= damage
    (home / "2048").mkdir(parents=True)
    (home / "2048" / "notebook.json").write_text(text := json.dumps(document))
    assert Notebook(warnings.append).add([CARD]) == 1
    assert "set aside" in warnings[0]
    assert [path.read_text() for path in home.glob("2048/*damaged*")] == [text]


def test_past_games_are_listed_latest_first_beside_those_that_cannot_be(home):
    (folder := home / "2048" / "games").mkdir(parents=True)
    lost, begun = random_game(Rules(), 0, 1000), Game(start=TRAP)
    write_record(random_game(Rules(), 0, 9), folder / "game-20260101-030405.json")
    write_record(lost, folder / "game-20260102-030405.json")
    write_record(begun, folder / "game-20260103-030405_2.json")
    (folder / "game-20260104-030405.json").write_text("{")
    (second, first), (fault,) = past_games()
    assert (first.score, len(first.letters), first.is_over) == (lost.score, lost.move_count, True)
    assert (second.ended.day, second.is_practice, second.is_over) == (3, True, False)
    assert "not valid JSON" in str(fault)


@pytest.mark.parametrize("kind_of_help", [None, "undo_used", "ai_used"])
def test_any_one_kind_of_help_marks_a_past_game(home, kind_of_help):
    (folder := home / "2048" / "games").mkdir(parents=True)
    game = random_game(Rules(), 0, 9)
    if kind_of_help:
        setattr(game, kind_of_help, True)
    write_record(game, folder / "game-20260101-000000.json")
    assert [each.was_helped for each in past_games()[0]] == [bool(kind_of_help)]


def test_only_a_game_that_was_carried_on_is_left_out(home):
    (folder := home / "2048" / "games").mkdir(parents=True)
    for day, moves in enumerate([60, 5], 1):
        write_record(random_game(Rules(), 0, moves), folder / f"game-2026010{day}-000000.json")
    for present, listed in (None, [5, 60]), (random_game(Rules(), 0, 9), [60]):
        assert [len(game.letters) for game in past_games(present)[0]] == listed
