"""What `fpga sim` does, done from Python."""

import pytest

from tilewright import InputError
from tilewright.app.board import blocks
from tilewright.app.board.blocks import BlocksSession
from tilewright.app.board.game_session import GameSetup
from tilewright.app.board.legend import with_places_by_port
from tilewright.app.board.twenty48 import Twenty48Session
from tilewright.cli.fpga.monitor_text import picture_text
from tilewright.fpga.boards.catalogue import load_board
from tilewright.fpga.pinout import PortBit
from tilewright.gateware.designs import GAMES
from tilewright.gateware.host.picture import read_picture
from tilewright.twenty48 import Game, Move, Rules


def test_keys_play_the_softwares_2048():
    session = Twenty48Session(GAMES["2048"], GameSetup(seed=7, keys=["Left", "down"]), print)
    session.begin()
    game = Game(Rules(), 7)
    game.play(Move.LEFT)
    game.play(Move.DOWN)
    assert (session.result()["board"], session.warnings()) == (game.board.rows, [])


def test_a_key_of_the_other_game_is_refused():
    with pytest.raises(InputError, match=r"key 2 must be .* not 'hold'"):
        Twenty48Session(GAMES["2048"], GameSetup(keys=["up", "hold"]), print)


@pytest.mark.slow
def test_a_slow_computer_gets_fewer_frames_at_the_same_pace(monkeypatch):
    monkeypatch.setattr(blocks, "_cycles_a_second", lambda board: 10e6)
    said = []
    session = BlocksSession(GAMES["blocks"], GameSetup(seed=5, is_live=True), said.append)
    session.begin()
    board = session.board
    board.run(board.ticks_in(1000))
    assert "too slow for 25 MHz" in said[0]
    assert board.monitor.frames <= 20
    assert min(row for _, row in read_picture(board.monitor.picture).cells) == 20 - 3
    assert picture_text(board.monitor.picture).count("\N{UPPER HALF BLOCK}") == 64 * 23


@pytest.mark.parametrize(
    ("name", "ports", "places"),
    [
        ("de10-lite", "rst_n flapUp", "reset up"),
        ("de2", "go_left fire KEY KEY", "left centre up right"),
        ("basys3", "rst left", "up right down left centre"),
    ],
)
def test_a_port_chooses_the_key_of_a_button_in_a_row(name, ports, places):
    board = load_board(name)
    wired = zip(board.signals["buttons"].pins, ports.split(), strict=False)
    pins = {pin: PortBit(port, 0) for pin, port in wired}
    assert with_places_by_port(board, pins).button_places == tuple(places.split())
