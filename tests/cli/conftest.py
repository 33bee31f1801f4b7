from pathlib import Path

import pytest


@pytest.fixture
def tilewright(run_forked):
    def run(*arguments, stdin="", cwd=Path(__file__).parents[2]):
        script = "from tilewright.cli.main import main; main()"
        return run_forked(script, arguments, cwd=cwd, stdin=stdin)

    return run
