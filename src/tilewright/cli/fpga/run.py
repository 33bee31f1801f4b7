"""`tilewright fpga run`."""

from pathlib import Path

from tilewright.app.options import option
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.core.outputs import check_outputs

Texts = list[str] | None


@takes("screenshot frame vcd probes baud as_json")
def run(
    options: BoardOptions,
    paths: list[Path] | None = option(
        "PATH",
        "Each PATH is a folder, or a project, source or pin file. The default is this folder.",
    ),
    top: str | None = option("--top MODULE", "Take this module as the top one."),
    pins: Path | None = option("--pins FILE", "Read the pins from this .ucf, .xdc, .qsf or .tcl."),
    root: Path | None = option("--root FOLDER", "Let the design read files under this folder too."),
    board: str | None = option("--board NAME", "Use this board, such as basys3, or a .toml file."),
    frames: int | None = option("--frames N", "Run for N frames of the monitor, with no window."),
    time: str | None = option("--time TIME", "Run for this long with no window, as in 2s or 50ms."),
    presses: Texts = option(
        "--press --keys LIST",
        "Press buttons with no window, as in BTNC@1s, left@30f+200ms or left,up.",
    ),
    switches: Texts = option("--switch LIST", "Set switches, as in SW3=1, sw=0x0f or SW0=0@2s."),
    ps2_keys: Texts = option("--ps2 LIST", "Press keys of the PS/2 keyboard, as in up@1s,a@2s."),
    typed: Texts = option("--type TEXT", "Type on the PS/2 keyboard, as in 'Hello\\n@1s'."),
    sent: Texts = option("--send TEXT", "Send text over the serial line, as in 'go\\r@1s'."),
    bounce_ms: float | None = option(
        "--bounce-ms MS", "Let buttons and switches bounce for this long.  [default: 1]"
    ),
) -> None:
    """Run your own Verilog project, unchanged, on a virtual board."""
    from tilewright.app.board.project import ProjectSession, ProjectSetup
    from tilewright.app.board.rebuilding import RebuildingDesk
    from tilewright.cli.fpga.session import play, run_session
    from tilewright.fpga.parts.lib.bench import DEFAULT_BOUNCE_MS
    from tilewright.fpga.virtual.steps import milliseconds_in, read_steps

    screenshot, frame, vcd = options.screenshot, options.frame, options.vcd
    inputs = {"switch": switches, "press": presses, "ps2": ps2_keys, "type": typed, "send": sent}
    setup = ProjectSetup(
        paths=paths or [Path()],
        top=top,
        pins=pins,
        root=root,
        board=board,
        probes=options.probes or (),
        vcd=vcd,
        baud=options.baud,
        bounce_ms=DEFAULT_BOUNCE_MS if bounce_ms is None else bounce_ms,
        steps=read_steps({kind: texts or () for kind, texts in inputs.items()}),
        frames=frames,
        time_ms=None if time is None else milliseconds_in(time, "--time"),
        saves_frame=frame is not None,
    )
    project = setup.find()
    check_outputs(screenshot, frame, vcd, inputs=[*project.files, Path(board) if board else None])
    wants_window = not any((frames, time, presses, ps2_keys, typed, sent, options.as_json))
    session = ProjectSession(project, setup, output.note)
    desk = RebuildingDesk(session) if wants_window else None
    leaves_files = any((screenshot, frame, vcd))
    run_session(session, options, lambda: play(session, desk, can_do_without=leaves_files))
