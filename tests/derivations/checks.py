"""What must hold of every derivation."""

import math
import re

import numpy as np
import pytest

import regsel_teach as rt
from regsel_teach.derivations.catalogue import TOPICS

from .calculator import calculate, rounding_allowance

EVERYTHING = [*rt.CRITERIA, *TOPICS]
GCV = rt.Criterion(
    "gcv",
    "GCV",
    False,
    r"\frac{n \, \mathrm{RSS}}{(n - p')^2}",
    "a textbook",
    lambda fit: fit.n_cases * fit.rss / fit.residual_df**2,
)


def derive_anything(what, model, against, **prior):
    if what in ("kullback_leibler", "log_bayes_factor", "log_pseudo_bayes_factor"):
        return rt.derive(what, model, against=against)
    if what in ("mu_alpha", "posterior", "theorem_2_1"):
        return rt.derive(what, model, **prior)
    return rt.derive(what, model, alpha=3.5) if what == "fpe_alpha" else rt.derive(what, model)


def check_arithmetic(derivation):
    """Every form in a step equals the next, and the printed numbers give the printed result."""
    # The steps compute their own result, and the value comes from the code that makes the tables.
    value = pytest.approx(derivation.value, rel=1e-8, abs=1e-10, nan_ok=True)
    assert derivation.steps[-1].result == value
    for step in derivation.steps:
        assert step.reason and step.formula and step.numbers
        if math.isnan(step.result):
            continue
        for form in step.forms:
            np.testing.assert_allclose(form.value, step.values, rtol=1e-8, atol=1e-11)
        if "⋯" not in step.numbers:
            error = abs(calculate(step.numbers) - step.result)
            assert error <= 2 * rounding_allowance(step.numbers) + 1e-13, step


def check_plain_text(derivation):
    text = repr(derivation)
    assert not re.search(r"[\\{}$]|\bnan\b|\binf\b", text), text
    assert text.count("(") == text.count(")")
    assert max(map(len, text.splitlines())) <= 88
