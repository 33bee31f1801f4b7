"""A real scheduler and real workers, each a process of its own on loopback."""

import contextlib
import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.cli.test_bench_out import SAMPLES, games_in, untimed

pytestmark = pytest.mark.slow


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Dask:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        found = folder / "scheduler.json"
        self.scheduler = self.start(
            "scheduler",
            "--port",
            "0",
            "--scheduler-file",
            found,
            "--dashboard-address",
            "127.0.0.1:0",
        )
        wait_until(lambda: found.exists() and found.read_text().rstrip().endswith("}"))
        self.address = json.loads(found.read_text())["address"]

    def start(self, kind, *arguments):
        command = [sys.executable, "-m", "dask", kind, "--host", "127.0.0.1", "--no-dashboard"]
        process = subprocess.Popen(
            [*command, *arguments], cwd=self.folder, stderr=subprocess.DEVNULL
        )
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def worker(self):
        options = "--no-nanny", "--nthreads", "1", "--dashboard-address", "127.0.0.1:0"
        return self.start("worker", self.address, *options, "--local-directory", self.folder)

    def bench(self, *arguments):
        command = [sys.executable, "-m", "tilewright", *map(str, arguments), "--cluster"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        process = self.stack.enter_context(subprocess.Popen([*command, self.address], **pipes))
        self.stack.callback(process.kill)
        return process


@pytest.fixture
def dask(tmp_path):
    (tmp_path / "dask").mkdir()
    with contextlib.ExitStack() as stack:
        yield Dask(tmp_path / "dask", stack)


def test_results_equal_the_local_ones_for_both_games(tilewright, dask):
    dask.worker()
    dask.worker()
    # The workers run in another folder, where these names lead nowhere.
    network, linear = "tests/samples/weights-v1.safetensors", "tests/samples/blocks-weights-v1.json"
    for command in (
        ["bench", "--player", f"ntuple:weights={network}", "--player", "greedy", "--depth", 1],
        ["bench", "blocks", "--player", linear, "--player", "bcts", "--size", "6x6"],
    ):
        command += ["--games", 12, "--json"]
        remote = tilewright(*command, "--cluster", dask.address)
        assert untimed(remote) == untimed(tilewright(*command))
    assert not list(dask.folder.rglob("tilewright-*"))
    failed = tilewright("bench", "--player", "beam:width=0", "--cluster", dask.address)
    assert (failed.code, "width must be" in failed.err) == (2, True)


def test_matches_equal_the_local_ones(tilewright, dask):
    dask.worker()
    network = "tests/samples/blocks-bot-v1.safetensors"
    command = "versus", "--player", network, "--player", "bcts", "--nodes", 500, "--games", 2
    runs = (tilewright(*command, "--json", *where) for where in ((), ("--cluster", dask.address)))
    local, remote = ([each | {"ms_per_piece": 0} for each in run.objects] for run in runs)
    assert (remote, remote[0]["games"]) == (local, 2)


def test_a_killed_worker_changes_nothing(tilewright, dask, tmp_path):
    weights = Path(shutil.copy(SAMPLES / "weights-v1.safetensors", tmp_path))
    command, out = ["bench", "--weights", weights, "--depth", 2, "--games", 60], tmp_path / "out"
    local = untimed(tilewright(*command, "--json"))
    first = dask.worker()
    process = dask.bench(*command, "--json", "--out", out)
    wait_until(lambda: out.exists() and out.read_text().count("\n") > 3)
    first.kill()
    weights.unlink()
    assert out.read_text().count("\n") < 60
    dask.worker()
    (result,) = map(json.loads, process.communicate()[0].splitlines())
    del result["moves_per_second"]
    assert [result] == local
    assert sorted(game["seed"] for game in games_in(out)) == list(range(60))


def test_a_lost_scheduler_is_explained_and_the_games_are_kept(dask, tmp_path):
    dask.worker()
    out = tmp_path / "out"
    process = dask.bench("bench", "--player", "greedy", "--games", 100_000, "--out", out)
    wait_until(lambda: out.exists() and out.read_text().count("\n") > 3)
    dask.scheduler.kill()
    assert "Error: the connection to the scheduler was lost" in process.communicate()[1]
    assert (process.returncode, len(games_in(out)) >= 3) == (2, True)


def test_no_scheduler(tilewright):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        run = tilewright("bench", "--cluster", f"127.0.0.1:{ours.getsockname()[1]}")
    assert (run.code, run.err.count("\n")) == (2, 1)
    assert "no Dask scheduler answers" in run.err
    assert "must be an address" in tilewright("bench", "--cluster", "tcp://127.0.0.1:port").err
