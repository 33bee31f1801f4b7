import io
import json
import tracemalloc
from pathlib import Path

import pytest

from tests.boards import SAMPLE
from tilewright import InputError, blocks, formats
from tilewright.twenty48 import read_record

SAMPLES = Path(__file__).parent / "samples"


def stream_of(text):
    return io.BufferedReader(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "name", ["board.txt", "browser-state.json", "replay-new.txt", "replay-old.txt"]
)
def test_a_board_from_any_kind_of_file(name):
    with (SAMPLES / name).open("rb") as file:
        assert list(formats.boards_in(file, name)) == [SAMPLE]


def test_a_record_of_either_game():
    (ours,) = formats.games_in(stream_of((SAMPLES / "game-v1.json").read_text()), "a")
    assert ours.last.board == read_record(SAMPLES / "game-v1.json").board
    path = SAMPLES / "blocks-game-lab-v1.json"
    (other,) = formats.games_in(stream_of(path.read_text()), "b")
    assert other.rows == blocks.read_record(path).rows


@pytest.mark.parametrize("item", ["[],", "{},", "0.5,0.5,0.5,"])
def test_a_record_with_too_many_items_is_refused_before_it_fills_the_memory(item):
    head = json.dumps({"format": "tilewright-2048-game", "version": 1})[:-1]
    text = f'{head}, "spawns": [{item * 2_100_000}0]}}'
    stream = stream_of(text)
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="more than the limit of 2,000,000 moves"):
            list(formats.games_in(stream, "it"))
        assert tracemalloc.get_traced_memory()[1] < 4 * len(text)
    finally:
        tracemalloc.stop()


def test_a_record_of_blocks_has_its_own_limit():
    text = json.dumps({"format": "tilewright-blocks-game", "inputs": "10 " * 6_000_000})
    with pytest.raises(InputError, match="limit of 16 MB"):
        list(formats.games_in(stream_of(text), "it"))
