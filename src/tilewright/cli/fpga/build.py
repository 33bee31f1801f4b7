"""`tilewright fpga build`."""

from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.app.options import option
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.core.errors import InputError
from tilewright.gateware.flow.catalogue import find_board, shipped_board_names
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


@takes(
    "game baud debounce_ms design as_json",
    out=option("--out FOLDER", "Write the project in this folder.  [default: one in build/]"),
)
def build(
    options: BoardOptions,
    board: str = option(
        "--board NAME",
        f"Build for {', '.join(shipped_board_names())}, or your own FILE.toml or MODULE:NAME.",
        "nexys3",
    ),
    program: bool = option("--program", "Then program the board, with openFPGALoader.", False),
    cable: str | None = option("--cable NAME", "Have openFPGALoader use this cable."),
) -> None:
    """Build a game for a real board.

    It writes the board's project, and makes the bitstream if the tools for that are installed.
    """
    from tilewright.app.board.hardware import build_json
    from tilewright.gateware.designs import find_design
    from tilewright.gateware.flow.project import Project, programmer

    game = options.gateware
    if cable is not None and not program:
        raise InputError("--cable goes with --program")
    name, chosen = find_board(board)
    if program:
        programmer()
    folder = options.out or Path("build", name + game.folder_suffix)
    found = find_design(game.name, options.design, has_sram=chosen.has_sram)
    project = Project(chosen, found, folder, options.baud, options.debounce_ms)
    fit = None
    if project.has_tools:
        first_run = ", or several the first time" if project.is_open_source else " or more"
        output.note(f"Running {project.toolchain}. This takes a minute{first_run}.")
        fit = project.make_bitstream(output.note)
    lines = map(printable, _report(project, fit))
    output.report(options.as_json, build_json(name, project, fit), *lines)
    if program:
        project.program(cable, output.note)
        output.note("The board is programmed.")
