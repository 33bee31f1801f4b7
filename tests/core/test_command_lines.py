import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tilewright.core.command_lines import line_of, windows_words, words_of

WORDS = st.lists(st.from_regex(r"([a-c é:][a-c é:'\\]*[a-c])?", fullmatch=True), max_size=4)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r'"C:\My bots\bot.exe"  --fast', [r"C:\My bots\bot.exe", "--fast"]),
        (r"'C:\My bots\bot.exe' ''", [r"C:\My bots\bot.exe", ""]),
        (r'\\server\bot --book="a b"', [r"\\server\bot", "--book=a b"]),
        (r"C:\O'Brien\bot C:\O'Neil", [r"C:\O'Brien\bot", r"C:\O'Neil"]),
    ],
)
def test_windows_keeps_backslashes_and_drops_quotes(line, words):
    assert windows_words(line) == words


@pytest.mark.parametrize("line", ['"open', "bot 'open", 'bot --book="a b'])
@pytest.mark.parametrize("split", [windows_words, words_of])
def test_an_open_quote_is_refused(split, line):
    with pytest.raises(ValueError, match="No closing quotation"):
        split(line)


@given(WORDS)
def test_a_line_splits_into_the_words_that_made_it(words):
    assert windows_words(subprocess.list2cmdline(words)) == words_of(line_of(*words)) == words
