"""Runs each command in a fork of one process, so that the libraries are imported only once.

A fork is a whole process, with its own streams, environment and exit. Tests of start-up itself
use `subprocess`. Windows cannot fork, and macOS's libraries do not survive it, so there each
command gets a new interpreter.
"""

import contextlib
import gc
import importlib
import io
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from multiprocessing.reduction import recv_handle, send_handle
from typing import NamedTuple

SLOW_TO_IMPORT = ("amaranth.back.rtlil", "numba", "tilewright.cli.commands")


class CommandResult(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


def python_settings():
    return {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}


def read_all(descriptor):
    with os.fdopen(descriptor) as stream:
        return stream.read()


def run_afresh(script, arguments, *, cwd, stdin):
    command = [sys.executable, "-P", "-c", script, *map(str, arguments)]
    finished = subprocess.run(command, cwd=cwd, input=stdin.encode(), capture_output=True)
    # On Windows a pipe gets the system's code page, and its line ends.
    outputs = (io.TextIOWrapper(io.BytesIO(each)) for each in (finished.stdout, finished.stderr))
    return CommandResult(finished.returncode, *(each.read() for each in outputs))


def serving():
    """Yields a function that does what `python -P -c SCRIPT ARGUMENTS` would."""
    return forking() if sys.platform == "linux" else contextlib.nullcontext(run_afresh)


@contextlib.contextmanager
def forking():
    def run(script, arguments, *, cwd, stdin):
        assert python_settings() == settings, "Python reads these only as it starts"
        near.send((script, [*map(str, arguments)], cwd, dict(os.environ)))
        (its_in, our_in), (our_out, its_out), (our_err, its_err) = (os.pipe() for _ in range(3))
        for stream in (its_in, its_out, its_err):
            send_handle(near, stream, None)
            os.close(stream)
        with ThreadPoolExecutor(2) as readers:
            outputs = readers.map(read_all, (our_out, our_err))
            with contextlib.suppress(BrokenPipeError), os.fdopen(our_in, "wb") as stream:
                stream.write(stdin.encode())
            return CommandResult(near.recv(), *outputs)

    (near, far), settings = Pipe(), python_settings()
    command = [sys.executable, "-P", __file__, str(far.fileno())]
    # Python looks at its streams as it starts, so these are of the kind that a fork gets.
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, pass_fds=[far.fileno()], **pipes), near:
        far.close()
        yield run


def warm_up():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name in SLOW_TO_IMPORT:
        importlib.import_module(name)
    sys.modules["numba"].core.registry.cpu_target.target_context.refresh()
    # Or each fork's collector would touch every object, and so copy every page.
    gc.freeze()


def script_of_a_fork(tests):
    """Forks for each request, and returns only in the forks."""
    while True:
        try:
            script, arguments, folder, environment = tests.recv()
        except EOFError:
            sys.exit()
        streams = [recv_handle(tests) for _ in range(3)]
        if not (child := os.fork()):
            break
        for stream in streams:
            os.close(stream)
        tests.send(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    tests.close()
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    return script


if __name__ == "__main__":
    warm_up()
    exec(script_of_a_fork(Connection(int(sys.argv[1]))), {})
