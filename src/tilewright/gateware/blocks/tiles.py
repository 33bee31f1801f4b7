"""The field, its walls and the previews, as tiles of 20 pixels."""

from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from tilewright.blocks.pieces import BOX_SIDE
from tilewright.gateware.blocks import picture
from tilewright.gateware.blocks.payloads import (
    BOXES,
    COLOUR_BITS,
    FIELD_BUS,
    RULES,
    VIEW,
    Status,
)
from tilewright.gateware.blocks.picture import TILE, Part, Style
from tilewright.gateware.lib.table import look_up

LOOK = data.StructLayout({"colour": COLOUR_BITS, "style": Style})
_COLUMNS, _ROWS = 64, 32
_COVERED = [(x, y) in box for box in BOXES for y in range(BOX_SIDE) for x in range(BOX_SIDE)]


class TileFinder(wiring.Component):
    """After `start`, finds the `look` of one tile. It has the 20 cycles of the tile before.

    `column` and `row` count from the field's top left, and wrap round to the left and above.
    The falling piece is not in the field's memory: it is laid over that here.
    """

    def __init__(self) -> None:
        super().__init__(
            {
                "start": In(1),
                "column": In(range(_COLUMNS)),
                "row": In(range(_ROWS)),
                "view": In(VIEW),
                "field": Out(FIELD_BUS),
                "look": Out(LOOK),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        column, row, view, field = self.column, self.row, self.view, self.field
        is_field = (column < RULES.width) & (row < RULES.height)
        is_walled = column.matches(_COLUMNS - 1, *range(RULES.width + 1)) & row.matches(
            _ROWS - 1, *range(RULES.height + 1)
        )

        m.d.comb += [field.address.x.eq(column), field.address.y.eq(row)]
        resting = Signal(COLOUR_BITS)
        with m.If(self.start):
            m.d.sync += [field.valid.eq(is_field), resting.eq(0)]
        with m.If(field.ready):
            m.d.sync += [field.valid.eq(0), resting.eq(field.read_data)]

        # The piece whose box may be here, and the place in that box.
        colour, rotation, x, y = Signal(COLOUR_BITS), Signal(2), Signal(4), Signal(5)
        m.d.sync += [colour.eq(0), rotation.eq(0), x.eq(column[:2]), y.eq(row[0])]
        with m.If(is_field):
            piece = view.piece
            m.d.sync += [
                colour.eq(Mux(view.status == Status.OVER, 0, piece.colour)),
                rotation.eq(piece.rotation),
                x.eq(column - piece.corner.x),
                y.eq(row - piece.corner.y),
            ]
        with m.Elif(row[1:] == picture.PREVIEW_ROW // 2):
            for left, shown in ((picture.NEXT_COLUMN, view.next), (picture.HELD_COLUMN, view.held)):
                with m.If(column[2:] == left % _COLUMNS // BOX_SIDE):
                    m.d.sync += colour.eq(shown)

        is_filled = look_up(m, "boxes", _COVERED, Cat(x[:2], y[:2], rotation, colour))
        is_covered = is_filled & (x < BOX_SIDE) & (y < BOX_SIDE)
        m.d.sync += self.look.colour.eq(Mux(is_covered, colour, resting))
        with m.If(is_field):
            m.d.sync += self.look.style.eq(Mux(is_covered, Style.FALLING, Style.RESTING))
        with m.Else():
            m.d.sync += self.look.style.eq(Mux(is_walled, Style.WALL, Style.BACKGROUND))
        return m


class TileLayer(wiring.Component):
    """`look` and `part` are for the pixel that `x` named three cycles ago."""

    def __init__(self) -> None:
        super().__init__(
            {
                "x": In(10),
                "y": In(10),
                "view": In(VIEW),
                "field": Out(FIELD_BUS),
                "look": Out(LOOK),
                "part": Out(Part),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.finder = finder = TileFinder()
        wiring.connect(m, finder.field, wiring.flipped(self.field))
        m.d.comb += finder.view.eq(self.view)
        # Counters, in place of a division by 20.
        across, down = Signal(range(TILE)), Signal(range(TILE))
        m.d.sync += [
            across.eq(Mux(across == TILE - 1, 0, across + 1)),
            finder.start.eq(across == 0),
        ]
        with m.If(across == 0):
            m.d.sync += [self.look.eq(finder.look), finder.column.eq(finder.column + 1)]
        with m.If(self.x == 1):
            m.d.sync += [across.eq(0), finder.column.eq(-picture.FIELD_LEFT // TILE)]
            m.d.sync += down.eq(down + 1)
            with m.If(down == TILE - 1):
                m.d.sync += [down.eq(0), finder.row.eq(finder.row + 1)]
            with m.If(self.y == 0):
                m.d.sync += [down.eq(0), finder.row.eq(-picture.FIELD_TOP // TILE)]

        parts = [
            Part.GRID,
            *(Part.INNER if at in picture.INNER else Part.FACE for at in range(1, TILE)),
        ]
        by_x, by_y = look_up(m, "parts_x", parts, across), look_up(m, "parts_y", parts, down)
        m.d.sync += self.part.eq(Mux(by_x < by_y, by_x, by_y))
        return m
