"""The whole game, at its pins."""

import random

import pytest

from benchmarks.gateware_games import NEARLY_WON, SETTINGS, Rig
from tilewright import Limit
from tilewright.fpga.parts.uart import edges_of
from tilewright.gateware.host import referee
from tilewright.gateware.timing import NEXYS3_CLOCK_HZ, Timing
from tilewright.gateware.twenty48.ports import BUTTONS, switches_for
from tilewright.twenty48 import Board, Game, Move, Rules, make_player
from tilewright.twenty48.rules import describe

CLASSIC, LAB = Rules.named("classic", stop_at=2048), Rules.named("lab")


@pytest.fixture(scope="module")
def rig():
    return Rig()


def test_after_power_up_it_waits_and_the_moment_of_the_first_press_is_the_seed():
    rig = Rig()
    assert rig.shown().status == "waiting"
    assert rig.board.digits.text == "PLAY"
    seeds = []
    for button in ("btn_left", "btn_reset", "btn_reset"):
        pressed = rig.board.cycle
        rig.board.buttons.tap(button)
        seeds.append(rig.shown().seed)
        assert 0 < seeds[-1] - pressed < 100
        rig.check(Game(CLASSIC, seeds[-1]))


@pytest.mark.slow
@pytest.mark.parametrize("rules", SETTINGS, ids=describe)
def test_a_lost_game_and_a_won_one(rig, rules):
    chance, player = random.Random(5), make_player("expectimax", jobs=1)
    crowded = Board.from_rows([[2, 8, 32, 128], [256, 64, 16, 4], [0, 0, 0, 8], [0, 0, 0, 512]])
    lost = rig.start(rules, 1, crowded)
    rig.finish(lost, lambda game: chance.choice(list(Move)))
    won = rig.start(rules, 2, NEARLY_WON)
    rig.finish(won, lambda game: player.analyse(game.board, rules, Limit(depth=5)).best)
    assert (lost.won, won.won) == (False, True)


def test_the_switches_are_read_only_when_a_game_starts(rig):
    game = rig.start(CLASSIC, 3)
    rig.board.switches.set_all(0b111)
    for move in list(Move) * 3:
        rig.play(game, move)
    rig.board.uart.send(b"R")
    rig.check(Game(LAB, rig.shown().seed))


def test_no_press_or_key_is_lost_while_a_screen_is_being_sent(rig):
    game, chance = rig.start(LAB, 4), random.Random(6)
    for number in range(60):
        game.play(move := chance.choice(list(Move)))
        if number % 3:
            rig.board.buttons.tap(BUTTONS[move])
        else:
            rig.board.uart.send(b"wdsa"[move : move + 1])
    assert rig.board.hand.backlog < 20_000
    rig.check(game)


def test_a_held_button_moves_once_and_does_not_block_the_others(rig):
    game = rig.start(LAB, 5)
    rig.board.buttons.press("btn_left")
    rig.board.run(rig.board.ticks_in(1000))
    rig.board.buttons.tap("btn_up")
    rig.board.buttons.release("btn_left")
    game.play(Move.LEFT)
    game.play(Move.UP)
    rig.check(game)


def test_other_bytes_and_broken_frames_do_no_harm(rig):
    game, board = rig.start(LAB, 6), rig.board
    board.uart.send(bytes(byte for byte in range(256) if byte not in b"wasdrWASDR#"))
    rig.check(game)
    for byte in b"wr#":
        start = board.cycle + 10
        # The line stays low through the stop bit.
        for offset, level in [*list(edges_of(bytes([byte]), 4))[:-1], (400, 1)]:
            board.set_input(start + offset, "uart_rx", level)
        board.run(1000)
    rig.check(game)
    for move in Move:
        rig.play(game, move)


@pytest.mark.parametrize("stray", [b"\x1b", b"\x1b[", b"\x1b]"])
def test_a_sequence_that_was_cut_short_does_not_swallow_a_later_key(rig, stray):
    game = rig.start(LAB, 6)
    rig.board.uart.send(stray)
    rig.board.run(rig.board.ticks_in(55))
    rig.board.uart.send(b"D")
    game.play(Move.RIGHT)
    rig.check(game)


@pytest.mark.parametrize(
    ("typed", "seed", "rules"),
    [
        (b"#0\r", 0, CLASSIC),
        (b"#4294967295\n", 2**32 - 1, CLASSIC),
        (b"#4294967296\r\n", 429496729, CLASSIC),
        (b"#12\x7f0089 L\r", 89, LAB),
        (b"#lFi5#c6\r", 6, Rules.named("classic", spawn="closest", stop_at=2048)),
    ],
)
def test_typing_a_seed(rig, typed, seed, rules):
    rig.board.switches.set_all(0)
    rig.board.uart.send(typed)
    rig.check(Game(rules, seed))


def test_a_move_closes_the_draft_and_the_game_goes_on(rig):
    game = rig.start(CLASSIC, 7)
    rig.board.uart.send(b"#31l")
    assert rig.shown() == ("typing", game.board, None, 31, LAB)
    rig.play(game, game.board.legal_moves(CLASSIC)[0])
    rig.board.uart.send(b"9\r\x0c")
    rig.check(game)


def test_a_screen_erases_nothing_that_it_then_writes(rig):
    game, sent = rig.start(CLASSIC, 8), bytearray()
    before = rig.board.uart.terminal.text
    rig.board.uart.on_bytes.append(sent.extend)
    rig.board.uart.send(b"\x0c")
    rig.check(game)
    rig.board.uart.on_bytes.pop()
    for byte in sent:
        rig.board.uart.terminal.feed(bytes([byte]))
        assert rig.board.uart.terminal.text == before


def test_at_the_true_timing_of_the_nexys3():
    rig = Rig(Timing(clock_hz=NEXYS3_CLOCK_HZ))
    rig.board.switches.set_all(switches_for(LAB))
    rig.board.buttons.tap("btn_reset")
    game = Game(LAB, rig.shown().seed)
    rig.board.uart.send(b"a")
    game.play(Move.LEFT)
    referee.check(rig.shown(), game)
    assert rig.board.uart.listener.broken_frames == 0
