"""Splits Tcl into commands and words, as data. Nothing is substituted and nothing runs."""

import re
from collections.abc import Iterator, Sequence

from tilewright.core.errors import InputError

# Quartus allows a comment after a command with no `;` before it, so this does too.
_GAP = re.compile(r"(?:[^\S\n]|\\[^\S\n]*\n|#(?:\\\n|[^\n])*)*")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"', re.DOTALL)
_BARE = re.compile(r"(?:[^\s;\[\\]|\\(?![^\S\n]*\n).?)*")
_NESTING = {
    "{": re.compile(r"\\.|[{}]", re.DOTALL),
    "[": re.compile(r'\\.|"(?:[^"\\\n]|\\.)*"|[\[\]]', re.DOTALL),
}
# Any other backslash stays, since it is most likely from a Windows path.
_ESCAPE = re.compile(r'\\([\[\]{}"$;#\\ ])|\\\n\s*')


class UnclosedError(InputError):
    def __init__(self, line: int) -> None:
        super().__init__(f"line {line} has a brace, bracket or quote that is never closed")
        self.line = line


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: match[1] or " ", text)


def _end_of_group(text: str, start: int) -> int | None:
    opener, depth = text[start], 0
    for mark in _NESTING[opener].finditer(text, start):
        if len(mark[0]) == 1:
            depth += 1 if mark[0] == opener else -1
            if depth == 0:
                return mark.end()
    return None


def _word_at(text: str, start: int) -> tuple[str, int] | None:
    """Gives the word that starts there and where it ends, or None if it is never closed."""
    if text[start] == '"':
        match = _QUOTED.match(text, start)
        return match and (_unescaped(match[1]), match.end())
    if text[start] == "{":
        end = _end_of_group(text, start)
        return None if end is None else (text[start + 1 : end - 1], end)
    end = _end_of(_BARE, text, start)
    while text.startswith("[", end):
        if (end := _end_of_group(text, end)) is None:
            return None
        end = _end_of(_BARE, text, end)
    word = text[start:end]
    return word if word.startswith("[") else _unescaped(word), end


def _end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.match(text, start)
    return match.end() if match else start


def commands(text: str, first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Yields the words of each command, with the number of its first line.

    A word loses its quotes or outer braces. A `[command]` stays as written, within its word.
    """
    text = re.sub(r"\r\n?", "\n", text) + "\n"
    words: list[str] = []
    at, counted, line = 0, 0, first_line
    while (at := _end_of(_GAP, text, at)) < len(text):
        if text[at] in "\n;":
            if words:
                yield line, words
            words, at = [], at + 1
            continue
        if not words:
            line, counted = line + text.count("\n", counted, at), at
        if (found := _word_at(text, at)) is None:
            raise UnclosedError(line)
        word, at = found
        words.append(word)
    if words:
        yield line, words


def elements(word: str) -> list[str]:
    """Splits a word that is a list."""
    return [each for _, words in commands(word) for each in words]


def options(words: Sequence[str], with_values: set[str]) -> tuple[dict[str, str], list[str]]:
    """Parts a command's options from its other arguments."""
    found, others, rest = {}, [], iter(words)
    for word in rest:
        if word.startswith("-"):
            found[word.lower()] = next(rest, "") if word.lower() in with_values else ""
        else:
            others.append(word)
    return found, others


def properties(arguments: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """Gives what a `set_property` sets, by names in capitals, and the words for its objects."""
    found, values = options(arguments, {"-dict"})
    if (listed := found.get("-dict")) is None:
        pairs, objects = values[:2], values[2:]
    else:
        pairs, objects = elements(re.sub(r"(?s)^\[\s*list\s(.*)\]$", r"\1", listed)), values
    return dict(zip(map(str.upper, pairs[::2]), pairs[1::2], strict=False)), objects


def query(objects: Sequence[str]) -> list[str]:
    """Gives the words of such as `[get_ports led]`, or none if the objects are named outright."""
    return elements(objects[0][1:-1]) if objects and objects[0].startswith("[") else []
