import importlib
import re
from pathlib import Path

import pytest
import typer

from tilewright import cli
from tilewright.app.games import GAMES
from tilewright.cli.commands import app
from tilewright.cli.games import PARTS, part_of

TEST_OF_A_GAME = re.compile(
    r"""(==|!=|\bin) \(?["'](2048|blocks)["']|isinstance\(.*(Game|Transcript|Timeline|Reel)"""
)


@pytest.mark.parametrize("name", typer.main.get_command(app).commands)
def test_a_command_is_in_the_module_of_its_name(name):
    assert importlib.import_module(f"tilewright.cli.{name}").__doc__


def test_every_game_has_every_part():
    parts = {part for each in PARTS.values() for part in each}
    assert all(callable(part_of(game, part)) for game in GAMES for part in parts)


def test_no_command_tests_which_game_it_has():
    sources = {
        path.name: path.read_text("utf-8") for path in Path(cli.__file__).parent.rglob("*.py")
    }
    assert [name for name, text in sources.items() if TEST_OF_A_GAME.search(text)] == []
