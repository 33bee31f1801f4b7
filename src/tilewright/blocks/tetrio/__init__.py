"""Reads TETR.IO's replays. A game is given only if it comes out as its file says that it did."""

import contextlib
import json
import re
from typing import NamedTuple

from tilewright.blocks.imported import MOST_PIECES, ImportedGame, Source
from tilewright.blocks.motion import Input
from tilewright.blocks.tetrio.chance import pieces_for
from tilewright.blocks.tetrio.documents import Event, Key, Recording, Sent, rounds_in
from tilewright.blocks.tetrio.garbage import Attack, Garbage
from tilewright.blocks.tetrio.playback import FRAMES_A_SECOND, Playback
from tilewright.blocks.tetrio.settings import Settings, refuse_unmodelled, unknown_among
from tilewright.core.errors import InputError, first_of, quoted, require_int
from tilewright.core.files import prefixing_errors
from tilewright.core.shapes import shaped

MOST_BYTES = 32 << 20

_START = re.compile(
    r'\s*\{(?!\s*"format").*?"(gamemode|ismulti|endcontext|gametype|shortid|rounds|subframe)"\s*:',
    re.DOTALL,
)
_KEYS = {
    "moveLeft": Input.LEFT,
    "moveRight": Input.RIGHT,
    "softDrop": Input.SOFT_DROP,
    "hardDrop": Input.HARD_DROP,
    "rotateCW": Input.CLOCKWISE,
    "rotateCCW": Input.ANTICLOCKWISE,
    "rotate180": Input.HALF_TURN,
    "hold": Input.HOLD,
}
_FIRST_DAY_OF_DRAWS_ON_CANCEL = "2025-05-06T19"
_SPARE_PIECES = 14


def holds_replay(start: str) -> bool:
    return bool(_START.match(start))


def _take_garbage(event: Event, game: ImportedGame, garbage: Garbage) -> None:
    # An old file has one more layer.
    news = event.data.get("data") if event.data.get("type") == "ige" else event.data
    if not isinstance(news, dict) or not isinstance(fields := news.get("data"), dict):
        return
    if fields.get("type") != "garbage":
        return
    sent = shaped(fields, Sent, f"the garbage of frame {event.frame}")
    key = sent.gameid, sent.iid, news.get("cid")
    if news.get("type") == "interaction_confirm":
        garbage.confirm(key, event.frame)
    elif news.get("type") == "interaction":
        game.receive(garbage.receive(Attack(key, sent.amt, sent.column), sent.ackiid))


def _check_totals(game: ImportedGame, recording: Recording) -> None:
    totals = recording.totals
    pairs = {
        "pieces": (game.pieces, totals.piecesplaced),
        "lines": (game.lines, totals.lines),
        # With no opponent, it counts none.
        "attack": (game.attack, totals.garbage.attack if game.source.round else None),
    }
    wrong = [
        f"{name} {ours:,}, not {theirs:,}"
        for name, (ours, theirs) in pairs.items()
        if theirs not in (None, ours)
    ]
    if not wrong:
        return
    seconds = game.ticks / FRAMES_A_SECOND
    is_cut_short = game.over and game.ticks < recording.frames - FRAMES_A_SECOND
    where = f" It tops out at piece {game.pieces + 1:,}, after {seconds:.1f} s." * is_cut_short
    unknown = first_of(map(quoted, unknown_among(recording.options)), 6)
    why = f" We do not know its settings {unknown}." * bool(unknown)
    raise InputError(f"its keys do not lead to the file's totals: {'; '.join(wrong)}.{where}{why}")


def _played(recording: Recording, source: Source, date: str) -> ImportedGame:
    refuse_unmodelled(recording.options)
    settings = shaped(recording.options, Settings, "options")
    count = min(2 * len(recording.events) + recording.frames, MOST_PIECES) + _SPARE_PIECES
    pieces = pieces_for(settings.seed, count, avoids_awkward_first=settings.no_szo)
    game = ImportedGame(settings.rules, pieces, source, clutches=settings.clutch)
    garbage = Garbage(settings, draws_on_cancel=date >= _FIRST_DAY_OF_DRAWS_ON_CANCEL)
    playback = Playback(game, settings, garbage)
    for event in recording.events:
        if event.type in ("keydown", "keyup"):
            key = shaped(event.data, Key, f"the key of frame {event.frame}")
            playback.run_to(event.frame, key.subframe)
            if (action := _KEYS.get(key.key)) and event.type == "keyup":
                playback.release(action)
            elif action:
                playback.press(action, was_held_before=key.hoisted)
        elif event.type == "ige":
            playback.run_to(event.frame)
            _take_garbage(event, game, garbage)
    playback.run_to(recording.frames)
    _check_totals(game, recording)
    game.won = recording.has_won
    return game


class Replay(NamedTuple):
    """A file's rounds, each with a recording for each side. A solo game is one round of one."""

    rounds: list[list[Recording]]
    date: str

    @property
    def is_match(self) -> bool:
        return sum(map(len, self.rounds)) > 1

    def places(
        self, round_number: int | None = None, side: int | None = None
    ) -> list[tuple[int, int]]:
        """Lists the games of that round and side, which count from 1, as `game` takes them."""
        rounds = range(len(self.rounds))
        if round_number is not None:
            rounds = rounds[require_int("round", round_number, 1, len(rounds)) - 1 : round_number]
        if side is not None:
            require_int("game", side, 1, max(len(self.rounds[each]) for each in rounds))
        every = ((each, n) for each in rounds for n in range(len(self.rounds[each])))
        return [place for place in every if side in (None, place[1] + 1)]

    def game(self, round_index: int, side: int) -> ImportedGame:
        """Plays one back. Both numbers count from 0."""
        recording = self.rounds[round_index][side]
        source = Source("TETR.IO", recording.player, round_index + 1 if self.is_match else None)
        place = f"round {round_index + 1}, game {side + 1}"
        with prefixing_errors(place) if self.is_match else contextlib.nullcontext():
            return _played(recording, source, self.date)


def read_replay(text: str) -> Replay:
    try:
        document = shaped(json.loads(text), dict[str, object], "the replay")
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not whole JSON: {error}") from None
    if not any(rounds := rounds_in(document)):
        raise InputError("it has no rounds")
    return Replay(rounds, str(document.get("ts", "")))
