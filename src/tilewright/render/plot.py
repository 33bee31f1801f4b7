"""Results as pictures. They need the `plot` extra."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.core.errors import InputError, one_of
from tilewright.core.files import write_atomically
from tilewright.core.imports import require_extra
from tilewright.core.outputs import check_outputs
from tilewright.render import blocks_text, twenty48_review
from tilewright.render.chances import aim_of
from tilewright.render.text import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from tilewright.arena.games import Contest, Standing
    from tilewright.blocks.coach.findings import Review as BlocksReview
    from tilewright.twenty48.coach.findings import Review

_SUFFIXES = (".png", ".svg", ".pdf")
# Okabe and Ito's colours, with a marker each, stay apart for colour-blind readers.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#000000")
_MARKERS = "osD^vPX*"


def check_plot_path(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"a plot's file name must end in {one_of(_SUFFIXES)}, not {path.name!r}")
    require_extra("matplotlib", "plots need Matplotlib", "plot")
    check_outputs(path)


def _figure(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), dpi=130, layout="constrained")


def _save(figure: "Figure", title: str, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title.replace("$", r"\$"), wrap=True)
    picture = io.BytesIO()
    figure.savefig(picture, format=path.suffix.lower()[1:])
    write_atomically(path, picture.getvalue())


def plot_learning(path: Path, title: str, points: Sequence[tuple[int, float]]) -> None:
    from matplotlib.ticker import EngFormatter

    axes = (figure := _figure(8, 4.2)).subplots()
    axes.plot([moves for moves, _ in points], [score for _, score in points], ".-", c=_COLOURS[0])
    axes.set(xlabel="moves learned", ylabel="mean score at depth 1", xlim=0, ylim=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    axes.grid(alpha=0.3)
    _save(figure, title, path)


def plot_comparison(
    path: Path, title: str, contest: "Contest", players: Sequence["Standing"]
) -> None:
    from tilewright.arena.games import telling_milestones

    figure = _figure(11, max(4.2, 0.4 * len(players)))
    scores, reach = figure.subplots(1, 2)
    # A dollar sign in a player's name would start a formula.
    names = [printable(each.player).replace("$", r"\$") for each in players]
    milestones = telling_milestones(players)
    for index, player in enumerate(players):
        colour, marker = _COLOURS[index % len(_COLOURS)], _MARKERS[index % len(_MARKERS)]
        mean, interval = player.scores.mean, player.scores.ci95 or 0.0
        scores.barh(index, mean, xerr=interval, color=colour, capsize=4, height=0.6)
        shares = [*map(player.reach, milestones)]
        reach.plot([*map(str, milestones)], shares, color=colour, marker=marker)
    scores.set_yticks(range(len(players)), names)
    scores.invert_yaxis()
    scores.set_xlabel(f"mean {contest.score}, with its 95% interval")
    scores.xaxis.set_major_formatter("{x:,.0f}")
    scores.locator_params(axis="x", nbins=4)
    reach.set(xlabel=contest.milestone, ylabel="games that reached it", ylim=(-0.03, 1.03))
    reach.yaxis.set_major_formatter("{x:.0%}")
    reach.legend(reach.lines, names, frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    reach.grid(alpha=0.3)
    _save(figure, title, path)


def _save_review(figure: "Figure", review: "Review | BlocksReview", title: str, path: Path) -> None:
    from matplotlib.ticker import PercentFormatter

    costs, shares = figure.axes[1], [verdict.share for verdict in review.verdicts]
    costs.vlines(range(1, len(shares) + 1), 0, shares, color="grey", lw=0.8)
    worst = [each.turn for each in review.mistakes]
    costs.plot(
        [n + 1 for n in worst], [shares[n] for n in worst], "v", c=_COLOURS[4], label="mistake"
    )
    costs.set(ylim=0)
    for axes in figure.axes:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    figure.legend(frameon=False, loc="outside lower center", ncols=4)
    _save(figure, title, path)


def plot_review(path: Path, review: "Review") -> None:
    figure = _figure(10, 6)
    course, costs = figure.subplots(2, 1, sharex=True, height_ratios=(2, 1))
    moves = range(1, len(review.assessments) + 1)
    how = "" if review.is_exact else f", estimated at level {review.level}"
    label = f"chance of the next goal{how}"
    for _, turns, *_ in review.accounts:
        chances = review.prospects[turns.start : turns.stop]
        course.plot(moves[turns.start : turns.stop], chances, c=_COLOURS[0], lw=0.9, label=label)
        label = "_"
        if turns.stop < len(moves) and len(turns) > len(moves) / 25:
            course.axvline(turns.stop + 0.5, c="grey", lw=0.5)
            course.text(
                turns.stop, 0.02, f"{aim_of(review.chances[turns[0]])} ", ha="right", c="grey"
            )
    if review.downfall:
        course.axvline(review.downfall.turn + 1, c="black", ls=":", label="lost here")
    course.set(ylabel="chance", ylim=(0, 1.03))
    costs.set(xlabel="move", ylabel="cost, of what was at stake")
    _save_review(figure, review, twenty48_review.review_title(review), path)


def plot_blocks_review(path: Path, review: "BlocksReview") -> None:
    figure = _figure(10, 6)
    course, costs = figure.subplots(2, 1, sharex=True, height_ratios=(2, 1))
    heights = [1 - free for free in review.prospects]
    course.plot(range(1, len(heights) + 1), heights, c=_COLOURS[0], lw=0.9, label="stack")
    course.set(ylabel="height, of the field's", ylim=(0, 1.03))
    costs.set(xlabel="piece", ylabel="cost, of a random move's")
    _save_review(figure, review, blocks_text.review_title(review), path)
