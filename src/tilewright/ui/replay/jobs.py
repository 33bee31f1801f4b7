"""What a replay does in other processes, so that its window keeps moving."""

from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

from tilewright.blocks.coach import reviewer as blocks_review
from tilewright.core.errors import TilewrightError
from tilewright.core.player import Analysis
from tilewright.core.processes import Child
from tilewright.render.reels import Reel
from tilewright.twenty48.coach.findings import Review
from tilewright.twenty48.coach.keeping import keep_findings
from tilewright.twenty48.coach.reviewer import Reviewer
from tilewright.ui.thinker import Request, Thought


def review_steps(request: Request) -> Iterator[Thought]:
    """For the AI's process. In the place of plans it sends progress, any news, and the review."""
    transcript, goal = request.game
    reviewer = Reviewer(
        player=request.player,
        weights=request.weights,
        limit=request.limit,
        jobs=request.jobs,
        goal=goal,
    )
    for step in reviewer.steps(transcript):
        news: list[str] = []
        if isinstance(step, Review):
            keep_findings(step, tell=news.append, warn=news.append)
        yield from ((Analysis({}), each) for each in (*news, step))


def blocks_review_steps(request: Request) -> Iterator[Thought]:
    reviewer = blocks_review.Reviewer(request.player, request.limit, request.jobs)
    return ((Analysis({}), step) for step in reviewer.steps(request.game))


def _export(connection: Connection) -> None:
    from tilewright.render.gif import write_gif

    path, reel = connection.recv()
    try:
        write_gif(path, reel, 0, reel.length)
        connection.send(f"Saved {path}")
    except TilewrightError as error:
        connection.send(f"No GIF was saved: {error}.")


class GifExport:
    def __init__(self, path: Path, reel: Reel) -> None:
        self._child = Child(_export)
        self._child.connection.send((path, reel))

    @property
    def is_done(self) -> bool:
        return self._child.connection.poll()

    def outcome(self) -> str:
        """Waits for it."""
        try:
            return str(self._child.connection.recv())
        except (EOFError, OSError):
            return "No GIF was saved: its process ended unexpectedly."
        finally:
            self._child.kill()
