import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from tests.blocks.staging import LAB, MODERN, field_of, staged
from tilewright import Cancellation, InputError, Limit
from tilewright.blocks import Game, Piece, Placement, Rules, Spin, choices_in, make_player
from tilewright.blocks.autoplay import autoplay, plan_for
from tilewright.blocks.bot import Aim
from tilewright.blocks.bot.network import (
    PARAMETERS,
    quantised,
)
from tilewright.blocks.bot.network_file import BOT_FORMAT, read_network
from tilewright.blocks.bot.rewards import DISCOUNT
from tilewright.blocks.position import position_of

VERSUS = Rules.named("versus")
QUICK = Limit(nodes=5000)


def game_by(spec, pieces, rules=VERSUS):
    game = Game(rules, 0)
    list(autoplay(game, make_player(spec), QUICK, pieces))
    assert not game.over
    return game


def positions(count):
    game, player = Game(VERSUS, 1), make_player("bot")
    for _ in range(count):
        game.receive(int(game.pieces % 5 == 4))
        yield choices_in(game)[0]
        game.follow(plan_for(game, player, QUICK)[1])


@pytest.fixture
def blind(tmp_path):
    """A bot whose network values every field at 0."""
    tensors = quantised(np.zeros(PARAMETERS))._asdict()
    BOT_FORMAT.write(path := tmp_path / "blind.safetensors", VERSUS, {}, tensors)
    return make_player(str(path))


def most_attack(state, plies):
    afters = [state.advance(each) for each in state.placements()] if plies else []
    gains = (each.last_clear.attack + DISCOUNT * most_attack(each, plies - 1) for each in afters)
    return max(gains, default=0)


@pytest.mark.parametrize(
    ("picture", "queue", "held", "changes"),
    [
        ("##........ #...###### ##.####### ##.####### ##.#######", "OTI", None, {"combo": 1}),
        ("###....... ###...#### ####.#####", "LTS", "Z", {"back_to_back": True}),
        ("######.... ######....", "OJ", "J", {"rules": Rules(perfect_clear_attack=7)}),
        ("###...#### ###...#### ###...#### ####.#####", "LZ", "S", {"combo": 3, "garbage": 0}),
    ],
)
def test_a_full_search_finds_the_attack_that_a_plain_one_does(blind, picture, queue, held, changes):
    pieces = {"queue": tuple(Piece[each] for each in queue), "held": held and Piece[held]}
    state = replace(staged(picture, "T").state, **pieces, **changes)
    limit = Limit(depth=2, nodes=10**6)
    analysis = blind.analyse(position_of(state, state.placements()), state.rules, limit)
    assert analysis[analysis.best] == pytest.approx(most_attack(state, 2), abs=0.01)
    assert analysis[analysis.best] > 0


def test_it_cancels_garbage_that_would_end_the_game(blind):
    state = replace(staged(".######### " * 4 + "####.##### " * 11, "I").state, garbage=8)
    analysis = blind.analyse(position_of(state, state.placements()), MODERN, Limit(depth=1))
    assert [each[:4] for each, value in analysis.items() if value > -100] == [(Piece.I, 1, 0, 11)]


@pytest.mark.slow
def test_it_attacks_and_each_aim_is_best_at_its_own():
    games = {aim: game_by(f"auto:aim={aim}", 400) for aim in Aim}
    assert games["attack"].attack > 0.75 * 400
    assert games["attack"].clears["t_spin_double"] > 20
    assert games["score"].score > 3 * games["survival"].score
    assert min(games, key=lambda aim: games[aim].ticks) == "speed"
    assert max(games["survival"].field.heights) < 6


def test_it_attacks_when_pieces_fall_at_once():
    assert game_by("auto", 300, Rules(start_level=20)).attack > 0.65 * 300


def test_it_digs():
    game, player = Game(replace(VERSUS, messiness=100), 2), make_player()
    game.receive(10)
    list(autoplay(game, player, QUICK, 120))
    assert sum("G" in row for row in game.rows) <= 2


def test_a_node_limit_holds_and_gives_one_answer_on_any_cores():
    one, three = (make_player("bot", jobs=jobs) for jobs in (1, 3))
    for position in positions(12):
        for nodes in (300, 150_000):
            answer = one.analyse(position, VERSUS, Limit(nodes=nodes))
            assert answer == three.analyse(position, VERSUS, Limit(nodes=nodes))
            assert (list(answer), answer.nodes <= nodes) == (list(position.placements), True)
        assert answer.nodes > 100_000
        assert answer.depth == 5 + (position.held is not None)


def test_a_cancelled_or_shallow_search_still_answers():
    (position,), stop = positions(1), Cancellation()
    stop.cancel()
    limits = Limit(time=100, cancellation=stop), Limit(nodes=1), Limit(depth=3)
    assert [make_player().analyse(position, VERSUS, each).depth for each in limits] == [1, 1, 3]


def test_it_copies_pickles_and_serves_several_threads():
    asked, player = list(positions(6)), make_player("bot:nodes=20000,aim=score")
    expected = [player.analyse(position, VERSUS) for position in asked]
    for twin in (copy.copy(player), copy.deepcopy(player), pickle.loads(pickle.dumps(player))):
        assert [twin.analyse(position, VERSUS) for position in asked] == expected
    with ThreadPoolExecutor(4) as threads:
        assert (
            list(threads.map(lambda each: player.analyse(each, VERSUS), asked * 4)) == expected * 4
        )


def test_any_position_in_range_gets_a_value_for_each_move():
    chance, player = random.Random(0), make_player("bot")
    for _ in range(60):
        cells = {
            (x, y) for x in range(10) for y in range(chance.randrange(40)) if chance.random() < 0.9
        }
        high = [
            Placement(Piece(chance.randrange(7)), 0, 3, row, spin=Spin.FULL) for row in (40, 60)
        ]
        queue = tuple(chance.choices(list(Piece), k=chance.choice([1, 2, 30])))
        state = replace(Game(VERSUS, 0).state, field=field_of(cells, height=63), queue=queue)
        state = replace(state, combo=chance.choice([0, 10**9]), garbage=chance.choice([0, 10**9]))
        position = position_of(state, [*state.placements(), *high])
        assert set(player.analyse(position, VERSUS, QUICK)) == set(position.placements)


def test_auto_is_the_bot_where_that_can_play_and_tuned_elsewhere():
    for rules, twin in ((MODERN, "bot"), (LAB, "tuned"), (Rules(width=12), "tuned")):
        position = choices_in(Game(rules, 0))[0]
        assert make_player().analyse(position, rules) == make_player(twin).analyse(position, rules)
    for spec in ("bot", "auto:aim=score"):
        with pytest.raises(InputError, match="12x20"):
            make_player(spec).analyse(position, rules)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_the_frozen_network_plays_and_a_damaged_one_is_refused(tmp_path, version):
    sample = Path(__file__).parents[1] / "samples" / f"blocks-bot-v{version}.safetensors"
    assert game_by(str(sample), 100).attack > 50
    content = sample.read_bytes()
    for damaged, cause in (
        (content[:-9], "cut short"),
        (content[:-9] + b"\x55" * 9, "checksum"),
        (content.replace(b'version\\": %d' % version, b'version\\": 9'), "newer"),
        (sample.with_name("weights-v1.safetensors").read_bytes(), "not a tilewright-blocks-bot"),
    ):
        (tmp_path / "bad.safetensors").write_bytes(damaged)
        with pytest.raises(InputError, match=cause):
            read_network(tmp_path / "bad.safetensors")
