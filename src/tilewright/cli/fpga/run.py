"""`tilewright fpga run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tilewright.cli import options, output
from tilewright.cli.fpga.options import Baud, Screenshot, Vcd, check_recordings
from tilewright.cli.options import option
from tilewright.core.outputs import check_outputs
from tilewright.gateware.timing import DEFAULT_BAUD

Texts = list[str] | None


def _presses() -> Any:
    help_text = "Press buttons with no window, as in BTNC@1s, left@30f+200ms or left,up."
    return typer.Option("--press", "--keys", metavar="LIST", help=help_text)


def run(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH]...", help="A folder, a project file, or source and pin files."
        ),
    ] = None,
    top: Annotated[str | None, option("--top", "MODULE", "The top module.")] = None,
    pins: Annotated[Path | None, option("--pins", "FILE", "A .ucf, .xdc, .qsf or .tcl.")] = None,
    root: Annotated[
        Path | None, option("--root", "FOLDER", "Let the design read files under this folder too.")
    ] = None,
    board: Annotated[
        str | None, option("--board", "NAME", "Such as basys3 or de10-lite, or a .toml file.")
    ] = None,
    frames: Annotated[int | None, option("--frames", "N", "Run so many, with no window.")] = None,
    time: Annotated[
        str | None, option("--time", "TIME", "Run so long with no window, as in 2s or 50ms.")
    ] = None,
    presses: Annotated[Texts, _presses()] = None,
    switches: Annotated[
        Texts, option("--switch", "LIST", "Set switches, as in SW3=1, sw=0x0f or SW0=0@2s.")
    ] = None,
    ps2_keys: Annotated[
        Texts, option("--ps2", "LIST", "Press keys of the PS/2 keyboard, as in up@1s,space@2s.")
    ] = None,
    typed: Annotated[
        Texts, option("--type", "TEXT", "Type on the PS/2 keyboard, as in 'Hello\\n@1s'.")
    ] = None,
    sent: Annotated[Texts, option("--send", "TEXT", "Send to the UART, as in 'go\\r@1s'.")] = None,
    screenshot: Screenshot = None,
    frame: Annotated[
        Path | None, option("--frame", "FILE", "Save the monitor's last picture, at its true size.")
    ] = None,
    vcd: Vcd = None,
    probes: Annotated[
        Texts, option("--probe", "PATTERN", "Inner signals for --vcd too, as in 'vga.*'.")
    ] = None,
    baud: Baud = DEFAULT_BAUD,
    bounce_ms: Annotated[
        float | None, option("--bounce-ms", "MS", "How long contacts bounce.  [default: 1]")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Run your own Verilog project, unchanged, on a virtual board."""
    check_recordings([screenshot, frame], vcd, probes)

    from tilewright.app.board.project import ProjectSession, ProjectSetup
    from tilewright.app.board.rebuilding import RebuildingDesk
    from tilewright.cli.fpga.session import play, run_session, save_pictures
    from tilewright.fpga.parts.lib.bench import DEFAULT_BOUNCE_MS
    from tilewright.fpga.virtual.steps import milliseconds_in, read_steps

    inputs = {"switch": switches, "press": presses, "ps2": ps2_keys, "type": typed, "send": sent}
    setup = ProjectSetup(
        paths=paths or [Path()],
        top=top,
        pins=pins,
        root=root,
        board=board,
        probes=probes or (),
        vcd=vcd,
        baud=baud,
        bounce_ms=DEFAULT_BOUNCE_MS if bounce_ms is None else bounce_ms,
        steps=read_steps({kind: texts or () for kind, texts in inputs.items()}),
        frames=frames,
        time_ms=None if time is None else milliseconds_in(time, "--time"),
        saves_frame=frame is not None,
    )
    project = setup.find()
    check_outputs(screenshot, frame, vcd, inputs=[*project.files, Path(board) if board else None])
    wants_window = not any((frames, time, presses, ps2_keys, typed, sent, as_json))
    with output.results() as stream:
        session = ProjectSession(project, setup, output.note)
        desk = RebuildingDesk(session) if wants_window else None
        leaves_files = any((screenshot, frame, vcd))
        run_session(
            session,
            lambda: play(session, desk, can_do_without=leaves_files),
            lambda: save_pictures(session, whole=screenshot, frame=frame),
            stream,
            as_json=as_json,
        )
