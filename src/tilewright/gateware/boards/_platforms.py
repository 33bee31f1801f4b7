"""An Amaranth platform made from a board's description."""

from collections.abc import Iterator
from typing import Any

from amaranth import Elaboratable
from amaranth.build import Clock, Pins, Platform, Resource
from amaranth.build.run import BuildPlan
from amaranth.vendor import AlteraPlatform, XilinxPlatform
from amaranth_boards.resources import UARTResource, VGAResource

from tilewright.fpga.boards.tool_settings import check_for_tools, settings_for
from tilewright.fpga.parts import SIGNALS
from tilewright.fpga.parts.monitor import Monitor
from tilewright.fpga.parts.uart import Uart
from tilewright.fpga.pinout import Board, Fpga

_DIRECTIONS = {"input": "i", "output": "o", "inout": "io"}


def _resources(board: Board) -> Iterator[Resource]:
    """Yields the resources. Buttons are active high, and the rest have the levels of the pins."""
    pin, rate_hz = next(iter(board.oscillators.items()))
    yield Resource("clk", 0, Pins(pin, dir="i"), Clock(rate_hz))
    pins = {name: " ".join(signal.pins) for name, signal in board.signals.items()}
    if pins.pop("buttons", None):
        buttons = board.signals["buttons"]
        for at, (place, pin) in enumerate(zip(board.button_places, buttons.pins, strict=True)):
            is_active_low = bool(buttons.active_low_mask >> at & 1)
            yield Resource(f"button_{place}", 0, Pins(pin, dir="i", invert=is_active_low))
    if "uart_rx" in pins:
        rx, tx = map(pins.pop, Uart.signals)
        yield UARTResource(0, rx=rx, tx=tx)
    if "vga_red" in pins:
        r, g, b, hs, vs = map(pins.pop, Monitor.signals)
        yield VGAResource(0, r=r, g=g, b=b, hs=hs, vs=vs)
    for name, listed in pins.items():
        yield Resource(name, 0, Pins(listed, dir=_DIRECTIONS[SIGNALS[name].direction]))


class _Described(Platform):
    """A platform that emits plain logic, for old chips, any simulator and the virtual board."""

    default_clk = "clk"
    resources: tuple[Resource, ...] = ()
    connectors = ()
    device = package = speed = suffix = ""
    io_standard_attribute: str
    settings_override: str

    def __init__(self, board: Board, fpga: Fpga) -> None:
        self._fpga = fpga
        check_for_tools(fpga)
        self.device, self.package, self.speed = fpga.chip, fpga.package, fpga.speed
        self.resources = tuple(_resources(board))
        self.default_rst = "button_reset" if "reset" in board.button_places else None
        super().__init__()
        self._settings = list(settings_for(self.toolchain, fpga.settings))

    def _as_plain_logic(self, primitive: Elaboratable) -> Elaboratable:
        return primitive.elaborate(None)

    get_io_buffer = get_async_ff_sync = _as_plain_logic
    create_missing_domain = Platform.create_missing_domain

    def iter_port_constraints_bits(self) -> Iterator[tuple[str, str, dict[str, str]]]:
        # Amaranth has one standard for a whole port, but a digit can span two banks.
        for port, pin, _ in super().iter_port_constraints_bits():
            yield port, pin, {self.io_standard_attribute: self._fpga.io_standards[pin]}

    def toolchain_prepare(self, design: object, name: str, **overrides: Any) -> BuildPlan:
        overrides[self.settings_override] = "\n".join(self._settings)
        return super().toolchain_prepare(design, name, **overrides)


class _Xilinx(_Described, XilinxPlatform):
    io_standard_attribute, settings_override = "IOSTANDARD", "add_constraints"


class _Altera(_Described, AlteraPlatform):
    io_standard_attribute, settings_override = "IO_STANDARD", "add_settings"
    get_ff_sync = _Described._as_plain_logic

    def toolchain_prepare(self, design: object, name: str, **overrides: Any) -> BuildPlan:
        plan = super().toolchain_prepare(design, name, **overrides)
        plan.add_file(f"{name}.qpf", f'PROJECT_REVISION = "{name}"')
        return plan


def platform_for(board: Board, fpga: Fpga) -> Platform:
    return (_Xilinx if fpga.vendor == "xilinx" else _Altera)(board, fpga)
