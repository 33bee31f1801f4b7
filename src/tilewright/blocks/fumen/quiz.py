"""A quiz is a fumen's comment that names the hold and the queue, as in `#Q=[S](T)IOZ`."""

import re
from typing import NamedTuple, Self

_LETTERS = "IJLOSTZijlostz"
# Before other words with no semicolon, only a run of capitals is taken for pieces.
_QUIZ = re.compile(
    rf"#Q=\s*\[([{_LETTERS}\s]*)\]\s*\(([{_LETTERS}\s]*)\)"
    rf"([{_LETTERS}\s]*(?:;|\Z)|\s*[IJLOSTZ]+\b|)"
)


class Quiz(NamedTuple):
    """A hold and a queue. A comment that is no quiz has no pieces, and is all `remark`."""

    held: str = ""
    queue: str = ""
    """The letters of the queue, which begins with the piece in play."""
    remark: str = ""

    @classmethod
    def in_comment(cls, comment: str) -> Self:
        """Reads a quiz. One with no pieces left gives way to its remark, which may be another."""
        while found := _QUIZ.match(comment):
            held, in_play, previews = ("".join(part.upper().split()) for part in found.groups())
            if len(held) > 1 or len(in_play) > 1:
                break
            queue, comment = in_play + previews.removesuffix(";"), comment[found.end() :]
            if held or queue:
                return cls(held, queue, comment) if in_play else cls("", held + queue, comment)
        return cls(remark=comment)

    def after(self, piece: str) -> Self:
        """Returns the quiz of the next page. A piece that is not at hand changes nothing."""
        held, queue = self.held, self.queue
        if piece == queue[:1]:
            queue = queue[1:]
        elif piece == held:
            held, queue = queue[:1], queue[1:]
        elif not held and piece == queue[1:2]:
            held, queue = queue[:1], queue[2:]
        else:
            return self
        if queue:
            return self._replace(held=held, queue=queue)
        return self._replace(held="", queue=held) if held else self.in_comment(self.remark)

    @property
    def comment(self) -> str:
        if not self.queue:
            return self.remark
        quiz = f"#Q=[{self.held}]({self.queue[0]}){self.queue[1:]}"
        return f"{quiz};{self.remark}" if self.remark else quiz
