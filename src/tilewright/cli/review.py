"""`tilewright review`."""

import collections
import functools
import itertools
import textwrap
import time
from pathlib import Path
from typing import Annotated, TextIO

import typer

from tilewright.blocks.coach import reviewer as blocks_review
from tilewright.blocks.game import Game
from tilewright.blocks.timeline import Timeline
from tilewright.cli import blocks_coach, inputs, options, output
from tilewright.cli.advice import chance_fields
from tilewright.cli.games import GAMES, game_with
from tilewright.cli.interrupts import abandoned_on_interrupt
from tilewright.core.errors import InputError, require_int
from tilewright.core.limit import limit_in_ms
from tilewright.core.outputs import check_outputs
from tilewright.core.reviews import run_review
from tilewright.render.review_text import account_text, cost_text, downfall_text
from tilewright.render.text import board_text
from tilewright.twenty48.coach.findings import Account, Review
from tilewright.twenty48.coach.keeping import keep_findings
from tilewright.twenty48.coach.reviewer import Reviewer
from tilewright.twenty48.coach.verdict import Verdict
from tilewright.twenty48.rules import describe
from tilewright.twenty48.transcript import MOST_MOVES, Transcript

_TEXT_WIDTH = 80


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


def _accuracy_parts(review: Review | blocks_review.Review) -> list[str]:
    grades = collections.Counter(verdict.grade for verdict in review.verdicts)
    if review.accuracy is None:
        return []
    return [
        f"Accuracy {review.accuracy:.1%}. Blunders {grades['blunder']:,}, "
        f"mistakes {grades['mistake']:,}, inaccuracies {grades['inaccuracy']:,}."
    ]


def _review_blocks(
    stream: TextIO,
    game: Game,
    reviewer: blocks_review.Reviewer,
    top: int,
    plot: Path | None,
    as_json: bool,
) -> None:
    from tilewright.cli.terminal import progress_bar
    from tilewright.render.plot import plot_blocks_review

    start, timeline, title = time.perf_counter(), Timeline(game), blocks_coach.review_title(game)
    with progress_bar("reviewing", 1) as show:
        for step in reviewer.steps(timeline):
            if isinstance(step, float):
                show(step)
    assert isinstance(step, blocks_review.Review)
    if as_json:
        seconds = {"seconds": round(time.perf_counter() - start, 3)}
        output.write_json(stream, blocks_coach.review_fields(timeline, step) | seconds)
    else:
        parts = ["\n".join([title, *blocks_coach.figure_lines(game)]), *_accuracy_parts(step)]
        parts += blocks_coach.review_parts(timeline, step, top)
        print(*parts, sep="\n\n", file=stream, flush=True)
    if plot is not None:
        plot_blocks_review(plot, title, step)


def _write_text(stream: TextIO, review: Review, top: int) -> None:
    transcript = review.transcript
    parts = [f"{_title(transcript)}\n{board_text(transcript.last.board)}", *_accuracy_parts(review)]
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


@abandoned_on_interrupt()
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
    """Find the mistakes in a game: in 2048 where it was lost, and in Blocks its finesse faults."""
    from tilewright.cli.terminal import progress_bar
    from tilewright.render.plot import check_plot_path, plot_review

    require_int("top", top, 0, MOST_MOVES)
    goal = options.goal_from(goal)
    limit, cores = limit_in_ms(depth, nodes, time_ms), options.jobs_from(jobs)
    # Made only when they are needed, since --player names a player of one game.
    reviewer = functools.cache(
        lambda: Reviewer(player=player, weights=weights, limit=limit, jobs=cores, goal=goal)
    )
    blocks_reviewer = functools.cache(lambda: blocks_review.Reviewer(player, limit, cores))
    words = files or [inputs.last_game([each.files for each in GAMES])]
    if plot is not None:
        check_plot_path(plot)
        check_outputs(plot, inputs=[weights, *map(inputs.file_behind, words)])
    reviewed = failed = 0
    with output.results() as stream:
        for game in itertools.chain.from_iterable(map(inputs.games_in, words)):
            if isinstance(game, InputError):
                output.error(game)
                failed += 1
                continue
            if plot is not None and reviewed:
                raise InputError("--plot draws one game, and this is a second")
            game_with(game.rules).check_weights(weights, [player], game.rules)
            if reviewed and not as_json:
                print(file=stream)
            reviewed += 1
            if isinstance(game, Game):
                _review_blocks(stream, game, blocks_reviewer(), top, plot, as_json)
                continue
            with progress_bar("reviewing", 1) as show:
                start = time.perf_counter()
                found = run_review(reviewer().steps(game), limit, show)
            if as_json:
                output.write_json(stream, _fields(found, time.perf_counter() - start))
            else:
                _write_text(stream, found, top)
            if keep:
                keep_findings(found, tell=None if as_json else output.note, warn=output.note)
            if plot is not None:
                plot_review(plot, _title(game), found)
    if failed:
        raise typer.Exit(output.BAD_INPUT)
