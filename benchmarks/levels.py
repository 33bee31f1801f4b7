"""Whether a level's chances come true when it plays on. With --fit, it writes their calibration.

Each board gives two moves, the advised one and another. Half the boards come from the level's own
games, and half from other styles of play. They are kept evenly over the range of chances.
"""

import argparse
import collections
import dataclasses
import json
import random
from pathlib import Path

import numpy as np
from boards import boards_of_replays
from fit_chances import covering_factor, fitted_line
from level_games import play_out
from styles import RULES, STYLES, careless, game_of

from tilewright.render.text import table_text
from tilewright.twenty48.coach.at_level import LevelChances, shape_after
from tilewright.twenty48.coach.fitted import FITTED_PATH, Calibration, spread_of
from tilewright.twenty48.coach.goals import usual_goal
from tilewright.twenty48.levels import person
from tilewright.twenty48.levels.ladder import GOALS, MODELS, Level
from tilewright.twenty48.search import bitboard
from tilewright.twenty48.transcript import Transcript

BINS, BOARDS_A_GAME, LAST_MOVES, MOST_GAMES = 10, 12, 30, 1500
LEAST_CHANCE = 0.005


def played_out(engine, after, goal, games, seed):
    """Gives each game's highest tile and its points."""
    (model, weights, _), results = engine.network, np.zeros((games, 2))
    start, options = bitboard.encode(bytes(after.exponents)), np.zeros(4, person.OPTION)
    play_out(model, weights, options, start, goal.bit_length() - 1, seed, results)
    return 2 ** results[:, 0], results[:, 1]


def own_style(engine):
    def style(board, chance):
        outlooks = engine.outlooks(board, 0.0).by_move
        return chance.choices([*outlooks], [each.share for each in outlooks.values()])[0]

    return style


def candidates(level, engine, options):
    chance, others = random.Random(options.seed), [*STYLES.values()][:-2]
    if options.replay:
        yield from chance.sample(boards := boards_of_replays(options.replay, RULES), len(boards))
        return
    for seed in range(options.seed, options.seed + MOST_GAMES):
        style = careless(own_style(engine), 0.002) if seed % 2 else others[seed // 2 % len(others)]
        game = Transcript.of(game_of(style, seed, level.tile))
        boards = [moment.board for moment in game.moments()][:-1]
        yield from (
            chance.choice(boards[-LAST_MOVES:] if n % 3 else boards[len(boards) // 4 :])
            for n in range(BOARDS_A_GAME)
        )
        yield from (chance.choice(boards) for _ in range(BOARDS_A_GAME))


def samples(level, options):
    """Yields, for two moves: the search's figures, the coach's, the truth, and their likeness."""
    coach, counts, chance = LevelChances(level), collections.Counter(), random.Random(options.seed)
    for board in candidates(level, coach.engine, options):
        if board.max_tile >= GOALS[-1] or len(board.legal_moves(RULES)) < 2:
            continue
        chances = coach.chances(board, RULES, goal := usual_goal(board, level))
        moves = chances.best, chance.choice(sorted(chances.by_move.keys() - {chances.best}))
        said = [chances.by_move[move] for move in moves]
        which = int(BINS * chance.choice(said).value)
        if any(each.is_exact for each in said) or counts[which] >= options.boards // BINS:
            continue
        counts[which] += 1
        outlooks, seed = coach.engine.outlooks(board).by_move, chance.getrandbits(40)
        afters = (board.slide(move, RULES)[0] for move in moves)
        tiles = (
            played_out(coach.engine, each, goal, options.playouts, seed + n)[0]
            for n, each in enumerate(afters)
        )
        yield (
            [outlooks[move].chances[goal] for move in moves],
            said,
            [np.mean(each >= goal) for each in tiles],
            shape_after(board, moves[0]) == shape_after(board, moves[1]),
        )
        if counts.total() == options.boards:
            return


def report(level, said, true, noise):
    rows, values, shown = [], said[..., 0], said[..., 1]
    groups = {
        f"{n / BINS:.1f} to {(n + 1) / BINS:.1f}": (BINS * values).astype(int) == n
        for n in range(BINS)
    }
    for name, own in (groups | {"all": values >= 0}).items():
        if own.any():
            errors = (true - values)[own]
            rms = np.sqrt(max(np.mean(errors**2 - noise[own]), 0))
            covered = np.mean(errors**2 <= shown[own] ** 2 + 4 * noise[own])
            figures = values[own].mean(), true[own].mean(), errors.mean(), rms
            rows.append(
                [name, str(own.sum()), *(f"{each:.3f}" for each in figures), f"{covered:.0%}"]
            )
    head = [f"level {level}", "moves", "said", "came true", "gap", "rms error", "truth within it"]
    print(table_text([head, *rows]), flush=True)


def report_games(level, options):
    engine, start = LevelChances(level).engine, game_of(None, options.seed, 0).board
    tiles, points = played_out(engine, start, 2 * GOALS[-1], options.games, options.seed)
    reach = ", ".join(f"{tile} in {np.mean(tiles >= tile):.1%}" for tile in GOALS)
    forecast = max(each.further_score for each in engine.outlooks(start).by_move.values())
    interval = 1.96 * points.std() / len(points) ** 0.5
    print(
        f"{reach}; mean score {points.mean():,.0f} +/- {interval:,.0f}, forecast {forecast:,.0f}\n"
    )


def fit(level, found, true, noise, close):
    found = found.clip(LEAST_CHANCE, 1 - LEAST_CHANCE)
    line = Calibration(*fitted_line(found.ravel(), true.ravel()), 0, 0)
    said = np.vectorize(line.chance_from)(found)
    errors, spreads = true - said, np.vectorize(spread_of)(said)
    # Only the gaps of close moves decide a grade. Playouts are too noisy for more than their mean.
    close &= np.abs(said[:, 0] - said[:, 1]) < 0.1
    gaps = np.mean((np.diff(errors).ravel() ** 2 - noise.sum(axis=1))[close])
    gap_error = 2 * np.sqrt(max(gaps, 0) / np.mean((spreads**2).sum(axis=1)[close]))
    error = covering_factor(errors, spreads, noise)
    calibration = dataclasses.replace(line, error=error, gap_error=round(float(gap_error), 3))
    document = json.loads(FITTED_PATH.read_text())
    checksum = LevelChances(level).engine.network.checksum
    document[f"level {level}"] = {
        "checksum": checksum,
        "calibration": dataclasses.asdict(calibration),
    }
    FITTED_PATH.write_text(json.dumps(document, indent=1) + "\n")
    print(f"level {level}: {calibration}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", type=Level, nargs="*", default=MODELS)
    parser.add_argument("--boards", type=int, default=300)
    parser.add_argument("--playouts", type=int, default=200, help="for each move")
    parser.add_argument("--games", type=int, default=1000, help="whole ones, for its results")
    parser.add_argument("--replay", type=Path, nargs="+", help="take the boards from these games")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    for level in options.levels:
        found, said, true, are_alike = map(np.array, zip(*samples(level, options), strict=True))
        noise = true * (1 - true) / (options.playouts - 1)
        if options.fit:
            fit(level, found, true, noise, are_alike)
        else:
            report(level, said, true, noise)
            report_games(level, options)
