"""A finished derivation, and how it prints."""

from dataclasses import dataclass, replace

from ..display import Report
from ..escaping import html_in_markdown
from .expressions import Symbol
from .notation import Notation
from .step import Step, prose_as_markdown, prose_as_paragraph, wrap

# Comments, which no notebook shows, mark where a slide may divide a saved derivation.
BEFORE_STEP = "\n\n<!-- step -->\n\n"
BEFORE_REMARK = "\n\n<!-- remark -->\n\n"


@dataclass(frozen=True, repr=False, eq=False)
class Derivation:
    """A chain of steps from an idea to a number.

    Attributes
    ----------
    title, setting
        What is derived, and sentences on the models and the case whose numbers are shown.
        These alone hold the user's text.
    idea, remark
        What opens and closes the argument.
    given
        The numbers that the steps start from, each with its meaning.
    steps
        Each has a `reason`, a `formula`, its `numbers` and a `result`.
    value
        The result of the last step, as the rest of the package computes it.
    """

    title: str
    setting: tuple[str, ...]
    idea: str
    given: tuple[tuple[Symbol, str], ...]
    steps: tuple[Step, ...]
    remark: str
    value: float
    first_number: int = 1

    def up_to(self, number: int, keep_earlier: bool = True) -> "Derivation":
        """The derivation as far as one of its steps.

        Parameters
        ----------
        number
            The last step to show, counted from 1. At 0 there is only the idea.
        keep_earlier
            If false, the earlier steps shrink to their results.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
        >>> len(rt.derive("adj_r2", model).up_to(2).steps)
        2
        """
        remark = self.remark if number == len(self.steps) else ""
        shown = replace(self, steps=self.steps[:number], remark=remark)
        if keep_earlier or number == 0:
            return shown
        listed = {symbol.latex for symbol, _ in self.given}
        results = filter(None, (step.defines for step in shown.steps[:-1]))
        given = self.given + tuple((s, "") for s in results if s.latex not in listed)
        return replace(shown, idea="", given=given, steps=shown.steps[-1:], first_number=number)

    def __repr__(self) -> str:
        numbered = enumerate(self.steps, self.first_number)
        blocks = [
            "\n".join(map(wrap, [self.title, *self.setting])),
            prose_as_paragraph(self.idea),
            "\n".join(f"    {_known(symbol)}{_aside(meaning)}" for symbol, meaning in self.given),
            *(step.as_text(f"{number}. ") for number, step in numbered),
            prose_as_paragraph(self.remark),
        ]
        return "\n\n".join(filter(None, blocks))

    def _repr_markdown_(self) -> str:
        # Not HTML: VS Code and Colab typeset the formulas of a Markdown output alone.
        given = "; ".join(
            f"${_known(symbol, latex=True)}${_aside(meaning)}" for symbol, meaning in self.given
        )
        opening = [
            html_in_markdown(Report(self.title, [" ".join(self.setting)])._repr_html_()),
            prose_as_markdown(self.idea),
            given and prose_as_markdown(f"We have {given}."),
        ]
        numbered = enumerate(self.steps, self.first_number)
        steps = [BEFORE_STEP + step.as_markdown(f"**{number}.** ") for number, step in numbered]
        remark = self.remark and BEFORE_REMARK + prose_as_markdown(self.remark)
        return "\n\n".join(filter(None, opening)) + "".join(steps) + remark


def split_steps(markdown: str) -> tuple[str, list[str], str] | None:
    """The opening, the steps and the remark of a saved derivation. Other Markdown gives None."""
    argument, _, remark = markdown.partition(BEFORE_REMARK)
    opening, *steps = argument.split(BEFORE_STEP)
    return (opening, steps, remark) if steps else None


def _known(symbol: Symbol, latex: bool = False) -> str:
    return f"{symbol.write(Notation(latex))} = {symbol.write(Notation(latex, numbers=True))}"


def _aside(meaning: str) -> str:
    return meaning and f" ({meaning})"
