"""Results go to standard output, and everything else to standard error."""

import contextlib
import functools
import io
import json
import os
import sys
from collections.abc import Iterator, Mapping
from typing import TextIO

from tilewright.native.notice import Wait
from tilewright.render.text import printable

FAILED_CHECK = 1
BAD_INPUT = 2
INTERRUPTED = 130


def prepare_streams() -> None:
    """Drops what goes to a closed stream, and escapes a character that a stream lacks."""
    for name in ("stdout", "stderr"):
        if (stream := getattr(sys, name)) is None:
            setattr(sys, name, open(os.devnull, "w", errors="ignore"))  # noqa: PTH123, SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def note(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def error(cause: Exception) -> None:
    note(f"Error: {cause}")


note_once = functools.cache(note)


def note_wait(wait: Wait) -> None:
    note_once(" ".join(wait))


def warn_once(text: str) -> None:
    note_once(f"Warning: {text}.")


@contextlib.contextmanager
def results() -> Iterator[TextIO]:
    """Keeps standard output for the command alone, and moves aside what a user's player prints."""
    stream = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        yield stream
    stream.flush()


def json_line(fields: Mapping[str, object]) -> str:
    return json.dumps(fields, allow_nan=False)


def write_json(stream: TextIO, fields: Mapping[str, object]) -> None:
    print(json_line(fields), file=stream, flush=True)
