"""Writes a function in LLVM's assembly language, on integers of any width."""

import contextlib
import itertools
from collections.abc import Collection, Iterator
from typing import NamedTuple

from tilewright.virtual.plan import WORD_BITS, words_in

_SELDOM = '!prof !{!"branch_weights", i32 1, i32 20}'


class Operand(NamedTuple):
    width: int
    name: str

    def __str__(self) -> str:
        return f"i{self.width} {self.name}"


def constant(value: int, width: int = WORD_BITS) -> Operand:
    return Operand(width, str(value % (1 << width)))


class Assembler:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.declarations: set[str] = set()
        self._numbers = itertools.count()

    def result(self, width: int, instruction: str) -> Operand:
        name = f"%v{next(self._numbers)}"
        self.lines.append(f"{name} = {instruction}")
        return Operand(width, name)

    def binary(self, op: str, left: Operand, right: Operand | int) -> Operand:
        """`op` is an instruction such as `add`, or a comparison such as `icmp ult`."""
        right = constant(right, left.width) if isinstance(right, int) else right
        return self.result(1 if op.startswith("icmp") else left.width, f"{op} {left}, {right.name}")

    def select(self, condition: Operand, chosen: Operand | int, otherwise: Operand) -> Operand:
        chosen = constant(chosen, otherwise.width) if isinstance(chosen, int) else chosen
        return self.result(otherwise.width, f"select {condition}, {chosen}, {otherwise}")

    def resize(self, value: Operand, width: int, extension: str = "zext") -> Operand:
        if width == value.width:
            return value
        op = extension if width > value.width else "trunc"
        return self.result(width, f"{op} {value} to i{width}")

    def slice(self, value: Operand, start: int, width: int) -> Operand:
        return self.resize(self.binary("lshr", value, start) if start else value, width)

    def cat(self, parts: list[Operand]) -> Operand:
        width = sum(part.width for part in parts)
        whole, start = self.resize(parts[0], width), parts[0].width
        for part in parts[1:]:
            whole = self.binary("or", whole, self.binary("shl", self.resize(part, width), start))
            start += part.width
        return whole

    def count_ones(self, value: Operand) -> Operand:
        kind = f"i{value.width}"
        self.declarations.add(f"declare {kind} @llvm.ctpop.{kind}({kind})")
        return self.result(value.width, f"call {kind} @llvm.ctpop.{kind}({value})")

    def address(self, base: str, offset: Operand | int) -> str:
        index = constant(offset) if isinstance(offset, int) else offset
        return self.result(WORD_BITS, f"getelementptr inbounds i64, i64* {base}, {index}").name

    def load(self, base: str, offset: int, width: int = WORD_BITS) -> Operand:
        # A word's unused bits are 0. Told so, LLVM does not mask them.
        known = f", !range !{{i64 0, {constant(1 << width)}}}" if width < WORD_BITS else ""
        words = [
            self.result(WORD_BITS, f"load i64, i64* {self.address(base, offset + word)}{known}")
            for word in range(words_in(width))
        ]
        return self.resize(self.cat(words), width)

    def store(self, base: str, offset: int, value: Operand) -> None:
        for word in range(words_in(value.width)):
            bits = self.slice(value, word * WORD_BITS, WORD_BITS)
            self.lines.append(f"store {bits}, i64* {self.address(base, offset + word)}")

    def each_set_bit(self, word: Operand, places: Collection[int]) -> Iterator[int]:
        """Yields each of `places`, for the code that is to run if that bit of `word` is set."""
        n = next(self._numbers)
        self.declarations.add("declare i64 @llvm.cttz.i64(i64, i1)")
        first = self.binary("and", word, sum(1 << place for place in places))
        cases = " ".join(f"i64 {place}, label %bit{n}_{place}" for place in places)
        self.lines += [
            f"br label %enter{n}",
            f"enter{n}: br label %loop{n}",
            f"loop{n}: %left{n} = phi i64 [{first.name}, %enter{n}], [%rest{n}, %next{n}]",
            f"%any{n} = icmp ne i64 %left{n}, 0",
            f"br i1 %any{n}, label %jump{n}, label %end{n}",
            f"jump{n}: %place{n} = call i64 @llvm.cttz.i64(i64 %left{n}, i1 true)",
            f"switch i64 %place{n}, label %never{n} [{cases}]",
            f"never{n}: unreachable",
        ]
        for place in places:
            self.lines.append(f"bit{n}_{place}:")
            yield place
            self.lines.append(f"br label %next{n}")
        self.lines += [
            f"next{n}: %less{n} = sub i64 %left{n}, 1",
            f"%rest{n} = and i64 %left{n}, %less{n}",
            f"br label %loop{n}",
            f"end{n}:",
        ]

    @contextlib.contextmanager
    def when(self, condition: Operand) -> Iterator[None]:
        number = next(self._numbers)
        branch = f"br {condition}, label %then{number}, label %end{number}, {_SELDOM}"
        self.lines += [branch, f"then{number}:"]
        yield
        self.lines += [f"br label %end{number}", f"end{number}:"]
