"""The menus of Blocks's window."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import pygame

from tilewright.blocks import modes
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.fumen import fumen_of_diagram, fumen_of_game
from tilewright.blocks.game import practice_at
from tilewright.blocks.modes import Mode, mode_of, with_mode
from tilewright.blocks.rules import MAX_START_LEVEL, Rules, preset_of
from tilewright.blocks.start import Start
from tilewright.blocks.timeline import Timeline, rewound
from tilewright.blocks.versus import STRENGTHS
from tilewright.ui.blocks.copying import copy_fumen
from tilewright.ui.blocks.session import Session
from tilewright.ui.menus import Action, Menu, Row, Setting

_PACES = (0.5, 0.8, 1.0, 1.2, 1.5, 2.0, 2.5, 3.0, 4.0, 6.0)
_GOALS = {
    Mode.MARATHON: "Play on for as long as you can. Every ten lines it gets faster.",
    Mode.SPRINT: "Clear the lines as quickly as you can.",
    Mode.ULTRA: "Score all that you can in two minutes.",
    Mode.DIG: "Clear the rows of garbage as quickly as you can.",
    Mode.VERSUS: "Your clears send garbage. The first to top out loses.",
}
_PLAYERS = {
    None: ("You", ""),
    "auto": ("Expert", "the strongest for these rules"),
    "dellacherie": ("Dellacherie", "only survives"),
    "bcts": ("BCTS", "only survives"),
    "tuned": ("Tuned", "only survives"),
}


def _setting(
    label: str, usual: Iterable[Any], value: Any, text_of: Callable[[Any], str] = str
) -> Setting:
    """The command line may have given a value that is not among the usual ones."""
    return Setting(label, [*dict.fromkeys([*usual, value])], value, text_of)


def _pace_text(pace: float | None) -> str:
    return f"{pace:g} a second" if pace else "its own"


def _mode_settings(rules: Rules) -> dict[Mode, dict[str, Setting]]:
    """For each mode, by the fields of the rules that they set."""
    level = _setting("Level", range(1, MAX_START_LEVEL + 1), rules.start_level)
    lines = _setting("Lines", (20, 40, 100), rules.goal_lines or modes.USUAL_LINES)
    rows = _setting("Rows", (10, 18, 40, 100), rules.goal_garbage or modes.USUAL_GARBAGE)
    opponent = _setting("Opponent", STRENGTHS, rules.opponent or modes.USUAL_OPPONENT)
    pace = _setting("Its pace", (0.0, *_PACES), rules.opponent_pace, _pace_text)
    return {
        Mode.MARATHON: {"start_level": level},
        Mode.SPRINT: {"goal_lines": lines},
        Mode.ULTRA: {},
        Mode.DIG: {"goal_garbage": rows},
        Mode.VERSUS: {"opponent": opponent, "opponent_pace": pace},
    }


def modes_menu(session: Session, own_key: int) -> Menu:
    before = session.game.rules
    plain, by_mode = with_mode(before, Mode.MARATHON), _mode_settings(before)
    mode = Setting("Mode", [*Mode], mode_of(before))
    preset = _setting("Rules", ("modern", "lab"), preset_of(plain))

    def rows() -> list[Row]:
        return [mode, *by_mode[mode.value].values(), preset]

    def start() -> None:
        base = plain if preset.value == preset_of(plain) else Rules.named(preset.value)
        # A marathon's level does not carry over to a race.
        base = base if mode.value is mode_of(before) else replace(base, start_level=1)
        chosen = {name: each.value for name, each in by_mode[mode.value].items()}
        session.start(replace(with_mode(base, mode.value), **chosen))

    def notes() -> list[str]:
        is_left = session.game.pieces and not session.game.over
        return [
            _GOALS[mode.value],
            *(["This game is kept among the past games."] if is_left else []),
        ]

    menu = Menu("New game", rows(), own_key, notes=notes, on_accept=("Start", start))
    mode.on_change = lambda _: setattr(menu.list, "rows", rows())
    return menu


def players_menu(session: Session, players: dict[int, str | None], own_key: int) -> Menu:
    rows: list[Row] = []
    for key, spec in players.items():
        label, detail = _PLAYERS.get(spec, (str(spec), "from the command line"))
        rows.append(Action(label, functools.partial(session.choose_player, spec), detail, key))
    pace = _setting("Pace", (None, *_PACES), session.ai.pace, _pace_text)
    specs = [*players.values()]
    selected = specs.index(session.player) if session.player in specs else 0
    rows.append(replace(pace, on_change=session.choose_pace))
    return Menu("Who plays", rows, own_key, selected=selected)


def practice_menu(session: Session, paste: Callable[[], None], own_key: int) -> Menu:
    game = session.game

    def practise_here() -> None:
        if not game.over:
            session.ledger.mark_helped(game)
        session.take_over(rewound(game, max(game.pieces - game.over, 0), is_practice=True))

    def practise_afresh() -> None:
        session.take_over(practice_at(Start(), with_mode(game.rules, Mode.MARATHON)))

    def copy(name: str, make: Callable[[], str]) -> Callable[[], None]:
        return functools.partial(copy_fumen, session.notices, name, make)

    rows: list[Row] = [
        Action("From this position", practise_here, "", pygame.K_h),
        Action("On an empty field", practise_afresh, "", pygame.K_e),
        Action("Paste a position", paste, "a fumen, or typed rows", pygame.K_v),
        Setting(
            "Gravity",
            (False, True),
            session.has_gravity,
            lambda has_it: "on" if has_it else "off",
            functools.partial(setattr, session, "has_gravity"),
        ),
        Action(
            "Copy the position",
            copy("position", lambda: fumen_of_diagram(diagram_of(game))),
            "as a fumen",
            pygame.K_c,
        ),
        Action(
            "Copy the game",
            copy("game", lambda: fumen_of_game(Timeline(game))),
            "as a fumen",
            pygame.K_g,
        ),
    ]
    return Menu("Practise", rows, own_key, notes=lambda: ["Practice has undo, and sets no best."])
