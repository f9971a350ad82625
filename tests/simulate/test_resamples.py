"""The bootstrap and cross-validation, against plain loops over the same resamples."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from tests.samples import correlated
from tests.simulate import direct


def plain(n, k, largest=None):
    data = correlated(n, k, seed=1, n_true=2)
    x = data.drop(columns="y").to_numpy()
    candidates = {tuple(f"x{j + 1}" for j in s): s for s in direct.subsets(k, largest)}
    return "y ~ .", data, {"max_size": largest}, x, candidates


def with_factor(levels):
    """A factor, an interaction, a forced term, a size cap and a missing value."""
    data = correlated(len(levels) + 1, 2, seed=2).assign(g=[*levels, None])
    data["y"] += 2 * (data["g"] == "b")
    rows = data.dropna()
    x = np.c_[rows.x1, rows.x2, rows.g == "b", rows.g == "c", rows.x1 * rows.x2]
    candidates = {
        ("x1",): [0],
        ("x1", "x2"): [0, 1],
        ("x1", "g"): [0, 2, 3],
        ("x1", "x2", "g"): [0, 1, 2, 3],
        ("x1", "x2", "x1:x2"): [0, 1, 4],
    }
    return "y ~ x1 + x2 + g + x1:x2", data, {"force": "x1", "max_size": 4}, x, candidates


PROBLEMS = {
    "plain": plain(20, 4),
    "capped": plain(40, 15, 1),
    "wide": plain(14, 16, 1),
    "factor": with_factor("abc" * 8),
    "rare level": with_factor("ab" * 12 + "c"),
    "rare first level": with_factor("bc" * 12 + "a"),
}
CASES = [(name, "bic") for name in PROBLEMS] + [("plain", "cp"), ("capped", "cp")]


def pick(criterion, x, y, candidates):
    return min(candidates, key=lambda terms: direct.loss(criterion, x, y, candidates[terms]))


@pytest.mark.parametrize(("problem", "criterion"), CASES)
def test_bootstrap_frequencies(problem, criterion):
    formula, data, options, x, candidates = PROBLEMS[problem]
    y, rng = data.dropna()["y"].to_numpy(), np.random.default_rng(7)
    draws = [rng.integers(len(y), size=len(y)) for _ in range(40)]
    times = Counter(pick(criterion, x[rows], y[rows], candidates) for rows in draws)
    result = rt.simulate.bootstrap(formula, data, criterion, resamples=40, seed=7, **options)
    frequencies = dict(zip(result.table["terms"], result.table["frequency"], strict=True))
    assert frequencies == {terms: count / 40 for terms, count in times.items()}
    assert result.winner_frequency == times[pick(criterion, x, y, candidates)] / 40
    for term, frequency in result.inclusion["frequency"].items():
        assert frequency == sum(count for terms, count in times.items() if term in terms) / 40
    missed = sum(len(y) - 1 not in rows for rows in draws) if "rare" in problem else 0
    assert result.n_deficient == missed
    assert ("rare level was missed" in repr(result)) == bool(missed)


@pytest.mark.parametrize(("problem", "criterion"), [*CASES, ("plain", "press")])
def test_cross_validated_errors(problem, criterion):
    formula, data, options, x, candidates = PROBLEMS[problem]
    y, rng = data.dropna()["y"].to_numpy(), np.random.default_rng(3)
    winner, errors, n_lost = candidates[pick(criterion, x, y, candidates)], [], 0
    for _ in range(3):
        fold, misses = rng.permutation(len(y)) % 4, np.empty((len(y), 3))
        for test in (fold == f for f in range(4)):
            chosen = candidates[pick(criterion, x[~test], y[~test], candidates)]
            for method, columns in enumerate([winner, chosen, []]):
                coefficients = direct.least_squares(x[~test][:, columns], y[~test])[0]
                guess = direct.with_intercept(x[test][:, columns]) @ coefficients
                misses[test, method] = y[test] - guess
                if "rare" in problem and test[-1] and 3 in columns:
                    misses[-1, method] = np.nan
        errors.append(pd.DataFrame(misses**2).dropna().mean())
        n_lost += np.isnan(misses).any()
    result = rt.simulate.cross_validate(
        formula, data, criterion, folds=4, repeats=3, seed=3, **options
    )
    assert result.table["mse"].tolist() == pytest.approx(pd.DataFrame(errors).mean().tolist())
    assert result.standard_errors["mse"].tolist() == pytest.approx(pd.DataFrame(errors).sem())
    assert bool(n_lost) == ("rare" in problem) == (f"row: {n_lost} of the 75" in repr(result))


def test_holding_the_winner_fixed_case_by_case_is_press():
    steam = rt.load_dataset("steam")
    press = rt.all_subsets("steam ~ .", steam).best("aic").score("press")
    mse = rt.simulate.cross_validate("steam ~ .", steam, folds=25).table["mse"]
    assert mse["winner, held fixed"] == pytest.approx(press / 25)


@pytest.mark.parametrize("criterion", ["aic", "cp", "press"])
def test_a_fold_counts_even_if_the_other_cases_fit_perfectly(criterion):
    """Only one case is off the line, and its error of 5 is what the estimate must not miss."""
    data = correlated(20, 3)
    data["y"] = data["x1"] + 5 * (data.index == 3)
    x, y = data.drop(columns="y").to_numpy(), data["y"].to_numpy()
    candidates = {columns: list(columns) for columns in map(tuple, direct.subsets(3))}
    errors = [5.0]
    for case in data.index.drop(3):
        others = data.index != case
        chosen = candidates[pick(criterion, x[others], y[others], candidates)]
        coefficients = direct.least_squares(x[others][:, chosen], y[others])[0]
        errors.append(y[case] - (direct.with_intercept(x[[case]][:, chosen]) @ coefficients)[0])
    mse = rt.simulate.cross_validate("y ~ .", data, criterion, folds=20).table["mse"]
    assert mse["selection in each fold"] == pytest.approx(np.mean(np.square(errors)))


def test_resamples_that_fit_perfectly_are_set_aside_and_counted():
    data, rng = correlated(9, 3), np.random.default_rng(0)
    too_few = sum(len(set(rng.integers(9, size=9))) <= 4 for _ in range(500))
    result = rt.simulate.bootstrap("y ~ .", data, resamples=500)
    assert result.n_set_aside == too_few > 0
    assert result.table["frequency"].sum() == pytest.approx(1)
    assert f"compare the models: {too_few} more" in repr(result)


def test_a_resample_with_a_constant_response_is_set_aside():
    data, rng = correlated(20, 2).assign(y=[1.0, 2.0] + [0.0] * 18), np.random.default_rng(0)
    constant = sum(rng.integers(20, size=20).min() > 1 for _ in range(200))
    assert rt.simulate.bootstrap("y ~ .", data, resamples=200).n_set_aside == constant > 0


def test_units_and_ill_conditioning_change_nothing():
    data = correlated(30, 2).assign(t=np.arange(30.0))
    data["y"] += (data["t"] / 15) ** 2
    moved = data.assign(t=data["t"] + 1990, y=data["y"] * 1e100)
    formula, options = "y ~ x1 + x2 + I(t) + I(t**2) + I(t**3)", {"force": ["I(t)", "I(t**2)"]}
    ours, theirs = (rt.simulate.bootstrap(formula, d, **options) for d in (data, moved))
    pd.testing.assert_frame_equal(ours.table, theirs.table)
    assert theirs.n_deficient == 0
    ours, theirs = (rt.simulate.cross_validate(formula, d, **options) for d in (data, moved))
    pd.testing.assert_frame_equal(ours.table * [1e200, 1e200, 1], theirs.table)


@pytest.mark.parametrize(
    ("call", "shape", "options", "message"),
    [
        ("bootstrap", (20, 3), {"criterion": "press"}, "copies"),
        ("bootstrap", (10, 8), {}, "biased few"),
        ("bootstrap", (20, 3), {"resamples": 0}, "resamples"),
        ("bootstrap", (40, 18), {"resamples": 100_000}, "fewer resamples"),
        ("bootstrap", (10, 12), {"criterion": "cp", "max_size": 2}, "σ̂ₖ"),
        ("cross_validate", (8, 3), {}, "cannot fill 10 folds"),
        ("cross_validate", (12, 8), {"folds": 2, "max_size": 2, "criterion": "cp"}, "σ̂ₖ"),
        ("cross_validate", (20, 3), {"folds": 1}, "folds"),
    ],
)
def test_what_cannot_be_done_is_explained(call, shape, options, message):
    with pytest.raises(rt.RegselError, match=message):
        getattr(rt.simulate, call)("y ~ .", correlated(*shape), **options)
