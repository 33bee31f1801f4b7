"""`tilewright fpga build`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tilewright.cli import options, output
from tilewright.cli.fpga.options import Baud, DebounceMs, DesignPath, gateware_named
from tilewright.core.errors import InputError
from tilewright.gateware.flow.catalogue import find_board, shipped_board_names
from tilewright.gateware.timing import DEFAULT_BAUD, DEFAULT_DEBOUNCE_MS
from tilewright.render.text import printable

if TYPE_CHECKING:
    from tilewright.gateware.flow.project import Fit, Project


def _report(project: "Project", fit: "Fit | None") -> list[str]:
    lines = [f"The {project.toolchain} project is in {project.folder}."]
    lines += [f"Your changes to {path} were kept." for path in project.edited_files]
    lines += project.remarks
    if project.has_bitstream:
        unchecked = "" if fit else f" See {project.toolchain}'s report for whether timing is met."
        lines.append(f"The bitstream is {project.bitstream}.{unchecked}")
    else:
        lines.append(
            f"{project.toolchain} is not on the PATH, so there is no bitstream yet. "
            f"Where it is installed, run {project.script} in that folder."
        )
    if fit is not None:
        cells = f"{fit.logic_cells:,} of {fit.logic_cells_available:,} logic cells"
        lines.append(f"Size: {cells}, {fit.block_rams} block RAMs.")
        limit = f"; it would be up to {fit.max_clock_hz / 1e6:.1f}" if fit.max_clock_hz else ""
        lines.append(f"Clock: timing is met at {project.clock_hz / 1e6:g} MHz{limit}.")
    return lines


def build(
    game_name: options.GameName = "2048",
    board: Annotated[
        str,
        options.option(
            "--board",
            "NAME",
            f"{', '.join(shipped_board_names())}, or your FILE.toml or MODULE:NAME.",
        ),
    ] = "nexys3",
    out: Annotated[
        Path | None, options.option("--out", "DIR", "The project's folder.  [default: in build/]")
    ] = None,
    program: Annotated[
        bool, typer.Option("--program", help="Hand the bitstream to openFPGALoader.")
    ] = False,
    cable: Annotated[
        str | None, options.option("--cable", "NAME", "Another of openFPGALoader's cables.")
    ] = None,
    baud: Baud = DEFAULT_BAUD,
    debounce_ms: DebounceMs = DEFAULT_DEBOUNCE_MS,
    design: DesignPath = None,
    as_json: options.AsJson = False,
) -> None:
    """Write a real board's project, and make its bitstream if the tools are here."""
    from tilewright.app.board.hardware import build_json
    from tilewright.gateware.designs import find_design
    from tilewright.gateware.flow.project import Project, programmer

    game = gateware_named(game_name)
    if cable is not None and not program:
        raise InputError("--cable goes with --program")
    with output.results() as stream:
        name, chosen = find_board(board)
        if program:
            programmer()
        folder = out or Path("build", name + game.folder_suffix)
        found = find_design(game.name, design, has_sram=chosen.has_sram)
        project = Project(chosen, found, folder, baud, debounce_ms)
        fit = None
        if project.has_tools:
            first_run = ", or several the first time" if project.is_open_source else " or more"
            output.note(f"Running {project.toolchain}. This takes a minute{first_run}.")
            fit = project.make_bitstream(output.note)
        if as_json:
            output.write_json(stream, build_json(name, project, fit))
        else:
            print(*map(printable, _report(project, fit)), sep="\n", file=stream, flush=True)
        if program:
            project.program(cable, output.note)
            output.note("The board is programmed.")
