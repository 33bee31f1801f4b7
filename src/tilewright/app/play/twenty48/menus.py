"""The menus of 2048."""

import functools
from dataclasses import replace

from tilewright.app.play.menus import Action, Menu, Setting
from tilewright.app.play.twenty48.session import Twenty48Session
from tilewright.render.chances import level_text
from tilewright.twenty48.coach.lessons import LESSONS
from tilewright.twenty48.coach.practice import ENDGAMES, Step, dealt
from tilewright.twenty48.coach.preferences import Mode
from tilewright.twenty48.game import is_staged
from tilewright.twenty48.levels.ladder import Level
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
    pupil = session.pupil
    by_games = f"by my games ({pupil.level_by_games})" if pupil.level_by_games else "by the board"
    level = Setting(
        "Level",
        [None, *Level],
        pupil.chosen_level,
        lambda each: each or by_games,
        pupil.choose_level,
    )

    def notes() -> list[str]:
        shown = level.value or pupil.level_by_games or Level.MAKES_2048
        caution = "A hint or a grade counts as help for best scores."
        return [_EXPLANATIONS[mode.value], f"Level {shown} is {level_text(shown)}.", caution]

    return Menu("Coach", [mode, level, goal], notes)


def _goal_text(goal: int | None) -> str:
    return str(goal or "one that is in doubt")


def lessons_menu(session: Twenty48Session) -> Menu:
    done = [each.name in session.pupil.preferences.lessons_done for each in LESSONS]
    rows = [
        Action(each.name, functools.partial(session.begin, Step(each)), "done" * is_done, str(n))
        for n, (each, is_done) in enumerate(zip(LESSONS, done, strict=True), 1)
    ]
    rows = [*_way_back(session), *rows]
    first_open = len(rows) - len(done) + done.index(False) if not all(done) else 0
    notes = ["Each has three short positions, and your moves are graded."]
    return Menu("Lessons", rows, lambda: notes, selected=first_open)


def go_on(session: Twenty48Session, step: Step, *, is_done: bool) -> Menu | None:
    """Follows the card at the end of an exercise, and gives the menu to show after the last."""
    if coming := step.next if is_done else step:
        session.begin(coming)
        return None
    session.won_at = None
    return lessons_menu(session)


def _way_back(session: Twenty48Session) -> list[Action]:
    left = [each for each in session.left_games if not is_staged(each) and not each.over]
    if session.practice is None:
        return []
    if not left:
        return [Action("A new game", lambda: session.restart(session.game.rules), "", "b")]
    back = functools.partial(session.bring_back, left[-1])
    return [Action("Back to my game", back, f"score {left[-1].score:,}", "b")]


def practice_menu(session: Twenty48Session, restart_key: str = "R") -> Menu:
    rows = [
        *_way_back(session),
        Action("This position", lambda: session.practise(session.game.board), "", "t"),
        Action("Set one up", session.edit, "with the mouse or the keys", "e"),
        Action("Paste one", session.paste, "or Ctrl+V at any time", "v"),
        Action("Place the new tiles by hand", session.explore, "from this position", "h"),
    ]
    for number, name in enumerate(ENDGAMES, 1):
        practise = functools.partial(session.practise, board := dealt(name), Rules())
        label = f"Last steps to {name}" if name.isdigit() else f"Endgame: {name}"
        detail = "" if name.isdigit() else f"to {2 * board.max_tile}"
        rows.append(Action(label, practise, detail, str(number)))
    return Menu("Practise", rows, lambda: [f"{restart_key} tries it again, with fresh tiles."])
