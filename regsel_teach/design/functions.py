"""The functions that a formula may call."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats

MOST_COLUMNS = 2_000


@dataclass(frozen=True)
class Factor:
    """Values that stand for groups. This is what C(x) gives."""

    values: Any
    contrasts: Any = None
    levels: Sequence[object] | None = None


@dataclass(frozen=True)
class Block:
    """Several columns that enter a model together. This is what poly(x, 2) gives."""

    values: Floats
    labels: Sequence[str]  #: such as "[1]", to follow the expression's name


@dataclass(frozen=True)
class Learner:
    """A function that learns from the cases. `learn` returns a function for any other values."""

    learn: Callable[..., Callable[[Any], Any]]


@dataclass(frozen=True)
class _Standardise:
    mean: float
    spread: float

    def __call__(self, x: Any) -> Any:
        return (x - self.mean) / self.spread


def _scale(x: Any, center: Any = True, scale: Any = True, ddof: int = 1) -> _Standardise:
    """As in R, `center` and `scale` may each be true, false or a number."""
    mean = np.mean(x) if center is True else float(center)
    spread = np.sqrt(np.sum((x - mean) ** 2) / (len(x) - ddof)) if scale is True else scale
    return _Standardise(mean, 1.0 if scale is False else spread)


class _Basis:
    """A polynomial or spline basis from formulaic, which remembers its knots and bounds."""

    def __init__(self, function: str, x: Any, *arguments: Any, **options: Any) -> None:
        from formulaic import ModelSpec  # slow to import, and few formulas need it

        n_values = len(np.unique(x))
        sizes = [*arguments[:1], options.get("df"), options.get("degree")]
        if any(isinstance(size, int) and size > min(n_values, MOST_COLUMNS) for size in sizes):
            raise _too_flexible(n_values)  # before a huge basis is built
        self.context = {"arguments": arguments, "options": options}
        formula = f"0 + {function}(x, *arguments, **options)"
        self.spec = ModelSpec(formula=formula, na_action="ignore", output="numpy")
        matrix = self._matrix(x)
        self.spec = matrix.model_spec
        # Columns that add up to 1 repeat the intercept, so the first goes, as a factor's does.
        self.first = int(np.allclose(np.asarray(matrix).sum(axis=1), 1, rtol=0, atol=1e-9))
        if not 0 < matrix.shape[1] - self.first < n_values:  # Some columns would be only rounding.
            raise _too_flexible(n_values)

    def _matrix(self, x: Any) -> Any:
        table = pd.DataFrame({"x": np.asarray(x, float)})
        return self.spec.get_model_matrix(table, context=self.context)

    def __call__(self, x: Any) -> Block:
        labels = [name.rpartition(")")[2] for name in self.spec.column_names]
        return Block(np.asarray(self._matrix(x), float)[:, self.first :], labels[self.first :])


def _too_flexible(n_values: int) -> ValueError:
    most = min(n_values - 1, MOST_COLUMNS)
    return ValueError(f"{n_values:,} different values allow from 1 to {most:,} degrees of freedom")


def _natural_spline(x: Any, df: int = 1, knots: Sequence[float] | None = None) -> _Basis:
    """R's ns: the same curves, with knots at the same quantiles, though in another basis."""
    inner = np.quantile(x, np.arange(1, df) / df) if knots is None else np.atleast_1d(knots)
    return _Basis("cr", x, knots=list(inner))


def _log(x: Any, base: float | None = None) -> Any:
    return np.log(x) if base is None else np.log(x) / np.log(base)


def _statistic(method: str) -> Callable[[Any], Any]:
    """A summary of one column. It takes no second argument, so max(x, 0) is not misread."""

    def statistic(x: Any, /) -> Any:
        return getattr(pd.Series(x), method)()

    statistic.__qualname__ = method
    return statistic


FUNCTIONS: dict[str, Any] = {
    "I": lambda x: x,
    "C": Factor,
    "factor": lambda x, levels=None: Factor(x, levels=levels),
    "log": _log,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "poly": Learner(partial(_Basis, "poly")),
    "bs": Learner(partial(_Basis, "bs", extrapolation="extend")),  # beyond the cases, as in R
    "ns": Learner(_natural_spline),
    "cr": Learner(partial(_Basis, "cr")),
    "cs": Learner(partial(_Basis, "cr")),
    "cc": Learner(partial(_Basis, "cc")),
    "center": Learner(lambda x: _scale(x, scale=False)),
    "scale": Learner(_scale),
    "standardize": Learner(partial(_scale, ddof=0)),
    "ifelse": lambda test, yes, no: np.where(test, yes, no),
    "pmin": np.minimum,
    "pmax": np.maximum,
    "c": lambda *values: list(values),
    "sd": _statistic("std"),
    **{name: _statistic(name) for name in ("mean", "median", "var", "min", "max", "sum")},
    **{name: getattr(np, name) for name in ("log2", "log10", "log1p", "exp2", "sin", "cos")},
    **{name: getattr(np, name) for name in ("tan", "floor", "round", "sign", "quantile")},
}
CONSTANTS = {"np": np, "pi": np.pi, "TRUE": True, "FALSE": False, "float": float, "int": int}
#: Ways to code a factor, which formulaic supplies.
CONTRASTS = ("contr", "Treatment", "Sum", "Helmert", "Diff", "Poly")


def look_up(name: str) -> Any:
    """What a word that is not a column stands for."""
    if name in CONTRASTS:
        from formulaic.transforms import TRANSFORMS

        return TRANSFORMS[name]
    return CONSTANTS[name] if name in CONSTANTS else FUNCTIONS[name]
