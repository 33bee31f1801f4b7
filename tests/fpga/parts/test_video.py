"""The monitor and the SRAM, under designs that use them well and badly."""

import numpy as np
import pytest
from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from tests.own_designs import Bars
from tilewright.fpga.sim.amaranth import circuit_of
from tilewright.fpga.sim.compiler import compiled
from tilewright.fpga.sim.simulation import Simulation
from tilewright.fpga.virtual.game_board import GameBoard
from tilewright.fpga.virtual.sram import WithSram
from tilewright.fpga.virtual.sram_faults import FaultLog
from tilewright.gateware.blocks import PORTS
from tilewright.gateware.designs import GAMES, Design
from tilewright.gateware.timing import Timing

WANTED = np.add.outer((np.arange(480) & 15) << 4, np.arange(640) & 15) | 0x800


def monitor_for(clock_hz=25_000_000, **faults):
    timing = Timing(clock_hz=clock_hz)
    design = Design("bars", lambda: Bars(**faults), GAMES["blocks"].pins)
    board = GameBoard(design.build(timing), timing)
    board.run_frames(2)
    return board.monitor


@pytest.mark.parametrize("cycles_a_pixel", [1, 2])
def test_the_monitor_finds_the_picture_from_the_syncs(cycles_a_pixel):
    monitor = monitor_for(25_000_000 * cycles_a_pixel, cycles_a_pixel=cycles_a_pixel)
    assert np.array_equal(monitor.picture, WANTED)
    assert monitor.signal == (
        800 * cycles_a_pixel,
        96 * cycles_a_pixel,
        525,
        1600 * cycles_a_pixel,
        0,
    )


def test_a_sync_may_be_active_high():
    assert np.array_equal(monitor_for(is_inverted=True).picture, WANTED)


def test_the_blanking_pin_blanks():
    assert np.array_equal(monitor_for(blanks=True).picture, WANTED * (np.arange(640) >= 100))


def test_an_early_sync_shifts_the_picture():
    monitor = monitor_for(front_porch=13)
    assert np.array_equal(monitor.picture[:, 3:], WANTED[:, :-3])
    assert monitor.signal.stray_cycles == 3 * 480


@pytest.mark.parametrize(
    ("faults", "trouble"),
    [
        ({"lines": 600}, "600 lines"),
        ({"lines": 400}, "no signal"),
    ],
)
def test_a_bad_signal_shows_nothing(faults, trouble):
    monitor = monitor_for(**faults)
    assert (monitor.picture, monitor.frames) == (None, 0)
    assert trouble in monitor.trouble


class BarePins(wiring.Component):
    def __init__(self):
        members = PORTS.members.items()
        super().__init__({n: In(m.shape, init=m.init) for n, m in members if n.startswith("sram")})

    def elaborate(self, platform):
        return Module()


@pytest.fixture(scope="module")
def chip():
    return Simulation(compiled(circuit_of(WithSram(BarePins()))))


def worked(chip, *cycles):
    """Each cycle is the pins that change. Returns what the bus had in the last, and the faults."""
    log = FaultLog()
    for pins in ({"ce_n": 0, "ub_n": 0, "lb_n": 0}, *cycles, {}, {}):
        for name, value in pins.items():
            chip[f"sram_{name}"] = value
        for changes in chip.changes_until(chip.now + 1):
            log.watch(changes)
    result = chip["sram_dq_i"], set(+log.counts)
    chip.power_up()
    return result


SET_UP = {"addr": 200_000, "dq_o": 0xBEEF, "dq_oe": 1}
WRITE = (SET_UP, {"we_n": 0}, {"we_n": 1}, {"dq_oe": 0})
READ = {"oe_n": 0}


def test_the_sram_powers_up_with_garbage_and_keeps_what_is_written(chip):
    assert len({worked(chip, READ | {"addr": at})[0] & 7 for at in range(40)}) == 8
    assert worked(chip, *WRITE, READ) == (0xBEEF, set())
    assert worked(chip, *WRITE) == (0xFFFF, set())
    garbage = worked(chip, {"addr": 200_000}, READ)[0]
    assert worked(chip, {"ub_n": 1}, *WRITE, READ | {"ub_n": 0})[0] == garbage & 0xFF00 | 0xEF
    assert worked(chip, {"ce_n": 1}, *WRITE, READ | {"ce_n": 0})[0] == garbage


def test_the_sram_writes_every_word_of_a_long_pulse_and_still_warns(chip):
    burst = (*WRITE[:2], {"addr": 7, "dq_o": 70}, {"addr": 8, "dq_o": 80}, *WRITE[2:])
    for address, word in ((200_000, 0xBEEF), (7, 70), (8, 80)):
        assert worked(chip, *burst, READ | {"addr": address}) == (word, {"bad_write"})


@pytest.mark.parametrize(
    ("cycles", "fault"),
    [
        ([READ, SET_UP], "contention"),
        ([READ, SET_UP | {"oe_n": 1}], "contention"),
        ([SET_UP, READ | {"dq_oe": 0}], "contention"),
        ([SET_UP | {"we_n": 0}, {"we_n": 1}], "bad_write"),
        ([*WRITE[:2], {"addr": 1}, {"we_n": 1}], "bad_write"),
        ([*WRITE[:2], {"we_n": 1, "dq_o": 1}], "bad_write"),
        ([*WRITE[:2], {"we_n": 1, "dq_oe": 0}], "bad_write"),
        ([{"we_n": 0}, {"we_n": 1}], "bad_write"),
    ],
)
def test_the_sram_reports_faults(chip, cycles, fault):
    assert worked(chip, *cycles)[1] == {fault}
