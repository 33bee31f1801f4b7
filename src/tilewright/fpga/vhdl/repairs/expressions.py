"""Repairs of operators, numbers and slices."""

import re

from tilewright.fpga.vhdl.repairs.fault import Fault
from tilewright.fpga.vhdl.syntax import child, find, text_of, word_of

PACKAGE = """
package tilewright_repairs is
  function magnitude(number : integer) return integer;
  function power(base, exponent : integer) return integer;
end;
package body tilewright_repairs is
  function magnitude(number : integer) return integer is
  begin
    if number < 0 then return -number; else return number; end if;
  end;
  function power(base, exponent : integer) return integer is
    variable product : integer := 1;
  begin
    for factors in 1 to 31 loop
      if factors <= exponent then product := product * base; end if;
    end loop;
    return product;
  end;
end;
"""
"""What the repairs may call."""

_INTEGERS = 1 << 32


def call_own_abs(fault: Fault) -> None:
    if (operator := fault.within("unary_operator")) and (operand := operator.next_named_sibling):
        fault.replace(operator, "work.tilewright_repairs.magnitude(")
        fault.after(operand, ")")


def call_own_power(fault: Fault) -> None:
    if not (operator := fault.within("exponentiate")):
        return
    if (base := operator.prev_named_sibling) and (exponent := operator.next_named_sibling):
        fault.before(base, "work.tilewright_repairs.power(")
        fault.replace(operator, ",")
        fault.after(exponent, ")")


def wrap_long_literal(fault: Fault) -> None:
    """The vendors keep the low 32 bits of an integer."""
    literal = fault.within("decimal_integer")
    if literal and (number := int(word_of(literal)[:100])) >= _INTEGERS // 2:
        wrapped = (number + _INTEGERS // 2) % _INTEGERS - _INTEGERS // 2
        fault.replace(literal, f"({wrapped})")
        fault.warn(literal, "{} is too large for an integer, so it is {}", number, wrapped)


def fill_slice_in_a_loop(fault: Fault) -> None:
    """Repairs `name(moving downto fixed) <= (others => level)`."""
    statement = fault.within("simple_waveform_assignment", "simple_variable_assignment")
    if not statement or not (target := child(statement, "name")):
        return
    *_, operator, value = map(text_of, statement.named_children)
    level = re.fullmatch(r"(?i)\(\s*others\s*=>(.*)\)", value)
    brackets = target.named_children[-1]
    if not level or not (bounds := next(find(brackets, "simple_range"), None)):
        return
    name = fault.code[target.start_byte : brackets.start_byte].replace("\n", " ")
    left, *_, right = map(text_of, bounds.named_children)
    low, high = (right, left) if "downto" in map(word_of, bounds.children) else (left, right)
    loop = (
        f"for tilewright_at in {name}'range loop "
        f"if tilewright_at >= {low} and tilewright_at <= {high} then "
        f"{name}(tilewright_at) {operator} {level[1]}; end if; end loop;"
    )
    fault.replace(statement, loop)


def add_space_after_number(fault: Fault) -> None:
    start = fault.code.rfind("\n", 0, fault.offset) + 1
    if found := re.compile(r"\b\d+(?=[a-z]{2})", re.I).search(fault.code, start):
        fault.splice(found.end(), found.end(), "")
