"""Finds a board: by its name, from a file, or from what a project says."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tilewright.core.errors import InputError, one_of, quoted
from tilewright.core.files import home
from tilewright.fpga.boards import SHIPPED
from tilewright.fpga.boards.description import read_description
from tilewright.fpga.boards.pin_files import Assignment
from tilewright.fpga.boards.pin_uses import uses_of_pins
from tilewright.fpga.boards.rewiring import PLAIN
from tilewright.fpga.pinout import Board

SUFFIX = ".toml"
# A board must know this share of a project's pins.
_GOOD_FIT = 0.8
# Or this share, if it has the project's device. Other boards may have the same chip.
_FIT_WITH_DEVICE = 0.5


def _descriptions() -> dict[str, Path]:
    """Maps each board's name to its file. A user's board replaces ours of the same name."""
    paths = [*SHIPPED.glob("*"), *sorted((home() / "boards").glob("[!.]*"))]
    return {path.stem.lower(): path for path in paths if path.suffix.lower() == SUFFIX}


def board_names() -> list[str]:
    return sorted(_descriptions())


def _boards() -> Iterator[Board]:
    return (read_description(path) for _, path in sorted(_descriptions().items()))


def _spelling(name: str) -> str:
    """Simplifies a name, so that Nexys4 DDR, nexys-4-ddr and nexys4ddr are one."""
    return re.sub(r"[\s_-]", "", name.lower())


def find_description(name_or_path: str) -> Board | None:
    """Reads the board with that name, alias or file, if there is one."""
    text = name_or_path.strip()
    if text.lower().endswith(SUFFIX):
        return read_description(Path(text).expanduser())
    for name, path in _descriptions().items():
        if _spelling(name) == _spelling(text):
            return read_description(path)
    return next(
        (each for each in _boards() if _spelling(text) in map(_spelling, each.aliases)), None
    )


def load_board(name_or_path: str) -> Board:
    if (board := find_description(name_or_path)) is None:
        choices = one_of([*board_names(), f"a {SUFFIX} file"])
        raise InputError(f"board must be {choices}, not {quoted(name_or_path)}")
    return board


def _has_device(board: Board, device: str) -> bool:
    """Tells whether the board has the device, in any grade of speed or temperature."""
    if board.fpga is None:
        return False
    chip, package = re.escape(board.fpga.chip), re.escape(board.fpga.package)
    return bool(re.match(rf"{chip}($|(?!\d).*{package})", device.strip(), re.IGNORECASE))


def _pins_on_parts(board: Board, pins: set[str]) -> int:
    """Counts the pins that go to the board's parts, or gives 0 if they seem another board's.

    They seem its own if it knows most of them, and they include its clock or are mostly on parts.
    """
    on_parts = pins & uses_of_pins(board).keys()
    known = on_parts | pins & {pin for each in board.other_parts.values() for pin in each}
    # A large chip's headers hold most names of pins, so to be known is not enough.
    is_likely = on_parts & board.oscillators.keys() or len(on_parts) >= _GOOD_FIT * len(pins)
    return len(on_parts) if is_likely and len(known) >= _GOOD_FIT * len(pins) else 0


def _best_fits(boards: list[Board], pins: set[str]) -> list[Board]:
    counts = [_pins_on_parts(board, pins) for board in boards]
    return [board for board, count in zip(boards, counts, strict=True) if 0 < count == max(counts)]


def _fits_loosely(board: Board, pins: set[str]) -> bool:
    return len(pins & uses_of_pins(board).keys()) >= _FIT_WITH_DEVICE * len(
        pins - {pin for each in board.other_parts.values() for pin in each}
    )


def plain_board(device: str | None, vendor: str) -> Board:
    return dataclasses.replace(PLAIN, device=device or "", vendor=vendor)


def choose_board(device: str | None, assignments: Sequence[Assignment]) -> Board | None:
    """Picks the board by the project's device or by its pins, if they settle it."""
    boards, pins = list(_boards()), {each.pin for each in assignments}
    with_device = [board for board in boards if device and _has_device(board, device)]
    if len(with_device) == 1 and _fits_loosely(with_device[0], pins):
        return with_device[0]
    fitting = _best_fits(with_device or boards, pins)
    # Boards that differ only in their chip are one virtual board. The plainest name stands for it.
    layouts = [(board.oscillators, board.signals) for board in fitting]
    if fitting and all(layout == layouts[0] for layout in layouts):
        return min(fitting, key=lambda board: len(board.name))
    return None
