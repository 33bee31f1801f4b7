"""Puts a Verilog design on a board's pins, and compiles one circuit of it and the parts."""

from collections.abc import Callable, Collection, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from tilewright.core.errors import first_of
from tilewright.fpga.boards.chips import block_ram_bits
from tilewright.fpga.boards.pin_files import PinFile
from tilewright.fpga.boards.pulls import unused_level
from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.parts import connect_parts
from tilewright.fpga.parts.lib.pins import Pins
from tilewright.fpga.pinout import Board, Fatal
from tilewright.fpga.project.discovery import Project
from tilewright.fpga.sim.circuit import Circuit, Tick
from tilewright.fpga.sim.compiler import Trial, compiled
from tilewright.fpga.sim.inspector import describe_signals
from tilewright.fpga.sim.program import Program
from tilewright.fpga.sim.yosys.translation import Translation
from tilewright.fpga.verilog.elaborate import elaborate
from tilewright.fpga.verilog.netlist import pulled_nets
from tilewright.fpga.verilog.places import with_place
from tilewright.fpga.vhdl.synthesis import translate_vhdl
from tilewright.fpga.virtual.hookup import Hookup
from tilewright.fpga.virtual.notes import Notes
from tilewright.fpga.virtual.settling import Settling

_LATCHES_NAMED = 3
# A prime, so that it falls in step with nothing.
_HALF_CYCLES_A_SAMPLE = 2003
# A chip's logic can hold some more, and a tool may find a ROM's pattern.
_MOST_RAM_FOR_BLOCK_RAM = 1.5


class Request(NamedTuple):
    """What a project is to be built for."""

    board: Board
    pin_files: Sequence[PinFile]
    wires: Sequence[Wire]
    probes: Sequence[str]
    with_ports: bool


def _trials_for(circuit: Circuit, switches_up: int) -> list[Trial]:
    """Plans the draft's run: past a long reset, and then each contact, as one may be a reset."""
    usual = {"switches": switches_up} if "switches" in circuit.settable else {}
    trials = [Trial(usual, 1_500_000, 0.3), Trial({}, 500_000, 0.2)]
    if usual:
        trials += [Trial({"switches": ~switches_up}, 200_000, 0.1), Trial(usual, 0, 0)]
    if "buttons" in circuit.settable:
        buttons = range(circuit.stores[circuit.settable["buttons"]].width)
        trials += [Trial({"buttons": 1 << button}, 50_000, 0.02) for button in buttons]
    return trials


def _latch_warnings(design: Translation, live: Collection[int]) -> Iterator[str]:
    if latches := design.latches(live):
        listed = first_of(latches, _LATCHES_NAMED)
        advice = "If you meant none, assign each in every path of its always block."
        yield f"Latches: {listed}. {advice}"


def _memory_warnings(design: Translation, live: Collection[int], device: str) -> Iterator[str]:
    circuit, room = design.circuit, block_ram_bits(device)
    read = {circuit.nodes[each].detail for each in live if circuit.nodes[each].op == "read"}
    memories = {name: circuit.memories[n] for name, (n, _) in design.memories.items() if n in read}
    bits = {name: memory.width * memory.depth for name, memory in memories.items()}
    if room and (total := sum(bits.values())) > room:
        name = max(bits, key=bits.__getitem__)
        written = sum(bits[each] for each in memories if memories[each].writes)
        kind = Fatal if written > _MOST_RAM_FOR_BLOCK_RAM * room else str
        message = (
            f"the design has {total / 1e6:.2f} Mbit of memory, and the chip only {room / 1e6:.2f} "
            f"Mbit of block RAM. The largest is {name}, with {memories[name].depth:,} words of "
            f"{memories[name].width} bits; try fewer words, or narrower ones"
        )
        yield kind(with_place(design.memories[name][1], message))


def _probed(design: Translation, probes: Sequence[str], top: str) -> Iterator[str]:
    for probe in probes:
        pattern = probe.strip().replace("[", "[[]")
        yield from design.signals_like(probe, {pattern, pattern.removeprefix(f"{top}.")})


def compile_project(
    project: Project, request: Request, report: Callable[[str], None]
) -> tuple[Program, Notes]:
    top, translated = project.top, translate_vhdl(project)
    netlist = elaborate(project, report, translated, keeps_unused=bool(request.probes))

    def translate() -> Translation:
        is_xilinx = request.board.vendor != "altera"
        design = Translation(netlist.module, netlist.place, netlist.arrays, is_xilinx=is_xilinx)
        design.pulled = pulled_nets(netlist.module)
        return design

    files = request.pin_files
    hookup = Hookup(netlist, request.board, files, request.wires)
    settled = Settling(hookup, netlist.module, project.clock_rates, translate)
    (board, wiring, switches_up), design = hookup.rewired(), translate()
    design.circuit.base_hz = 2 * board.clock_hz
    half_cycle = Fraction(1, design.circuit.base_hz)
    sampling = Tick(half_cycle, _HALF_CYCLES_A_SAMPLE * half_cycle)
    setting = next((file.unused_pins for file in files if file.unused_pins), None)
    pins = Pins(design, board, wiring, unused_level=unused_level(board, setting), sampling=sampling)
    for pin, hz in board.oscillators.items():
        pins.drive_levels([pin], design.clocks.add_oscillator(hz))
    connect_parts(pins)

    # Before the probes, which must not change the warnings.
    live = design.live()
    of_circuit = [*_latch_warnings(design, live), *_memory_warnings(design, live, board.device)]
    warnings = [*netlist.warnings, *pins.warnings, *of_circuit, *wiring.warnings]
    probed = list(dict.fromkeys(_probed(design, request.probes, top)))
    names = [*(design.ports_but_clocks() if request.with_ports else ()), *probed]
    design.watch(recorded := {f"{top}.{name}": name for name in names})
    circuit, raised = design.finish(), settled.switch_to_raise
    live = design.live()
    up_at_start = switches_up if raised is None else switches_up | 1 << raised
    program = compiled(circuit, _trials_for(circuit, up_at_start))
    return program, Notes(
        board=board,
        ports=dict(wiring.pins),
        indices={pin: netlist.ports[port].indices[bit] for pin, (port, bit) in wiring.pins.items()},
        wires=hookup.wires,
        guessed=hookup.guessed(),
        unwired=hookup.unwired(),
        remarks=settled.remarks,
        switches_up=switches_up,
        switch_to_raise=raised,
        warnings=list(map(str, warnings)),
        fatal=[str(each) for each in warnings if isinstance(each, Fatal)],
        recorded=list(recorded),
        probed=probed,
        signals=describe_signals(design, live),
        references=project.references.record(),
    )
