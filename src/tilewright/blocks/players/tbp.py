"""Anyone's bot as a player, by the Tetris Bot Protocol."""

import time
from dataclasses import replace

from tilewright.blocks.field import Placement
from tilewright.blocks.modes import describe
from tilewright.blocks.players import BuiltInPlayer
from tilewright.blocks.position import Position, check_position, check_rules, state_of
from tilewright.blocks.rules import Dealing, Rules, is_guideline
from tilewright.blocks.state import State
from tilewright.blocks.tbp.messages import SEVEN_BAG, move_for, placement_from, start_for
from tilewright.blocks.tbp.process import BotProcess
from tilewright.core.errors import InputError, quoted
from tilewright.core.limit import Limit
from tilewright.core.player import Analysis

USUAL_SECONDS = 0.05
SECONDS_TO_START, SECONDS_TO_GET_READY, SECONDS_TO_ANSWER = 15, 60, 10

# A bot that is asked too early may have no move yet.
_SECONDS_FOR_A_FIRST_MOVE, _SECONDS_BETWEEN_ASKING = 1, 0.002
_LONGEST_SLEEP = 0.05


def _think_for(seconds: float, limit: Limit) -> None:
    end = time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        if limit.cancellation is not None and limit.cancellation.cancelled:
            return
        time.sleep(min(left, _LONGEST_SLEEP))


class TbpPlayer(BuiltInPlayer):
    """Its process starts when it is first needed, and again after a failure."""

    # The protocol has no gravity, so a bot's presses all come between two ticks.
    pause = 0

    def __init__(self, command: str) -> None:
        self._command = command
        self.process: BotProcess | None = None
        self._asked: tuple[State, Placement] | None = None
        """The state that the bot is in, and the move that it offered there."""

    def _process_for(self, rules: Rules) -> BotProcess:
        if not is_guideline(rules):
            raise InputError(f"a TBP bot plays modern or versus on 10x20, not {describe(rules)}")
        if self.process is None or not self.process.close.alive:
            self.process, self._asked = BotProcess(self._command), None
            self.process.receive("info", SECONDS_TO_START)
            randomizer = SEVEN_BAG if rules.dealing is Dealing.BAG else "uniform"
            self.process.send({"type": "rules", "randomizer": randomizer})
            self.process.receive("ready", SECONDS_TO_GET_READY)
        return self.process

    def prepare(self, rules: Rules, limit: Limit) -> None:
        self._process_for(rules)

    def close(self) -> None:
        if self.process is not None:
            self.process.close()

    def _catch_up(self, bot: BotProcess, state: State) -> None:
        """It keeps what it has worked out, if its move and new pieces are all that has happened."""
        if self._asked is not None:
            before, move = self._asked
            expected = before.advance(move)
            new_pieces = state.queue[len(expected.queue) :]
            for piece in new_pieces:
                expected = expected.revealed(piece)
            if expected == state:
                bot.send({"type": "play", "move": move_for(move)})
                for piece in new_pieces:
                    bot.send({"type": "new_piece", "piece": piece.name})
                return
            bot.send({"type": "stop"})
        bot.send(start_for(state))

    def _suggestion(self, bot: BotProcess) -> tuple[list[object], object]:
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

    def analyse(
        self, position: Position, rules: Rules, limit: Limit | None = None
    ) -> Analysis[Placement]:
        """The legal moves that it offers count down to 1, and the rest are 0."""
        check_position(position)
        check_rules(rules)
        if not position.placements:
            return Analysis({})
        bot, limit = self._process_for(rules), limit or Limit()
        # No message tells a bot of waiting garbage.
        state = replace(state_of(position, rules), garbage=0)
        self._catch_up(bot, state)
        bot.resume()
        _think_for(limit.time or USUAL_SECONDS, limit)
        moves, info = self._suggestion(bot)
        bot.suspend()
        try:
            offered = [placement_from(move, position.piece) for move in moves]
        except InputError as error:
            raise bot.failure(f"wrote nonsense: {error}") from None
        values = dict.fromkeys(position.placements, 0.0)
        if not (legal := [each for each in dict.fromkeys(offered) if each in values]):
            first = " ".join(
                map(str, [*move_for(offered[0])["location"].values(), offered[0].spin])
            )
            raise bot.failure(f"offered only illegal moves, the first being {first}")
        self._asked = state, legal[0]
        values |= {each: float(len(legal) - rank) for rank, each in enumerate(legal)}
        counts = (info.get(name) if isinstance(info, dict) else 0 for name in ("depth", "nodes"))
        depth, nodes = (each if type(each) is int and 0 <= each < 2**62 else 0 for each in counts)
        return Analysis(values, depth, nodes)
