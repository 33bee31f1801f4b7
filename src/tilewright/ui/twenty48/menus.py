"""The menus of 2048's window."""

import functools
from collections.abc import Callable
from dataclasses import replace

import pygame

from tilewright.twenty48.board import Board
from tilewright.twenty48.coach.chances import next_goal
from tilewright.twenty48.coach.practice import ENDGAMES, dealt
from tilewright.twenty48.game import is_staged
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE, PRESETS, Rules, Spawn, preset_of
from tilewright.ui.menus import Action, Menu, Row, Setting
from tilewright.ui.move_keys import shown_key
from tilewright.ui.twenty48.coaching import Mode
from tilewright.ui.twenty48.session import PACES, Session
from tilewright.ui.twenty48.view import pace_text

_SIDES = tuple(range(MIN_SIDE, MAX_SIDE + 1))
_GOALS = tuple(1 << exponent for exponent in range(6, 18))
_EXPLANATIONS = {
    "classic": "Tiles slide as far as they can. Play goes on after 2048.",
    "lab": "Tiles step one cell a move. The game ends at 2048.",
    Spawn.CLOSEST: "New tiles appear closest to the others.",
    Spawn.RANDOM: "New tiles appear in any empty cell.",
    Spawn.FURTHEST: "New tiles appear furthest from the others.",
    Mode.OFF: "The coach speaks only when you ask for a hint.",
    Mode.HINTS: "Each move's chance, and an arrow for the best.",
    Mode.GRADES: "No hints. Each move is graded once you have made it.",
}
_PLAYERS = {
    None: ("You", ""),
    "auto": ("Expert", "the strongest for these rules"),
    "minimax": ("Minimax", "expects the worst tile"),
    "beam": ("Beam", "follows a few good lines"),
    "mcts": ("MCTS", "samples many games"),
    "expectimax": ("Expectimax", "averages over the tiles"),
    "ntuple": ("N-tuple", "a learned network, on 4x4"),
}


def _explanations_of(settings: list[Setting]) -> list[str]:
    return [_EXPLANATIONS[each.value] for each in settings if each.value in _EXPLANATIONS]


def new_game_menu(session: Session) -> Menu:
    before = session.game.rules
    settings = [
        Setting("Width", _SIDES, before.width),
        Setting("Height", _SIDES, before.height),
        Setting("Rules", [*PRESETS], preset_of(before).replace("custom", "classic")),
        Setting("Difficulty", [*Spawn], before.spawn),
    ]

    def start() -> None:
        width, height, preset, spawn = (each.value for each in settings)
        rules = Rules.named(preset, width=width, height=height, spawn=spawn)
        # A tile to stop at that came from the command line lasts as long as the preset does.
        is_same_preset = preset == preset_of(before)
        session.restart(replace(rules, stop_at=before.stop_at) if is_same_preset else rules)

    notes = functools.partial(_explanations_of, settings)
    return Menu("New game", settings, pygame.K_m, notes=notes, on_accept=("Start", start))


def coach_menu(session: Session) -> Menu:
    goal = session.coaching.goal
    goals = [None, *sorted({*_GOALS, goal or _GOALS[0]})]
    settings = [
        Setting("Coach", [*Mode], session.mode, on_change=session.choose_mode),
        Setting("Goal", goals, goal, lambda g: str(g or "next great tile"), session.choose_goal),
    ]

    def notes() -> list[str]:
        return [*_explanations_of(settings), "A hint or a grade counts as help for best scores."]

    return Menu("Coach", settings, pygame.K_c, notes=notes)


def players_menu(session: Session, players: dict[int, str | None]) -> Menu:
    rows: list[Row] = []
    for key, spec in players.items():
        label, detail = _PLAYERS.get(spec, (str(spec), "from the command line"))
        rows.append(Action(label, functools.partial(session.choose_player, spec), detail, key))
    rows.append(Setting("Pace (5, 6)", PACES, session.pace, pace_text, session.choose_pace))
    specs = [*players.values()]
    selected = specs.index(session.player) if session.player in specs else 0
    return Menu("Who plays", rows, pygame.K_i, selected=selected)


def practice_menu(
    session: Session,
    practise: Callable[[Board, Rules], None],
    edit: Callable[[], None],
    paste: Callable[[], None],
) -> Menu:
    game = session.game
    rows = [
        Action("This position", lambda: practise(game.board, game.rules), "", pygame.K_t),
        Action("Set one up", edit, "with the mouse or the keys", pygame.K_e),
        Action("Paste one", paste, "or Ctrl+V at any time", pygame.K_v),
    ]
    left = [each for each in session.left_games if not is_staged(each) and not each.over]
    if session.practice and left:
        back = functools.partial(session.bring_back, left[-1])
        rows.insert(0, Action("Back to my game", back, f"score {left[-1].score:,}", pygame.K_b))
    for number, name in enumerate(ENDGAMES, 1):
        board = dealt(name)
        label = f"Last steps to {name}" if name.isdigit() else f"Endgame: {name}"
        detail = "" if name.isdigit() else f"to {next_goal(board)}"
        rows.append(
            Action(label, functools.partial(practise, board, Rules()), detail, ord(str(number)))
        )
    rows = [replace(row, key_name=shown_key(chr(row.key).upper())) for row in rows]
    note = f"{shown_key('R')} tries it again, with fresh tiles."
    return Menu("Practise", rows, pygame.K_p, notes=lambda: [note])
