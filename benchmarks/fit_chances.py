"""Fits the coach's figures to a shipped chance network, and writes them into the package.

The calibration comes from rollouts, which `chances.py` describes. The stretches' risks come from a
log of `stretches.py`.
"""

import dataclasses
import itertools
import json
import math
from pathlib import Path

import numpy as np
from chances import estimator, parser_for, samples_for
from review import known_positions
from stretches import stretches_of

from tilewright.twenty48 import Board
from tilewright.twenty48.coach.chances import Effort
from tilewright.twenty48.coach.estimator import Estimator
from tilewright.twenty48.coach.fitted import (
    BY_SEARCH,
    FITTED_PATH,
    IN_FORMATION,
    Calibration,
    fitted_for,
    spread_of,
)
from tilewright.twenty48.coach.verdicts import MISTAKE

COVERED = 0.95
GAP_POSITIONS = 100
# Outside this range a rollout's noise is far larger than the error that is to be measured.
LEAST_CHANCE = LEAST_RISK = 0.002
LEAST_SURVIVAL = 0.3
# Making 512 takes nine cells. With one fewer it needs a 4 at the right moment.
CELLS_FOR_512, RISK_WITH_FEWEST = 9, 0.995


def fitted_line(chances, true):
    """Finds the slope and shift of a logistic regression, by Newton's method."""
    log_odds = np.log(chances / (1 - chances))
    inputs, line = np.column_stack([log_odds, np.ones_like(log_odds)]), np.array([1.0, 0.0])
    for _ in range(20):
        said = 1 / (1 + np.exp(-inputs @ line))
        line += np.linalg.solve(inputs.T * (said * (1 - said)) @ inputs, inputs.T @ (true - said))
    return line.round(3).tolist()


def covering_factor(errors, spreads, noises):
    """Finds the least factor for the spreads that covers the errors, allowing for the noise."""
    beyond_noise = np.sqrt((errors**2 - 4 * noises).clip(0))
    return round(float(np.quantile(beyond_noise / spreads, COVERED)), 3)


def is_in_doubt(finding):
    return LEAST_CHANCE < finding.chance < 1 - LEAST_RISK and finding.survival > LEAST_SURVIVAL


def findings_of(samples, effort):
    """Yields, for each sample whose two moves are both in doubt, their findings and results."""
    for sample in samples:
        board = Board.from_rows(sample["board"])
        found = estimator().searched_for(board).findings(board, sample["goal"], effort).by_move
        pair = [found[move] for move in sample["moves"]]
        if len(pair) == 2 and all(map(is_in_doubt, pair)):
            yield pair, sample["results"]


def calibrations_for(samples, effort):
    """Fits the effort's rollouts, or for a glance, the chances that are not rolled out."""
    pairs, results = zip(*findings_of(samples, effort), strict=True)
    found = np.array([[each.chance for each in pair] for pair in pairs])
    lives = np.array([[each.survival for each in pair] for pair in pairs])
    sources = np.array([[each.correction.source for each in pair] for pair in pairs])
    results = np.array(results) / lives[:, :, None]
    true, count, said = results.mean(axis=2), results.shape[2], found.copy()
    wanted = [BY_SEARCH, IN_FORMATION] if effort is Effort.GLANCE else [effort.name.lower()]
    fits, is_own = {}, {source: sources == source for source in wanted if source in sources}
    for source, own in is_own.items():
        # A table's figures need no correction, and those near it must stay comparable with them.
        line = [1, 0] if source == IN_FORMATION else fitted_line(found[own], true[own])
        fits[source] = Calibration(*line, 0, 0)
        said[own] = np.vectorize(fits[source].chance_from)(found[own])
    errors, spreads = true - said, np.vectorize(spread_of)(said)
    noises = results.var(axis=-1, ddof=1) / count
    doubts = np.array([[each.correction.doubt for each in pair] for pair in pairs])
    return {
        source: dataclasses.replace(
            fits[source],
            error=covering_factor(errors[own], (doubts * spreads)[own], noises[own]),
            gap_error=gap_error_of(effort),
        )
        for source, own in is_own.items()
    }


def gap_error_of(effort):
    """Measures the gaps between close moves, with the tables hidden, against those tables.

    Rollouts are too noisy to tell so small an error.
    """
    hidden, errors, spreads = Estimator(has_shipped_tables=False), [], []
    for name in "block", "snake":
        positions = itertools.islice(known_positions(name, [], 1_000_000), GAP_POSITIONS)
        for board, rules, goal, true in positions:
            found, best = hidden.estimates(board, rules, goal, effort), max(true, key=true.get)
            for move in true.keys() - {best}:
                if true[best] - true[move] < MISTAKE:
                    said = found[best].value, found[move].value
                    errors.append(said[0] - said[1] - (true[best] - true[move]))
                    spreads.append(math.hypot(*map(spread_of, said)) + LEAST_CHANCE)
    return covering_factor(np.array(errors), np.array(spreads), 0)


def risks_from(games, cells):
    """Where no loss was seen, a stretch is taken to be ten times as safe as the next harder one."""
    (met, lost), risks = stretches_of(games), [RISK_WITH_FEWEST]
    for count in range(cells - CELLS_FOR_512, -1, -1):
        risks.append(lost[count] / met[count] if lost[count] else risks[-1] / 10)
    return [float(f"{each:.3g}") for each in risks], cells


def main():
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=Path, help="a log of stretches.py, for new risks")
    parser.set_defaults(seed=1_000_000)
    options = parser.parse_args()
    samples, document = samples_for(options), json.loads(FITTED_PATH.read_text())
    network = estimator().searched_for(Board.from_rows(samples[0]["board"])).engine.network
    fitted = document[f"4x{options.height}"]
    fitted["checksum"] = network.checksum
    if options.games:
        games = map(json.loads, options.games.read_text().splitlines())
        ours = [each for each in games if each["side"] == "ours"]
        fitted["risks"] = risks_from(ours, 4 * options.height)
    for effort in Effort:
        # Rollouts start from the search's calibrated figure, so each fit builds on the last.
        fits = calibrations_for(samples, effort)
        fitted["calibrations"] |= {name: dataclasses.asdict(fit) for name, fit in fits.items()}
        FITTED_PATH.write_text(json.dumps(document, indent=1) + "\n")
        fitted_for.cache_clear()
        estimator.cache_clear()
        print(fits, flush=True)


if __name__ == "__main__":
    main()
