"""A step of the modern game, compiled. `State.advance` is its plain twin."""

import numpy as np

from tilewright.blocks.bot import WIDTH
from tilewright.blocks.bot.beam import is_lost, lock, raised, rows_rising, undug_after
from tilewright.blocks.bot.features import NO_PIECE, PIECES
from tilewright.blocks.bot.workspace import NODE
from tilewright.blocks.movegen import list_moves, move_code, move_parts, set_field
from tilewright.blocks.pieces import ROTATIONS
from tilewright.blocks.scoring import MOST_LINES
from tilewright.blocks.stack import GARBAGE_SEED_MASK
from tilewright.core import compiled_generator as generator
from tilewright.envs import batch
from tilewright.native.intrinsics import lowest_bit, popcount, unsigned, without_lowest_bit
from tilewright.native.jit import Array, Record, inline, kernel, subroutine
from tilewright.native.simd import load16, store, total
from tilewright.native.simd import popcount as popcounts

DEPTHS = 12
"""The places of one rotation and column, from the highest down. They are two rows apart or more."""
ACTION_SHAPE = DEPTHS, 2, ROTATIONS, WIDTH
ACTIONS = int(np.prod(ACTION_SHAPE))
REWARDS = ("attack", "lines", "pieces")
LARGEST_ATTACK, MOST_WAITING = 6, 60
"""No attack comes that would leave more rows than that waiting."""
CHANCES = 1 << 16
FULL_BAG = (1 << PIECES) - 1
NO_HOLE = -1

GAME = np.dtype(
    [
        *batch.COMMON_FIELDS,
        *((name, "i8", 4) for name in ("digger", "attacker")),
        *((name, "i8") for name in ("queued", "held", "bag", "pieces", "hole")),
        # Bit n is set if the waiting row n is the first of an attack.
        ("first_rows", "i8"),
        ("queue", "i8", 6),
        # By action: its spin and row, as `_place_code` packs them, or 0 if it is illegal.
        ("places", "u1", ACTIONS),
        ("node", NODE),
        ("padding", "i4"),
    ]
)
SETTINGS = np.dtype(
    [
        (name, "i8")
        for name in (
            *("previews", "has_bag", "messiness", "holes_by_attack", "digging_attack"),
            *("opener_pieces", "attack_chance", "reward"),
        )
    ]
)
_ATTACKER_SEED_MASK = 0x2545F491
_ACTIONS_A_DEPTH, _ACTIONS_A_PIECE = ACTIONS // DEPTHS, ROTATIONS * WIDTH
_ROW_BITS = 5
_CELLS_A_PIECE = 4


@inline
def _place_code(spin: int, row: int) -> int:
    return (spin + 1) << _ROW_BITS | row


@inline
def _row_of(place: int) -> int:
    return place & (1 << _ROW_BITS) - 1


@inline
def _from_hold(game: Record) -> int:
    if game.held != NO_PIECE:
        return int(game.held)
    return int(game.queue[1]) if game.queued > 1 else NO_PIECE


@inline
def _uses_hold(action: int) -> int:
    return action // _ACTIONS_A_PIECE & 1


@subroutine
def _move_of(game: Record, action: int) -> int:
    piece = _from_hold(game) if _uses_hold(action) else int(game.queue[0])
    place, rotation = int(game.places[action]), action // WIDTH % ROTATIONS
    return move_code(piece, rotation, action % WIDTH, _row_of(place), (place >> _ROW_BITS) - 1)


@kernel
def move_of(games: Array, which: int, action: int) -> int:
    return _move_of(games[which], action)


@inline
def _deal(game: Record, settings: Record) -> None:
    while game.queued <= settings.previews:
        left = game.bag
        for _ in range(generator.pick(game.generator, popcount(left))):
            left = without_lowest_bit(left)
        game.queue[game.queued] = piece = lowest_bit(left)
        game.queued += 1
        if settings.has_bag:
            game.bag = game.bag ^ 1 << piece or FULL_BAG


@inline
def _take(game: Record) -> int:
    piece: int = game.queue[0]
    game.queued -= 1
    for place in range(game.queued):
        game.queue[place] = game.queue[place + 1]
    return piece


@subroutine
def _begin(work: Record, game: Record) -> None:
    if game.seed >= 0:
        generator.start(game.digger, game.seed ^ GARBAGE_SEED_MASK)
        generator.start(game.attacker, game.seed ^ _ATTACKER_SEED_MASK)
    batch.begin_episode(game)
    node = game.node
    store(node.columns, 0, load16(work.gen.walls, 0))
    node.combo = node.chain = node.garbage = node.undug = 0
    game.queued = game.pieces = game.first_rows = 0
    game.held, game.bag, game.hole = NO_PIECE, FULL_BAG, NO_HOLE


@inline
def _drop_waiting(game: Record, rows: int) -> None:
    """Takes away the rows that have waited longest, and with a whole attack its hole."""
    game.node.garbage -= rows
    if game.first_rows & (2 << rows) - 2 or not game.node.garbage:
        game.hole = NO_HOLE
    game.first_rows >>= rows


@subroutine
def _raise_garbage(work: Record, settings: Record, game: Record) -> None:
    node = game.node
    for _ in range(rows_rising(work, node.garbage, node.combo)):
        if game.hole == NO_HOLE or generator.pick(game.digger, 100) < settings.messiness:
            game.hole = generator.pick(game.digger, WIDTH)
        store(node.columns, 0, raised(load16(node.columns, 0), game.hole))
        node.undug += settings.digging_attack != 0
        _drop_waiting(game, 1)
    if not settings.holes_by_attack:
        game.hole = NO_HOLE


@inline
def _maybe_attack(settings: Record, game: Record) -> None:
    """Sends garbage. None comes during the opener, in which attack would cancel twice as much."""
    chance, node = game.attacker, game.node
    draw = generator.pick(chance, 256) << 8 | generator.pick(chance, 256)
    if draw < settings.attack_chance and game.pieces >= settings.opener_pieces:
        rows = 1 + generator.pick(chance, LARGEST_ATTACK)
        if node.garbage + rows <= MOST_WAITING:
            game.first_rows |= settings.holes_by_attack << node.garbage
            node.garbage += rows


@subroutine
def _play(work: Record, settings: Record, game: Record, action: int) -> tuple[int, bool]:
    """Makes a legal move. It returns the reward, and whether the game is lost."""
    node, move = game.node, _move_of(game, action)
    piece, _, _, _, spin = move_parts(move)
    in_play = _take(game)
    if _uses_hold(action):
        if game.held == NO_PIECE:
            _take(game)
        game.held = in_play
    columns, combo, chain, attack, _ = lock(work, node, move, piece)
    gone = total(popcounts(load16(node.columns, 0)) - popcounts(columns)) + _CELLS_A_PIECE
    lines, undug = gone // WIDTH, undug_after(node, move) if node.undug else 0
    if undug < node.undug and (spin or lines == MOST_LINES):
        attack += settings.digging_attack
    store(node.columns, 0, columns)
    node.combo, node.chain, node.undug = combo, chain, undug
    game.pieces += 1
    _drop_waiting(game, min(attack, node.garbage))
    _raise_garbage(work, settings, game)
    if settings.attack_chance:
        _maybe_attack(settings, game)
    _deal(game, settings)
    reward = (attack, lines, 1)[settings.reward]
    return reward, is_lost(work, load16(node.columns, 0), move, game.queue[0])


@subroutine
def _list_places(gen: Record, game: Record, piece: int, first_action: int) -> None:
    for number in range(list_moves(gen, piece, False, 0)):
        _, rotation, column, row, spin = move_parts(int(gen.moves[number]))
        place = _place_code(spin, row)
        for action in range(first_action + rotation * WIDTH + column, ACTIONS, _ACTIONS_A_DEPTH):
            other = int(game.places[unsigned(action)])
            if not other or _row_of(other) < _row_of(place):
                game.places[unsigned(action)], place = place, other
            if not place:
                break


@subroutine
def _list_actions(gen: Record, game: Record, is_over: bool) -> None:
    game.places[:] = 0
    if not is_over:
        set_field(gen, load16(game.node.columns, 0))
        _list_places(gen, game, int(game.queue[0]), 0)
        if _from_hold(game) != NO_PIECE:
            _list_places(gen, game, _from_hold(game), _ACTIONS_A_PIECE)


@kernel
def step(
    work: Record,
    settings: Record,
    games: Array,
    limits: Array,
    actions: Array,
    cells: Array,
    masks: Array,
    rewards: Array,
    flags: Array,
    scores: Array,
) -> bool:
    if not batch.are_actions(actions, ACTIONS):
        return False
    height = cells.shape[1]
    for which in range(len(games)):
        game, reward, is_over, is_illegal = games[which], 0, False, False
        if game.must_reset:
            _begin(work, game)
            _deal(game, settings)
        else:
            game.steps += 1
            is_illegal = not game.places[actions[which]]
            if not is_illegal:
                reward, is_over = _play(work, settings, game, actions[which])
        _list_actions(work.gen, game, is_over)
        for y in range(height):
            for x in range(WIDTH):
                cells[which, unsigned(height - 1 - y), x] = game.node.columns[x] >> y & 1
        for action in range(ACTIONS):
            masks[which, action] = game.places[action] != 0
        game.score += reward
        rewards[which], scores[which] = reward, game.score
        batch.finish_step(game, limits, flags, which, is_over, is_illegal)
    return True
