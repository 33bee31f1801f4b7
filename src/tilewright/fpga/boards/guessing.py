"""Guesses the part that each port is meant for, by its name, its width and what it feeds."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tilewright.fpga.boards.rewiring import MOST_IN_A_ROW, SEGMENT_ORDER
from tilewright.fpga.boards.wires import Wire
from tilewright.fpga.pinout import Port, PortUse

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_AFFIXES = {"i", "o", "io", "in", "out", "pad", "pin", "reg", "sig", "signal", "top"}
# A pattern is sought in a name's words, in lower case, with a space before and after each.
_RESET = r"rst|reset|clr|clear| res |reinici"
_LOW = r" n | not $|(rst|reset|clr|clear)( ?[nlb]) |^ n(rst|reset)|active ?low"
_CLOCK = r"clk|clock|clok| osc|xtal|reloj|relogio| cp | ck |mhz"
_FOREIGN = (
    r"lcd|oled|dram|ddr|sram|flash|^ (fl|sd|td|otg|hps|adc|aud|enet|eth|mem|ram|epp) |gpio|i 2 c"
    r"| s(cl|da|dat|clk|ck|di|do) |mosi|miso| n?cs |spi|irda|usb|tmds|hdmi|mouse|gsensor|arduino"
    r"| [cr]ts |hsmc|sma |debug|dbg"
)
_SWITCH = r" sw|switch|chave| dip|mode|speed|level| sel|enable| en |diff"
_BUTTON = r"btn|but|key|push| pb| bt |bot|press|tecla"
# While such a button is pressed, less happens.
_STILLING = r"paus|stop|hold|hush|mute|freeze|halt"
_PLACES = {
    "up": r"up|arriba|cima|jump|flap|north| u |btnu",
    "down": r"down| dn |abajo|baixo|south| d |btnd",
    "left": r"left|izq|esq|west| l |btnl",
    "right": r"right|derech|direita|east| r |btnr",
    "centre": r"cent|start|fire|shoot| mid|enter|btn ?[cs] ",
}
_SECOND_PLAYER = {"up": "w", "down": "s", "left": "a", "right": "d"}
_BOTH_PLAYERS = {2: "up:down", 4: "left:up:down:right"}
_ONE_BIT_OUTPUTS = {
    "hsync": r"h ?s[yi]nc?| (vga ?)?hs |hori[sz]|sync ?h |^ (vga )?h $|line ?sync",
    "vsync": r"v ?s[yi]nc?| (vga ?)?vs |vert|sync ?v |^ (vga )?v $|(frame|field) ?sync",
    "speaker": r"speak|spk|buz|beep|audio|sound|piezo|tone|music|melod|aud pwm|amp ?pwm| bell ",
    "uart_tx": r" txd? |(uar ?t|rs|serial) ?(tx|out)|uart rxd|^ (uart|serial) $",
}
_ONE_BIT_INPUTS = {
    "ps2_clock": r"(ps ?2|kbd?|keyboard|keyb) ?(c|ck|cl|clk|clock)( ps ?2)? $|clk ps ?2",
    "ps2_data": r"(ps ?2|kbd?|keyboard|keyb) ?(d|dat|data)? $|data ps ?2",
    "uart_rx": r" rxd? |(uar ?t|rs|serial) ?(rx|in)|uart txd|^ (uart|serial) $",
}
# A plain word is surer than a letter.
_COLOURS = {
    "red": (r"red|rojo|vermelho|(vga|pix|pixel|rgb|color|colour|disp) ?r ", r" r |^ r(out|o) "),
    "green": (r"gre+n|grn|verde|(vga|pix|pixel|rgb|color|colour|disp) ?g ", r" g |^ g(out|o) "),
    "blue": (r"blu|azul|(vga|pix|pixel|rgb|color|colour|disp) ?b ", r" b |^ b(out|o) "),
}
_PACKED_COLOUR = r"rgb|bgr|colou?r|vga|pixel|video"
_DISPLAY = r"seg|hex|ssd|cath|c ?node|disp|digit|seven| ca |7 s|smg|a to g|led code| ss |dec"
_ANODES = r" an |anod|sel|com|dig| en |enable|active|scan| cs |wei|pos|char|control|place"
_POINT = r" dp |point| dot |decimal"
_COLOUR_WIDTHS = (3, 6, 8, 9, 12, 15, 16, 18, 24, 30)
_WIDEST_LEDS = 18


class _Named(NamedTuple):
    name: str
    words: str
    port: Port
    use: PortUse

    @property
    def width(self) -> int:
        return len(self.port.indices)

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.words))

    def wire(self, part: str, *options: str) -> Wire:
        return Wire(self.name, part, tuple(each for text in options for each in text.split(":")))


def _words_of(name: str) -> str:
    words = [word.lower() for word in _WORDS.findall(name)]
    return f" {' '.join([word for word in words if word not in _AFFIXES] or words)} "


def place_named_in(name: str) -> str | None:
    """Gives the place of a button whose port has a name such as `go_up` or `rst`."""
    places = {"reset": _RESET} | _PLACES
    return next((place for place in places if re.search(places[place], _words_of(name))), None)


def hertz_named_in(name: str) -> int | None:
    """Reads the rate in a name such as `CLOCK_50` or `clk100mhz`."""
    numbers = [int(word) for word in _words_of(name).split() if word.isdigit()]
    return next((number * 10**6 for number in reversed(numbers) if 10 <= number <= 250), None)


class _Guesser:
    """Each method takes the ports that it knows out of `_left`, so their order matters."""

    def __init__(self, ports: Mapping[str, Port], uses: Mapping[str, PortUse]) -> None:
        named = (_Named(name, _words_of(name), port, uses[name]) for name, port in ports.items())
        # In the order of their numbers, so that HEX10 comes after HEX9.
        self._left = sorted(
            (each for each in named if each.use.direction and each.width),
            key=lambda each: [int(word) for word in each.words.split() if word.isdigit()][-1:],
        )

    def _find(self, direction: str, pattern: str, *widths: int) -> list[_Named]:
        return [
            each
            for each in self._left
            if each.use.direction in (direction, "inout")
            and each.has(pattern)
            and (each.width in widths or not widths)
        ]

    def _take(self, ports: list[_Named]) -> list[_Named]:
        self._left = [each for each in self._left if each not in ports]
        return ports

    def single_pins(self) -> Iterator[Wire]:
        for direction, parts in (("input", _ONE_BIT_INPUTS), ("output", _ONE_BIT_OUTPUTS)):
            for part, pattern in parts.items():
                found = self._find(direction, pattern, 1)
                found = [each for each in found if not each.has(r"led|lcd|mouse| en |irda|enet")]
                yield from (each.wire(part) for each in self._take(found[:1]))

    def clocks(self) -> Iterator[Wire]:
        named = [each for each in self._find("input", _CLOCK, 1) if not each.has(_RESET)]
        named = [each for each in named if not each.has(f"{_FOREIGN}|{_BUTTON}|{_SWITCH}|ps ?2")]
        busiest = max(self._find("input", "", 1), key=lambda each: each.use.clocked, default=None)
        if not any(each.use.clocked for each in named) and busiest and busiest.use.clocked:
            named = [busiest]
        for each in sorted(self._take(named), key=lambda each: -each.use.clocked):
            yield each.wire("clock")

    def colours(self) -> Iterator[Wire]:
        found = {}
        for colour, patterns in _COLOURS.items():
            for pattern in patterns:
                ports = [each for each in self._find("output", pattern) if not each.has("led|pwm")]
                ports = [each for each in ports if each.has("vga")] or ports
                widest = max(ports, key=lambda each: each.width, default=None)
                if widest and colour not in found:
                    is_numbered = widest.width == 1 and widest.has(r"\d")
                    found[colour] = ports if is_numbered else [widest]
        packed = self._find("output", _PACKED_COLOUR, *_COLOUR_WIDTHS)
        if packed and len(found) < len(_COLOURS):
            widest = self._take([max(packed, key=lambda each: each.width)])[0]
            yield widest.wire("bgr" if widest.has("bgr") else "rgb")
        else:
            yield from (each.wire(part) for part in found for each in self._take(found[part]))
        for each in self._take(self._find("output", r"blank|^ (vga )?sync|clk|clock", 1)):
            yield each.wire("blank", "low") if each.has("blank") else each.wire("none")

    def _lettered_digits(self) -> list[list[tuple[_Named, str]]]:
        """Finds each seven ports such as CA to CG, seg1_a to seg1_g, or a1 to g1."""
        ports = {each.words.replace(" ", ""): each for each in self._find("output", "", 1)}
        firsts = filter(None, (re.fullmatch(r"(.*)a(\d*)", name) for name in ports))
        groups = ({f"{m[1]}{each}{m[2]}": each for each in SEGMENT_ORDER[:-1]} for m in firsts)
        return [
            [(ports[name], letter) for name, letter in group.items()]
            for group in groups
            if group.keys() <= ports.keys()
        ]

    def digits(self) -> Iterator[Wire]:
        groups, whole = self._lettered_digits()[:16], self._find("output", _DISPLAY, 7, 8)
        self._take([each for group in groups for each, _ in group])
        if groups[1:]:
            # The boards that have these, such as the Go Board, number them from the left.
            for at, group in enumerate(reversed(groups)):
                yield from (each.wire(f"digit{at}", letter) for each, letter in group)
            return
        lettered = next(iter(groups), [])
        is_lcd = r"lcd|oled"
        whole = [each for each in whole if not each.has(is_lcd)]
        anodes = [each for each in self._find("output", _ANODES) if not each.has(is_lcd)]
        anodes = [each for each in anodes if each.width <= 8 and not each.has(_POINT)]
        if len(whole) <= 2 and not (whole[1:] and whole[0].words[:-2] == whole[1].words[:-2]):
            rest = [each for each in whole if each not in anodes or each.width == 7]
            whole = [] if lettered else (rest or whole)[:1]
        anodes = [each for each in anodes if each not in whole]
        anodes = [each for each in anodes if each.has(" an |anod")] or anodes
        widest = max(anodes, key=lambda each: each.width, default=None)
        is_split = widest and widest.width == 1 and widest.has(r"\d")
        anodes = anodes if is_split else [widest] if widest and widest.width > 1 else []
        if lettered or len(whole) == 1:
            yield from (each.wire("segments", letter) for each, letter in lettered)
            yield from (each.wire("segments") for each in self._take(whole))
            points = self._take(self._find("output", _POINT, 1)[:1])
            yield from (each.wire("segments", "p") for each in points)
            yield from (each.wire("anodes") for each in self._take(anodes))
            return
        whole.sort(key=lambda each: re.sub(r"\d", "", each.words))
        if any(each.has(r"unit|ones|tens|hund") for each in whole):
            powers = ("unit|ones", "tens", "hund", "thou")
            whole.sort(key=lambda each: [*map(each.has, powers), True].index(True))
        wires = [each.wire("") for each in self._take(whole)]
        for each in self._take(self._find("output", r"seg|hex|ssd", 14, 21, 28, 42, 56)):
            ends = zip(each.port.indices[6::7], each.port.indices[::7], strict=True)
            wires += (Wire(each.name, "", (), span) for span in ends)
        yield from (wire._replace(part=f"digit{at}") for at, wire in enumerate(wires[:16]))

    def _row(self, ports: list[_Named], row: str) -> list[_Named]:
        """Takes as many of the ports as the row has room for."""
        room, fitting = MOST_IN_A_ROW[row], []
        for each in ports:
            if each.width <= room:
                room -= each.width
                fitting.append(each)
        return self._take(fitting)

    def leds(self) -> Iterator[Wire]:
        named = [each for each in self._find("output", r"led| ld ") if not each.has("oled")]
        others = [each for each in self._find("output", "") if each not in named]
        others = [e for e in others if e.width <= _WIDEST_LEDS and not e.has(_FOREIGN)]
        for each in self._row(named + others, "leds"):
            yield each.wire("led", *["low"] * each.has(" (n|not) $"))

    def contacts(self, *, are_usually_low: bool) -> Iterator[Wire]:
        inputs = [each for each in self._find("input", "") if not each.has(f"{_FOREIGN}|ps ?2")]
        buttons = [
            each
            for each in inputs
            if each.has(_BUTTON) or (each.width == 1 and not each.has(_SWITCH))
        ]
        buttons.sort(key=lambda each: not each.has(_RESET))
        buttons = self._row(buttons, "buttons")
        resets = [each for each in buttons if each.has(_RESET)]
        others = (each for each in buttons if each not in resets)
        votes = sum(each.use.press_votes * (-1 if each.has(_STILLING) else 1) for each in others)
        taken: set[str] = set()
        for each in buttons:
            own = each.use.reset_votes if each in resets else 0 if each.has(_LOW) else votes
            # Altera's boards call their active-low buttons KEY.
            is_named_low = each.has(_LOW) or (each.name.startswith("KEY") and each not in resets)
            is_low = own < 0 if own and not is_named_low else is_named_low or are_usually_low
            place = place_named_in(re.sub(r"(?i)^[lr]_(?=up|down)", "", each.name)) or ""
            place = _SECOND_PLAYER.get(place, "") if place in taken else place
            taken.add(place := place if each.width == 1 else _BOTH_PLAYERS.get(each.width, ""))
            yield each.wire("button", *filter(None, [place]), "low" if is_low else "high")
        for each in self._row([each for each in inputs if each not in buttons], "switches"):
            yield each.wire("switch")


def guess_wires(
    ports: Mapping[str, Port], uses: Mapping[str, PortUse], *, is_altera: bool
) -> list[Wire]:
    """Gives wires for the ports that the design uses. Clocks lack rates, and digits polarities."""
    guesser = _Guesser(ports, uses)
    wires = [*guesser.single_pins(), *guesser.clocks()]
    if {"hsync", "vsync"} & {wire.part for wire in wires}:
        wires += guesser.colours()
    return [
        *wires,
        *guesser.digits(),
        *guesser.leds(),
        *guesser.contacts(are_usually_low=is_altera),
    ]
