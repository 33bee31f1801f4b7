"""What `fpga sim` does, done from Python."""

import pytest

from tilewright import InputError
from tilewright.cli.fpga.monitor_text import picture_text
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.pinout import PortBit
from tilewright.fpga.virtual import calibration
from tilewright.gateware.designs import GAMES
from tilewright.gateware.host.picture import read_picture
from tilewright.twenty48 import Game, Move, Rules
from tilewright.ui.board.blocks import BlocksSession
from tilewright.ui.board.legend import with_places_by_port
from tilewright.ui.board.session import Setup
from tilewright.ui.board.twenty48 import Twenty48Session


def test_keys_play_the_softwares_2048():
    session = Twenty48Session(GAMES["2048"], Setup(seed=7, keys=["Left", "down"]))
    session.play_opening()
    game = Game(Rules(), 7)
    game.play(Move.LEFT)
    game.play(Move.DOWN)
    assert (session.result()["board"], session.warnings()) == (game.board.rows, [])


def test_a_key_of_the_other_game_is_refused():
    with pytest.raises(InputError, match=r"key 2 must be .* not 'hold'"):
        Twenty48Session(GAMES["2048"], Setup(keys=["up", "hold"]))


def test_a_slow_computer_gets_fewer_frames_at_the_same_pace(monkeypatch):
    monkeypatch.setattr(calibration, "_cycles_a_second", lambda board: 10e6)
    session = BlocksSession(GAMES["blocks"], Setup(seed=5, is_live=True))
    session.play_opening()
    board = session.board
    board.run(board.ticks_in(1000))
    assert "too slow for 25 MHz" in session.notices[0]
    assert board.monitor.frames <= 20
    assert min(row for _, row in read_picture(board.monitor.picture).cells) == 20 - 3
    assert picture_text(board.monitor.picture).count("\N{UPPER HALF BLOCK}") == 64 * 23


@pytest.mark.parametrize(
    ("name", "ports", "places"),
    [
        ("de10-lite", "rst_n flapUp", "reset up"),
        ("de2", "go_left fire KEY KEY", "left down up right"),
        ("basys3", "rst left", "up right down left centre"),
    ],
)
def test_a_port_chooses_the_key_of_a_button_in_a_row(name, ports, places):
    board = load_board(name)
    wired = zip(board.signals["buttons"].pins, ports.split(), strict=False)
    pins = {pin: PortBit(port, 0) for pin, port in wired}
    assert with_places_by_port(board, pins).button_places == tuple(places.split())
