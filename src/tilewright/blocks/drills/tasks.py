"""A task of a drill, and those that are made by playing ahead from a seed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tilewright.blocks.autoplay import autoplay
from tilewright.blocks.diagram import diagram_of
from tilewright.blocks.field import Field, Placement
from tilewright.blocks.game import Game, continuation_of, practice_at
from tilewright.blocks.modes import Mode, with_mode
from tilewright.blocks.perfect import perfect_clears
from tilewright.blocks.pieces import Piece, Spin
from tilewright.blocks.players import make_player
from tilewright.blocks.reach import choices_in
from tilewright.blocks.rules import Rules
from tilewright.blocks.scoring import KINDS_OF_CLEAR
from tilewright.blocks.stack import PERFECT_CLEAR
from tilewright.blocks.start import Start
from tilewright.core.generator import Generator
from tilewright.core.limit import Limit

_LIMIT = Limit(nodes=5_000)
_PIECES_IN_A_PERFECT_CLEAR, _LEFT_TO_FIND = 10, 4
_PIECES_TO_A_SPIN, _MOST_PIECES_PLAYED = 3, 60
_BIG_SPINS = [KINDS_OF_CLEAR[Spin.FULL, lines] for lines in (2, 3)]
_ROWS_TO_DIG, _SPARE_PIECES = 6, 3

Route = dict[Field, Placement]
"""A solution, as the placement to make on each field on the way."""


@dataclass(frozen=True)
class Task:
    """It is solved by one of the `clears`, or by winning the game, within `most_pieces`."""

    game: Game
    goal: str
    most_pieces: int
    route: Route
    clears: Sequence[str] = ()

    def verdict(self, game: Game) -> bool | None:
        """Says whether a game from this start has solved it, or None while that is open."""
        if game.won or any(game.clears[kind] for kind in self.clears):
            return True
        return False if game.over or game.pieces >= self.most_pieces else None

    def outline(self, game: Game) -> Sequence[str]:
        """Gives the rows of a shape to build, if there is one."""
        return ()

    def hint(self, game: Game) -> Placement | None:
        """Gives the next placement, as long as the game has followed the known solution."""
        if (placement := self.route.get(game.field)) is None:
            return None
        return placement._replace(uses_hold=placement.piece != game.state.queue[0])


def _played(game: Game, player: str) -> Iterator[tuple[Game, Placement]]:
    """Lets a player play, and yields the game before each piece and where that piece went."""
    before = continuation_of(game)
    for analysis in autoplay(game, make_player(player, jobs=1), _LIMIT, _MOST_PIECES_PLAYED):
        assert analysis.best is not None
        yield before, analysis.best
        before = continuation_of(game)


def _route(steps: Sequence[tuple[Game, Placement]]) -> Route:
    return {before.field: placement for before, placement in steps}


def _practice_from(game: Game) -> Game:
    return practice_at(diagram_of(game).start, game.rules, game.seed)


def perfect_clear(rules: Rules, seed: int) -> Task | None:
    game, dealer = practice_at(Start(), rules, seed), Generator(seed)
    first, second = (shuffled([*Piece], dealer) for _ in range(2))
    queue = (*first, *second)[: _PIECES_IN_A_PERFECT_CLEAR + 1]
    solution = next(perfect_clears(replace(game.state, queue=queue), lines=4), None)
    if solution is None:
        return None
    game, steps = practice_at(Start(queue=(*first, *second)), rules, seed), []
    for placement in solution:
        steps.append((continuation_of(game), placement))
        game.follow(choices_in(game, pause=0)[1][placement])
    start, goal = steps[-_LEFT_TO_FIND][0], "Make a perfect clear"
    route = _route(steps[-_LEFT_TO_FIND:])
    return Task(_practice_from(start), goal, _LEFT_TO_FIND, route, [PERFECT_CLEAR])


def shuffled(pieces: list[Piece], dealer: Generator) -> list[Piece]:
    left = pieces.copy()
    return [left.pop(dealer.pick(len(left))) for _ in pieces]


def t_spin(rules: Rules, seed: int) -> Task | None:
    game, steps = Game(replace(rules, start_level=1), seed), []
    for step in _played(game, "bot:aim=stacking"):
        steps.append(step)
        # The first spins of a game come from a few openers, which would soon be known by heart.
        if game.pieces <= 2 * len(Piece):
            game.clears.clear()
        elif any(game.clears[kind] for kind in _BIG_SPINS):
            route, goal = _route(steps[-_PIECES_TO_A_SPIN:]), "Make a T-spin double or triple"
            start = _practice_from(steps[-_PIECES_TO_A_SPIN][0])
            return Task(start, goal, _PIECES_TO_A_SPIN, route, _BIG_SPINS)
    return None


def downstack(rules: Rules, seed: int) -> Task | None:
    rules = with_mode(replace(rules, start_level=1), Mode.DIG, goal_garbage=_ROWS_TO_DIG)
    steps = list(_played(game := practice_at(Start(), rules, seed), "bot"))
    goal, most = f"Clear the {_ROWS_TO_DIG} rows of garbage", len(steps) + _SPARE_PIECES
    return Task(practice_at(Start(), rules, seed), goal, most, _route(steps)) if game.won else None
