"""Anyone's bot as a player, by the Tetris Bot Protocol."""

import time
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from tilewright.blocks.field import Placement
from tilewright.blocks.modes import describe
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.players import BuiltInPlayer
from tilewright.blocks.position import Position, state_of
from tilewright.blocks.rules import Rules, is_guideline
from tilewright.blocks.state import State
from tilewright.blocks.tbp.messages import (
    WAITING_GARBAGE,
    Message,
    move_for,
    placement_from,
    randomizer_for,
    start_for,
)
from tilewright.blocks.tbp.process import BotProcess
from tilewright.core.errors import InputError, quoted
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis
from tilewright.core.warning import warn

USUAL_SECONDS = 0.05
SECONDS_TO_START, SECONDS_TO_GET_READY, SECONDS_TO_ANSWER = 15, 60, 10

# A bot that is asked too early may have no move yet.
_SECONDS_FOR_A_FIRST_MOVE, _SECONDS_BETWEEN_ASKING = 1, 0.002
_LONGEST_SLEEP = 0.05
# For each spin that a bot may claim, the ways to the same cells, the nearest to it first.
_NEAREST_SPINS = {
    Spin.NONE: (Spin.NONE, Spin.MINI, Spin.FULL),
    Spin.MINI: (Spin.MINI, Spin.FULL, Spin.NONE),
    Spin.FULL: (Spin.FULL, Spin.MINI, Spin.NONE),
}


def _think_for(seconds: float, limit: Limit) -> None:
    end = time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        if limit.cancellation is not None and limit.cancellation.cancelled:
            return
        time.sleep(min(left, _LONGEST_SLEEP))


def _legal_as(offered: Placement, legal: Collection[Placement]) -> Placement | None:
    """Returns the legal move that covers the same cells, if there is one."""
    ways = (offered._replace(spin=spin) for spin in _NEAREST_SPINS[offered.spin])
    return next((each for each in ways if each in legal), None)


def _count_in(info: object, name: str) -> int:
    """Reads a count, for which the protocol allows any number, and so 8.0 too."""
    count = info.get(name) if isinstance(info, dict) else None
    return int(count) if isinstance(count, int | float) and 0 <= count < 2**62 else 0


class TbpPlayer(BuiltInPlayer):
    """A bot in a process, which starts when it is first needed, and again after a failure."""

    # The protocol has no gravity, so a bot's presses all come between two ticks.
    pause = 0

    def __init__(self, command: str) -> None:
        self._command = command
        self.process: BotProcess | None = None
        self._randomizer = ""
        self._asked: tuple[State, Placement, Message] | None = None
        """The state that the bot is in, and the move chosen there, also in the bot's own words."""
        self._has_warned = self._hears_of_garbage = False

    def _process_for(self, state: State) -> BotProcess:
        """Gives the bot's process. It is told its rules only once, so others need a new one."""
        if not is_guideline(rules := state.rules):
            raise InputError(
                f"a TBP bot plays modern, versus or tetrio on 10x20, not {describe(rules)}"
            )
        if (randomizer := randomizer_for(state)) != self._randomizer:
            self.close()
        if self.process is None or not self.process.close.alive:
            self.process, self._asked = BotProcess(self._command), None
            self._randomizer = randomizer
            features = self.process.receive("info", SECONDS_TO_START).get("features")
            self._hears_of_garbage = isinstance(features, list) and WAITING_GARBAGE in features
            self.process.send({"type": "rules", "randomizer": randomizer})
            self.process.receive("ready", SECONDS_TO_GET_READY)
        return self.process

    def prepare(self, rules: Rules, limit: Limit) -> None:
        self._process_for(State.opening(rules))

    def close(self) -> None:
        if self.process is not None:
            if self._asked is not None:
                self.process.send({"type": "stop"})
            self._asked = None
            self.process.close()

    def _catch_up(self, bot: BotProcess, state: State) -> None:
        """Tells the bot the state: as its own move and new pieces, if it can keep its work."""
        if self._asked is not None:
            before, placement, move = self._asked
            expected = before.advance(placement)
            new_pieces = state.queue[len(expected.queue) :]
            for piece in new_pieces:
                expected = expected.revealed(piece)
            if expected == state:
                bot.send({"type": "play", "move": move})
                for piece in new_pieces:
                    bot.send({"type": "new_piece", "piece": piece.name})
                return
            bot.send({"type": "stop"})
        bot.send(start_for(state))

    def _suggestion(self, bot: BotProcess) -> tuple[list[Any], object]:
        patience = time.perf_counter() + _SECONDS_FOR_A_FIRST_MOVE
        while True:
            bot.send({"type": "suggest"})
            answer = bot.receive("suggestion", SECONDS_TO_ANSWER)
            if not isinstance(moves := answer.get("moves"), list):
                raise bot.failure(f"wrote nonsense: moves must be a list, not {quoted(moves)}")
            if moves:
                return moves, answer.get("move_info")
            if time.perf_counter() > patience:
                raise bot.failure("offered no move")
            time.sleep(_SECONDS_BETWEEN_ASKING)

    def _answer(self, position: Position, rules: Rules, limit: Limit) -> Analysis[Placement]:
        """Asks the bot. The legal moves that it offers count down to 1, and the rest are 0."""
        if not position.placements:
            return Analysis({})
        state = state_of(replace(position, garbage=0), rules)
        bot = self._process_for(state)
        self._catch_up(bot, state)
        if self._hears_of_garbage:
            bot.send({"type": WAITING_GARBAGE, "rows": position.garbage})
        bot.resume()
        _think_for(limit.time or USUAL_SECONDS, limit)
        moves, info = self._suggestion(bot)
        bot.suspend()
        try:
            offered = [placement_from(move, position.piece) for move in moves]
        except InputError as error:
            raise bot.failure(f"wrote nonsense: {error}") from None
        values = dict.fromkeys(position.placements, 0.0)
        played_as = [_legal_as(each, values) for each in offered]
        if not (legal := [*dict.fromkeys(filter(None, played_as))]):
            first = " ".join(
                map(str, [*move_for(offered[0])["location"].values(), offered[0].spin])
            )
            bot.send({"type": "stop"})
            raise bot.failure(f"offered only illegal moves, the first being {first}")
        chosen = played_as.index(best := legal[0])
        # In the protocol, only a T spins.
        spin = best.spin if best.piece is Piece.T else Spin.NONE
        if offered[chosen].spin is not spin:
            self._warn_of_spins()
        self._asked = state, best, {"location": moves[chosen]["location"], "spin": spin.value}
        values |= {each: float(len(legal) - rank) for rank, each in enumerate(legal)}
        return Analysis(values, _count_in(info, "depth"), _count_in(info, "nodes"))

    def _warn_of_spins(self) -> None:
        if not self._has_warned:
            self._has_warned = True
            warn(
                f"the bot {quoted(self._command)} mislabels spins, "
                "so its moves are played by their cells, with their true spin"
            )
