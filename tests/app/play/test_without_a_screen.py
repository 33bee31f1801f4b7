import subprocess
import sys

import pytest

from tests.boards import TRAP

# A module that is None cannot be imported. The worker is another process, and may load Numba.
SCRIPT = """
import sys
sys.modules.update(pygame=None, typer=None, numba=None)
from tests.app.play import tours
getattr(tours, sys.argv[1])(*sys.argv[2:])
"""


@pytest.mark.parametrize("tour", [("twenty48", str(TRAP.rows)), ("blocks",)], ids=lambda t: t[0])
def test_a_front_end_needs_neither_pygame_nor_numba(tour):
    subprocess.run([sys.executable, "-c", SCRIPT, *tour], check=True)
