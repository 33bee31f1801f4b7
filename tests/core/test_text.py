import io
import random

import pytest

from tilewright import InputError
from tilewright.core.text import MAX_LINE_LENGTH, decode, peek_text, read_lines

MARK = "\N{BYTE ORDER MARK}"
# The codec, and what is written before the text.
UNICODE = [("utf-8", ""), *((name, MARK) for name in ("utf-8", "utf-16le", "utf-16be", "utf-32le"))]
UNMARKED = [("utf-16le", ""), ("utf-16be", "")]
WINDOWS = ("cp1252", "")


def stream_of(content):
    return io.BufferedReader(io.BytesIO(content))


def lines_of(content):
    return list(read_lines(stream_of(content)))


@pytest.mark.parametrize(("codec", "mark"), [*UNICODE, *UNMARKED, WINDOWS])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_reads_alike_however_it_was_saved(codec, mark, end):
    assert lines_of(f"{mark}Résumé{end}2 4{end}".encode(codec)) == ["Résumé", "2 4"]
    assert decode(f"{mark}Résumé{end}".encode(codec)) == f"Résumé{end}"


@pytest.mark.parametrize(("codec", "mark"), [*UNICODE, WINDOWS])
def test_short_texts_in_no_language_are_not_misguessed(codec, mark):
    chance = random.Random(1)
    letters = "248 .\n\x1a\xa0é°€“" + ("" if codec == "cp1252" else "│┌─游")
    for _ in range(300):
        text = " ".join(chance.choices(letters, k=chance.randrange(6)))
        assert decode((mark + text).encode(codec)) == text


def test_a_stray_byte_does_not_make_the_mark_part_of_the_text():
    assert decode(MARK.encode() + b"0a // caf\xe9").startswith("0a // caf")


def test_a_stray_last_byte_of_utf_16_costs_only_itself():
    assert decode("2 4\n".encode("utf-16") + b"\n") == "2 4\n\N{REPLACEMENT CHARACTER}"


def test_a_comment_in_another_code_page_hides_nothing():
    assert decode("# \u3000\nled = 3".encode("shift_jis")).endswith("\nled = 3")


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_a_long_plain_start_does_not_decide_the_encoding(codec):
    assert lines_of(("2 4\n" * 3000 + "2\xa04").encode(codec))[-1] == "2\xa04"


@pytest.mark.parametrize(("codec", "mark"), UNICODE)
@pytest.mark.parametrize("header", ["4x4-1_", "4x4-11_"])
def test_peeking_may_cut_a_character_in_two(codec, mark, header):
    stream = stream_of(content := (mark + header + "é" * 5000).encode(codec))
    assert peek_text(stream).startswith(header + "é")
    assert stream.read() == content


def test_endless_lines_and_binary_files_are_refused():
    assert lines_of("│".encode() * MAX_LINE_LENGTH) == ["│" * MAX_LINE_LENGTH]
    with pytest.raises(InputError, match="line 2 is longer"):
        lines_of(b"2\n" + b"2" * (MAX_LINE_LENGTH + 1))
    with pytest.raises(InputError, match="not text"):
        lines_of(b"PK\x03\x04\x14\x00\x00")
