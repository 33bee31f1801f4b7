import ast
import contextlib
import importlib.util
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tilewright.native import notice
from tilewright.native.cache import KernelCache, sources_of
from tilewright.native.jit import kernel

PACKAGE = Path(notice.__file__).parents[1]
WITH_KERNELS = sorted(path for path in PACKAGE.rglob("*.py") if b"\n@kernel" in path.read_bytes())

KERNEL = """
from tilewright.native.jit import kernel, subroutine
from tilewright.native.notice import on_wait

@subroutine
def triangle(n):
    return 0 if n == 0 else n + triangle(n - 1)

@kernel
def run(n):
    return triangle(3) + triangle(n)

on_wait(lambda _: print("compiling"))
print(run(4))
"""


def run_kernel(tmp_path, cache, source=KERNEL):
    (tmp_path / "recursive.py").write_text(source)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    command = [sys.executable, "-c", "import recursive"]
    return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()


def test_a_recursive_kernel_starts_warm_and_a_damaged_one_is_compiled_again(tmp_path):
    cache = tmp_path / "cache"
    assert run_kernel(tmp_path, cache) == ["compiling", "16"]
    assert run_kernel(tmp_path, cache) == ["16"]
    (stored,) = cache.glob("tilewright/*/*")
    stored.write_bytes(stored.read_bytes()[:-100])
    abandoned = stored.with_name("other.1.tmp")
    abandoned.touch()
    os.utime(abandoned, (0, 0))
    assert run_kernel(tmp_path, cache) == ["compiling", "16"]
    assert list(stored.parent.iterdir()) == [stored]


def test_kernels_run_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "a file").touch()
    assert run_kernel(tmp_path, tmp_path / "a file") == ["compiling", "16"]


def test_an_edit_to_a_kernel_compiles_it_again(tmp_path):
    cache = tmp_path / "cache"
    assert run_kernel(tmp_path, cache) == ["compiling", "16"]
    assert run_kernel(tmp_path, cache, KERNEL.replace("(3)", "(3 + 1)")) == ["compiling", "20"]


def imports_by_parser(path):
    """The files of the modules from which a module's first-level statements import."""
    for node in ast.parse(path.read_text("utf-8")).body:
        if isinstance(node, ast.Import):
            assert not any(alias.name.startswith("tilewright") for alias in node.names)
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0
            if node.module.startswith("tilewright"):
                module = importlib.import_module(node.module)
                for alias in node.names:
                    name = f"{node.module}.{alias.name}"
                    is_module = hasattr(module, "__path__") and importlib.util.find_spec(name)
                    yield Path(importlib.util.find_spec(name if is_module else node.module).origin)


@pytest.mark.parametrize("path", WITH_KERNELS, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_a_kernel_depends_on_all_that_it_imports_and_never_on_the_other_game(path):
    sources = sources_of(path)
    assert all(set(imports_by_parser(each)) <= sources for each in sources)
    packages = {each.relative_to(PACKAGE).parts[0] for each in sources}
    assert not {"twenty48", "blocks"} <= packages


def test_ctrl_c_is_not_lost_when_the_compiler_swallows_it(monkeypatch):
    def swallow(_wait):
        with contextlib.suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(notice, "_listener", swallow)
    monkeypatch.setattr(KernelCache, "save_overload", lambda *_: None)
    with pytest.raises(KeyboardInterrupt):
        kernel(lambda: 1)()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
