"""The rules and the evaluation as one record of tables, which every search shares."""

import enum
import functools
from dataclasses import replace

import numpy as np

from tilewright.native.intrinsics import signed
from tilewright.native.jit import Record
from tilewright.native.memory import aligned_zeros
from tilewright.twenty48.network.shape import RANKS, Network
from tilewright.twenty48.rules import Movement, Rules
from tilewright.twenty48.search import bitboard, ntuples, wideboard
from tilewright.twenty48.search.heuristic import Weights, scaled
from tilewright.twenty48.search.spawns import DISTANCE_SIGN

_RANKS = 128
# Far above any other value. The bitboard sums in 32 bits.
_GOAL_VALUE = 1e300
_GOAL_VALUE_IN_TABLES = 2**26
# Points are floats in a search. Beyond this a merge is simply worth very much.
_LARGEST_EXPONENT_SCORED = 800


class Evaluation(enum.StrEnum):
    HEURISTIC = "heuristic"
    SCORE = "score"


MODEL = np.dtype(
    [
        *bitboard.TABLE_FIELDS,
        *wideboard.TABLE_FIELDS,
        ("width", "i8"),
        ("height", "i8"),
        ("cells", "i8"),
        ("steps", "i8"),
        ("idle_moves", "i8"),
        ("distance_sign", "i8"),
        ("goal_rank", "i8"),
        ("plain_score", "i8"),
        # What a new 4 adds to the evaluation although it scored nothing.
        ("four_bias", "f8"),
        # No position short of the goal evaluates higher.
        ("ceiling", "f8"),
        ("disorder", "f8", 2),
        ("roughness", "f8", 2),
        ("exponent", "i8", _RANKS),
        # By how many of a cell's two lines run away from the edge: corner, side, centre.
        ("cell_value", "f8", (3, _RANKS)),
        ("pair_value", "f8", _RANKS),
        ("order_level", "f8", _RANKS),
        ("rough_level", "f8", _RANKS),
        ("stake", "f8", _RANKS),
    ],
    align=True,
)
# Numba would take a record that begins with the fields of `MODEL` for one, and skip the network.
_LEARNED_MODEL = np.dtype(
    [
        ntuples.NETWORK_FIELDS[0],
        *((name, MODEL[name]) for name in MODEL.names or ()),
        *ntuples.NETWORK_FIELDS[1:],
    ],
    align=True,
)


def _fill_heuristic(model: Record, weights: Weights, cell_count: int, rank_count: int) -> None:
    def by_rank(weight: float, power: float) -> list[float]:
        return [scaled(weight, power, rank) for rank in range(_RANKS)]

    for edges_away, mass in enumerate(
        (weights.corner_mass, weights.side_mass, weights.centre_mass)
    ):
        model["cell_value"][edges_away] = np.rint(by_rank(-mass, weights.mass_power))
    model["cell_value"][:, 0] = round(weights.empty)
    model["pair_value"] = np.rint(by_rank(weights.pair, weights.pair_power))
    model["order_level"] = by_rank(1, weights.disorder_power)
    model["rough_level"] = by_rank(1, weights.roughness_power)
    model["disorder"] = weights.edge_disorder, weights.inner_disorder
    model["roughness"] = weights.edge_roughness, weights.inner_roughness
    model["stake"] = np.rint(np.maximum(by_rank(weights.loss, weights.loss_power), weights.loss))
    best_cell = model["cell_value"][:, :rank_count] + model["pair_value"][:rank_count]
    model["ceiling"] = 2 * cell_count * best_cell.max()


def _fill_score(model: Record, exponents: tuple[int, ...], cell_count: int) -> None:
    """Values a tile at the points that building it scores, so a move adds exactly its gain."""
    points = [0.0, 0.0]
    for rank in range(2, len(exponents)):
        can_be_built = exponents[rank] == exponents[rank - 1] + 1
        gain = 2.0 ** min(exponents[rank], _LARGEST_EXPONENT_SCORED)
        points.append(2 * points[-1] + gain if can_be_built else 0.0)
    # Each cell is in two lines.
    model["cell_value"][:, : len(points)] = np.array(points) / 2
    model["plain_score"] = 1
    model["four_bias"] = points[2]
    model["stake"] = 1
    model["ceiling"] = cell_count * max(
        points[: model["goal_rank"] + 1 if model["goal_rank"] else None]
    )


@functools.lru_cache(maxsize=8)
def build_model(
    rules: Rules, evaluation: Evaluation, weights: Weights, exponents: tuple[int, ...], tables: bool
) -> Record:
    """Builds a model whose ranks stand for `exponents`. `tables` adds those of the bitboard."""
    return _filled(MODEL, rules, evaluation, weights, exponents, tables)


def build_learned_model(rules: Rules, network: Network, *, counts_points: bool = True) -> Record:
    """Builds a bitboard's model of the score, or of nothing, to which a network adds the future."""
    # A network plays on past a tile to stop at. Otherwise more points would come of putting it off.
    rules = replace(rules, width=4, height=4, start_tiles=1, stop_at=None)
    model = _filled(_LEARNED_MODEL, rules, Evaluation.SCORE, Weights(), tuple(range(RANKS)), True)
    if not counts_points:
        model["cell_value"] = model["four_bias"] = 0
        bitboard.fill_tables(model)
    ntuples.fill_network(model, network, counts_points)
    return model


def _filled(
    kind: np.dtype[np.void],
    rules: Rules,
    evaluation: Evaluation,
    weights: Weights,
    exponents: tuple[int, ...],
    tables: bool,
) -> Record:
    model = aligned_zeros(kind.itemsize).view(kind)[0]
    model["width"], model["height"] = rules.width, rules.height
    row = (1 << rules.width) - 1
    model["cells"] = signed(sum(row << wideboard.SIDE * index for index in range(rules.height)))
    model["steps"] = rules.movement is Movement.STEP
    model["idle_moves"] = rules.idle_moves
    model["distance_sign"] = DISTANCE_SIGN[rules.spawn]
    model["exponent"][: len(exponents)] = exponents
    if rules.stop_at is not None and (goal := rules.stop_at.bit_length() - 1) in exponents:
        model["goal_rank"] = exponents.index(goal)
    if evaluation is Evaluation.SCORE:
        _fill_score(model, exponents, rules.width * rules.height)
    else:
        _fill_heuristic(model, weights, rules.width * rules.height, len(exponents))
    if model["goal_rank"]:
        model["cell_value"][:, model["goal_rank"]] = (
            _GOAL_VALUE_IN_TABLES if tables else _GOAL_VALUE
        )
    if tables:
        bitboard.fill_tables(model)
    return model
