"""A bot's process, which cannot hold us up, flood us, or outlive us."""

import collections
import contextlib
import json
import os
import queue
import subprocess
import threading
import time
import weakref
from collections.abc import Iterator
from typing import IO

from tilewright.blocks.tbp.group import ProcessGroup
from tilewright.blocks.tbp.messages import MAX_LINE_BYTES, Message, parse_line
from tilewright.core.command_lines import words_of
from tilewright.core.errors import InputError, PlayerError, quoted

_SECONDS_TO_QUIT = 0.5
_MOST_LINES_WAITING = 16
_LONGEST_COMPLAINT = 200
# On Windows, Ctrl-C does not cut a wait short.
_LONGEST_WAIT_SECONDS = 0.2


def _start(command: str) -> ProcessGroup:
    # The user's shell has already taken the quotes from around a lone path with spaces.
    is_a_path = os.path.dirname(command) and os.path.isfile(command)  # noqa: PTH113, PTH120
    try:
        words = [command] if is_a_path else words_of(command)
    except ValueError as error:
        raise InputError(f"the command {quoted(command)} cannot be read: {error}") from None
    if not words:
        raise InputError("name the bot's program, as in tbp:./my-bot")
    program = os.path.expanduser(words[0])  # noqa: PTH111
    try:
        return ProcessGroup([program, *words[1:]])
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot start {quoted(program)}: {cause}") from None


def _lines_of(stream: IO[bytes]) -> Iterator[bytes]:
    with stream:
        yield from filter(bytes.strip, iter(lambda: stream.readline(MAX_LINE_BYTES + 1), b""))


def _read(stream: IO[bytes], lines: "queue.Queue[bytes]", ended: threading.Event) -> None:
    """Puts a stream's lines in a queue, and then an empty one to mark the end."""
    for line in (each for part in (_lines_of(stream), [b""]) for each in part):
        while not ended.is_set():
            with contextlib.suppress(queue.Full):
                lines.put(line, timeout=_SECONDS_TO_QUIT)
                break


def _write(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    with contextlib.suppress(OSError), stream:
        for line in iter(lines.get, b""):
            stream.write(line)
            stream.flush()


def _kill_after_leader(group: ProcessGroup) -> None:
    """Kills a bot's children once it has gone, since they would keep its output open."""
    group.leader.wait()
    group.kill()


def _end(group: ProcessGroup, lines: "queue.SimpleQueue[bytes]", ended: threading.Event) -> None:
    ended.set()
    lines.put(b'{"type": "quit"}\n')
    lines.put(b"")
    group.resume()
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            group.leader.wait(_SECONDS_TO_QUIT)
    finally:
        group.close()
        group.leader.kill()
        group.leader.wait()


class BotProcess:
    """A running bot. Its command is split into words as a shell would, but no shell runs it."""

    def __init__(self, command: str) -> None:
        self._name = f"the bot {quoted(command)}"
        self._group = group = _start(command)
        self._bot = bot = group.leader
        self._incoming: queue.Queue[bytes] = queue.Queue(_MOST_LINES_WAITING)
        self._outgoing: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._complaints: collections.deque[bytes] = collections.deque(maxlen=1)
        ended = threading.Event()
        self.close = weakref.finalize(self, _end, group, self._outgoing, ended)
        assert bot.stderr is not None
        self._threads = [
            threading.Thread(target=job, args=arguments, daemon=True)
            for job, *arguments in (
                (self._complaints.extend, _lines_of(bot.stderr)),
                (_read, bot.stdout, self._incoming, ended),
                (_write, bot.stdin, self._outgoing),
                (_kill_after_leader, group),
            )
        ]
        for thread in self._threads:
            thread.start()

    @property
    def pid(self) -> int:
        return self._bot.pid

    def suspend(self) -> None:
        """Suspends the bot, which would otherwise think on in its opponent's time."""
        self._group.suspend()

    def resume(self) -> None:
        self._group.resume()

    def failure(self, what: str) -> PlayerError:
        self.close()
        return PlayerError(f"{self._name} {what}")

    def _ending(self) -> PlayerError:
        self.close()
        self._threads[0].join(_SECONDS_TO_QUIT)
        said = b"".join(self._complaints).decode(errors="replace").strip()[:_LONGEST_COMPLAINT]
        return self.failure(
            f"ended, with status {self._bot.returncode}" + (f": {said}" if said else "")
        )

    def send(self, message: Message) -> None:
        self._outgoing.put(f"{json.dumps(message)}\n".encode())

    def receive(self, kind: str, seconds: float) -> Message:
        """Waits for the next message of this type. Those of other types are skipped."""
        deadline = time.monotonic() + seconds
        while (left := deadline - time.monotonic()) > 0:
            with contextlib.suppress(queue.Empty):
                if not (line := self._incoming.get(timeout=min(left, _LONGEST_WAIT_SECONDS))):
                    raise self._ending()
                try:
                    message = parse_line(line)
                except InputError as error:
                    raise self.failure(f"wrote nonsense: {error}") from None
                if message["type"] == kind:
                    return message
                if message["type"] == "error":
                    raise self.failure(f"refused: {quoted(message.get('reason'))}")
        raise self.failure(f"sent no {kind} in {seconds:g} s")
