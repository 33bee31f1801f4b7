import contextlib
import os
import signal
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import settings

from tests import fork_server

# One cache of compiled kernels for every test and child process, apart from the user's own.
os.environ.setdefault("NUMBA_CACHE_DIR", str(Path(__file__).parents[1] / ".pytest_cache"))
os.environ["SDL_VIDEODRIVER"] = "dummy"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A run in the background of a shell starts with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def run_forked():
    with fork_server.serving() as run:
        yield run


class NoLinksError(pytest.skip.Exception, Exception):
    """It skips a test, but pytest's own attempts at links catch it and go on."""


@pytest.fixture(scope="session", autouse=True)
def skip_tests_that_link_where_the_system_cannot(tmp_path_factory):
    """Windows makes symbolic links only in Developer Mode, and Wine 8 only pretends to."""
    link = tmp_path_factory.mktemp("links") / "link"
    with contextlib.suppress(OSError):
        link.symlink_to("anything")
    with pytest.MonkeyPatch.context() as patch:
        if not link.is_symlink():
            patch.setattr(os, "symlink", mock.Mock(side_effect=NoLinksError("no symbolic links")))
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TILEWRIGHT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
