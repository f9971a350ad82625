"""A written question's rubric, as points that a marker can tick."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from .questions import Written

HEADING = re.compile(r"\A[\s#*_>]*rubric for [\w-]+[.:*_ ]*", re.IGNORECASE)
#: A bullet such as "- **1 point.** Says why", with any indented lines that continue it.
ITEM = re.compile(
    r"^[-*+] +[*_]*(\d*\.?\d+) +(?:point|mark)s?[.:*_]* +(.+(?:\n +\S.*)*)\n?", re.MULTILINE
)


@dataclass(frozen=True)
class Item:
    """One thing that earns points. Its text is Markdown."""

    points: float
    text: str


@dataclass(frozen=True)
class Rubric:
    """Items that add up to a question's points, and the rest of the advice, in Markdown."""

    items: Sequence[Item]
    guidance: str = ""


def rubric_for(question: Written, from_master: str | None = None) -> Rubric:
    r"""The rubric of a written question.

    Parameters
    ----------
    question : Written
    from_master : str, optional
        The master's cell "Rubric for ...". Its bullets are the items if they add up to the
        question's points. Otherwise the lines of the question's own short rubric share the points.

    Examples
    --------
    >>> question = Written("q4", "Why x2?", points=3, rubric=["the evidence", "what it implies"])
    >>> [item.points for item in rubric_for(question).items]
    [1.5, 1.5]
    >>> cell = "Rubric for q4.\n\n- **2 points.** Cites r.\n- **1 point.** Concludes.\n\nBe kind."
    >>> rubric = rubric_for(question, cell)
    >>> rubric.items[0], rubric.guidance
    (Item(points=2.0, text='Cites r.'), 'Be kind.')
    """
    text = HEADING.sub("", from_master or "").strip()
    items = [Item(float(points), " ".join(words.split())) for points, words in ITEM.findall(text)]
    if math.isclose(sum(item.points for item in items), question.points):
        return Rubric(items, ITEM.sub("", text).strip())
    lines = question.rubric or [question.title]
    return Rubric([Item(question.points / len(lines), line) for line in lines], text)
