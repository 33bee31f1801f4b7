"""Reads Quartus's, ISE's and Vivado's project files as data. None is run."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from tilewright.core.errors import InputError
from tilewright.core.files import prefixing_errors
from tilewright.fpga.boards.tcl import commands
from tilewright.fpga.project.folder import Folder, OutsideError, as_written
from tilewright.fpga.verilog.text import parse_xml, parts_of, read_text

SUFFIXES = (".qsf", ".xise", ".xpr")

_QUARTUS_FILE = re.compile(
    r"(SYSTEM)?VERILOG_(INCLUDE_)?FILE|(QIP|VHDL|BDF|AHDL|QSYS|SOURCE|MIF|HEX)_FILE"
)
_BESIDE_THE_QIP = re.compile(r'^\[\s*file\s+join\s+\S+\s+"?([^"]*?)"?\s*+\]')
_ISE = "{http://www.xilinx.com/XMLSchema}"


@dataclass
class Listing:
    """What a project file says. It is empty for a folder that has none."""

    project_files: list[Path] = field(default_factory=list)
    """The project file, then the .qip files that it led to."""
    files: list[Path] = field(default_factory=list)
    absent: list[str] = field(default_factory=list)
    """The names of files that are listed and not there."""
    top: str | None = None
    device: str | None = None
    macros: dict[str, str] = field(default_factory=dict)
    search_paths: list[Path] = field(default_factory=list)
    """The folders in which headers and images are looked for."""
    warnings: list[str] = field(default_factory=list)
    refusal: OutsideError | None = None
    """Why a listed file may not be read. It matters only if this project is the one to run."""

    @property
    def path(self) -> Path:
        return self.project_files[0]

    def add(self, name: str, folder: Folder, base: Path) -> Path | None:
        try:
            choice = folder.find(name, [base])
        except OutsideError as error:
            self.refusal = self.refusal or OutsideError(f"{self.path.name}: {error}")
            return None
        # The project does not vouch for a guess among different copies.
        if choice is None or choice.rivals:
            self.absent += parts_of(name)[-1:]
            return None
        self.files.append(choice.best)
        return choice.best

    def search(self, name: str) -> None:
        self.search_paths += as_written(name, [self.path.parent])

    def define(self, definition: str) -> None:
        name, _, value = definition.partition("=")
        if name.strip().isidentifier():
            self.macros[name.strip()] = " ".join(value.split())


def _read_quartus(path: Path, folder: Folder, listing: Listing) -> None:
    # The reader of pins reports a faulty line. Here it must only not hide the others.
    lines = re.findall(r"(?im)^[ \t]*set_global_assignment\b(?:\\\n|.)*", read_text(path))
    for line in lines:
        try:
            words = next(commands(line))[1]
        except InputError:
            continue
        options = [word.lower() for word in words[:-2]]
        if "-name" not in options or "-section_id" in options:
            continue
        key, value = words[options.index("-name") + 1 :][:2]
        if (key := key.upper()) == "TOP_LEVEL_ENTITY":
            listing.top = value
        elif key == "DEVICE" and value.upper() != "AUTO":
            listing.device = value
        elif key == "VERILOG_MACRO":
            listing.define(value)
        elif key == "SEARCH_PATH":
            listing.search(value)
        elif _QUARTUS_FILE.fullmatch(key):
            found = listing.add(_BESIDE_THE_QIP.sub(r"\1", value), folder, path.parent)
            if key == "QIP_FILE" and found and found not in listing.project_files:
                listing.project_files.append(found)
                _read_quartus(found, folder, listing)


def _read_ise(root: ElementTree.Element, folder: Folder, listing: Listing) -> None:
    for file in root.iter(f"{_ISE}file"):
        uses = [each.get(f"{_ISE}name") for each in file.iter(f"{_ISE}association")]
        if "Implementation" in uses or not uses:
            listing.add(file.get(f"{_ISE}name", ""), folder, listing.path.parent)
    settings = {
        each.get(f"{_ISE}name"): each.get(f"{_ISE}value", "")
        for each in root.iter(f"{_ISE}property")
    }
    # Module|top, or Architecture|top|Behavioral
    listing.top = next(iter(settings.get("Implementation Top", "").split("|")[1:]), None)
    listing.device = settings.get("Device") and settings["Device"] + settings.get("Package", "")
    for definition in settings.get("Verilog Macros", "").split("|"):
        listing.define(definition)
    for name in settings.get("Verilog Include Directories", "").split("|"):
        listing.search(name)


def _read_vivado(root: ElementTree.Element, folder: Folder, listing: Listing) -> None:
    def option(within: ElementTree.Element, where: str, name: str) -> str | None:
        found = within.find(f"{where}/Option[@Name='{name}']")
        return None if found is None else found.get("Val")

    def from_project(name: str) -> str:
        return name.replace("$PSRCDIR", f"{path.stem}.srcs").replace("$PPRDIR", ".")

    path, run = listing.path, root.find("Runs/Run[@ConstrsSet]")
    listing.device = option(root, "Configuration", "Part")
    for files in root.iter("FileSet"):
        is_active = run is None or files.get("Name") == run.get("ConstrsSet")
        if (kind := files.get("Type")) == "DesignSrcs":
            listing.top = option(files, "Config", "TopModule")
            for macro in files.iter("Verilog_Define"):
                listing.define(f"{macro.get('Name', '')}={macro.get('Val', '')}")
            for each in files.iterfind("Config/Option[@Name='VerilogDir']"):
                listing.search(from_project(each.get("Val", "")))
        elif kind != "BlockSrcs" and not (kind == "Constrs" and is_active):
            continue
        for file in files.iter("File"):
            if file.find("FileInfo/Attr[@Name='UserDisabled'][@Val='1']") is None:
                listing.add(from_project(file.get("Path", "")), folder, path.parent)


def read_listing(path: Path, folder: Folder) -> Listing:
    listing, suffix = Listing([path]), path.suffix.lower()
    if suffix in (".qsf", ".qip"):
        _read_quartus(path, folder, listing)
        listing.files.append(path)
    else:
        text = read_text(path)
        with prefixing_errors(path):
            (_read_ise if suffix == ".xise" else _read_vivado)(parse_xml(text), folder, listing)
    return listing
