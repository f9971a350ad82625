"""Compute an expression, and remember whatever it learns from the cases.

In ``x - x.mean()`` the mean belongs to the model, and must not be taken again on new rows. So
any part of an expression that sums up the cases, rather than giving a value for each, is kept.
"""

import ast
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from .functions import Factor, Learner, look_up

_ARITHMETIC: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: lambda base, power: np.multiply(base, 1.0) ** power,  # Integers would overflow.
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: np.logical_not,
    ast.Invert: np.logical_not,
}
_COMPARISONS = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda x, choices: pd.Series(x).isin(np.atleast_1d(choices)),
    ast.NotIn: lambda x, choices: ~pd.Series(x).isin(np.atleast_1d(choices)),
}


@dataclass
class Evaluation:
    """One pass over an expression's tree. What is in `learnt` is used, and the rest is added."""

    columns: Mapping[str, Any]  #: a Series or an array for each alias
    n_rows: int
    learnt: dict[ast.expr, Any] = field(default_factory=dict)
    #: Whether it met a method or a NumPy function, which may look at other rows, as rank does.
    may_mix_rows: bool = False

    def value(self, node: ast.expr) -> Any:
        """The value of one part of the tree."""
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
                return look_up(name)
            case ast.UnaryOp(symbol, operand):
                return _ARITHMETIC[type(symbol)](self._number(operand))
            case ast.BinOp(left, symbol, right) if type(symbol) in _ARITHMETIC:
                return _ARITHMETIC[type(symbol)](self._number(left), self._number(right))
            case ast.BoolOp(symbol, operands):
                join = np.logical_and if isinstance(symbol, ast.And) else np.logical_or
                return reduce(join, map(self._number, operands))
            case ast.Compare(first, symbols, others):
                return self._compare(symbols, [self.value(side) for side in (first, *others)])
            case ast.Call():
                return self._call(node)
            case ast.Attribute(owner, attribute):
                self.may_mix_rows = True
                return getattr(self.value(owner), attribute)
            case ast.Subscript(owner, index):
                self.may_mix_rows = True
                return self.value(owner)[self._as_stored(index)]
            case ast.Slice(lower, upper, step):
                return slice(*(part and self.value(part) for part in (lower, upper, step)))
            case ast.List(items):
                return [self.value(item) for item in items]
            case ast.Tuple(items):
                return tuple(self.value(item) for item in items)
            case ast.Dict(keys, items):
                return {
                    k and self.value(k): self.value(v) for k, v in zip(keys, items, strict=True)
                }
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
        results = [_COMPARISONS[type(s)](sides[i], sides[i + 1]) for i, s in enumerate(symbols)]
        return reduce(np.logical_and, results)

    def _call(self, node: ast.Call) -> Any:
        function = self.value(node.func)
        arguments = [self.value(argument) for argument in node.args]
        options = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if isinstance(function, np.ufunc):
            if len(arguments) != function.nin:  # NumPy would write its result into the extra one.
                raise TypeError(f"{function.__name__} takes {function.nin} argument(s)")
            arguments = [self._number(argument) for argument in node.args]
        if isinstance(function, Learner):
            function = self.learnt[node.func] = _Learnt(function.learn(*arguments, **options))
        if function is Factor and arguments:
            arguments[0] = self._as_stored(node.args[0])
        return function(*arguments, **options)

    def _is_statistic(self, node: ast.expr, value: Any) -> bool:
        if not isinstance(node, ast.Call | ast.Attribute | ast.Subscript):
            return False
        is_data = types.is_scalar(value) or isinstance(value, np.ndarray | pd.Series | pd.Index)
        if not is_data or self.n_rows in np.shape(value):
            return False
        return any(isinstance(n, ast.Name) and n.id in self.columns for n in ast.walk(node))


@dataclass(frozen=True)
class _Learnt:
    """Stands in for a `Learner` once it has learnt. Its other arguments have done their work."""

    transform: Any

    def __call__(self, x: Any, *arguments: Any, **options: Any) -> Any:
        return self.transform(x)
