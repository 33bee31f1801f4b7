"""What a board's description may tell the vendors' tools and the programmer.

Those tools run their input as a script, so no line is passed on as it was written. A setting is
read as a name, a value and perhaps a port, and is written out afresh. Only known names pass, since
others, such as Quartus's PRE_FLOW_SCRIPT_FILE, name a program to run or a file to read or write.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.boards import tcl, ucf
from tilewright.fpga.pinout import Fpga

_WORD = r"\w[\w.+-]*"
_WORDS = r"\w[\w .+-]*"
_PORT = r"[\w*]+(\[[\d*]+\]|<[\d*]+>)?"

_QUARTUS_CHIP = (
    r"FAMILY|DEVICE_FILTER_\w+|(\w+_)?RESERVE_\w+|(\w+_)?CONFIGURATION_(DEVICE|SCHEME)"
    r"|INTERNAL_FLASH_UPDATE_MODE|GENERATE_(RBF|SVF|JAM|JBC|HEX|TTF)_FILE|STRATIX_DEVICE_IO_STANDARD"
    r"|ENABLE_\w+_PINS?|ENABLE_DEVICE_WIDE_(RESET|OE)|ENABLE_INIT_DONE_OUTPUT|CRC_ERROR_\w+"
    r"|ON_CHIP_BITSTREAM_DECOMPRESSION|(MIN|MAX)_CORE_JUNCTION_TEMP|\w+_VOLTAGE|ACTIVE_SERIAL_CLOCK"
    r"|OPTIMIZATION_MODE|(\w+_)?OPTIMIZATION_TECHNIQUE|FITTER_EFFORT|SEED|NUM_PARALLEL_PROCESSORS"
)
_QUARTUS_PORT = (
    r"IO_STANDARD|WEAK_PULL_UP_RESISTOR|ENABLE_BUS_HOLD_CIRCUITRY|CURRENT_STRENGTH_NEW|SLEW_RATE"
    r"|PCI_IO|FAST_(INPUT|OUTPUT|OUTPUT_ENABLE)_REGISTER"
)
_XILINX_CHIP = (
    r"CFGBVS|CONFIG_VOLTAGE|CONFIG_MODE|VCCAUX|ENABLE_SUSPEND|POST_CRC|PROHIBIT"
    r"|BITSTREAM\.(CONFIG|GENERAL|STARTUP)\.(?!\w*FILE)\w+"
)
_XILINX_PORT = (
    r"IOSTANDARD|PULLUP|PULLDOWN|PULLTYPE|KEEPER|DRIVE|SLEW|FAST|SLOW|IOB|CLOCK_DEDICATED_ROUTE"
)
_PROGRAMMER_OPTIONS = (
    r"((-[bcdo]|--(board|cable|cable-index|device|fpga-part|file-type|freq|index-chain|offset|pins"
    r"|vid|pid|busdev-num|ftdi-channel|ftdi-serial))[\n=][\w/][\w/.:-]*\n"
    r"|(-[fmrv]|--(write-flash|write-sram|external-flash|reset|verify|verbose|quiet))\n)*"
)


def _fits(pattern: str, text: str) -> bool:
    return bool(re.fullmatch(pattern, text, re.ASCII | re.IGNORECASE))


def _for_quartus(words: Sequence[str]) -> Iterator[str | None]:
    options, values = tcl.options(words[1:], {"-name", "-to"})
    name, value = options.pop("-name", ""), values[0] if len(values) == 1 else ""
    if not _fits(_WORDS, value):
        yield None
    elif words[0] == "set_global_assignment" and not options and _fits(_QUARTUS_CHIP, name):
        yield f'set_global_assignment -name {name} "{value}"'
    elif words[0] == "set_instance_assignment" and options.keys() == {"-to"}:
        is_known = _fits(_QUARTUS_PORT, name) and _fits(_PORT, options["-to"])
        port = options["-to"].replace("[", "\\[")
        yield f'set_instance_assignment -name {name} "{value}" -to "{port}"' if is_known else None
    else:
        yield None


def _for_vivado(words: Sequence[str]) -> Iterator[str | None]:
    properties, objects = tcl.properties(words[1:])
    match tcl.query(objects) if words[0] == "set_property" and len(objects) == 1 else None:
        case ["current_design"] if properties:
            names, target = _XILINX_CHIP, "current_design"
        case ["get_ports" | "get_nets" as kind, port] if properties and _fits(_PORT, port):
            names, target = _XILINX_PORT, f"{kind} {{{port}}}"
        case _:
            yield None
            return
    for name, value in properties.items():
        is_known = _fits(names, name) and _fits(_WORD, value)
        yield f"set_property {name} {value} [{target}]" if is_known else None


def _for_ise(words: Sequence[str]) -> Iterator[str | None]:
    match words[0].upper(), *words[1:]:
        case "CONFIG", name, "=", value if _fits(_XILINX_CHIP, name) and _fits(_WORD, value):
            yield f'CONFIG {name} = "{value}";'
        case "NET", port, _, *_ if _fits(_PORT, port):
            for name, value in ucf.constraints(words[2:]).items():
                is_known = _fits(_XILINX_PORT, name) and _fits(f"({_WORD})?", value)
                yield f'NET "{port}" {name}{value and "="}{value};' if is_known else None
        case _:
            yield None


_Splitter = Callable[[str], Iterable[tuple[int, list[str]]]]
_LANGUAGES: dict[str, tuple[_Splitter, Callable[[Sequence[str]], Iterator[str | None]]]] = {
    "Quartus": (tcl.commands, _for_quartus),
    "Vivado": (tcl.commands, _for_vivado),
    "ISE": (ucf.statements, _for_ise),
}


def settings_for(toolchain: str, lines: Iterable[str]) -> Iterator[str]:
    """Turns a description's `settings` into lines for that toolchain's pin file."""
    split, rewrite = _LANGUAGES[toolchain]
    for line in lines:
        try:
            settings = [each for _, words in split(line) if words for each in rewrite(words)]
        except tcl.UnclosedError:
            settings = [None]
        if None in settings:
            raise InputError(
                f"fpga.settings has {quoted(line)}, which is not a plain setting of the chip or of "
                f"a port for {toolchain}. If you trust it, move it from the description to the pin "
                "file that `fpga build` writes"
            )
        yield from filter(None, settings)


def check_for_tools(fpga: Fpga) -> None:
    """Refuses any other field that would be more than a value in a script or on a command line."""
    standard = _WORDS if fpga.vendor == "altera" else _WORD
    for name, pattern, value in (
        *((name, r"[\w-]+", getattr(fpga, name)) for name in ("chip", "package", "speed")),
        *(("io_standard", standard, each) for each in fpga.io_standards.values()),
        ("bitstream", r"(\.\w+)+", fpga.bitstream_suffix),
    ):
        if not _fits(pattern, value):
            raise InputError(f"fpga.{name} must be a plain name, not {quoted(value)}")
    options = fpga.programmer_options
    listed = "".join(f"{each}\n" for each in options)
    if listed.count("\n") != len(options) or not re.fullmatch(
        _PROGRAMMER_OPTIONS, listed, re.ASCII
    ):
        raise InputError(
            "fpga.programmer may only say which board or cable to use and how to load it, as in "
            f'["--cable", "ft232"], not {quoted(" ".join(options))}'
        )
