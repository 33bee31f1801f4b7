"""One of our players as a bot."""

import contextlib
import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import BinaryIO, TextIO

from tilewright import __version__
from tilewright.blocks.field import Placement
from tilewright.blocks.players import aim_of, consult, prepare
from tilewright.blocks.position import position_of
from tilewright.blocks.rules import Rules
from tilewright.blocks.start import MOST_COUNTED
from tilewright.blocks.state import State
from tilewright.blocks.tbp.messages import (
    LONGEST_QUEUE,
    MAX_LINE_BYTES,
    WAITING_GARBAGE,
    Message,
    move_for,
    parse_line,
    piece_from,
    placement_from,
    state_from,
)
from tilewright.core.errors import IllegalMoveError, InputError, require_int
from tilewright.core.limit import Cancellation, Limit, is_unbounded
from tilewright.core.player import Analysis, Player

RULES = Rules.named("versus")

# With no limit, searches of these sizes follow each other until the host asks.
_GROWING_NODES = (10_000, 40_000, 200_000, 1_000_000, 5_000_000, 20_000_000)
_MOST_MOVES_OFFERED = 8


def _placements(state: State) -> list[Placement]:
    """Lists the moves that are legal whether a host spawns pieces as we do, or a row lower."""
    own = [
        each for each in state.placements() if not each.uses_hold or each.piece != state.queue[0]
    ]
    from_lower = set(replace(state, rules=replace(RULES, height=RULES.height - 1)).placements())
    return [each for each in own if each in from_lower] or own


class _Thinking:
    """The thinking about one state, on another thread."""

    def __init__(self, state: State, player: Player, limit: Limit, thread: ThreadPoolExecutor):
        self._abandoned, self._asked = Cancellation(), Cancellation()
        self._future: Future[Message] = thread.submit(self._think, state, player, limit)

    def _think(self, state: State, player: Player, limit: Limit) -> Message:
        start, has_own_limit = time.perf_counter(), getattr(player, "own_limit", None) is not None
        grows = is_unbounded(limit) and not has_own_limit and aim_of(player, RULES)
        if self._abandoned.cancelled or not state.queue or not (placements := _placements(state)):
            return {"moves": []}
        position = position_of(state, placements)
        first, *later = [Limit(nodes=nodes) for nodes in _GROWING_NODES] if grows else [limit]
        analysis = consult(player, position, RULES, replace(first, cancellation=self._abandoned))
        nodes = analysis.nodes
        for larger in later:
            deeper = consult(player, position, RULES, replace(larger, cancellation=self._asked))
            nodes += deeper.nodes
            if self._asked.cancelled:
                break
            analysis = deeper
        return _suggestion(analysis, nodes, time.perf_counter() - start)

    def result(self) -> Message:
        self._asked.cancel()
        return self._future.result()

    def abandon(self) -> None:
        self._abandoned.cancel()
        self._asked.cancel()


def _suggestion(analysis: Analysis[Placement], nodes: int, seconds: float) -> Message:
    ranked = sorted(analysis, key=analysis.__getitem__, reverse=True)[:_MOST_MOVES_OFFERED]
    info = {"nodes": nodes, "nps": nodes / seconds, "depth": analysis.depth}
    return {"moves": [move_for(each) for each in ranked], "move_info": info}


class _Bot:
    def __init__(self, player: Player, limit: Limit, thread: ThreadPoolExecutor) -> None:
        self._player, self._limit, self._thread = player, limit, thread
        self._state: State | None = None
        self._thought: _Thinking | None = None
        self._previews = 0

    def move_to(self, state: State | None) -> None:
        if self._thought is not None:
            self._thought.abandon()
        self._state, self._thought = state, None
        # After a move, it waits for the new pieces that the host is about to send.
        if state is not None and len(state.queue) >= self._previews:
            self._think()

    def _think(self) -> _Thinking | None:
        if self._thought is None and self._state is not None:
            self._previews = len(self._state.queue)
            self._thought = _Thinking(self._state, self._player, self._limit, self._thread)
        return self._thought

    def answer(self, message: Message) -> Message | None:
        state = self._state
        match message["type"]:
            case "rules":
                prepare(self._player, RULES, self._limit)
                return {"type": "ready"}
            case "suggest":
                thought = self._think()
                return {"type": "suggestion", **(thought.result() if thought else {"moves": []})}
            case "start":
                self._previews = 0
                self.move_to(state_from(message, RULES))
            case "stop":
                self.move_to(None)
            case "play" if state is not None and state.queue:
                after = state.advance(placement_from(message.get("move"), state.queue[0]))
                # Whether a piece that locks high ends the game is for the host to say.
                self.move_to(replace(after, is_locked_out=False))
            case "new_piece" if state is not None:
                if len(state.queue) >= LONGEST_QUEUE:
                    raise InputError(f"the queue is longer than the limit of {LONGEST_QUEUE:,}")
                self.move_to(state.revealed(piece_from(message.get("piece"))))
            case kind if kind == WAITING_GARBAGE and state is not None:
                rows = require_int("rows", message.get("rows"), 0, MOST_COUNTED)
                if rows != state.garbage:
                    self.move_to(replace(state, garbage=rows))
        return None


def _lines_of(stream: BinaryIO) -> Iterator[bytes]:
    """Yields the lines. Of one that is too long, it yields only enough to tell that."""
    while line := stream.readline(MAX_LINE_BYTES + 1):
        yield line
        while line and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE_BYTES)


def serve(
    source: BinaryIO, sink: TextIO, player: Player, limit: Limit, complain: Callable[[str], None]
) -> bool:
    """Serves until `quit` or the end of input, and returns whether every message was followed.

    After a `start`, `play` or `new_piece` that cannot, it offers no move until the next `start`.
    """

    def send(message: Message) -> None:
        print(json.dumps(message), file=sink, flush=True)

    who = {"name": "Tilewright", "version": __version__, "author": "The Tilewright developers"}
    send({"type": "info", **who, "features": ["randomizer", "move_info", WAITING_GARBAGE]})
    is_clean = True
    with ThreadPoolExecutor(1) as thread, contextlib.ExitStack() as ending:
        bot = _Bot(player, limit, thread)
        ending.callback(bot.move_to, None)
        for number, line in enumerate(_lines_of(source), 1):
            message: Message = {"type": ""}
            try:
                message = (
                    parse_line(line) if len(line) > MAX_LINE_BYTES or line.strip() else message
                )
                if message["type"] == "quit":
                    break
                if answer := bot.answer(message):
                    send(answer)
            except (InputError, IllegalMoveError) as error:
                if message["type"] == "rules":
                    send({"type": "error", "reason": "unsupported_rules"})
                elif message["type"]:
                    bot.move_to(None)
                complain(f"line {number}: {error}")
                is_clean = False
    return is_clean
