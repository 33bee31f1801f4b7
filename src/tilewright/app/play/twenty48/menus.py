"""The menus of 2048."""

import functools
from dataclasses import replace

from tilewright.app.play.menus import Action, Menu, Setting
from tilewright.app.play.twenty48.coaching import Mode
from tilewright.app.play.twenty48.session import Twenty48Session
from tilewright.twenty48.coach.chances import next_goal
from tilewright.twenty48.coach.practice import ENDGAMES, dealt
from tilewright.twenty48.game import is_staged
from tilewright.twenty48.rules import MAX_SIDE, MIN_SIDE, PRESETS, Rules, Spawn, preset_of

_SIDES = range(MIN_SIDE, MAX_SIDE + 1)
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


def new_game_menu(session: Twenty48Session) -> Menu:
    before = session.game.rules
    width, height = Setting("Width", _SIDES, before.width), Setting("Height", _SIDES, before.height)
    preset = Setting("Rules", [*PRESETS], preset_of(before).replace("custom", "classic"))
    spawn = Setting("Difficulty", [*Spawn], before.spawn)

    def start() -> None:
        rules = Rules.named(preset.value, width=width.value, height=height.value, spawn=spawn.value)
        # A tile to stop at that came from the command line lasts as long as the preset does.
        is_same_preset = preset.value == preset_of(before)
        session.restart(replace(rules, stop_at=before.stop_at) if is_same_preset else rules)

    def notes() -> list[str]:
        return [_EXPLANATIONS[preset.value], _EXPLANATIONS[spawn.value]]

    return Menu("New game", [width, height, preset, spawn], notes, Action("Start", start))


def coach_menu(session: Twenty48Session) -> Menu:
    chosen = session.coaching.goal
    goals = [None, *sorted({*_GOALS, chosen or _GOALS[0]})]
    mode = Setting("Coach", [*Mode], session.mode, on_change=session.choose_mode)
    goal = Setting("Goal", goals, chosen, _goal_text, session.choose_goal)
    caution = "A hint or a grade counts as help for best scores."
    return Menu("Coach", [mode, goal], lambda: [_EXPLANATIONS[mode.value], caution])


def _goal_text(goal: int | None) -> str:
    return str(goal or "twice the highest tile")


def practice_menu(session: Twenty48Session, restart_key: str = "R") -> Menu:
    rows = [
        Action("This position", lambda: session.practise(session.game.board), "", "t"),
        Action("Set one up", session.edit, "with the mouse or the keys", "e"),
        Action("Paste one", session.paste, "or Ctrl+V at any time", "v"),
    ]
    left = [each for each in session.left_games if not is_staged(each) and not each.over]
    if session.practice and left:
        back = functools.partial(session.bring_back, left[-1])
        rows.insert(0, Action("Back to my game", back, f"score {left[-1].score:,}", "b"))
    for number, name in enumerate(ENDGAMES, 1):
        practise = functools.partial(session.practise, board := dealt(name), Rules())
        label = f"Last steps to {name}" if name.isdigit() else f"Endgame: {name}"
        detail = "" if name.isdigit() else f"to {next_goal(board)}"
        rows.append(Action(label, practise, detail, str(number)))
    return Menu("Practise", rows, lambda: [f"{restart_key} tries it again, with fresh tiles."])
