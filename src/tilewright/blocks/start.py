"""A position that a game starts from, in place of an empty field."""

from dataclasses import KW_ONLY, dataclass
from typing import Self

from tilewright.blocks.field import Field
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Dealing, Rules, counts_chains
from tilewright.blocks.state import State
from tilewright.core.errors import InputError, quoted, require_bool, require_int

EMPTY = "."
GARBAGE = "G"
LONGEST_QUEUE = 1000
MOST_COUNTED = 10**9
"""The limit of a combo, and of the rows of waiting garbage."""

_CELLS = {EMPTY, GARBAGE, *Piece.__members__}
COUNTS = ("combo", "garbage", "chain", "opener_left", "opener_sent", "garbage_rows")
_OPTIONAL = ("combo", "back_to_back", *COUNTS[1:], "has_held")


def pieces_in(name: str, text: object) -> tuple[Piece, ...]:
    """Reads pieces from letters, in either case, with or without commas and spaces."""
    letters = "".join(text.upper().replace(",", " ").split()) if isinstance(text, str) else "?"
    if set(letters) - set(Piece.__members__):
        raise InputError(f"{name} must be letters of IJLOSTZ, not {quoted(text)}")
    if len(letters) > LONGEST_QUEUE:
        raise InputError(f"{name} is longer than the limit of {LONGEST_QUEUE:,} pieces")
    return tuple(Piece[letter] for letter in letters)


def held_in(text: object) -> Piece | None:
    if len(pieces := pieces_in("hold", text)) > 1:
        raise InputError(f"hold must be one piece, not {quoted(text)}")
    return pieces[0] if pieces else None


def letters_of(*pieces: Piece | None) -> str:
    return "".join(piece.name for piece in pieces if piece is not None)


@dataclass(frozen=True)
class Start:
    """A position. `rows` come bottom first, and `queue`, if any, begins with the piece in play.

    The fields after `held` are those of a `State`, except that `bag` is empty if it is not known.
    """

    rows: tuple[str, ...] = ()
    queue: tuple[Piece, ...] = ()
    held: Piece | None = None
    _: KW_ONLY
    combo: int = 0
    back_to_back: bool = False
    garbage: int = 0
    chain: int = 0
    opener_left: int = 0
    opener_sent: int = 0
    garbage_rows: int = 0
    bag: tuple[Piece, ...] = ()
    has_held: bool = False

    def __post_init__(self) -> None:
        for name in COUNTS:
            require_int(name, getattr(self, name), 0, MOST_COUNTED)
        for name in ("back_to_back", "has_held"):
            require_bool(name, getattr(self, name))
        object.__setattr__(self, "bag", tuple(sorted(set(self.bag))))
        rows = list(self.rows)
        for number, row in enumerate(rows, 1):
            if not isinstance(row, str) or set(row) - _CELLS:
                raise InputError(f"a row must be of dots, G and pieces, not {quoted(row)}")
            if row and EMPTY not in row:
                raise InputError(f"row {number} from the bottom is full")
        while rows and not rows[-1].strip(EMPTY):
            rows.pop()
        object.__setattr__(self, "rows", tuple(rows))

    @classmethod
    def from_document(cls, document: object) -> Self:
        if not isinstance(document, dict) or not isinstance(rows := document["field"], list):
            raise InputError(f"start must have a list of rows, not {quoted(document)}")
        queue, held = pieces_in("queue", document["queue"]), held_in(document["hold"])
        bag = pieces_in("bag", document.get("bag", ""))
        counts = {name: document[name] for name in _OPTIONAL if name in document}
        return cls(tuple(reversed(rows)), queue, held, bag=bag, **counts)

    @property
    def extras(self) -> dict[str, object]:
        """The fields after `held`, where they are not as in a new game."""
        fields = {name: getattr(self, name) for name in _OPTIONAL} | {"bag": letters_of(*self.bag)}
        return {name: value for name, value in fields.items() if value}

    def to_document(self) -> dict[str, object]:
        queue, held = letters_of(*self.queue), letters_of(self.held)
        return {"field": [*reversed(self.rows)], "queue": queue, "hold": held} | self.extras

    def state_under(self, rules: Rules) -> State:
        """Returns the state, which has the whole queue."""
        height = rules.height + rules.hidden_rows
        if widths := {len(row) for row in self.rows} - {rules.width}:
            raise InputError(f"the field must be {rules.width} wide, not {min(widths)}")
        if len(self.rows) > height:
            raise InputError(f"the field must have at most {height} rows, not {len(self.rows)}")
        columns = (
            sum((row[x] != EMPTY) << y for y, row in enumerate(self.rows))
            for x in range(rules.width)
        )
        bag = self.bag if self.bag and rules.dealing is Dealing.BAG else None
        counts = {name: getattr(self, name) for name in _OPTIONAL}
        counts["back_to_back"] |= self.chain > 0
        counts["chain"] *= counts_chains(rules)
        counts["opener_left"] = min(self.opener_left, rules.opener_pieces)
        waiting, field = counts.pop("garbage"), Field(height, tuple(columns))
        return State(rules, field, self.queue, self.held, bag=bag, **counts).attacked(waiting)
