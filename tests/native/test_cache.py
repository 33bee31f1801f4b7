import contextlib
import os
import signal
import subprocess
import sys

import pytest

from tilewright.native import notice
from tilewright.native.cache import KernelCache, source_digest
from tilewright.native.jit import kernel

KERNEL = """
from tilewright.native.jit import kernel, subroutine
from tilewright.native.notice import on_compile

@subroutine
def triangle(n):
    return 0 if n == 0 else n + triangle(n - 1)

@kernel
def run(n):
    return triangle(3) + triangle(n)

on_compile(lambda: print("compiling"))
print(run(4))
"""


def run_kernel(tmp_path, cache):
    (tmp_path / "recursive.py").write_text(KERNEL)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", "import recursive"]
    return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()


def test_a_recursive_kernel_starts_warm_and_a_damaged_one_is_compiled_again(tmp_path):
    cache = tmp_path / "cache"
    assert run_kernel(tmp_path, cache) == ["compiling", "16"]
    assert run_kernel(tmp_path, cache) == ["16"]
    (stored,) = cache.glob("tilewright/*/*")
    stored.write_bytes(stored.read_bytes()[:-100])
    assert run_kernel(tmp_path, cache) == ["compiling", "16"]


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "a file").touch()
    assert run_kernel(tmp_path, tmp_path / "a file") == ["compiling", "16"]


def test_an_edit_in_any_engine_module_renames_the_cache(tmp_path):
    for name in ("core", "cli"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "module.py").write_text("A = 1")
    before = source_digest(tmp_path)
    (tmp_path / "cli" / "module.py").write_text("A = 2")
    assert source_digest(tmp_path) == before
    (tmp_path / "core" / "module.py").write_text("A = 2")
    assert source_digest(tmp_path) != before


def test_ctrl_c_is_not_lost_when_the_compiler_swallows_it(monkeypatch):
    def swallow():
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(notice, "_listener", swallow)
    monkeypatch.setattr(KernelCache, "save_overload", lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        kernel(lambda: 1)()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
