"""From a formula and a table to a matrix, beside formulaic, which checks no column."""

import formulaic
import numpy as np

from regsel_teach.design.frame import model_frame

from ..samples import correlated
from .timing import compare, seconds


def run():
    small = correlated(100, 10)
    for work, formula, data, calls in [
        ("100 cases of 10 predictors", "y ~ .", small, 50),
        ("200 cases of 40 predictors", "y ~ .", correlated(200, 40), 20),
        ("logarithms", "log(y) ~ log(x1) + log(x2) + log(x3)", np.exp(small), 50),
        ("a factor and its interaction", "y ~ g * x1", small.assign(g=list("abcd") * 25), 20),
        ("a million cases of 15 predictors", "y ~ .", correlated(1_000_000, 15), 1),
    ]:
        ours = each(calls, lambda *given: model_frame(*given).matrix(), formula, data)
        compare(work, ours, "formulaic", each(calls, formulaic.model_matrix, formula, data), 2)


def each(calls, build, formula, data):
    return seconds(lambda: [build(formula, data) for _ in range(calls)], 3) / calls
