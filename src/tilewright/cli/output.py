"""Results go to standard output, and everything else to standard error."""

import contextlib
import functools
import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from typing import TextIO

from tilewright.native.notice import Wait
from tilewright.render.text import printable

FAILED_CHECK = 1
BAD_INPUT = 2
INTERRUPTED = 130

stream: TextIO = sys.stdout
"""The true standard output, while a command runs."""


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
def results_only() -> Iterator[None]:
    """Keeps standard output for the command alone, and moves aside what a user's player prints."""
    global stream
    stream = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):
        yield


def show(*lines: str) -> None:
    print(*lines, sep="\n", file=stream, flush=True)


def show_json(fields: Mapping[str, object]) -> None:
    show(json.dumps(fields, allow_nan=False))


def report(as_json: bool, fields: Mapping[str, object], *lines: str) -> None:
    """Shows a result in the form that was asked for, where both are cheap to make."""
    if as_json:
        show_json(fields)
    else:
        show(*lines)


@contextlib.contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[float], None]]:
    """Gives a function that is told how much is done. A `total` of 1 is shown in percent."""
    if not sys.stderr.isatty():
        yield lambda _done: None
        return
    from rich import console
    from rich import progress as bars

    with bars.Progress(
        bars.TextColumn(label),
        bars.BarColumn(),
        bars.MofNCompleteColumn() if total > 1 else bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
        bars.TimeRemainingColumn(),
        console=console.Console(stderr=True),
        transient=True,
    ) as display:
        task = display.add_task("", total=total)
        yield lambda done: display.update(task, completed=done)
