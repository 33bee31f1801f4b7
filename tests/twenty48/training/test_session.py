from dataclasses import replace

import pytest

from tilewright import InputError
from tilewright.core.training import Observer
from tilewright.twenty48 import Rules
from tilewright.twenty48.network.weights_file import is_earlier_pack, read_header
from tilewright.twenty48.training.recipe import Recipe
from tilewright.twenty48.training.session import open_session

SMALL = Recipe(seed=1, network="012,456", rules="lab", spawn="closest", optimism=10)


def train(path, recipe=SMALL, games=20, **options):
    with open_session(path, recipe, games=games, **options) as session:
        session.train()
    return read_header(path)


def test_a_resumed_session_keeps_what_its_recipe_leaves_out(tmp_path):
    first = train(tmp_path / "w")
    more = Recipe(coherence=False, stages="64")
    second = train(tmp_path / "w", more, 5, resume=True, pack=tmp_path / "packed")
    assert first.rules == second.rules == Rules.named("lab", spawn="closest")
    assert (second.training.games, second.training.optimism) == (25, 10)
    assert second.network == replace(first.network, stages=(64,))
    assert second.training.method == replace(first.training.method, coherence=False, alpha=0.1)
    assert {path.name: is_earlier_pack(path, second) for path in tmp_path.iterdir()} == {
        "w": False,
        "packed": True,
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed 1, not 2"),
        ({"optimism": 0}, "optimism 10, not 0"),
        ({"survival": 512}, "has learned points, and cannot change its aim"),
        ({"stop_at": 0}, "was trained for"),
        ({"rules": "classic"}, "was trained for"),
        ({"network": "2x4"}, "holds 012,456, not 2x4"),
    ],
)
def test_a_recipe_that_contradicts_the_file_leaves_it_alone(tmp_path, change, message):
    train(path := tmp_path / "w")
    before = path.read_bytes()
    with pytest.raises(InputError, match=message):
        train(path, replace(SMALL, **change), resume=True)
    assert path.read_bytes() == before


def test_a_session_holds_both_its_files_and_saves_when_interrupted(tmp_path):
    class Impatient(Observer):
        interval = 0.01

        def update(self, seconds):
            raise KeyboardInterrupt

    path, pack = tmp_path / "w", tmp_path / "packed"
    with open_session(path, SMALL, pack=pack) as session:
        for taken in (path, pack):
            with pytest.raises(InputError, match="another run"):
                train(taken)
        with pytest.raises(KeyboardInterrupt):
            session.train(observer=Impatient())
        assert read_header(path).training.moves == session.trainer.progress.moves
