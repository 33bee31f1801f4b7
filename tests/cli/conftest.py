import json
import subprocess
import sys
from pathlib import Path

import pytest


class CommandResult:
    def __init__(self, finished):
        self.code, self.out, self.err = finished.returncode, finished.stdout, finished.stderr

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def tilewright():
    def run(*arguments, stdin=""):
        command = [sys.executable, "-m", "tilewright", *map(str, arguments)]
        root = Path(__file__).parents[2]
        finished = subprocess.run(command, input=stdin, capture_output=True, text=True, cwd=root)
        return CommandResult(finished)

    return run
