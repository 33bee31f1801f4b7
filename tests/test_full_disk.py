"""Whatever a user keeps is replaced whole or not at all."""

import os
from pathlib import Path
from unittest import mock

import pytest

from tilewright import InputError, blocks, twenty48
from tilewright.blocks.features import FEATURES
from tilewright.blocks.match import Match, write_match
from tilewright.blocks.weights import write_weights
from tilewright.render.gif import write_gif
from tilewright.render.reels import Twenty48Reel
from tilewright.twenty48.coach.notebook import Notebook, read_cards
from tilewright.twenty48.storage import FILES
from tilewright.twenty48.transcript import Transcript

SAMPLES = Path(__file__).with_name("samples")
GAME = twenty48.Game(seed=0)
WRITERS = {
    "record of 2048": lambda path: twenty48.write_record(GAME, path),
    "record of Blocks": lambda path: blocks.write_record(blocks.Game(), path),
    "match": lambda path: write_match(Match(), path),
    "weights": lambda path: write_weights(path, [1.0] * len(FEATURES), {}),
    "bests": lambda path: FILES.write_bests(path, {}),
    "GIF": lambda path: write_gif(path, Twenty48Reel(Transcript.of(GAME)), 0, 0),
    "notebook": lambda path: Notebook(pytest.fail).remove(read_cards(path)[0]),
}


@pytest.mark.parametrize("kind", WRITERS)
def test_a_write_that_fails_leaves_the_old_file(home, monkeypatch, kind):
    (path := home / "2048" / "notebook.json").parent.mkdir(parents=True)
    path.write_bytes(old := (SAMPLES / "notebook-v1.json").read_bytes())
    monkeypatch.setattr(os, "fsync", mock.Mock(side_effect=OSError(28, "No space left on device")))
    with pytest.raises(InputError, match="No space left"):
        WRITERS[kind](path)
    assert path.read_bytes() == old
