"""What an expression computes: its functions and operators, and what they learn from the cases.

In ``x - x.mean()`` the mean belongs to the model, and must not be taken again on new rows. So
any part of an expression that sums up the cases, rather than giving a value for each, is kept.
"""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from ..arrays import Floats

MOST_COLUMNS = 2_000


@dataclass(frozen=True)
class Block:
    """Several columns that enter a model together. This is what poly(x, 2) gives."""

    values: Floats
    labels: Sequence[str]  #: such as "[1]", to follow the expression's name


@dataclass(frozen=True)
class Factor:
    """Values that stand for groups. This is what C(x) gives."""

    values: Any
    contrasts: Any = None
    levels: Sequence[object] | None = None

    def coding(self, levels: Sequence[object]) -> Block:
        """A row of design columns for each level: by default, indicators of all but the first."""
        contrasts = self.contrasts
        if contrasts is None:
            return Block(np.eye(len(levels))[:, 1:], [f"[T.{level}]" for level in levels[1:]])
        if isinstance(contrasts, type):
            contrasts = contrasts()
        elif isinstance(contrasts, dict | list | np.ndarray):
            contrasts = _look_up("contr").custom(contrasts)
        matrix = contrasts.get_coding_matrix(levels, reduced_rank=True)
        label = contrasts.get_factor_format(levels, reduced_rank=True)
        labels = [label.format(name="", field=column) for column in matrix.columns]
        return Block(matrix.to_numpy(float), labels)


class _Scale:
    """A mean and a spread. As in R, `center` and `scale` may each be true, false or a number."""

    def __init__(self, x: Any, center: Any = True, scale: Any = True, ddof: int = 1) -> None:
        self.mean = np.mean(x) if center is True else float(center)
        if scale is True:
            scale = np.sqrt(np.sum((x - self.mean) ** 2) / (len(x) - ddof))
        self.spread = 1.0 if scale is False else scale

    def __call__(self, x: Any, *arguments: Any, **options: Any) -> Any:
        return (x - self.mean) / self.spread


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

    def __call__(self, x: Any, *arguments: Any, **options: Any) -> Block:
        labels = [name.rpartition(")")[2] for name in self.spec.column_names]
        return Block(np.asarray(self._matrix(x), float)[:, self.first :], labels[self.first :])


def _too_flexible(n_values: int) -> ValueError:
    most = min(n_values - 1, MOST_COLUMNS)
    return ValueError(f"{n_values:,} different values allow from 1 to {most:,} degrees of freedom")


def _natural_spline(x: Any, df: int = 1, knots: Sequence[float] | None = None) -> _Basis:
    """R's ns: the same curves, with knots at the same quantiles, though in another basis."""
    if not 1 <= df <= MOST_COLUMNS:
        raise _too_flexible(len(np.unique(x)))
    inner = np.quantile(x, np.arange(1, df) / df) if knots is None else np.atleast_1d(knots)
    if len(inner) == 0:  # Without a knot, it is a straight line.
        return _Basis("poly", x, 1)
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
    "poly": partial(_Basis, "poly"),
    "bs": partial(_Basis, "bs", extrapolation="extend"),  # beyond the cases, as in R
    "ns": _natural_spline,
    "cr": partial(_Basis, "cr"),
    "cs": partial(_Basis, "cr"),
    "cc": partial(_Basis, "cc"),
    "center": lambda x: _Scale(x, scale=False),
    "scale": _Scale,
    "standardize": partial(_Scale, ddof=0),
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

_OPERATORS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, power: np.multiply(base, 1.0) ** power,  # Integers would overflow.
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Not: np.logical_not,
    ast.Invert: np.logical_not,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda x, choices: pd.Series(x).isin(np.atleast_1d(choices)),
    ast.NotIn: lambda x, choices: ~pd.Series(x).isin(np.atleast_1d(choices)),
}


def _look_up(name: str) -> Any:
    """What a word that is not a column stands for."""
    if name in CONTRASTS:
        from formulaic.transforms import TRANSFORMS

        return TRANSFORMS[name]
    return CONSTANTS[name] if name in CONSTANTS else FUNCTIONS[name]


@dataclass(frozen=True)
class Evaluation:
    """One pass over an expression's tree. What is in `learnt` is used, and the rest is added."""

    columns: Mapping[str, Any]  #: a Series or an array for each alias
    n_rows: int
    learnt: dict[ast.expr, Any]

    def result(self, tree: ast.expr) -> Factor | Block:
        """The value of a whole tree. Text is a factor, and anything else must be numbers."""
        result = self.value(tree)
        values = result.values if isinstance(result, Factor | Block) else result
        if np.shape(values)[:1] != (self.n_rows,):
            raise ValueError("it does not give one value for each case")
        if isinstance(result, Factor | Block):
            return result
        if np.ndim(values) == 2:
            return Block(np.asarray(values, float), [f"[{j}]" for j in range(values.shape[1])])
        column = values if isinstance(values, np.ndarray) else pd.Series(values).infer_objects()
        if column.dtype.kind in "OU":
            return Factor(column)
        if column.dtype.kind not in "biuf":
            raise TypeError("it does not give real numbers. For a span of time, add .dt.days")
        return Block(np.asarray(column, float)[:, None], [""])

    def value(self, node: ast.expr | None) -> Any:
        """The value of one part of the tree. A part may be absent, as in x[:5]."""
        if node is None:
            return None
        if node in self.learnt:
            return self.learnt[node]
        value = self._compute(node)
        if self._is_statistic(node, value):
            self.learnt[node] = value
        return value

    def _compute(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(constant):
                return constant
            case ast.Name(alias) if alias in self.columns:
                column = self.columns[alias]
                return column.astype(float) if column.dtype.kind in "biuf" else column
            case ast.Name(name):
                return _look_up(name)
            case ast.UnaryOp(symbol, operand):
                return _OPERATORS[type(symbol)](self._number(operand))
            case ast.BinOp(left, symbol, right) if type(symbol) in _OPERATORS:
                return _OPERATORS[type(symbol)](self._number(left), self._number(right))
            case ast.BoolOp(symbol, operands):
                return reduce(_OPERATORS[type(symbol)], map(self._number, operands))
            case ast.Compare(first, symbols, others):
                return self._compare(symbols, [self.value(side) for side in (first, *others)])
            case ast.Call():
                return self._call(node)
            case ast.Attribute(owner, attribute):
                return getattr(self.value(owner), attribute)
            case ast.Subscript(owner, index):
                return self.value(owner)[self._as_stored(index)]
            case ast.Slice(lower, upper, step):
                return slice(self.value(lower), self.value(upper), self.value(step))
            case ast.List(items):
                return [self.value(item) for item in items]
            case ast.Tuple(items):
                return tuple(self.value(item) for item in items)
            case ast.Dict(keys, items):
                return dict(zip(map(self.value, keys), map(self.value, items), strict=True))
        raise ValueError("a formula takes only arithmetic, comparisons and functions")

    def _as_stored(self, node: ast.expr) -> Any:
        """A value in which True stays True, as it must in x[flag] and in C(flag)."""
        if isinstance(node, ast.Name) and node.id in self.columns:
            return self.columns[node.id]
        return self.value(node)

    def _number(self, node: ast.expr) -> Any:
        """A value for arithmetic. Left alone, True + True would be True, and "1" * 2 be "11"."""
        value = self.value(node)
        dtype = getattr(value, "dtype", None)
        if dtype is not None and dtype.kind in "OU":
            raise TypeError("it does arithmetic on text")
        return value.astype(float) if dtype is not None and dtype.kind == "b" else value

    def _compare(self, symbols: list[ast.cmpop], sides: list[Any]) -> Any:
        if any(np.any(pd.isna(side)) for side in sides):
            raise ValueError("it compares a value that is undefined, such as the log of -1")
        results = [_OPERATORS[type(s)](sides[i], sides[i + 1]) for i, s in enumerate(symbols)]
        return reduce(np.logical_and, results)

    def _call(self, node: ast.Call) -> Any:
        function = self.value(node.func)
        arguments = [self.value(argument) for argument in node.args]
        options = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if isinstance(function, np.ufunc):
            if len(arguments) != function.nin:  # NumPy would write its result into the extra one.
                raise TypeError(f"{function.__name__} takes {function.nin} argument(s)")
            arguments = [self._number(argument) for argument in node.args]
        if function is Factor and arguments:
            arguments[0] = self._as_stored(node.args[0])
        value = function(*arguments, **options)
        if isinstance(value, _Scale | _Basis):  # It has learnt, and now stands in for the function.
            self.learnt[node.func] = value
            return value(*arguments, **options)
        return value

    def _is_statistic(self, node: ast.expr, value: Any) -> bool:
        if not isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
            return False
        is_data = types.is_scalar(value) or isinstance(value, np.ndarray | pd.Series | pd.Index)
        if not is_data or self.n_rows in np.shape(value):
            return False
        return any(isinstance(n, ast.Name) and n.id in self.columns for n in ast.walk(node))
