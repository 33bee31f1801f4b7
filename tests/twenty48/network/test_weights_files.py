import json
import random
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from tests.boards import MIDDLE
from tilewright import InputError, Limit, ValueKind
from tilewright.twenty48 import Rules, make_player
from tilewright.twenty48.network import SHIPPED_WEIGHTS
from tilewright.twenty48.network.quantised import load_quantised
from tilewright.twenty48.network.shape import Network
from tilewright.twenty48.network.weights_file import read_header
from tilewright.twenty48.training.learner import Learner, load_learner, new_learner
from tilewright.twenty48.training.packing import write_packed

SAMPLES = Path(__file__).parents[2] / "samples"
TRAINED, PACKED = (SAMPLES / f"weights{kind}-v1.safetensors" for kind in ("", "-packed"))
WITH_CHECKSUM = [SAMPLES / f"weights{kind}-v2.safetensors" for kind in ("", "-packed")]


def rewritten(source, path, change):
    tensors = load_file(source)
    with safe_open(source, "numpy") as file:
        document = json.loads(file.metadata()["tilewright"])
    change(document, tensors)
    save_file(tensors, path, {"tilewright": json.dumps(document)})
    return path


@pytest.mark.parametrize("path", [TRAINED, PACKED, *WITH_CHECKSUM])
def test_the_frozen_samples_play_as_they_did(path):
    header = read_header(path)
    assert (header.network.tuples, header.training.games) == (("012", "456", "014"), 300)
    values = make_player("ntuple", weights=path).analyse(MIDDLE, Rules(), Limit(depth=1))
    assert list(values.values()) == [8389, 16693]


def test_the_frozen_network_of_survival_ranks_moves_as_it_did():
    path = SAMPLES / "weights-survival-v2.safetensors"
    method = read_header(path).training.method
    assert (method.survival, method.block, method.late_starts) == (100, True, 1)
    values = make_player("ntuple", weights=path).analyse(MIDDLE, Rules(), Limit(depth=1))
    assert (list(values.values()), values.kind) == ([666_662, 881_526], ValueKind.RANKING)


@pytest.mark.parametrize("path", [TRAINED, WITH_CHECKSUM[0]])
def test_the_frozen_checkpoint_resumes_whole(tmp_path, path):
    load_learner(path, read_header(path)).save(tmp_path / "again")
    before, after = load_file(TRAINED), load_file(tmp_path / "again")
    assert before.keys() == after.keys()
    assert all(np.array_equal(before[name], after[name]) for name in before)


def test_packing_keeps_to_its_size_and_gives_up_the_least_used_first(tmp_path):
    learner, whole = load_learner(TRAINED, read_header(TRAINED)), load_quantised(TRAINED).weights
    assert np.array_equal(load_quantised(PACKED).weights, whole)
    write_packed(tmp_path / "small", learner, 1500)
    stored, small = load_file(tmp_path / "small"), load_quantised(tmp_path / "small").weights
    assert sum(stored[name].nbytes for name in ("kept_rows", "masks", "codes", "exact")) <= 1500
    use, is_dropped = learner.coherence[:, 1], (small == 0) & (whole != 0)
    assert 0 < use[is_dropped].mean() < use[small != 0].mean() / 3


def test_the_shipped_weights_are_small_and_made_for_classic():
    assert SHIPPED_WEIGHTS.stat().st_size <= 25_000_000
    assert read_header(SHIPPED_WEIGHTS).rules == Rules()


@pytest.mark.parametrize(
    ("source", "change", "message"),
    [
        (TRAINED, lambda d, t: d.update(version=3), "newer Tilewright"),
        (TRAINED, lambda d, t: d.update(version=2), "does not match its checksum"),
        (TRAINED, lambda d, t: d.update(format="other"), "not a tilewright-2048-weights"),
        (TRAINED, lambda d, t: d.pop("rules"), "'rules' is missing"),
        (TRAINED, lambda d, t: d.update(network=3), "damaged"),
        (TRAINED, lambda d, t: d["network"].update(tuples=["0"]), "names a row"),
        (TRAINED, lambda d, t: t.update(weights=t["weights"][1:]), "wrong type or shape"),
        (PACKED, lambda d, t: t.pop("codes"), "codes is missing"),
        (PACKED, lambda d, t: t.update(codes=t["codes"][1:]), "damaged"),
        (PACKED, lambda d, t: d["network"].update(tuples=["0"]), "damaged"),
    ],
)
def test_a_changed_file_is_explained(tmp_path, source, change, message):
    with pytest.raises(InputError, match=message):
        load_quantised(rewritten(source, tmp_path / "w", change))


@pytest.mark.parametrize("keep", [0, 5, 200, -1])
def test_a_cut_file_is_explained(tmp_path, keep):
    (tmp_path / "w").write_bytes(TRAINED.read_bytes()[:keep])
    with pytest.raises(InputError, match="cut short"):
        load_quantised(tmp_path / "w")


def test_another_programs_safetensors_is_refused(tmp_path):
    save_file({"layer": np.zeros(3)}, tmp_path / "w")
    with pytest.raises(InputError, match="not a tilewright-2048-weights"):
        load_quantised(tmp_path / "w")


@pytest.mark.parametrize("source", [TRAINED, PACKED])
def test_no_flipped_byte_crashes(tmp_path, source):
    chance, refused = random.Random(0), 0
    for number in range(150):
        content = bytearray(source.read_bytes())
        content[chance.randrange(3000)] ^= 1 << chance.randrange(8)
        (path := tmp_path / str(number)).write_bytes(content)
        try:
            load_quantised(path)
        except InputError:
            refused += 1
    assert refused > 20


@pytest.mark.parametrize("write", [Learner.save, lambda learner, path: write_packed(path, learner)])
def test_the_checksum_is_as_the_manual_says(tmp_path, write):
    write(load_learner(TRAINED, read_header(TRAINED)), tmp_path / "w")
    tensors = load_file(tmp_path / "w")
    with safe_open(tmp_path / "w", "numpy") as file:
        metadata = file.metadata()
    content = b"".join(name.encode() + tensors[name].tobytes() for name in sorted(tensors))
    assert metadata["crc32"] == f"{zlib.crc32(metadata['tilewright'].encode() + content):08x}"
    save_file(tensors, tmp_path / "laid out anew", metadata)
    assert load_quantised(tmp_path / "laid out anew").header == read_header(TRAINED)


def test_a_network_that_is_empty_or_is_read_in_many_parts_matches_its_checksum(tmp_path):
    learner = new_learner(replace(read_header(TRAINED), network=Network(("01234",))))
    learner.save(tmp_path / "empty")
    assert not load_quantised(tmp_path / "empty").weights.any()
    learner.weights[:-100] = np.arange(len(learner.weights) - 100)
    learner.save(tmp_path / "full")
    assert np.array_equal(load_learner(tmp_path / "full", learner.header).weights, learner.weights)


@pytest.mark.parametrize("source", WITH_CHECKSUM)
def test_every_damaged_file_with_a_checksum_is_refused(tmp_path, source):
    chance, sound = random.Random(0), source.read_bytes()
    for number in range(200):
        content = bytearray(sound)
        if number % 2:
            start = chance.randrange(len(sound) - 4096)
            content[start : start + 4096] = chance.randbytes(4096)
        else:
            # Half of these fall in the header.
            reach = len(sound) if number % 4 else int.from_bytes(sound[:8], "little")
            content[chance.randrange(reach)] ^= 1 << chance.randrange(8)
        (path := tmp_path / str(number)).write_bytes(content)
        with pytest.raises(InputError):
            load_quantised(path)
