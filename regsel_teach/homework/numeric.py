"""Questions whose answers are numbers: worked by hand, or returned by a student's function."""

import math
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..errors import RegselError
from .questions import UNREADABLE, Computed, State, Verdict
from .tolerance import SPARE_DECIMALS, compare, distance, is_right_rounding, unit
from .variant import Draws, Variant

N_DRAWN = 6
MOST_NUMBERS = 100
Arguments = Mapping[str, Any]


def _as_floats(value: Any) -> list[float] | None:
    """The numbers in a scalar, array or Series, with NaN for infinity, or else None."""
    if isinstance(value, float):
        return [float(value) if math.isfinite(value) else math.nan]
    try:
        array = np.asarray(value)
        if array.dtype.kind not in "iufO" or value is None or array.size > MOST_NUMBERS:
            return None
        return [x if math.isfinite(x) else math.nan for x in map(float, array.ravel())]
    except (TypeError, ValueError, OverflowError):
        return None


def _written(values: Sequence[float], decimals: int) -> list[float | None]:
    """Numbers as JSON, which has no NaN."""
    return [None if math.isnan(x) else round(x, decimals + SPARE_DECIMALS) + 0.0 for x in values]


def _read(recorded: Any) -> list[float] | None:
    """The inverse of `_written`, or None if it could not have written this."""
    if not isinstance(recorded, list) or len(recorded) > MOST_NUMBERS:
        return None
    if all(
        x is None or (type(x) in (int, float) and abs(x) < sys.float_info.max) for x in recorded
    ):
        return [math.nan if x is None else float(x) for x in recorded]
    return None


@dataclass(frozen=True, eq=False, kw_only=True)
class Numeric(Computed):
    """A question whose answer is compared to `decimals` decimal places."""

    decimals: int = 3

    def _evaluate(self, rule: Callable[..., Any], variant: Variant) -> list[Any]:
        raise NotImplementedError

    def _expected(self, rule: Callable[..., Any], variant: Variant) -> list[list[float]]:
        """What a rule of the instructor's gives: one list of numbers for each trial."""

        def work() -> list[Any]:
            with np.errstate(all="ignore"):
                results = [_as_floats(result) for result in self._evaluate(rule, variant)]
            if None in results:
                raise RegselError(f"The answer and mistakes of '{self.name}' must give numbers.")
            return results

        return variant.once((self, rule), work)

    def _compare(self, trials: list[list[float]], variant: Variant) -> Verdict:
        def flat(rows: list[list[float]]) -> list[float]:
            return [number for row in rows for number in row]

        right = flat(self._expected(self.answer, variant))
        # The mistakes take time to compute, and cannot matter if the answer is plainly right.
        rules = {} if is_right_rounding(flat(trials), right, self.decimals) else self.mistakes
        wrong = {mistake: flat(self._expected(rule, variant)) for mistake, rule in rules.items()}
        verdict = compare(flat(trials), right, wrong, self.decimals)
        return replace(verdict, feedback=self.takeaway) if verdict.state is State.RIGHT else verdict


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Numeric):
    """A question whose answer is one number.

    Parameters
    ----------
    name, title : str
        What the student types to check it, and a few words for summaries.
    points : float
    hints : sequence of str
        Shown one at a time, the gentlest first.
    takeaway : str
        Shown once the answer is right.
    answer : callable
        Takes the `Variant`, and returns the right number.
    mistakes : dict
        For each `Mistake`, a callable like `answer` that returns what the mistake leads to.
    decimals : int
        How many the question's text asks for. For a count, leave the default.

    Examples
    --------
    >>> Number("q1", "AIC by hand", decimals=2, answer=lambda v: v.model("m").score("aic")).points
    1
    """

    def _evaluate(self, rule: Callable[..., Any], variant: Variant) -> list[Any]:
        return [rule(variant)]

    def _capture(self, answer: Any, variant: Variant) -> float | None:
        values = _as_floats(answer)
        if isinstance(answer, tuple) or values is None or len(values) != 1:
            raise RegselError(
                f"Answer with one number, without quotes or commas, not a {type(answer).__name__}."
            )
        if math.isnan(values[0]):
            raise RegselError("That is not a finite number. Look for a division by 0 or a bad log.")
        return _written(values, self.decimals)[0]

    def _judge(self, recorded: Any, variant: Variant) -> Verdict:
        values = _read([recorded])
        if values is None:
            return UNREADABLE
        verdict = self._compare([values], variant)
        if verdict.state is State.RIGHT or verdict.feedback:
            return verdict
        return Verdict(State.NOT_YET, "That is not the value for your data. Check each step.")


@dataclass(frozen=True, eq=False, kw_only=True)
class Function(Numeric):
    """A function to write or to mend. Its results on the student's own trial inputs are recorded.

    Parameters
    ----------
    inputs : callable
        Takes `Draws`, and returns one trial's arguments by name, in the order in which the
        student's function takes them. Lists are passed as NumPy arrays. `answer`, `mistakes` and
        `starter` take the same arguments, and return a number or an array of up to 100.
    always : list of dict, optional
        Arguments on which every student's function is tried as well, such as edge cases.
    starter : callable, optional
        For a bug to find: what the faulty code computes. That counts as not attempted.

    Examples
    --------
    >>> def inputs(draws):
    ...     return {"k": draws.integer(1, 20)}
    >>> Function("q2", "Count the models", inputs=inputs, answer=lambda k: 2**k).answer(k=3)
    8
    """

    inputs: Callable[[Draws], Arguments]
    always: Sequence[Arguments] = ()
    starter: Callable[..., Any] | None = None

    def trials(self, variant: Variant) -> list[Arguments]:
        """The arguments on which this student's function is tried."""

        def draw() -> list[Arguments]:
            draws = Draws(*variant.seed, self.name)
            return [*(self.inputs(draws) for _ in range(N_DRAWN)), *self.always]

        return variant.once(self, draw)

    def _evaluate(self, rule: Callable[..., Any], variant: Variant) -> list[Any]:
        return [rule(**_fresh(arguments)) for arguments in self.trials(variant)]

    def _capture(self, answer: Any, variant: Variant) -> list[Any] | None:
        if not callable(answer):
            raise RegselError("Give the check your function itself: its name, with no brackets.")
        results = []
        for arguments in self.trials(variant):
            result = _call(answer, arguments)
            if result is ...:
                return None
            values = _as_floats(result)
            if values is None:
                found = f"a {type(result).__name__}, where the question asks for numbers."
                if result is None:
                    found = "None. Does every path through it end in a return statement?"
                raise RegselError(f"With {_describe(arguments)}, your function returned {found}")
            results.append(_written(values, self.decimals))
        return results

    def _judge(self, recorded: Any, variant: Variant) -> Verdict:
        n_trials = len(self.trials(variant))
        if not isinstance(recorded, list) or len(recorded) != n_trials:
            return UNREADABLE
        results = [values for row in recorded if (values := _read(row)) is not None]
        if len(results) != n_trials:
            return UNREADABLE
        verdict = self._compare(results, variant)
        if verdict.state is State.RIGHT:
            return verdict
        if self.starter and not self._misses(results, self.starter, variant):
            return Verdict(State.NOT_ATTEMPTED, "The function still has its bug.")
        misses = self._misses(results, self.answer, variant)
        if verdict.feedback or not misses:
            return verdict
        returned = ", ".join(f"{value:.6g}" for value in results[misses[0]])
        return Verdict(
            State.NOT_YET,
            f"Your function is wrong on {len(misses)} of {n_trials} trials. For instance, with "
            f"{_describe(self.trials(variant)[misses[0]])}, it returned {returned}.",
        )

    def _misses(
        self, results: list[list[float]], rule: Callable[..., Any], variant: Variant
    ) -> list[int]:
        """The trials on which the results differ from a rule's."""
        errors = map(distance, results, self._expected(rule, variant))
        return [trial for trial, error in enumerate(errors) if error >= unit(self.decimals)]


def _fresh(arguments: Arguments) -> dict[str, Any]:
    """Arguments that a function may alter without harm to the next call."""
    return {k: np.array(v) if isinstance(v, list | np.ndarray) else v for k, v in arguments.items()}


def _describe(arguments: Arguments) -> str:
    return ", ".join(
        f"{name} = {value}" if np.size(value) <= 12 else f"{name} of shape {np.shape(value)}"
        for name, value in arguments.items()
    )


def _call(function: Callable[..., Any], arguments: Arguments) -> Any:
    """Call a student's function, turning its exception into a sentence."""
    try:
        with np.errstate(all="ignore"):
            return function(*_fresh(arguments).values())
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[1:]
        place = f" at the line “{frames[0].line}”" if frames and frames[0].line else ""
        raise RegselError(
            f"Your function stopped{place} with {type(error).__name__}: {str(error)[:300]}. "
            f"To see for yourself, call it with {_describe(arguments)}."
        ) from error
