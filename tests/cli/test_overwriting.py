"""No output of `train` or `fpga` destroys an input, a network or a table."""

import subprocess
import sys
from pathlib import Path

import pytest

from tilewright.core.outputs import TABLE_MAGIC

SAMPLES = Path(__file__).parents[1] / "samples"
NETWORK = (SAMPLES / "weights-v2.safetensors").read_bytes()
PACKED = (SAMPLES / "weights-packed-v2.safetensors").read_bytes()
WEIGHTS = (SAMPLES / "blocks-weights-v1.json").read_bytes()
TABLE = TABLE_MAGIC + bytes(16)


@pytest.mark.parametrize(
    ("arguments", "name", "content", "cause"),
    [
        ("train --games 1 --out", "kept", TABLE, "exists"),
        ("train --games 1 --pack", "kept", NETWORK, "only a packed network"),
        ("train --games 1 --plot", "kept.png", TABLE, "it holds an endgame table"),
        ("train --games 1 --pack", "kept", PACKED, "of this same training"),
        ("fpga verilog --out", "top.v", b"module top; endmodule", "your own work"),
        ("train blocks --out", "kept.json", WEIGHTS, "exists"),
        ("fpga verilog --out", "kept", NETWORK, "it holds a network"),
        ("fpga verilog --design kept:Mine --out", "kept.py", b"Mine = 1", "it is the input"),
        ("fpga sim --keys up --screenshot", "kept.png", TABLE, "it holds an endgame table"),
        ("fpga sim blocks --player kept.json --vcd", "kept.json", WEIGHTS, "it is the input"),
        ("fpga connect --port nowhere --out", "kept", NETWORK, "it holds a network"),
        pytest.param(
            *("fpga sim --terminal --vcd", "keys", b"wasd", "it is the input"),
            marks=pytest.mark.skipif(sys.platform == "win32", reason="it has no --terminal"),
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_it_is_refused_and_the_file_kept(tmp_path, arguments, name, content, cause):
    (path := tmp_path / name).write_bytes(content)
    command = [sys.executable, "-m", "tilewright", *arguments.split(), name]
    (keys := tmp_path / "keys").touch()
    with keys.open() as stdin:
        finished = subprocess.run(
            command, cwd=tmp_path, stdin=stdin, capture_output=True, text=True
        )
    assert (finished.returncode, path.read_bytes()) == (2, content)
    assert cause in finished.stderr
