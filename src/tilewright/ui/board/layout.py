"""Where things are, in the units of the design."""

from tilewright.app.board.legend import FEWEST_IN_A_CROSS
from tilewright.fpga.pinout import PLACES
from tilewright.fpga.virtual.board import VirtualBoard
from tilewright.render.canvas import Box

DESIGN, DESIGN_WITH_MONITOR = (1180, 640), (1290, 640)
CIRCUIT_BOARD = Box(20, 20, 560, 570)
CHIP = Box(66, 206, 164, 164)
DISPLAY = Box(66, 56, 312, 112)
SOCKET = Box(526, 84, 66, 56)
CABLE = Box(590, 106, 24, 12)
TERMINAL = Box(610, 20, 550, 570)
TERMINAL_TEXT = Box(626, 62, 518, 514)
MONITOR = Box(610, 20, 664, 530)
MONITOR_SCREEN = Box(622, 32, 640, 480)
MONITOR_FOOT = Box(822, 540, 240, 50)
UNDER_MONITOR = Box(610, 554, 664, 40)
SPEAKER = Box(392, 44, 32, 32)
SRAM = Box(66, 386, 164, 34)
FOOT_Y = 616
WARNINGS = Box(20, 638, 180, 30)
ROW_HEIGHT = 22

_DIGITS_AT_FULL_SIZE = 4
_ROW_RIGHT, _ROW_WIDTH, _WIDEST_PITCH = 546, 470, 62
_FEWEST_LEDS_A_ROW = 16
_CROSS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0), "centre": (0, 0)}


def size_for(board: VirtualBoard) -> tuple[int, int]:
    return DESIGN_WITH_MONITOR if board.monitor.is_wired else DESIGN


def panel(board: VirtualBoard) -> Box:
    """Gives the place of a list, which hides neither the picture nor the digits."""
    return Box(20, 176, 560, 414) if board.monitor.is_wired else TERMINAL.copy()


def panel_rows(board: VirtualBoard) -> Box:
    box = panel(board)
    return Box(box.left + 14, box.top + 44, box.width - 28, box.height - 52)


def buttons(board: VirtualBoard) -> list[Box]:
    """Lays out five or more buttons as a cross, and fewer as a row from the right, as on a DE2.

    Those that have no places make rows of four.
    """
    places = board.buttons.places
    if len(places) < FEWEST_IN_A_CROSS:
        spots = [((len(places) - 1) / 2 - number, 0.0) for number in range(len(places))]
    elif not set(places) <= set(PLACES):
        spots = [(number % 4 - 1.6, number // 4 - 1.0) for number in range(len(places))]
    else:
        cross = _CROSS | {"reset": (1, -1) if "centre" in places else (0, 0)}
        spots = [cross[place] for place in places]
    return [Box(374 + 78 * across, 258 + 74 * down, 54, 54) for across, down in spots]


def _pitch(board: VirtualBoard) -> float:
    columns = max(1, len(board.switches.labels), len(led_rows(board)[0]))
    return min(_WIDEST_PITCH, _ROW_WIDTH / columns)


def led_rows(board: VirtualBoard) -> list[range]:
    count, length = len(board.leds.labels), len(board.switches.labels)
    length = max(_FEWEST_LEDS_A_ROW, length)
    return [range(start, min(count, start + length)) for start in range(0, count or 1, length)]


def switches(board: VirtualBoard) -> list[Box]:
    """Returns the box of each switch. Switch 0 is on the right."""
    pitch = _pitch(board)
    box = Box(0, 470, min(30, 0.72 * pitch), 62)
    count = len(board.switches.labels)
    return [box.move_to(centerx=_ROW_RIGHT - pitch * (number + 0.5)) for number in range(count)]


def leds(board: VirtualBoard) -> list[Box]:
    pitch = _pitch(board)
    return [
        Box(0, 444 - 40 * row, min(18, 0.6 * pitch), 12).move_to(
            centerx=_ROW_RIGHT - pitch * (column + 0.5)
        )
        for row, numbers in enumerate(led_rows(board))
        for column in range(len(numbers))
    ]


def digit(place: int, digits: int = _DIGITS_AT_FULL_SIZE) -> Box:
    """Returns the box of a digit, counted from the left."""
    size = min(1, _DIGITS_AT_FULL_SIZE / digits)
    box = Box(0, 0, 48 * size, 84 * size)
    return box.move_to(left=DISPLAY.left + 12 + (10 + 72 * place) * size, centery=DISPLAY.centery)


def command(number: int) -> Box:
    return Box(20 + 126 * number, FOOT_Y - 15, 120, 30)


def key_target(number: int) -> Box:
    return Box(508 + 74 * number, FOOT_Y - 15, 70, 30)
