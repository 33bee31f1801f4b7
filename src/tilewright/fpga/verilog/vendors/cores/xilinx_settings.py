"""Reads a core's settings from ISE's .xco, or from either form of Vivado's .xci."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import NoReturn

from tilewright.core.errors import InputError, quoted
from tilewright.fpga.verilog.strings import literal_of
from tilewright.fpga.verilog.text import is_absolute, line_at, parse_xml
from tilewright.fpga.verilog.vendors.cores.lines import on_their_lines


class UnsupportedCoreError(Exception):
    """A core that has no model. The message continues a sentence that starts with its name."""


class Settings:
    """A core's settings. Their names are the same in all three formats, but for their case."""

    def __init__(self, path: Path, text: str) -> None:
        self.path, self._text = path, text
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

    def hexadecimal(self, key: str) -> str:
        if not re.fullmatch(r"[0-9a-fA-F]+", text := self.text(key) or "0"):
            raise InputError(f"{key} must be a hexadecimal number, not {quoted(text)}")
        return text

    def positive(self, key: str) -> Fraction:
        if (number := self.number(key)) <= 0:
            raise InputError(f"{key} must be more than 0")
        return number

    def image(self, key: str) -> str:
        name = self.text(key).replace("\\", "/")
        # Two cores may each have an image of the same name beside them.
        own = name if is_absolute(name) else f"{self.path.stem}/../{name}"
        return literal_of(own.encode(errors="replace")) if name.lower().endswith(".coe") else '""'

    def ignoring(self, usual: Mapping[str, str]) -> str:
        """Gives Verilog that brings a warning for each setting with an unusual value."""
        unusual = []
        for key, pattern in usual.items():
            value = self.text(key)
            if value and not re.fullmatch(pattern, value, re.IGNORECASE):
                found = re.search(rf'(?i)(CSET\s+|"PARAM_VALUE\.|"){key}\b', self._text)
                line = line_at(self._text, found.end() if found else 0)
                unusual.append((line, f".{key}({literal_of(value.encode(errors='replace'))})"))
        return f"tilewright_ignoring #({on_their_lines(unusual)}) ignoring();" if unusual else ""

    def refuse(self, what: str) -> NoReturn:
        raise UnsupportedCoreError(f"is {what} ({self.path.name}), which has no model here")


def by_name(values: Mapping[str, object]) -> str:
    """Writes parameters or connections in Verilog's form `.name(value)`."""
    return ", ".join(f".{name}({value})" for name, value in values.items())
