"""The shapes of `.ttrm` and `.ttr` files, old and new, as far as a playback needs them."""

from typing import Annotated, Any, NamedTuple

from msgspec import Meta, Struct, field

from tilewright.blocks.tetrio.settings import Count
from tilewright.core.errors import InputError
from tilewright.core.shapes import shaped

MOST_FRAMES = 1_000_000

Frame = Annotated[int, Meta(ge=0, le=MOST_FRAMES)]
Fields = dict[str, Any]


class Event(Struct):
    frame: Frame
    type: str
    data: Fields = field(default_factory=dict)


class Key(Struct):
    key: str
    subframe: Annotated[float, Meta(ge=0, le=1)] = 0
    hoisted: bool = False


class Sent(Struct):
    """An attack, as its receiver is told of it."""

    amt: Annotated[int, Meta(ge=0, le=10_000)]
    column: Count | None = None
    iid: int | None = None
    ackiid: Count | None = None
    gameid: int | str | None = None


class _GarbageTotals(Struct):
    attack: int | None = None


class Totals(Struct):
    piecesplaced: int | None = None
    lines: int | None = None
    garbage: _GarbageTotals = field(default_factory=_GarbageTotals)


class _Results(Struct):
    stats: Totals = field(default_factory=Totals)


class _Log(Struct):
    frames: Frame
    events: list[Event]
    options: Fields | None = None
    results: _Results = field(default_factory=_Results)


class _User(Struct):
    username: str = ""


class _NewSide(Struct):
    replay: _Log
    username: str = ""
    alive: bool = False


class _Rounds(Struct):
    rounds: list[list[_NewSide]]


class _OldSeat(Struct):
    user: _User = field(default_factory=_User)
    username: str = ""
    success: bool = False


class _OldRound(Struct):
    board: list[_OldSeat]
    replays: list[_Log]


class _OldStart(Struct):
    options: Fields
    game: Fields = field(default_factory=dict)


class _OldEnd(Struct):
    export: _Results = field(default_factory=_Results)


class Recording(NamedTuple):
    """One player's part of a round."""

    player: str
    has_won: bool
    options: Fields
    frames: int
    events: list[Event]
    totals: Totals


def _recording(log: _Log, player: str, has_won: bool = False) -> Recording:
    options, totals = log.options, log.results.stats
    if options is None:
        start, end = ([e.data for e in log.events if e.type == kind] for kind in ("full", "end"))
        if not start:
            raise InputError("it has no options")
        first = shaped(start[0], _OldStart, "its first full event")
        options = first.options | {k: first.game[k] for k in first.game.keys() & {"handling"}}
        totals = shaped(end[-1] if end else {}, _OldEnd, "its end event").export.stats
    name = player or str(options.get("username", ""))
    return Recording(name, has_won, options, log.frames, log.events, totals)


def _old_round(each: _OldRound) -> list[Recording]:
    """Its seats may be in another order than its replays."""
    winners = {seat.username or seat.user.username for seat in each.board if seat.success}
    sides = (_recording(log, "") for log in each.replays)
    return [side._replace(has_won=side.player in winners) for side in sides]


def rounds_in(document: Fields) -> list[list[Recording]]:
    if isinstance(old := document.get("data"), list):
        return list(map(_old_round, shaped(old, list[_OldRound], "data")))
    if old is not None:
        return [[_recording(shaped(old, _Log, "data"), "")]]
    if isinstance(new := document.get("replay"), dict) and "rounds" in new:
        rounds = shaped(new, _Rounds, "replay").rounds
        return [[_recording(s.replay, s.username, s.alive) for s in each] for each in rounds]
    users = shaped(document.get("users", []), list[_User], "users")
    return [[_recording(shaped(new, _Log, "replay"), "".join(u.username for u in users[:1]))]]
