"""What every question has, and the two kinds whose answers are words.

An answer takes two steps. `capture` turns a student's object into plain JSON, in the notebook.
`judge` sees only that JSON, so the grader can repeat it without running anything of the student's.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import Any

from ..display import INTERCEPT_ONLY
from ..errors import RegselError, unknown_name
from .variant import Variant

LONGEST_TEXT = 20_000
#: How statsmodels, formulas and the course's tables write the intercept, which every model has.
INTERCEPTS = ("Intercept", "1", INTERCEPT_ONLY)
#: What a student saw above a written question, computed again for the marker, by label.
Figures = dict[str, Any]


class State(StrEnum):
    """How far a student has got with a question."""

    NOT_ATTEMPTED = "not attempted"
    NOT_YET = "not yet"
    RIGHT = "right"
    RECORDED = "recorded"  # Written answers, which a person marks.


@dataclass(frozen=True)
class Mistake:
    """A predictable error.

    Parameters
    ----------
    name : str
        A few words, for the instructor's count of the class's mistakes.
    feedback : str
        What the student is told.

    Examples
    --------
    >>> Mistake("AIC for BIC", "That is AIC. Look again at the penalty.").name
    'AIC for BIC'
    """

    name: str
    feedback: str


@dataclass(frozen=True)
class Verdict:
    """What a check says of an answer."""

    state: State
    feedback: str = ""
    mistake: Mistake | None = None


UNREADABLE = Verdict(State.NOT_YET, "The answer is not of the kind that the question asks for.")


def diagnosed(mistake: Mistake) -> Verdict:
    """The verdict on an answer that shows a known mistake."""
    return Verdict(State.NOT_YET, mistake.feedback, mistake)


@dataclass(frozen=True, eq=False)
class Question:
    """What the kinds of question share.

    Parameters
    ----------
    name : str
        What the student types to check it, and its column in the gradebook.
    title : str
        A few words for summaries. The question's full text belongs in the notebook.
    points : float
    hints : sequence of str
        Shown one at a time, the gentlest first.
    """

    name: str
    title: str
    _: KW_ONLY
    points: float = 1
    hints: Sequence[str] = ()

    def capture(self, answer: Any, variant: Variant) -> Any:
        """The answer as plain JSON; None if it is blank; ``{"unusable": why}`` if it is unfit."""
        if (
            answer is None
            or answer is ...
            or (isinstance(answer, str) and not answer.strip(". \n"))
        ):
            return None
        try:
            return self._capture(answer, variant)
        except RegselError as error:
            return {"unusable": str(error)}

    def judge(self, recorded: Any, variant: Variant) -> Verdict:
        """The verdict on a recorded answer, which may be any JSON value at all."""
        if recorded is None:
            return Verdict(State.NOT_ATTEMPTED)
        if isinstance(recorded, dict):
            why = recorded.get("unusable")
            return Verdict(State.NOT_YET, why) if isinstance(why, str) else UNREADABLE
        return self._judge(recorded, variant)

    def _capture(self, answer: Any, variant: Variant) -> Any:
        raise NotImplementedError

    def _judge(self, recorded: Any, variant: Variant) -> Verdict:
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class Computed(Question):
    """A question that is marked automatically.

    Parameters
    ----------
    answer : callable
        Computes the right answer.
    mistakes : dict
        For each `Mistake`, a callable like `answer` that computes what the mistake leads to.
        One that leads to the right answer on some variant is ignored on that variant.
    takeaway : str
        Shown once the answer is right.
    """

    answer: Callable[..., Any]
    mistakes: Mapping[Mistake, Callable[..., Any]] = field(default_factory=dict)
    takeaway: str = ""


@dataclass(frozen=True, eq=False, kw_only=True)
class Choice(Computed):
    """A choice of a model's terms or, if `options` are given, of some of those.

    `answer` and `mistakes` take the `Variant`, and return a model or a list of names. Order,
    spaces and backticks do not matter, nor does letter case where that is unambiguous.

    Parameters
    ----------
    options : sequence of str, optional
        For multiple choice. By default they are the terms of the variant's formula.

    Examples
    --------
    >>> Choice("q3", "Choose by PRESS", answer=lambda v: v.models.best("press")).points
    1
    """

    options: Sequence[str] = ()

    def _capture(self, answer: Any, variant: Variant) -> list[str]:
        options = self.options or variant.models.design.terms
        exact = {_bare(option): option for option in options}
        folded = {name.casefold(): option for name, option in exact.items()}
        known = folded | exact if len(folded) == len(exact) else exact

        def find(name: str) -> str | None:
            return known.get(_bare(name), known.get(_bare(name).casefold()))

        chosen = set()
        for text in _names(answer):
            for name in [text] if find(text) else _split(text):
                # A letter may come as a list prints it: "c." or "(c)".
                if option := find(name) or find(name.strip("(.)")):
                    chosen.add(option)
                elif self.options or name not in INTERCEPTS:
                    raise unknown_name("option" if self.options else "term", name, options)
        return sorted(chosen)

    def _judge(self, recorded: Any, variant: Variant) -> Verdict:
        if not isinstance(recorded, list) or not all(isinstance(name, str) for name in recorded):
            return UNREADABLE

        def matches(rule: Callable[..., Any]) -> bool:
            return set(recorded) == variant.once((self, rule), lambda: set(_names(rule(variant))))

        if matches(self.answer):
            return Verdict(State.RIGHT, self.takeaway)
        for mistake, rule in self.mistakes.items():
            if matches(rule):
                return diagnosed(mistake)
        return Verdict(State.NOT_YET, "That is not the choice that the question leads to.")


def _bare(name: str) -> str:
    return re.sub(r"[\s`]", "", name)


def _split(text: str) -> list[str]:
    """The names in a formula or in a list with commas."""
    return [name.strip() for name in re.split(r"[+,](?![^()]*\))", text.rpartition("~")[2])]


def _names(choice: Any) -> list[str]:
    """The names in a model, in a table's one row, in a collection of names, or in one name."""
    names = [choice] if isinstance(choice, str) else getattr(choice, "terms", choice)
    if isinstance(names, Iterable) and getattr(names, "ndim", 1) == 1:
        names = list(names)
        if all(isinstance(name, str) for name in names):
            return names
        if len(names) == 1:
            return _names(names[0])
    raise RegselError('Answer with names in quotes, in a list: ["first", "second"].')


@dataclass(frozen=True, eq=False, kw_only=True)
class Written(Question):
    """A few sentences, which the instructor marks.

    Parameters
    ----------
    rubric : sequence of str
        What earns the points. Students see it, so the answer itself belongs in the master notebook.
    figures : callable, optional
        Takes the `Variant`, and returns a dict of the student's own figures, by label. The marker
        sees them beside the answer.

    Examples
    --------
    >>> def figures(v):
    ...     return {"BIC chooses": v.models.best("bic")}
    >>> Written("q4", "Why x2?", points=3, rubric=["the evidence"], figures=figures).points
    3
    """

    rubric: Sequence[str]
    figures: Callable[[Variant], Mapping[str, Any]] | None = None

    def _capture(self, answer: Any, variant: Variant) -> str:
        if not isinstance(answer, str):
            raise RegselError("Write your answer as text, between the triple quotes.")
        if len(answer) > LONGEST_TEXT:
            raise RegselError(f"Shorten your answer to {LONGEST_TEXT:,} characters or fewer.")
        return answer.strip()

    def _judge(self, recorded: Any, variant: Variant) -> Verdict:
        if not isinstance(recorded, str) or len(recorded) > LONGEST_TEXT:
            return UNREADABLE
        return Verdict(
            State.RECORDED,
            f"Words: {len(recorded.split())}. Your instructor marks this answer, and looks for: "
            f"{'; '.join(self.rubric)}.",
        )
