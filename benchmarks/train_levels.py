"""Trains the network of a level, on one core, and writes it into the package.

As it learns, its judgement is raised or lowered until it makes its tile in half its games. Early
on, the weights that will not fit in the file are set to 0, so the rest learn to do without.
Games are too long for temporal differences to settle, so whole games then correct the weights
of the tiles' sum.
"""

import argparse
import math

import level_games
import numpy as np

from tilewright.native.memory import aligned_record, aligned_zeros
from tilewright.twenty48 import Rules
from tilewright.twenty48.levels import engine, network, person
from tilewright.twenty48.levels.ladder import GOALS, MODELS, Level
from tilewright.twenty48.levels.network import LANES, SURVIVAL_LANE
from tilewright.twenty48.network.quantised import LARGEST
from tilewright.twenty48.network.weights_file import ROW
from tilewright.twenty48.training.packing import packed_tensors

GAMES_A_STEP = 20
FIRST_RATE, LAST_RATE = 1.0, 0.05
FIRST_JUDGEMENT, MOST_JUDGEMENT, JUDGEMENT_RATE = 30, 1500, 0.1
# The last step of packing keeps some more weights whole.
SHARE_AT_PRUNING = 0.9
USE_PER_SQUARE = 1e4
# How much the errors count of a goal that is seldom asked for, and of survival.
MINOR_LANE, MAJOR_LANE = 0.1, 6


def packed(level, table, most_bytes):
    units = np.rint(table[:, :LANES] * (engine.UNITS_PER_LOGIT / level_games.UNITS))
    units = units.clip(-LARGEST, LARGEST).astype(np.int16).reshape(-1, ROW)
    use = USE_PER_SQUARE * np.nan_to_num(table[:, LANES:].view(np.float32), posinf=0)
    use *= [*(1 if goal >= level.tile else MINOR_LANE for goal in GOALS), 1, MAJOR_LANE]
    rows = np.flatnonzero(units.any(axis=1))
    return packed_tensors(units.size, rows, units[rows], use.reshape(-1, ROW)[rows], 1, most_bytes)


def prune(level, table, most_bytes):
    """An endless sum of squares keeps a weight from learning."""
    tensors = packed(level, table, most_bytes)
    masks = np.unpackbits(tensors["kept_rows"], bitorder="little").astype("<u2")
    masks[masks != 0] = tensors["masks"]
    is_dropped = np.unpackbits(masks.view(np.uint8), bitorder="little").reshape(-1, LANES) == 0
    table[:, :LANES][is_dropped], table[:, LANES:].view(np.float32)[is_dropped] = 0, np.inf


def settle(model, table, learner, moves):
    """Learns from whole games, in weights that change no move."""
    sums = slice(model["starts"][0, -1], None)
    table[sums, LANES : LANES + SURVIVAL_LANE] = 0
    learner["rates"][:-1], learner["rates"][-1, SURVIVAL_LANE] = 0, 0
    learner["trace_decays"], first = 1, int(learner["moves"])
    while (done := (learner["moves"] - first) / moves) < 1:
        learner["rate"] = FIRST_RATE * (1 - done) ** 2
        level_games.play_whole_lives(model, table, learner, GAMES_A_STEP)


def train(level, foresight, moves, settling_moves, most_bytes):
    scales = engine.score_scale_of(level), 1 / level_games.UNITS
    model = person.build_model(FIRST_JUDGEMENT, foresight, *scales)
    table = aligned_zeros(8 * LANES * network.layout()[2]).view(np.int32).reshape(-1, 2 * LANES)
    learner, rank = aligned_record(level_games.LEARNER), level.tile.bit_length() - 1
    learner["draw"], ends = level.tile, learner["games_by_top_rank"]
    learner["rates"], learner["trace_decays"] = level_games.RATES, level_games.TRACE_DECAYS
    for tenth in range(1, 11):
        games = made = 0
        while (done := learner["moves"] / moves) < tenth / 10:
            learner["rate"], ends[:] = FIRST_RATE + (LAST_RATE - FIRST_RATE) * done, 0
            level_games.play_and_learn(model, table, learner, GAMES_A_STEP)
            games, made = games + GAMES_A_STEP, made + ends[rank:].sum()
            change = JUDGEMENT_RATE * (1 - done) * (0.5 - ends[rank:].sum() / GAMES_A_STEP)
            # Early on, more judgement would only make more of the network's errors.
            most = MOST_JUDGEMENT * max(done, 0.2)
            model["judgement"] = min(model["judgement"] * math.exp(change), most)
        print(f"{done:.0%}: judgement {model['judgement']:.1f}, made it in {made / games:.1%}")
        if tenth == 3:
            prune(level, table, int(SHARE_AT_PRUNING * most_bytes))
    settle(model, table, learner, settling_moves)
    path, training = engine.path_of(level), {"moves": int(learner["moves"])}
    skills = {"judgement": round(float(model["judgement"]), 1), "foresight": foresight}
    engine.LEVEL_FORMAT.write(path, Rules(), training, packed(level, table, most_bytes), **skills)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", type=Level, choices=MODELS)
    parser.add_argument("--foresight", type=int, default=0, help="in empty cells")
    parser.add_argument("--moves", type=float, default=100, help="in millions")
    parser.add_argument("--settle", type=float, default=12, help="millions of moves more")
    parser.add_argument("--megabytes", type=float, default=3)
    options = parser.parse_args()
    moves = 1e6 * options.moves, 1e6 * options.settle
    train(options.level, options.foresight, *moves, int(1e6 * options.megabytes))
