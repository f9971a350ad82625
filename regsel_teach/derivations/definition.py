"""The derivation of a criterion that has none written: its definition, and the model's numbers."""

from dataclasses import dataclass

from ..scores.criteria import Criterion
from .expressions import Expression
from .notation import Binding, Notation, Written, write_number
from .plain_text import formula_as_text
from .working import Working


@dataclass(frozen=True, eq=False)
class Definition(Expression):
    """A formula that is known only as LaTeX, so that in numbers it is just its value."""

    latex: str
    value: float

    def written(self, notation: Notation) -> Written:
        if notation.numbers:
            return write_number(self.value, notation.latex)
        return Written(self.latex if notation.latex else formula_as_text(self.latex), Binding.SUM)


def from_definition(w: Working, criterion: Criterion) -> None:
    """List the numbers that a criterion can depend on, and apply its formula."""
    w.idea = "This criterion is defined by a formula in some of the numbers below."
    w.setting.append(f"Source: {criterion.source}.")
    _ = w.n, w.p, w.p_prime, w.rss, w.tss, w.k  # A symbol is listed when it is first used.
    if not w.model.design.wide:
        meaning = "the full model's estimate of the error variance"
        w.given(r"\hat\sigma^2_k", w.model.design.sigma2_full, meaning)
    formula = Definition(criterion.latex, w.model.score(criterion))
    w.step("Apply the definition.", r"\text{score}", formula)
    w.remark = f"{'Higher' if criterion.higher_is_better else 'Lower'} is better."
