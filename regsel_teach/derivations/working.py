"""A derivation while it is being written: one model's symbols, and the steps so far."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Numbers
from ..display import format_terms
from ..scores.model import Model
from .derivation import Derivation, Step
from .expressions import Expression, Symbol


def weighted(model: Model, differences: Floats) -> Floats:
    """Each case's difference times the root of its case weight, as sums of squares need it."""
    weights = model.design.problem.case_weights
    return differences if weights is None else differences * np.sqrt(weights)


class Working:
    """Each symbol that a derivation uses is listed, with its meaning, above the steps."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.setting = [f"Model: {model.design.response} ~ {format_terms(model.terms)}."]
        if model.design.problem.case_weights is not None:
            self.setting.append(
                "Each case's errors are multiplied by the root of its case weight, and densities "
                "are for errors on that scale."
            )
        self.idea = self.remark = ""
        self.why_undefined = "Its formula has no value here."
        self.symbols: list[tuple[Symbol, str]] = []
        self.steps: list[Step] = []
        self.case = 0

    def given(self, latex: str, value: Numbers, meaning: str) -> Symbol:
        """Introduce a number that needs no working."""
        symbol = Symbol(latex, value)
        shown = Symbol(latex, value[self.case]) if np.ndim(value) else symbol
        self.symbols.append((shown, meaning))
        return symbol

    def step(self, reason: str, name: str, *forms: Expression, defined: bool = True) -> Symbol:
        """Give a name to some equal forms, and return the name for use in later steps."""
        symbol = Symbol(name, forms[-1].value if defined else math.nan)
        self.steps.append(Step(reason, symbol, forms, symbol.value, case=self.case))
        return symbol

    def approximate(self, reason: str, exact: Expression, *forms: Expression) -> None:
        """Replace `exact` by some equal forms, and show what that costs."""
        self.steps.append(Step(reason, exact, forms, forms[-1].value, True, self.case))

    def follow_case(self, badness: Numbers, description: str) -> None:
        """Show the numbers of the case with the largest `badness`, or of one that is undefined."""
        self.case = int(np.argmax(badness))
        label = self.model.design.cases.index[self.case]
        self.setting.append(f"Case i is the row labelled {label}, {description}.")

    def finish(self, title: str, value: Numbers) -> Derivation:
        """Close the derivation of `value`, which comes from the code that makes the tables.

        The last step keeps its own result, so that the two can be compared.
        """
        steps = tuple(self.steps)
        if math.isnan(value):
            self.remark = f"The result is undefined, so it can never win. {self.why_undefined}"
            # Rounding can leave a huge number where the exact formula divides by zero.
            steps = (*steps[:-1], replace(steps[-1], values=value))
        setting, given = tuple(self.setting), tuple(self.symbols)
        return Derivation(title, setting, self.idea, given, steps, self.remark, float(value))

    @cached_property
    def n(self) -> Symbol:
        return self.given("n", self.model.design.n_cases, "the number of cases")

    @cached_property
    def k(self) -> Symbol:
        return self.given("k", self.model.design.n_predictors, "the candidate predictor columns")

    @cached_property
    def p(self) -> Symbol:
        return self.given("p", self.model.size, "the model's predictor columns")

    @cached_property
    def p_prime(self) -> Symbol:
        return self.given("p'", self.model.size + 1, "the model's coefficients, with the intercept")

    @cached_property
    def rss(self) -> Symbol:
        return self.given(r"\mathrm{RSS}", self.model.rss, "the model's residual sum of squares")

    @cached_property
    def tss(self) -> Symbol:
        meaning = "the sum of squares of the response about its mean"
        return self.given(r"\mathrm{TSS}", self.model.design.tss, meaning)

    @cached_property
    def full_variance(self) -> Symbol:
        """σ̂²ₖ, which takes a step of its own when it is first used."""
        design, n, k = self.model.design, self.n, self.k
        rss_k = design.sigma2_full * (design.n_cases - design.n_predictors - 1)
        rss = self.given(r"\mathrm{RSS}_k", rss_k, "the residual sum of squares with all of them")
        return self.step(
            r"Estimate the error variance $\sigma^2$ once, from the model with every candidate. "
            "This assumes that the full model has every predictor that matters. If it lacks one, "
            "the estimate is too large. Every model is compared with this one estimate.",
            r"\hat\sigma^2_k",
            rss / (n - k - 1),
        )

    @cached_property
    def variance(self) -> Symbol:
        """σ̂²ₚ, which takes a step of its own when it is first used."""
        n, p_prime, rss = self.n, self.p_prime, self.rss
        return self.step(
            "If the model has every predictor that matters, RSS averages "
            r"$(n - p')\sigma^2$, where $\sigma^2$ is the error variance. So dividing by $n - p'$ "
            r"gives the model's own unbiased estimate of $\sigma^2$.",
            r"\hat\sigma^2_p",
            rss / (n - p_prime),
        )
