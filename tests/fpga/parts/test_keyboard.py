import string

from tests.fpga.parts.benches import Played
from tilewright.fpga.parts.keyboard import MAKE_CODES


class Typed(Played):
    def keyboard_bytes(self):
        """As a host reads them: at each fall of the clock, eleven bits a byte."""
        falls = zip(self.log[1:], self.log, strict=False)
        bits = [row["ps2_data"] for row, old in falls if row["ps2_clock"] < old["ps2_clock"]]
        frames = [bits[start : start + 11] for start in range(0, len(bits), 11)]
        assert all((each[0], sum(each[1:10]) % 2, each[10]) == (0, 1, 1) for each in frames)
        return bytes(sum(bit << at for at, bit in enumerate(each[1:9])) for each in frames).hex(" ")


def test_the_keyboard_sends_make_and_break_codes_of_set_2():
    bench = Typed(ps2=["a,up,enter"], type=["Z1@1s"]).run(1300)
    assert bench.keyboard_bytes() == ("1c f0 1c e0 75 e0 f0 75 5a f0 5a 12 1a f0 1a f0 12 16 f0 16")


def test_the_codes_are_those_of_the_published_table():
    letters = b"".join(MAKE_CODES[letter] for letter in string.ascii_lowercase)
    assert letters.hex() == "1c322123242b3433433b424b3a31444d152d1b2c3c2a1d22351a"
    # A key that moves the cursor has E0 before the code of its twin on the keypad.
    keys = "insert,end,down,page down,left,right,home,up,page up,delete"
    for key, twin in zip(keys.split(","), "012346789.", strict=True):
        assert MAKE_CODES[key] == b"\xe0" + MAKE_CODES[f"[{twin}]"]
    assert len(set(MAKE_CODES.values())) == len(MAKE_CODES)


def test_a_held_key_repeats_after_half_a_second():
    assert Typed(ps2=["space@0+650ms"]).run(900).keyboard_bytes() == "29 29 29 f0 29"


def test_the_keyboard_waits_while_the_clock_is_held_low_and_sends_a_cut_byte_again():
    bench = Typed(ps2=["a@1ms"]).run(1.3)
    bench.board.simulation["host_clock"] = 0
    bench.run(1).log.clear()
    assert bench.run(200).keyboard_bytes() == ""
    bench.board.simulation["host_clock"] = 1
    assert bench.run(1).run(50).keyboard_bytes() == "1c f0 1c"


def test_the_keyboard_answers_a_command():
    bench = Typed()
    pins, identify = bench.board.simulation, [0, 1, 0, 0, 1, 1, 1, 1, 0, 1]
    pins["host_data"] = 0
    for bit in [*identify, 1]:
        for level in (0, 1):
            while bench.run(0.01).board.simulation["ps2_clock_line"] != level:
                pass
            pins["host_data"] = bit
    bench.run(0.1).log.clear()
    bench.board.simulation.report_all()
    assert bench.run(20).keyboard_bytes() == "fa ab 83"
