import re

import pytest

from tilewright.core.errors import InputError
from tilewright.fpga.verilog.images.formats import read_image

MIF = "WIDTH=8;DEPTH=6;\nADDRESS_RADIX=DEC;DATA_RADIX={};\nCONTENT BEGIN\n{}\nEND;\n"
COE = "memory_initialization_radix = {};\nmemory_initialization_vector =\n{}"


def read(folder, name, text, word_bits=8):
    (folder / name).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    runs = read_image(folder / name, word_bits, 16)
    places = {(at or 0) + n: word for at, words in runs for n, word in enumerate(words)}
    jumps = {at: f"@{at:x} " for at in places if at and at - 1 not in places}
    return " ".join(f"{jumps.get(at, '')}{places[at]:x}" for at in sorted(places))


def intel_hex(*records):
    lines = [bytes.fromhex(f"{len(data) // 2:02x}{at:04x}00{data}") for at, data in records]
    return "".join(f":{line.hex()}{-sum(line) % 256:02x}\n" for line in lines) + ":00000001FF\n"


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (
            "a.mif",
            MIF.format("DEC", "[0..4] : 1 -1; 2 : 16; -- 3 : 9;\n% 4 : 9; % 5:10;"),
            "1 ff 10 ff 1 a",
        ),
        ("a.mif", MIF.format("bin", "2\t:\t101;").lower(), "@2 5"),
        ("a.mif", "WIDTH = 8; -- bits\nCONTENT -- pairs\n% of\n them % BEGIN 0:7; END;", "7"),
        ("a.hex", ":020000001234B8\n:0200020056782E\n", "12 34 56 78"),
        ("a.hex", ":020000021000EC\n:0100000011EE\n", "@10000 11"),
        ("a.coe", "; 1, 2\n" + COE.format(2, "11, 1 ,\n100; done"), "3 1 4"),
        ("a.COE", COE.format(10, "10 11").upper(), "a b"),
        ("a.mem", "0x1F, 2_0 /* 3\n4 */ @a xZ // 5", "1f 20 @a 0"),
    ],
)
def test_formats(tmp_path, name, text, words):
    assert read(tmp_path, name, text) == words


@pytest.mark.parametrize(
    ("word_bits", "records", "words"),
    [
        (8, [(0, "01020304")], "1 2 3 4"),
        (16, [(0, "01020304")], "102 304"),
        (32, [(0, "01020304")], "1020304"),
        (12, [(1, "0234"), (2, "0678")], "@1 234 678"),
        (16, [(0, "1234"), (2, "5678"), (4, "9abc")], "1234 5678 9abc"),
        (16, [(0, "1234"), (2, "5678"), (3, "9abc")], "1234 @2 5678 9abc"),
        (16, [(0, "00010002"), (2, "00030004")], "1 2 3 4"),
        (16, [(0, "00010002"), (4, "00030004")], "1 2 3 4"),
        (16, [(0, "12"), (1, "34")], "12 34"),
    ],
)
def test_a_word_of_intel_hex_is_as_wide_as_the_memory(tmp_path, word_bits, records, words):
    assert read(tmp_path, "a.hex", intel_hex(*records), word_bits) == words


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.mif", MIF.format("BIN", "0 : 1;\n1 : 2;"), "a.mif:5: '2' is not a number in base 2"),
        ("a.mif", MIF.format("HEX", "0 1;"), "a.mif:4: expected address : data"),
        ("a.mif", MIF.format("HEX", "[0..999999999] : 1;"), "a.mif:4: the image passes the limit"),
        ("a.mif", MIF.format("ROMAN", ""), "a.mif:2: DATA_RADIX must be"),
        ("a.hex", ":0100000011EE\n:0100010022DD", "a.hex:2: this is not a record of Intel HEX"),
        ("a.coe", COE.format(16, "1,\ng;"), "a.coe:4: 'g' is not a number in base 16"),
        ("a.coe", "1, 2", "a.coe:1: there is no memory_initialization_vector"),
        ("a.mem", "00\nv2.0 raw", "a.mem:2: 'v' is not a binary or hexadecimal digit"),
    ],
)
def test_faults_name_their_line(tmp_path, name, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(tmp_path, name, text)
