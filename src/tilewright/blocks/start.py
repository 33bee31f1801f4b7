"""A position that a game starts from, in place of an empty field."""

from dataclasses import dataclass, replace
from typing import Self

from tilewright.blocks.field import Field
from tilewright.blocks.pieces import Piece
from tilewright.blocks.rules import Rules
from tilewright.blocks.state import State
from tilewright.core.errors import InputError, quoted

EMPTY = "."
GARBAGE = "G"
LONGEST_QUEUE = 1000

_CELLS = {EMPTY, GARBAGE, *Piece.__members__}


def pieces_in(name: str, text: object) -> tuple[Piece, ...]:
    """From letters, in either case, with or without commas and spaces."""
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
    """`rows` come bottom first. `queue` begins with the piece in play, and may be empty."""

    rows: tuple[str, ...] = ()
    queue: tuple[Piece, ...] = ()
    held: Piece | None = None

    def __post_init__(self) -> None:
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
        return cls(tuple(reversed(rows)), queue, held)

    def to_document(self) -> dict[str, object]:
        queue, held = letters_of(*self.queue), letters_of(self.held)
        return {"field": self.rows[::-1], "queue": queue, "hold": held}

    def state_under(self, rules: Rules) -> State:
        """With the whole queue, and nothing known of what follows it."""
        height = rules.height + rules.hidden_rows
        if widths := {len(row) for row in self.rows} - {rules.width}:
            raise InputError(f"the field must be {rules.width} wide, not {min(widths)}")
        if len(self.rows) > height:
            raise InputError(f"the field must have at most {height} rows, not {len(self.rows)}")
        columns = (
            sum((row[x] != EMPTY) << y for y, row in enumerate(self.rows))
            for x in range(rules.width)
        )
        field = Field(height, tuple(columns))
        return replace(
            State.opening(rules), field=field, queue=self.queue, held=self.held, bag=None
        )
