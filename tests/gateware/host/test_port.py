"""A mock board at the far end of a pseudo-terminal."""

import contextlib
import errno
import os
from unittest import mock

import pytest
import serial

from tilewright.core.errors import FailedCheckError, PortError
from tilewright.gateware.host import port, referee
from tilewright.gateware.host.screen import board_rules
from tilewright.twenty48 import Game, Move

pytest.importorskip("termios")

BORDER = "+------+------+------+------+"


def screen(game, tile_sum=None):
    """Written from the manual's description of the protocol, and not with the product's code."""
    lines = [BORDER]
    for row in game.board.rows:
        lines += ["|" + "".join(f"{tile or '.':>5} |" for tile in row), BORDER]
    lines += [
        f"Sum: {tile_sum or game.board.tile_sum}  Seed: {game.seed}",
        "Rules: lab  Difficulty: random",
        "Arrows or WASD: move  R: reset  #: seed",
    ]
    text = "".join(f"{line}\x1b[K\r\n" for line in lines)
    return f"\x1b[?25l\x1b[H{text}\x1b[J\x1b[?25h".encode()


@pytest.fixture
def game():
    return Game(board_rules("lab", "random"), 9)


@pytest.fixture
def line(monkeypatch):
    monkeypatch.setattr(port, "_SILENT_SECONDS", 0.3)
    near, far = os.openpty()
    with (
        os.fdopen(near, "r+b", buffering=0) as board,
        contextlib.closing(port.ScreenPort(os.ttyname(far), 115_200)) as link,
    ):
        yield board, link, os.ttyname(far)
    os.close(far)


def test_a_move_is_sent_and_its_screen_checked(line, game):
    board, link, _ = line
    board.write(b"left over")
    link.synchronise()
    game.play(Move.DOWN)
    board.write(screen(game))
    referee.follow(link.ask, Move.DOWN, game)
    # The two bytes were sent apart, and may arrive so.
    assert board.read(1) + board.read(1) == b"\x18s"


def test_a_wrong_screen_is_named(line, game):
    board, link, _ = line
    before = screen(game, tile_sum=66)
    game.play(Move.LEFT)
    board.write(before)
    with pytest.raises(FailedCheckError, match=r"move 1 of seed 9: the tiles should be .* not 66"):
        referee.follow(link.ask, Move.LEFT, game)


@pytest.mark.parametrize(
    "damage",
    [
        lambda sent: b"\x80\xf8\x00\x78",
        lambda sent: sent[:200],
        lambda sent: sent.replace(b" .", b" 3", 1),
        lambda sent: sent.replace(b" .", b"\xff.", 1),
        lambda sent: sent.replace(b"|", b"", 1),
        lambda sent: sent[:20] + b"x" * 3000,
    ],
)
def test_a_garbled_port(line, game, damage):
    board, link, _ = line
    board.write(damage(screen(game)))
    with pytest.raises(PortError, match=r"is garbled: .* 115200 baud"):
        link.ask(b"w")


def test_a_port_that_never_stops_talking(line, monkeypatch):
    board, link, _ = line
    monkeypatch.setattr(port, "_LONGEST_DRAIN_SECONDS", -1)
    board.write(b"$GPGGA")
    with pytest.raises(PortError, match="is garbled"):
        link.synchronise()


def test_a_silent_port(line):
    with pytest.raises(PortError, match="is silent"):
        line[1].ask(b"w")


def test_an_unplugged_port(line):
    line[0].close()
    with pytest.raises(PortError, match="was unplugged"):
        line[1].ask(b"w")


def test_a_port_in_use(line):
    with pytest.raises(PortError, match="another program is using it"):
        port.ScreenPort(line[2], 115_200)


def windows_refusal(system_error):
    """As pyserial's serialwin32.py words it, around the repr of `ctypes.WinError()`."""
    return serial.SerialException(f"could not open port 'COM3': {system_error}")


@pytest.mark.parametrize(
    ("refusal", "is_busy"),
    [
        (windows_refusal("PermissionError(13, 'Access is denied.', None, 5)"), True),
        (windows_refusal("PermissionError(13, 'Zugriff verweigert', None, 5)"), True),
        (windows_refusal("PermissionError(13, 'The file is in use.', None, 32)"), True),
        (windows_refusal("FileNotFoundError(2, 'No such file.', None, 2)"), False),
        (serial.SerialException(errno.EBUSY, "could not open port COM3"), True),
        (serial.SerialException(errno.EACCES, "could not open port COM3"), False),
    ],
)
def test_a_port_in_use_is_told_from_other_refusals(monkeypatch, refusal, is_busy):
    monkeypatch.setattr(serial, "Serial", mock.Mock(side_effect=refusal))
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    with pytest.raises(PortError, match="cannot open COM3") as caught:
        port.ScreenPort("COM3", 115_200)
    assert ("another program is using it" in str(caught.value)) == is_busy
