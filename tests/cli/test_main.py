import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve chess", "game must be 2048"),
        ("solve --size 9x9", "size must be"),
        ("solve --rules easy", "rules must be classic or lab"),
        ("solve --spawn near", "spawn must be"),
        ("solve --seed -1", "seed must be"),
        ("solve --stop-at 1000", "power of two"),
        ("solve --depth 0", "depth must be"),
        ("solve --time-ms nan", "time in ms must be"),
        ("solve --jobs 0", "jobs must be"),
        ("solve --player [red]x\x1b[2J", r"'[red]x\x1b[2J'"),
        ("solve --out no/such/folder/game.json", "there is no folder"),
        ("solve --player tests.own_players:Raises", "ZeroDivisionError"),
        ("bench --games 0", "games must be"),
        ("bench --seed 4294967295 --games 2", "last seed"),
        ("bench --plot chart.txt", "must end in .png"),
        ("bench --player random:size=3", "no setting 'size'"),
        ("bench --player tests.own_players:Dies --jobs 2", "a worker process died"),
        ("hint missing.txt", "cannot read missing.txt"),
        ("hint tests", "cannot read tests"),
        ("hint --dept 3", "no option '--dept'"),
        ("hint", "no board was found"),
        ("play --player nobody", "player must be"),
        ("play blocks --rules research", "has no keys"),
        ("play blocks --player tuned --depth 4", "depth must be"),
        ("train blocks --out weights", "must end in .json"),
        ("solve --level 3", "--level is for blocks"),
        ("solve blocks --spawn closest", "is for 2048"),
        ("review tests/samples/blocks-game-v2.json --goal 64", "--goal is for 2048"),
        ("fpga sim --block-ram", "--block-ram is for the other game"),
        ("solve blocks --size 3x10", "from 4x4 to 16x24"),
        ("solve blocks --level 21", "level must be"),
        ("solve blocks --player tuned --depth 4", "depth must be"),
        ("solve blocks --player expectimax", "player must be"),
        ("solve blocks --player missing.json", "cannot read missing.json"),
        ("solve blocks --player tests.own_players:Forgets", "must give the legal move"),
        ("solve blocks --rules research --out game.json", "no record"),
        ("bench blocks --max-pieces 0", "max-pieces must be"),
        ("train blocks --resume --out missing.json", "cannot read missing.json"),
        ("train blocks --generations 0", "generations must be"),
    ],
)
def test_bad_input_exits_2_with_one_message(tilewright, arguments, cause):
    run = tilewright(*arguments.split(), *([] if arguments.startswith("play") else ["--json"]))
    assert (run.code, run.out) == (2, "")
    (message,) = [line for line in run.err.splitlines() if not line.startswith("Compiling")]
    assert cause in message


def test_without_a_display_play_refuses_and_the_bare_command_solves(tilewright, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "remote")
    assert "no display" in tilewright("play").err
    with subprocess.Popen([sys.executable, "-m", "tilewright"], stdout=subprocess.PIPE) as bare:
        assert bare.stdout.readline().startswith(b"auto plays classic 4x4")
        bare.kill()


@pytest.mark.parametrize(
    ("module", "unwanted"),
    [
        ("cli.commands", {"numba", "numpy", "pygame", "rich"}),
        ("formats", {"numba"}),
        ("fpga.boards.catalogue", {"numba"}),
        ("twenty48.coach", {"numba"}),
        ("ui.twenty48.window", {"numba"}),
        ("ui.blocks.window", {"numba"}),
    ],
)
def test_help_and_the_window_do_not_wait_for_the_compiler(module, unwanted):
    script = f"import sys, tilewright.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert f"tilewright.{module}" in loaded
    assert not unwanted & set(loaded)
