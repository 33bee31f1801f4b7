"""`tilewright fpga run`."""

import contextlib
import functools
from collections.abc import Iterator
from pathlib import Path

from tilewright.app.options import option
from tilewright.cli import output
from tilewright.cli.fpga.options import BoardOptions
from tilewright.cli.parsing import takes
from tilewright.core.errors import InputError
from tilewright.core.outputs import check_outputs

Texts = list[str] | None


@contextlib.contextmanager
def _failure_as_json(as_json: bool) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if as_json:
            output.show_json({"warnings": [], "error": str(error)})
        raise


@takes("top pins root board wires bounce_ms screenshot frame vcd probes baud as_json")
def run(
    options: BoardOptions,
    paths: list[Path] | None = option(
        "PATH",
        "Each PATH is a folder, or a project, source or pin file. The default is this folder.",
    ),
    save_wiring: Path | None = option(
        "--save-wiring FILE", "Save the wires and keys, to edit or to use again."
    ),
    keys: Texts = option("--key LIST", "Choose the keys that press buttons, as in w=BTNU,s=BTND."),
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
    pty: bool = option(
        "--pty", "Offer the board's serial line as a port for other programs.", False
    ),
    wav: Path | None = option("--wav FILE", "Save the speaker's sound."),
    vcd_from: str | None = option("--vcd-from TIME", "Start the waveforms at this time, as in 2s."),
    strict: bool = option(
        "--strict",
        "Exit with 1 on what a vendor's tool would refuse, or on a missing image.",
        False,
    ),
) -> None:
    """Run your own Verilog or VHDL project, unchanged, on a virtual board."""
    from tilewright.app.board.project import ProjectSession, ProjectSetup
    from tilewright.app.board.rebuilding import RebuildingDesk
    from tilewright.cli.fpga.session import play, run_session, serve_port
    from tilewright.fpga.boards.wires import files_among
    from tilewright.fpga.virtual.steps import milliseconds_in, read_steps

    screenshot, frame, vcd, board = options.screenshot, options.frame, options.vcd, options.board
    inputs = {"switch": switches, "press": presses, "ps2": ps2_keys, "type": typed, "send": sent}
    setup = ProjectSetup(
        paths=paths or [Path()],
        top=options.top,
        pins=options.pins,
        root=options.root,
        board=board,
        wires=options.wires or (),
        keys=keys or (),
        probes=options.probes or (),
        vcd=vcd,
        vcd_from_ms=milliseconds_in(vcd_from, "--vcd-from") if vcd_from else 0,
        wav=wav,
        is_strict=strict,
        baud=options.baud,
        bounce_ms=options.bounce,
        steps=read_steps({kind: texts or () for kind, texts in inputs.items()}),
        frames=frames,
        time_ms=None if time is None else milliseconds_in(time, "--time"),
        saves_frame=frame is not None,
    )
    wants_window = not any((frames, time, presses, ps2_keys, typed, sent, options.as_json))
    outputs = screenshot, frame, vcd, wav

    def show() -> None:
        make_desk = functools.partial(RebuildingDesk, session) if wants_window else None
        if pty:
            serve_port(session, make_desk, as_json=options.as_json)
        else:
            can_do_without = any((*outputs, save_wiring, strict, options.probes))
            play(session, make_desk() if make_desk else None, can_do_without=can_do_without)

    with _failure_as_json(options.as_json):
        project = setup.find()
        own = [*project.files, Path(board) if board else None]
        check_outputs(*outputs, inputs=[*own, *files_among(setup.wires)])
        check_outputs(save_wiring, inputs=[each for each in own if each != project.saved_wiring])
        session = ProjectSession(project, setup, output.note)
        if pty and not session.board.uart.is_wired:
            raise InputError("--pty needs a port on the UART; say which, as in --wire rx=uart_rx")
        if save_wiring:
            session.save_wiring(save_wiring)
        run_session(session, options, show)
