"""Command lines as this system's users write them. On Windows a backslash escapes nothing."""

import re
import shlex
import subprocess
import sys

# Single quotes serve too, since PowerShell 5 drops double ones. Within a word one is an apostrophe.
_WINDOWS_WORD = re.compile(r"""'([^']*)'(?!\S)|((?!')(?:"[^"]*"|[^\s"])+)(?!\S)|(\S)""")


def windows_words(line: str) -> list[str]:
    """Splits a line at the spaces outside quotes, and drops the quotes."""
    words = _WINDOWS_WORD.findall(line)
    if any(stray for _, _, stray in words):
        raise ValueError("No closing quotation")
    return [in_single_quotes or word.replace('"', "") for in_single_quotes, word, _ in words]


def words_of(line: str) -> list[str]:
    """Splits a line as a shell would. An open quote is a `ValueError`."""
    return windows_words(line) if sys.platform == "win32" else shlex.split(line)


def line_of(*words: object) -> str:
    """Joins words into a line to paste into a shell."""
    return (subprocess.list2cmdline if sys.platform == "win32" else shlex.join)(map(str, words))
