"""Plays the gateware of Blocks beside the software, and compares them after every action.

The VGA timing is the true one. The serial line, the debouncing and the ticks are made faster.
The field is taken from the writes on the SRAM's pins, and every frame from the VGA pins. Only the
order of the actions, and the piece and score between two frames, come from probes.
"""

import argparse
import collections
import random
import time
from dataclasses import replace

import numpy as np

from tilewright import Limit
from tilewright.app.board.pilot import presses_for
from tilewright.blocks import Field, Game, Input, make_player
from tilewright.fpga.parts.lib.frame import Measurements
from tilewright.fpga.sim.program import number_of
from tilewright.fpga.virtual.game_board import FRAME_CYCLES, GameBoard
from tilewright.gateware.blocks.engine import Step
from tilewright.gateware.blocks.payloads import BOXES, FIGURES, RULES, VIEW, Action, Status
from tilewright.gateware.blocks.ports import BUTTONS, SWITCH_NAMES
from tilewright.gateware.designs import GAMES
from tilewright.gateware.host.picture import Shown, read_picture
from tilewright.gateware.host.referee import keys_to_start
from tilewright.gateware.lib.vga import FRAME, LINE
from tilewright.gateware.timing import PIXEL_CLOCK_HZ, Timing

SCALED = Timing(clock_hz=PIXEL_CLOCK_HZ, baud=PIXEL_CLOCK_HZ // 4, debounce_ms=0.00064, tick_ms=4.1)
SRAM_PINS = ("sram_we_n", "sram_addr", "sram_dq_o")
TRUE_SIGNAL = Measurements(
    line_cycles=800, hsync_cycles=96, lines=525, vsync_cycles=1600, stray_cycles=0
)
BLANK_CYCLES = sum(LINE) * (sum(FRAME) - FRAME.visible)
INPUTS = {
    Action.ROTATE: Input.ANTICLOCKWISE,
    Action.RIGHT: Input.RIGHT,
    Action.DOWN: Input.SOFT_DROP,
    Action.LEFT: Input.LEFT,
    Action.DROP: Input.HARD_DROP,
    Action.HOLD: Input.HOLD,
}
ACTIONS = {press: action for action, press in INPUTS.items()}
LETTERS = b"wdsa c"
LEVELS = [f"controls.{action.name.lower()}_button.level" for action in list(INPUTS)[:4]]
PROBES = ["engine.step", "engine.action", "engine.view", "engine.figures", "controls.ticker.tick"]


def shown_for(game):
    return Shown(
        Status.OVER if game.over else Status.PLAYING,
        game.rows,
        game.piece and game.piece.piece,
        frozenset(game.piece.cells if game.piece else ()),
        game.next[0],
        game.held,
        game.score,
        game.lines,
        game.level,
        game.seed,
    )


class Rig:
    def __init__(self, timing=SCALED, design=GAMES["blocks"]):
        self.board = GameBoard(design.build(timing), timing, [*PROBES, *LEVELS, *SRAM_PINS])
        self.board.on_changes.append(self._watch)
        self.tick_cycles = self.board.ticks_in(timing.tick_ms)
        self.game, self.seen = None, collections.Counter()
        self._memory = np.full((16, 32), -1)
        self._pressed, self._seeds = collections.deque(), collections.deque()
        self._last = {"engine.step": Step.WIPE, "sram_we_n": 1} | dict.fromkeys(LEVELS, 0)
        self._began = 0
        self.board.run(BLANK_CYCLES)

    def _changes_to(self, changes, name, value):
        is_at = changes.of(name) == value
        return np.flatnonzero(is_at & ~np.append(self._last[name] == value, is_at[:-1]))

    def _watch(self, changes):
        fields = {name.removeprefix("board."): each for name, each in changes.fields.items()}
        changes = changes._replace(fields=fields)
        writes = self._changes_to(changes, "sram_we_n", 1)
        for name in LEVELS:
            rises = self._changes_to(changes, name, 1)
            self.seen["presses in the cycle of a tick"] += changes.of(PROBES[-1])[rises].sum()
        starts = self._changes_to(changes, "engine.step", Step.DECIDE)
        for row in [*self._changes_to(changes, "engine.step", Step.IDLE), len(changes.times)]:
            done, writes = writes[writes <= row], writes[writes > row]
            self._memory.flat[changes.of("sram_addr")[done]] = changes.of("sram_dq_o")[done]
            self._began = max([self._began, *changes.times[starts[starts <= row]]])
            if row < len(changes.times) and self._began:
                self._finish(
                    *(number_of(changes.words(name)[row].tolist()) for name in PROBES[1:4])
                )
                assert changes.times[row] % FRAME_CYCLES < BLANK_CYCLES, "it worked in the picture"
                took = changes.times[row] - self._began
                self.seen["cycles of the longest action"] = max(
                    took, self.seen["cycles of the longest action"]
                )
        self._last = {name: changes.of(name)[-1] for name in self._last}

    def _finish(self, action, view, figures):
        if action != Action.TICK:
            assert action == self._pressed.popleft(), "a press was lost, or made up"
        if action in (Action.RESET, Action.START):
            self.game = Game(RULES, self._seeds.popleft()) if action == Action.START else None
        if (game := self.game) is None:
            return
        if action <= Action.TICK and not game.over:
            self._follow(Action(action))
        view, figures = VIEW.from_bits(view), FIGURES.from_bits(figures)
        piece, corner = view.piece, view.piece.corner
        box = BOXES[4 * piece.colour + piece.rotation]
        cells = frozenset(((corner.x + x) % 16, RULES.height - 1 - corner.y - y) for x, y in box)
        field = self._memory[: RULES.width, RULES.height - 1 :: -1].T.tolist()
        ours = Shown(
            view.status,
            tuple("".join(".IJLOSTZ?"[colour] for colour in row) for row in field),
            *((None, frozenset()) if view.status == Status.OVER else (piece.colour - 1, cells)),
            view.next - 1,
            view.held - 1 if view.held else None,
            *(figures[name] for name in ("score", "lines", "level")),
            game.seed,
        )
        assert ours == shown_for(game), f"seed {game.seed}, piece {game.pieces}, {action}"

    def _follow(self, action):
        game, seen = self.game, self.seen
        before, pieces = game.piece, game.pieces
        has_acted = game.tick() if action is Action.TICK else game.press(INPUTS[action])
        is_at_wall = any(x in (0, RULES.width - 1) for x, _ in before.cells)
        seen["ticks"] += action is Action.TICK
        seen["holds"] += action is Action.HOLD and has_acted
        seen["games lost"] += game.over
        seen["highest level"] = max(seen["highest level"], game.level)
        if action is Action.ROTATE and is_at_wall:
            seen[f"turns {'made' if has_acted else 'refused'} at a wall"] += 1
        if game.pieces > pieces:
            seen["pieces"] += 1
            seen["locks by gravity"] += action is Action.TICK
            if rows := list(game.last_lock.cleared):
                seen[f"clears of {len(rows)}"] += 1
                seen["clears of rows apart"] += rows[-1] - rows[0] >= len(rows)

    def start(self, seed):
        self._seeds.append(seed)
        self._pressed += [Action.RESET, Action.START]
        self.board.uart.send(keys_to_start(seed))

    def press(self, action, chance):
        """By button, switch or serial line."""
        self._pressed.append(action)
        if chance.random() < 0.4:
            self.board.uart.send(LETTERS[action : action + 1])
            # A byte takes longer than a button to come through.
            self.board.switches.set_all(self.board.switches.levels)
        elif action is Action.HOLD or (action is Action.DROP and chance.random() < 0.5):
            self.board.switches.flip(SWITCH_NAMES.index(action.name.lower()))
        else:
            self.board.buttons.tap(BUTTONS[action])

    def press_near_tick(self, action, offset):
        """With an offset of 0, it comes out of the debouncer in the very cycle of the tick."""
        board = self.board
        debounce = board.ticks_in(board.timing.debounce_ms)
        tick = (max(board.hand.done_at, board.cycle) // self.tick_cycles + 2) * self.tick_cycles
        self._pressed.append(action)
        board.set_input(tick - debounce + 1 + offset, "buttons", -1, mask=1 << action)
        board.set_input(tick + 3 * debounce, "buttons", 0, mask=1 << action)

    def run_frame(self):
        """From the top of one picture to the top of the next."""
        board, wanted = self.board, self.game and shown_for(self.game)
        board.run(FRAME_CYCLES)
        assert board.monitor.frame.signal == TRUE_SIGNAL
        assert not board.sram.has_faults
        assert wanted is None or read_picture(board.monitor.picture) == wanted
        assert self.game is None or board.digits.text == str(self.game.score)
        self.seen["frames"] += 1

    def catch_up(self):
        for _ in range(20):
            self.run_frame()
            if not self._pressed:
                return
        raise AssertionError(f"presses were lost: {self._pressed}")


class Hoarder:
    """Keeps the last column free while it can, for clears of four."""

    def __init__(self):
        self._player = make_player("dellacherie")

    def analyse(self, position, rules, limit):
        field, last = position.field, rules.width - 1
        beside = [each for each in position.placements if all(x < last for x, _ in each.cells)]
        if max(field.heights) > 11 or not beside:
            return self._player.analyse(position, rules, limit)
        narrow = replace(position, field=Field(field.height, field.columns[:-1]), placements=beside)
        values = {each: 1e6 * (len(field.place(each)[1]) - 3.5) for each in position.placements}
        return values | self._player.analyse(narrow, rules, limit)


def play_game(rig, seed, most_pieces):
    """An AI plays, with more or fewer random presses, and then chance alone until the end."""
    chance, player = random.Random(seed), Hoarder() if seed % 2 else make_player()
    randomness, ticks = chance.choice((0.01, 0.1, 0.3)), rig.seen["ticks"]
    rig.start(seed)
    rig.catch_up()
    began = rig.board.cycle
    while not (game := rig.game).over:
        is_new = game.piece.rotation == 0 and game.may_hold
        if is_new and game.pieces < most_pieces and chance.random() > randomness:
            presses = [ACTIONS[each] for each in presses_for(shown_for(game), player, Limit(), 1)]
            if chance.random() < 0.1:
                presses[-1:] = [Action.DOWN] * 20
        else:
            presses = chance.choices(list(INPUTS), (4, 2, 3, 2, 1, 1), k=chance.randrange(6))
            presses += [chance.choice((Action.LEFT, Action.RIGHT))] * chance.choice((0, 6))
        for action in presses:
            rig.press(action, chance)
        if Action.DROP not in presses:
            rig.press_near_tick(Action(chance.randrange(4)), chance.choice((-1, 0, 0, 1)))
        rig.catch_up()
        while len(presses) > 19 and not game.over and game.piece == game.ghost:
            rig.run_frame()
        due = (rig.board.cycle - began) / rig.tick_cycles
        assert (
            game.over or abs(rig.seen["ticks"] - ticks - due) < 2 + FRAME_CYCLES / rig.tick_cycles
        )
    rig.press(Action.DROP, chance)
    rig.catch_up()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pieces", type=int, default=10_000)
    wanted = parser.parse_args().pieces
    rig, seed, start = Rig(), 0, time.perf_counter()
    while rig.seen["pieces"] < wanted:
        play_game(rig, seed, 500)
        seed += 1
    for name, count in sorted(rig.seen.items()):
        print(f"{count:9,}  {name}")
    print(f"All matched, in {time.perf_counter() - start:.0f} s.")


if __name__ == "__main__":
    main()
