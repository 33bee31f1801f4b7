"""The menus of Blocks."""

import functools
from dataclasses import replace
from typing import Any

from tilewright.app.play.blocks.replay import copy_fumen
from tilewright.app.play.blocks.session import PACES, BlocksSession
from tilewright.app.play.menus import Action, Menu, Row, Setting, on_or_off
from tilewright.app.play.pace import pace_text
from tilewright.blocks import modes
from tilewright.blocks.drills import Drill, Opener
from tilewright.blocks.modes import Mode, mode_of, with_mode
from tilewright.blocks.rules import MAX_START_LEVEL, Rules, preset_of
from tilewright.blocks.timeline import Timeline
from tilewright.blocks.versus import STRENGTHS
from tilewright.core.errors import InputError

_GOALS = {
    Mode.MARATHON: "Play on for as long as you can. Every ten lines it gets faster.",
    Mode.SPRINT: "Clear the lines as quickly as you can.",
    Mode.ULTRA: "Score all that you can in two minutes.",
    Mode.DIG: "Clear the rows of garbage as quickly as you can.",
    Mode.VERSUS: "Your clears send garbage. The first to top out loses.",
}


def _mode_settings(rules: Rules) -> dict[Mode, dict[str, Setting[Any]]]:
    """Returns each mode's settings, by the fields of the rules that they set."""
    level = Setting("Level", range(1, MAX_START_LEVEL + 1), rules.start_level)
    lines = Setting("Lines", (20, 40, 100), rules.goal_lines or modes.USUAL_LINES)
    rows = Setting("Rows", (10, 18, 40, 100), rules.goal_garbage or modes.USUAL_GARBAGE)
    opponent = Setting("Opponent", [*STRENGTHS], rules.opponent or modes.USUAL_OPPONENT)
    pace = Setting("Its pace", (0.0, *PACES), rules.opponent_pace, pace_text)
    return {
        Mode.MARATHON: {"start_level": level},
        Mode.SPRINT: {"goal_lines": lines},
        Mode.ULTRA: {},
        Mode.DIG: {"goal_garbage": rows},
        Mode.VERSUS: {"opponent": opponent, "opponent_pace": pace},
    }


def new_game_menu(session: BlocksSession) -> Menu:
    before = session.game.rules
    plain, by_mode = with_mode(before, Mode.MARATHON), _mode_settings(before)
    mode = Setting("Mode", [*Mode], mode_of(before))
    preset = Setting("Rules", ("modern", "tetrio", "tetrio-s1", "lab"), preset_of(plain))

    def rows() -> list[Row]:
        return [mode, *by_mode[mode.value].values(), preset]

    def start() -> None:
        base = plain if preset.value == preset_of(plain) else Rules.named(preset.value)
        # A marathon's level does not carry over to a race.
        base = base if mode.value is mode_of(before) else replace(base, start_level=1)
        chosen = {name: each.value for name, each in by_mode[mode.value].items()}
        session.start(replace(with_mode(base, mode.value), **chosen))

    is_left = session.game.pieces and not session.game.over
    kept = ["This game is kept among the past games."] if is_left else []
    menu = Menu("New game", rows(), lambda: [_GOALS[mode.value], *kept], Action("Start", start))
    mode.on_change = lambda _: setattr(menu, "rows", rows())
    return menu


def drills_menu(session: BlocksSession) -> Menu:
    def start(drill: Drill | None) -> None:
        try:
            session.drill(drill or Opener.in_fumen(session.front_end.clipboard()))
        except InputError as error:
            session.notices.say(f"That cannot be drilled: {error}.")

    choices = (
        ("Perfect clear", Drill.PERFECT_CLEAR, "the last four pieces", "p"),
        ("T-spin", Drill.T_SPIN, "find it in three pieces", "s"),
        ("Downstack", Drill.DOWNSTACK, "six rows, in few pieces", "d"),
        ("Opener", None, "the fumen on the clipboard", "o"),
    )
    rows = [
        Action(label, functools.partial(start, drill), *rest) for label, drill, *rest in choices
    ]
    return Menu("Drills", rows, lambda: ["Every task can be solved. A hint shows how."])


def practice_menu(session: BlocksSession) -> Menu:
    game, set_gravity = session.game, functools.partial(setattr, session, "has_gravity")
    rows: list[Row] = [
        Action("From this position", session.practise_here, "", "h"),
        Action("On an empty field", session.practise_afresh, "", "e"),
        Action("Paste a position", session.paste, "a fumen, or typed rows", "v"),
        Setting("Gravity", (False, True), session.has_gravity, on_or_off, set_gravity),
        Action("Drills", lambda: session.open_menu(drills_menu(session)), "with a tally", "d"),
        Action("Copy the position", lambda: copy_fumen(session, game), "as a fumen", "c"),
        Action("Copy the game", lambda: copy_fumen(session, Timeline(game)), "as a fumen", "g"),
    ]
    return Menu("Practise", rows, lambda: ["Practice has undo, and sets no best."])
