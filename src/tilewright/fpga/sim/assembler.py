"""Writes functions in LLVM's assembly language, on integers of any width."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tilewright.fpga.sim.blocks import WORD_BITS, words_in

SELDOM = 0.001
_WEIGHT = 2000


class Operand(NamedTuple):
    width: int
    name: str

    def __str__(self) -> str:
        return f"i{self.width} {self.name}"


def constant(value: int, width: int = WORD_BITS) -> Operand:
    return Operand(width, str(value % (1 << width)))


def _weights(odds: Sequence[float]) -> str:
    weights = ", ".join(f"i32 {1 + round(_WEIGHT * share)}" for share in odds)
    return f', !prof !{{!"branch_weights", {weights}}}'


class Assembler:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.declarations: set[str] = set()
        self.place = ""
        """The label of the basic block that is being written."""
        self._numbers = itertools.count()

    def result(self, width: int, instruction: str) -> Operand:
        name = f"%v{next(self._numbers)}"
        self.lines.append(f"{name} = {instruction}")
        return Operand(width, name)

    def binary(self, op: str, left: Operand, right: Operand | int) -> Operand:
        """Writes an instruction such as `add`, or a comparison such as `icmp ult`."""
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
            if part.name != "0":
                shifted = self.binary("shl", self.resize(part, width), start)
                whole = self.binary("or", whole, shifted)
            start += part.width
        return whole

    def count_ones(self, value: Operand) -> Operand:
        kind = f"i{value.width}"
        self.declarations.add(f"declare {kind} @llvm.ctpop.{kind}({kind})")
        return self.result(value.width, f"call {kind} @llvm.ctpop.{kind}({value})")

    def address(self, base: str, offset: Operand | int) -> str:
        if offset == 0:
            return base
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

    def any_of(self, value: Operand, bits: int) -> Operand:
        return self.binary("icmp ne", self.binary("and", value, bits), 0)

    def lowest_set_bit(self, word: Operand) -> Operand:
        self.declarations.add("declare i64 @llvm.cttz.i64(i64, i1)")
        return self.result(WORD_BITS, f"call i64 @llvm.cttz.i64({word}, i1 true)")

    def label(self) -> str:
        return f"b{next(self._numbers)}"

    def enter(self, label: str) -> None:
        self.lines.append(f"{label}:")
        self.place = label

    def jump(self, label: str) -> None:
        self.lines.append(f"br label %{label}")

    def go_on(self) -> str:
        """Starts a basic block to come back to."""
        self.jump(label := self.label())
        self.enter(label)
        return label

    def branch(self, condition: Operand, then: str, otherwise: str, odds: float | None) -> None:
        weights = "" if odds is None else _weights([odds, 1 - odds])
        self.lines.append(f"br {condition}, label %{then}, label %{otherwise}{weights}")

    def leave_if(self, condition: Operand, label: str, odds: float | None = SELDOM) -> None:
        self.branch(condition, label, rest := self.label(), odds)
        self.enter(rest)

    def switch(
        self,
        value: Operand,
        labels: Iterable[tuple[int, str]],
        otherwise: str,
        odds: Sequence[float] = (),
    ) -> None:
        """Writes a jump by value. The first of the `odds` is that of `otherwise`."""
        cases = " ".join(f"{constant(key, value.width)}, label %{label}" for key, label in labels)
        self.lines.append(
            f"switch {value}, label %{otherwise} [{cases}]{_weights(odds) if odds else ''}"
        )

    def phi(self, values: Sequence[Operand], labels: Sequence[str]) -> Operand:
        pairs = (f"[{value.name}, %{label}]" for value, label in zip(values, labels, strict=True))
        return self.result(values[0].width, f"phi i{values[0].width} {', '.join(pairs)}")

    @contextlib.contextmanager
    def when(self, condition: Operand, odds: float | None = SELDOM) -> Iterator[None]:
        then, end = self.label(), self.label()
        self.branch(condition, then, end, odds)
        self.enter(then)
        yield
        self.jump(end)
        self.enter(end)

    def variable(self, value: Operand) -> str:
        """Makes a variable of one word. This has to come at the start of a function."""
        name = self.result(WORD_BITS, "alloca i64").name
        self.store(name, 0, value)
        return name

    def add_to(self, base: str, offset: int, amount: Operand | int) -> Operand:
        self.store(base, offset, total := self.binary("add", self.load(base, offset), amount))
        return total

    @contextlib.contextmanager
    def function(self, head: str) -> Iterator[None]:
        self.lines.append(f"define {head} {{")
        self.enter(self.label())
        yield
        self.lines.append("}")
