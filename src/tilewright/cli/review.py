"""`tilewright review`."""

import collections
import itertools
import textwrap
import time
from pathlib import Path
from typing import Annotated, TextIO

import typer

from tilewright.cli import inputs, options, output
from tilewright.cli.advice import chance_fields
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import limit_in_ms
from tilewright.core.outputs import check_outputs
from tilewright.render.review_text import account_text, cost_text, downfall_text
from tilewright.render.text import board_text
from tilewright.twenty48.coach.keeping import keep_findings
from tilewright.twenty48.coach.review import Account, Review
from tilewright.twenty48.coach.reviewer import Reviewer
from tilewright.twenty48.coach.verdict import Verdict
from tilewright.twenty48.rules import describe
from tilewright.twenty48.storage import FILES
from tilewright.twenty48.transcript import MOST_MOVES, Transcript

_TEXT_WIDTH = 80
_ONLY_2048 = "that is a game of Blocks: review is for 2048, and replay shows both"


def _verdict_fields(review: Review, verdict: Verdict) -> dict[str, object]:
    return {
        "move": verdict.turn + 1,
        "board": review.transcript.before(verdict.turn).board.rows,
        "played": verdict.played.name.lower(),
        "best": verdict.best.name.lower(),
        "cost": verdict.cost,
        "share": verdict.share,
        "grade": verdict.grade,
        **chance_fields(review.chances[verdict.turn]),
    }


def _account_fields(account: Account) -> dict[str, object]:
    figures = {name: getattr(account, name) for name in ("start", "given_away", "luck", "end")}
    return {"goal": account.goal, "move": account.turns[0] + 1, **figures}


def _fields(review: Review, seconds: float) -> dict[str, object]:
    (board, score), fall, lost_at = review.transcript.last, review.downfall, None
    if fall is not None:
        lost_at = _verdict_fields(review, review.verdicts[fall.turn])
        lost_at["cause"] = "move" if fall.is_own_fault else "tile"
    return {
        "board": board.rows,
        "score": score,
        "moves": len(review.transcript),
        "accuracy": review.accuracy,
        "mistakes": [_verdict_fields(review, each) for each in review.mistakes],
        "lost_at": lost_at,
        "values_are_scores": review.is_in_points,
        "exact": review.is_exact,
        "goals": [_account_fields(each) for each in review.accounts],
        "seconds": round(seconds, 3),
    }


def _title(transcript: Transcript) -> str:
    board, score = transcript.last
    figures = f"{len(transcript):,} moves, score {score:,}, highest tile {board.max_tile}"
    return f"{describe(transcript.rules)}: {figures}"


def _write_text(stream: TextIO, review: Review, top: int) -> None:
    transcript, grades = review.transcript, collections.Counter(v.grade for v in review.verdicts)
    parts = [f"{_title(transcript)}\n{board_text(transcript.last.board)}"]
    if review.accuracy is not None:
        parts.append(
            f"Accuracy {review.accuracy:.1%}. Blunders {grades['blunder']:,}, "
            f"mistakes {grades['mistake']:,}, inaccuracies {grades['inaccuracy']:,}."
        )
    if review.accounts:
        parts.append(textwrap.fill(account_text(review, review.accounts[-1]), _TEXT_WIDTH))
    for verdict in review.mistakes[:top]:
        played, best = verdict.played.name.lower(), verdict.best.name.lower()
        parts.append(
            f"Move {verdict.turn + 1:,}, a {verdict.grade}: {played}, where {best} was better.\n"
            f"{cost_text(review, verdict)}.\n" + board_text(transcript.before(verdict.turn).board)
        )
    if top and (more := len(review.mistakes) - top) > 0:
        parts.append(f"--top {top + more} shows the other {more:,}.")
    if fall := review.downfall:
        board = transcript.before(fall.turn).board
        parts.append(
            f"{textwrap.fill(downfall_text(review, fall), _TEXT_WIDTH)}\n{board_text(board)}"
        )
    print(*parts, sep="\n\n", file=stream, flush=True)


def review(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[FILE]...",
            help="Records or 2048verse replays, or - for standard input.  [default: the last game]",
        ),
    ] = None,
    top: Annotated[int, options.option("--top", "N", "How many mistakes to show.")] = 5,
    plot: Annotated[
        Path | None, options.option("--plot", "FILE", "Draw the game's course as PNG, SVG or PDF.")
    ] = None,
    goal: options.Goal = None,
    keep: Annotated[
        bool, typer.Option("--keep/--no-keep", help="Put the worst mistakes in your notebook.")
    ] = True,
    player: options.PlayerText = "auto",
    weights: options.WeightsPath = None,
    depth: options.Depth = None,
    nodes: options.Nodes = None,
    time_ms: options.TimeMs = None,
    jobs: options.Jobs = None,
    as_json: options.AsJson = False,
) -> None:
    """Find the mistakes in a game of 2048, and where it was lost."""
    from tilewright.cli.terminal import progress_bar
    from tilewright.render.plot import check_plot_path, plot_review

    require_int("top", top, 0, MOST_MOVES)
    goal = options.goal_from(goal)
    limit, cores = limit_in_ms(depth, nodes, time_ms), options.jobs_from(jobs)
    reviewer = Reviewer(player=player, weights=weights, limit=limit, jobs=cores, goal=goal)
    words = files or [inputs.last_game([FILES])]
    if plot is not None:
        check_plot_path(plot)
        check_outputs(plot, inputs=[weights, *map(inputs.file_behind, words)])
    reviewed = failed = 0
    with output.results() as stream:
        for game in itertools.chain.from_iterable(map(inputs.games_in, words)):
            if not isinstance(game, Transcript):
                output.error(game if isinstance(game, InputError) else InputError(_ONLY_2048))
                failed += 1
                continue
            if plot is not None and reviewed:
                raise InputError("--plot draws one game, and this is a second")
            options.check_weights(weights, [player], game.rules)
            with progress_bar("reviewing", 1) as show:
                start = time.perf_counter()
                found = reviewer.review(game, show)
            if as_json:
                output.write_json(stream, _fields(found, time.perf_counter() - start))
            else:
                if reviewed:
                    print(file=stream)
                _write_text(stream, found, top)
            if keep:
                keep_findings(
                    found, reviewer, (lambda _: None) if as_json else output.note, output.note
                )
            if plot is not None:
                plot_review(plot, _title(game), found)
            reviewed += 1
    if failed:
        raise typer.Exit(output.BAD_INPUT)
