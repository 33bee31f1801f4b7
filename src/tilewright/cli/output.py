"""Results go to standard output, and everything else to standard error."""

import contextlib
import functools
import io
import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from typing import TextIO

from tilewright.native.notice import Wait

FAILED_CHECK = 1
BAD_INPUT = 2
INTERRUPTED = 130

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def prepare_streams() -> None:
    """What goes to a closed stream is dropped, and a character that it lacks is escaped."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, "w", errors="ignore"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def printable(text: str) -> str:
    """A user's text with nothing left in it that a terminal would act on."""
    return _CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], text)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def error(cause: Exception) -> None:
    note(f"Error: {cause}")


@functools.cache
def note_wait(wait: Wait) -> None:
    note(" ".join(wait))


@functools.cache
def warn_once(text: str) -> None:
    note(f"Warning: {text}.")


@contextlib.contextmanager
def results() -> Iterator[TextIO]:
    """Standard output, for the command alone: what a user's own player prints is moved aside."""
    stream = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        yield stream
    stream.flush()


def write_json(stream: TextIO, fields: Mapping[str, object]) -> None:
    print(json.dumps(fields, allow_nan=False), file=stream, flush=True)
