"""The clock wizard and the memory generators, from ISE's .xco and Vivado's .xci."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

from tilewright.core.errors import InputError, quoted
from tilewright.verilog.folder import is_absolute
from tilewright.verilog.project_files import parse_xml
from tilewright.verilog.strings import literal_of

_MOST_CLOCKS = 7


class UnsupportedCoreError(Exception):
    """Its message goes on from a module's name."""


class _Settings:
    """Their names are the same in all three formats, but for their case."""

    def __init__(self, path: Path, text: str) -> None:
        self.path = path
        if path.suffix.lower() == ".xco":
            pairs = re.findall(r"(?m)^[ \t]*CSET\s+(\w+)\s*=(.*)", text)
            selected = re.search(r"(?m)^[ \t]*SELECT\s.*", text)
            reference = selected[0] if selected else ""
        elif text.lstrip().startswith("{"):
            try:
                core = json.loads(text)["ip_inst"]
                entries = core["parameters"]["component_parameters"].items()
                pairs = [(key, str(entry[0]["value"])) for key, entry in entries]
                reference = str(core["component_reference"])
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise InputError("it is not a core's description as Vivado writes it") from None
        else:
            root = parse_xml(text)
            pairs = [
                (key.removeprefix("PARAM_VALUE."), each.text or "")
                for each in root.iterfind(".//{*}configurableElementValue")
                for key in each.attrib.values()
            ]
            reference = ":".join(
                v for e in root.iterfind(".//{*}componentRef") for v in e.attrib.values()
            )
        self._values: dict[str, str] = {key.lower(): value.strip() for key, value in pairs}
        kind = re.search(r"xilinx\.com:\w+:(\w+)|SELECT\s+(\w+)(?!.*xilinx\.com)\b", reference)
        self.kind = (kind[1] or kind[2]) if kind else "unknown"

    def text(self, key: str, default: str = "") -> str:
        return self._values.get(key, default)

    def holds(self, key: str, value: str = "true") -> bool:
        return self.text(key).lower() == value

    def number(self, key: str, default: str = "") -> Fraction:
        if not re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]{0,20})?", text := self.text(key, default)):
            raise InputError(f"{key} must be a number, not {quoted(text)}")
        return Fraction(text)

    def positive(self, key: str) -> Fraction:
        if (number := self.number(key)) <= 0:
            raise InputError(f"{key} must be more than 0")
        return number

    def image(self, key: str) -> str:
        name = self.text(key).replace("\\", "/")
        # Two cores may each have an image of the same name beside them.
        own = name if is_absolute(name) else f"{self.path.stem}/../{name}"
        return literal_of(own.encode(errors="replace")) if name.lower().endswith(".coe") else '""'

    def refuse(self, what: str) -> NoReturn:
        raise UnsupportedCoreError(f"is {what} ({self.path.name}), which has no model here")


def _listed(values: Mapping[str, object]) -> str:
    return ", ".join(f".{name}({value})" for name, value in values.items())


def _clock_ratio(settings: _Settings, output: int, *, is_ise: bool) -> Fraction:
    """Vivado saves the counters that it chose, which may miss the rate that was asked for."""
    if is_ise or not settings.text("mmcm_clkfbout_mult_f"):
        rate = settings.positive(f"clkout{output}_requested_out_freq")
        return (rate / settings.positive("prim_in_freq")).limit_denominator(1 << 12)
    divider = "mmcm_clkout0_divide_f" if output == 1 else f"mmcm_clkout{output - 1}_divide"
    oscillator = settings.positive("mmcm_clkfbout_mult_f") / settings.positive("mmcm_divclk_divide")
    return oscillator / settings.positive(divider)


def _clock_wizard(settings: _Settings) -> tuple[list[str], str]:
    if any(
        map(settings.holds, ("use_dyn_reconfig", "use_dyn_phase_shift", "use_inclk_switchover"))
    ):
        settings.refuse("a clock wizard that changes as it runs")
    is_ise = settings.path.suffix.lower() == ".xco"
    reference, reset = (
        settings.text("primary_port", "clk_in1"),
        settings.text("reset_port", "reset"),
    )
    enable = "1'b1"
    if settings.holds("use_reset"):
        enable = reset if settings.holds("reset_type", "active_low") else f"!{reset}"
    used = [n for n in range(1, _MOST_CLOCKS + 1) if n == 1 or settings.holds(f"clkout{n}_used")]
    clocks = {n: settings.text(f"clk_out{n}_port", f"clk_out{n}") for n in used}
    ports, body = [f"output {clock}" for clock in clocks.values()], ""
    for output, clock in clocks.items():
        ratio = _clock_ratio(settings, output, is_ise=is_ise)
        parameters = {
            "MULTIPLY": ratio.numerator,
            "DIVIDE": ratio.denominator,
            "PHASE": round(1000 * settings.number(f"clkout{output}_requested_phase", "0")),
            "DUTY": round(settings.number(f"clkout{output}_requested_duty_cycle", "50")),
        }
        wires = {"reference": reference, "enable": enable, "clock": clock}
        body += f"tilewright_pll #({_listed(parameters)}) pll{output}({_listed(wires)});"
    ports += [f"input {reset}"] * settings.holds("use_reset")
    if settings.holds("use_locked"):
        ports.append(f"output {(locked := settings.text('locked_port', 'locked'))}")
        body += f"tilewright_lock lock({clocks[1]}, {enable}, {locked});"
    ports.insert(0 if is_ise else len(ports), f"input {reference}")
    return ports, body


def _block_memory(settings: _Settings) -> tuple[list[str], str]:
    kind = settings.text("memory_type").lower()
    sides, is_ram = "ab" if "dual" in kind else "a", kind.endswith("ram")
    width, depth = (int(settings.positive(f"write_{each}_a")) for each in ("width", "depth"))
    if not settings.holds("interface_type", "native") and settings.text("interface_type"):
        settings.refuse("a block memory on an AXI bus")
    if any(settings.number(f"read_width_{side}", str(width)) != width for side in sides):
        settings.refuse("a block memory whose ports differ in width")
    lane = int(settings.positive("byte_size")) if settings.holds("use_byte_write_enable") else width
    fills = settings.holds("fill_remaining_memory_locations")
    parameters: dict[str, object] = {
        "WIDTH": width,
        "DEPTH": depth,
        "LANES": width // lane,
        "IMAGE": settings.image("coe_file") if settings.holds("load_init_file") else '""',
        "FILL": f"{width}'h{settings.text('remaining_memory_locations') if fills else 0}",
    }
    ports: list[str] = []
    wires: dict[str, str] = {}
    for side in sides:
        is_simple = kind.startswith("simple")
        reads, writes = not is_simple or side == "b", is_ram and (not is_simple or side == "a")
        widths = {
            f"clk{side}": 1,
            f"rst{side}": reads and settings.holds(f"use_rst{side}_pin"),
            f"en{side}": settings.holds(f"enable_{side}", f"use_en{side}_pin"),
            f"regce{side}": reads and settings.holds(f"use_regce{side}_pin"),
            f"we{side}": writes * width // lane,
            f"addr{side}": max(1, (depth - 1).bit_length()),
            f"din{side}": writes * width,
            f"dout{side}": reads * width,
        }
        ports += _declared(widths, f"dout{side}")
        wires |= {name: name for name, bits in widths.items() if bits}
        wires.setdefault(f"regce{side}", wires.get(f"en{side}", "1'b1"))
        registers = (f"register_port{side}_output_of_memory_{at}" for at in ("primitives", "core"))
        parameters |= {
            f"REGISTERS_{side.upper()}": sum(map(settings.holds, registers)),
            f"MODE_{side.upper()}": f'"{settings.text(f"operating_mode_{side}", "WRITE_FIRST")}"',
            f"RESET_{side.upper()}": f"{width}'h{settings.text(f'output_reset_value_{side}', '0')}",
        }
    return ports, f"tilewright_block_memory #({_listed(parameters)}) core({_listed(wires)});"


def _declared(widths: Mapping[str, int], *outputs: str) -> list[str]:
    return [
        f"{'output' if name in outputs else 'input'} [{width - 1}:0] {name}"
        for name, width in widths.items()
        if width
    ]


def _distributed_memory(settings: _Settings) -> tuple[list[str], str]:
    kind, outputs = settings.text("memory_type").lower(), settings.text("output_options").lower()
    width, depth = int(settings.positive("data_width")), int(settings.positive("depth"))
    is_ram, is_dual, is_simple = kind != "rom", "dual" in kind, kind.startswith("simple")
    is_plain, is_registered = outputs != "registered", outputs in ("registered", "both")
    has_input_registers = settings.holds("input_options", "registered")
    address = max(1, (depth - 1).bit_length())
    widths = {
        "a": address,
        "d": is_ram * width,
        "dpra": is_dual * address,
        "clk": is_ram or is_registered or has_input_registers,
        "we": is_ram,
        "i_ce": settings.holds("input_clock_enable"),
        "qspo_ce": settings.holds("single_port_output_clock_enable"),
        "qdpo_ce": settings.holds("dual_port_output_clock_enable"),
        "qdpo_clk": is_dual and is_registered and not settings.holds("common_output_clk"),
        "spo": (is_plain and not is_simple) * width,
        "dpo": (is_plain and is_dual) * width,
        "qspo": (is_registered and not is_simple) * width,
        "qdpo": (is_registered and is_dual) * width,
    }
    radix = {"2": "b", "10": "d"}.get(settings.text("default_data_radix"), "h")
    parameters = {
        "WIDTH": width,
        "DEPTH": depth,
        "IMAGE": settings.image("coefficient_file"),
        "FILL": f"{width}'{radix}{settings.text('default_data', '0')}",
        "HAS_INPUT_REGISTERS": int(has_input_registers),
    }
    wires = {name: name for name, bits in widths.items() if bits}
    wires.setdefault("qdpo_clk", wires.get("clk", "1'b0"))
    body = f"tilewright_distributed_memory #({_listed(parameters)}) core({_listed(wires)});"
    return _declared(widths, "spo", "dpo", "qspo", "qdpo"), body


_MAKERS = {
    **dict.fromkeys(("clk_wiz", "Clocking_Wizard"), _clock_wizard),
    **dict.fromkeys(("blk_mem_gen", "Block_Memory_Generator"), _block_memory),
    **dict.fromkeys(("dist_mem_gen", "Distributed_Memory_Generator"), _distributed_memory),
}


def module(path: Path, text: str) -> str:
    settings = _Settings(path, text)
    if settings.kind not in _MAKERS:
        settings.refuse(f"Xilinx's core {settings.kind}")
    ports, body = _MAKERS[settings.kind](settings)
    return f"module {path.stem}({', '.join(ports)}); {body} endmodule"
