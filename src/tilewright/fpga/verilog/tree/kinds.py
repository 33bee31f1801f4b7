"""Groups of slang's kinds of syntax node."""

import re

from pyslang.syntax import SyntaxKind as Kind

NAMES = (Kind.IdentifierName, Kind.IdentifierSelectName)
ALWAYS = (Kind.AlwaysBlock, Kind.AlwaysCombBlock, Kind.AlwaysFFBlock, Kind.AlwaysLatchBlock)
ROUTINES = (Kind.FunctionDeclaration, Kind.TaskDeclaration)
LOOPS = (
    Kind.ForLoopStatement,
    Kind.LoopStatement,
    Kind.ForeachLoopStatement,
    Kind.DoWhileStatement,
    Kind.ForeverStatement,
)

PLAIN_ASSIGNMENTS = (Kind.AssignmentExpression, Kind.NonblockingAssignmentExpression)
"""The assignments with `=` and with `<=`."""
BLOCKING = tuple(
    kind
    for kind in Kind.__members__.values()
    if re.fullmatch(r"(?!Nonblocking)\w*(Assignment|(Pre|Post)(in|de)crement)Expression", kind.name)
)
"""The assignments that act at once: `=`, `+=`, `++` and their like."""
ALL_ASSIGNMENTS = (*BLOCKING, Kind.NonblockingAssignmentExpression)
