"""The commands for TETR.IO's replays and for perfect clears."""

from pathlib import Path

from tilewright.blocks.fumen.pasted import pages_in

MATCH, OPENER = "examples/match.ttrm", "v115@9gD8DeF8CeG8BeH8CeC8JeAgH"


def test_a_match_is_summed_up_with_its_names_as_they_are(tilewright):
    text = (Path(__file__).parents[2] / MATCH).read_text().replace('"Left"', '"[b]Left\\u001b"')
    shown = tilewright("review", "-", stdin=text).out
    assert ("[b]Left" in shown, "\x1b" in shown) == (True, False)
    (summary,) = tilewright("review", MATCH, "--json").objects
    assert [(each["player"], each["wins"]) for each in summary["players"]] == [
        ("Left", 2),
        ("Right", 0),
    ]


def test_a_round_and_a_side_are_counted_from_one(tilewright):
    words = "review", MATCH, "--nodes", 500, "--round"
    (review,) = tilewright(*words, 2, "--game", 2, "--json").objects
    assert review["source"] == {"program": "TETR.IO", "player": "Right", "round": 2}
    assert "from 1 to 2" in tilewright(*words, 3).err


def test_a_pattern_gives_its_share_and_the_queues_that_fail(tilewright):
    (chance,) = tilewright("pc", OPENER, "--queue", "*p4", "--json").objects
    assert (chance["solved"], chance["queues"], len(chance["failures"])) == (514, 840, 326)
    assert "No perfect clear" in tilewright("pc", OPENER, "--queue", chance["failures"][0]).out


def test_one_queue_gives_solutions_and_a_fumen(tilewright):
    (found,) = tilewright("pc", "XXXXXX.... / XXXXXX....", "--queue", "OTO", "--json").objects
    assert len(found["solutions"]) == 1
    assert [page.placement.piece.name for page in pages_in(found["fumen"])] == ["O", "O"]
    words = "pc", "XXXXXX.... / XXXXXX....", "--queue", "OTO", "--no-hold", "--json"
    assert tilewright(*words).objects[0]["solutions"] == []


def test_a_dig_shows_the_pieces_used(tilewright):
    words = "bench", "blocks", "--mode", "dig", "--lines", 3, "--games", 2, "--nodes", 300
    (result,) = tilewright(*words, "--json").objects
    assert (result["wins"], result["mean_pieces_to_win"]) == (2, result["mean_pieces"])
    assert "pieces to win" in tilewright(*words).out
