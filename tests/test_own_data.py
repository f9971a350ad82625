"""Awkward data gets the right answer or a message that names the cause, from every way in.

Expected values come from `numpy.linalg.lstsq` on columns that are built here by hand.
"""

import json
import re
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import regsel_teach as rt
from regsel_teach.commands import main
from regsel_teach.design.expressions import quote

from .samples import correlated, direct_rss

WAYS = ["all_subsets", "best_subsets", "best_model", "stepwise", "emc", "metropolis"]
WAYS += ["select", "select --large"]
ODD_NAMES = ["Cost ($)", "op.days", "50%", "class", "température", "<b>", "a`b", "=1+1"]
pytestmark = pytest.mark.filterwarnings("ignore::regsel_teach.ConvergenceWarning")


def row_of(model):
    return pd.DataFrame([{"terms": model.terms, "size": model.size, "rss": model.rss}])


class Search:
    """One way in. A call gives the models that it found, and leaves what it shows in `shown`."""

    def __init__(self, way, folder):
        self.way, self.file = way, folder / "data.csv"
        self.first_row = 2 if way.startswith("select") else 0

    def __call__(self, formula, data, **limits):
        if self.way.startswith("select"):
            return self.command(formula, data, **limits)
        if self.way == "best_subsets":
            table = rt.best_subsets(formula, data, **limits)
            self.shown = repr(rt.show(table))
            return table
        if self.way == "all_subsets":
            result = rt.all_subsets(formula, data, **limits)
            table, self.model = result.table("bic"), result.best("bic")
        elif self.way == "best_model":
            result = self.model = rt.best_model(formula, data, "bic", **limits)
            table = row_of(result)
        elif self.way == "stepwise":
            result = rt.stepwise(formula, data, "bic", "forward", **limits)
            table, self.model = row_of(result.best), result.best
        else:
            prior = {"mu": 0.1} if data.shape[1] >= len(data) else {"alpha": 4}
            result = rt.sample_models(formula, data, method=self.way, draws=400, **prior, **limits)
            table, self.model = result.scored.table(np.arange(len(result.scored))), result.best
        self.shown = repr(result)
        return table

    def command(self, formula, data, force=(), max_size=None):
        data.to_csv(self.file, index=False)
        words = [*self.way.split(), str(self.file), "--formula", formula, "--format", "json"]
        words += [f"--force={term}" for term in force]
        words += [f"--max-size={max_size}"] * (max_size is not None)
        result = CliRunner().invoke(main, words, catch_exceptions=False)
        if result.exit_code:
            raise rt.RegselError(result.stderr)
        answer = json.loads(result.stdout)
        self.shown = f"{answer['n_dropped']} dropped {answer['inclusion']} {answer['notes']}"
        return pd.DataFrame(answer["best_by_size"]).assign(terms=lambda t: t.terms.map(tuple))


@pytest.fixture(params=WAYS)
def search(request, tmp_path):
    return Search(request.param, tmp_path)


@pytest.fixture
def data():
    rng = np.random.default_rng(4)
    table = pd.DataFrame(rng.uniform(1, 3, (40, 3)), columns=["a", "b", "c"])
    return table.assign(y=3 * table.a - 2 * table.b + rng.normal(0, 0.3, 40))


def check(found, blocks, y, allowed=lambda terms: True, most=None, tolerance=1e-9):
    """Every model found is allowed and rightly scored, and BIC's true choice is among them."""
    n, truth = len(y), {}
    for n_terms in range((most or len(blocks)) + 1):
        for terms in filter(allowed, map(frozenset, combinations(blocks, n_terms))):
            x = np.column_stack([np.empty((n, 0)), *(blocks[term] for term in terms)])
            truth[terms] = x.shape[1], direct_rss(x.astype(float), np.asarray(y))
    for terms, size, rss in found[["terms", "size", "rss"]].to_numpy():
        assert (size, rss) == pytest.approx(truth[frozenset(terms)], rel=tolerance, abs=0)
    best = min(truth, key=lambda terms: n * np.log(truth[terms][1]) + truth[terms][0] * np.log(n))
    assert best in set(map(frozenset, found.terms))
    return best


def test_incomplete_cases_are_dropped_once_and_counted(search, data):
    data.loc[[3, 7], "c"] = data.loc[[7, 11], "y"] = np.nan
    kept = data.drop(index=[3, 7, 11])
    found = search("y ~ a + b + c", data.assign(unused=np.nan))
    assert "c" not in check(found, dict(kept[["a", "b", "c"]]), kept.y)
    assert "3 dropped" in search.shown
    if hasattr(search, "model"):
        assert search.model.fit().resid.index.equals(kept.index)


@pytest.mark.parametrize("levels", [["north", "east", "west"], ["z", "y", "x"]])
def test_a_factor_enters_whole_however_it_is_coded(search, data, levels):
    group = np.arange(40) % 3
    data = data.assign(g=np.array(levels)[group], y=data.y + (group == 1))
    blocks = {**data[["a", "b", "c"]], "g": np.c_[group == 1, group == 2]}
    assert "g" in check(search("y ~ .", data), blocks, data.y)


def test_an_interaction_needs_its_main_effects(search, data):
    data["y"] += 3 * data.a * data.b - 3 * data.a + 2 * data.b
    blocks = {**data[["a", "b", "c"]], "a:b": data.a * data.b}
    found = search("y ~ a*b + c", data)
    assert "a:b" in check(found, blocks, data.y, lambda t: "a:b" not in t or {"a", "b"} <= t)


def test_every_forced_term_is_in_every_model(search, data):
    found = search("y ~ .", data, force=["c", "b"])
    check(found, dict(data[["a", "b", "c"]]), data.y, lambda terms: {"b", "c"} <= terms)


@pytest.mark.parametrize(
    ("term", "value"), [("log(b)", 0), ("log(b)", -1), ("sqrt(b)", -1), ("b", np.inf)]
)
def test_an_impossible_value_is_located_and_not_dropped(search, data, term, value):
    data.loc[[5, 9], "b"] = value
    rows = f"rows {5 + search.first_row} and {9 + search.first_row}"
    with pytest.raises(rt.RegselError, match=f"'{re.escape(term)}'.*{rows}"):
        search(f"y ~ a + {term}", data)


def test_a_stray_cell_is_located(search, data):
    data["b"] = data.b.astype(object).mask(data.index == 6, "1.2.3")
    with pytest.raises(rt.RegselError, match=rf"'b'.*'1\.2\.3' in row {6 + search.first_row}"):
        search("y ~ .", data)


DAYS = pd.date_range("2024-01-01", periods=40)
REFUSED = {
    "copy": (lambda d: d.b, "'z' is an exact linear function of 'b' "),
    "sum": (lambda d: d.a + 2 * d.c + 1, "'z' is an exact linear function of 'a' and 'c' "),
    "the response again": (lambda d: 2 * d.y, "'y', is fitted perfectly by 'z',"),
    "perfect fit": (lambda d: d.y - d.a, "fitted perfectly by 'a' and 'z',"),
    "row number": (lambda d: d.index + 1, "'z' looks like a row number.*Exclude.*keep"),
    "name": (lambda d: "firm " + d.index.astype(str), "'z'.*a name.*Exclude"),
    "date": (lambda d: DAYS, "'z' holds dates.*Exclude.*keep"),
    "date as text": (lambda d: DAYS.strftime("%d/%m/%Y"), "'z' holds dates"),
    "date as a number": (lambda d: DAYS.strftime("%Y%m%d").astype(int), "'z' looks like a date"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_column_that_is_no_predictor_is_named(search, data, kind):
    column, message = REFUSED[kind]
    with pytest.raises(rt.RegselError, match=message):
        search("y ~ .", data.assign(z=column))


@pytest.mark.parametrize(
    ("value", "message"),
    [(7.5, "same value.*'z'"), ("north", "'z' has the same value"), (np.nan, "'z' lacks 40")],
)
def test_a_constant_or_empty_column_is_left_out_unless_it_is_named(search, data, value, message):
    check(search("y ~ .", data.assign(z=value)), dict(data[["a", "b", "c"]]), data.y)
    assert re.search(r"Left out as (constant|empty): 'z'", search.shown)
    with pytest.raises(rt.RegselError, match=message):
        search("y ~ . + z", data.assign(z=value))


def test_a_dropped_case_does_not_disguise_a_row_number(search, data):
    with pytest.raises(rt.RegselError, match="'z' looks like a row number"):
        search("y ~ .", data.assign(z=data.index + 1, a=data.a.drop(5)))


def test_truth_values_with_gaps_are_a_predictor(search, data):
    data["z"] = [True, False, None, True] * 10
    kept = data.dropna()
    check(search("y ~ .", data), dict(kept.drop(columns="y")), kept.y)


def test_a_row_number_can_be_kept_or_excluded(search, data):
    data["z"] = data.index + 1
    check(search("y ~ . + z", data), dict(data[["a", "b", "c", "z"]]), data.y)
    check(search("y ~ . - z", data), dict(data[["a", "b", "c"]]), data.y)


@pytest.mark.parametrize(
    ("formula", "limits", "message"),
    [
        ("y ~ a + y", {}, "response, 'y', is among the predictors"),
        ("y ~ a + b - 1", {}, "intercept"),
        ("y ~ 0 + a + b", {}, "intercept"),
        ("y ~ a + a:b", {}, "'a:b' may enter a model only with 'b'"),
        ("y ~ a + a^2", {}, r"write I\(a\^2\)"),
        ("y ~ a + hieght", {}, "Did you mean 'height'"),
        ("y ~ . - hieght", {}, "Did you mean 'height'"),
        ("y ~ .", {"force": ["hieght"]}, "Did you mean 'height'"),
        ("y ~ .", {"force": ["a", "b"], "max_size": 1}, "max.size.2 or more"),
    ],
)
def test_a_faulty_request_is_explained(search, data, formula, limits, message):
    with pytest.raises(rt.RegselError, match=message):
        search(formula, data.rename(columns={"c": "height"}), **limits)


def exact_rss(columns, y):
    """Gram–Schmidt in rational numbers, so with no rounding at all."""
    rest = [np.array([Fraction(v) for v in c]) for c in [[1] * len(y), *columns, y]]
    while len(rest) > 1:
        first, *rest = rest
        rest = [column - first * (first @ column) / (first @ first) for column in rest]
    return float(rest[0] @ rest[0])


def test_a_raw_year_and_its_powers_are_only_ill_conditioned(search, data):
    year = np.arange(1981, 2021)
    data = pd.DataFrame({"year": year, "y": data.y + (year - 1995) ** 2 + (year - 1995) ** 3 / 50})
    columns = {"year": year, "I(year**2)": year**2, "I(year**3)": year**3}
    found = search("y ~ " + " + ".join(columns), data, force=["year"])
    assert found["size"].max() == 3
    for terms, rss in zip(found.terms, found.rss, strict=True):
        expected = exact_rss([columns[term].tolist() for term in terms], data.y)
        assert rss == pytest.approx(expected, rel=1e-7)


def test_more_predictors_than_cases_needs_max_size(search):
    wide = correlated(12, 14, seed=1, n_true=1).assign(y=lambda d: d.y + 5 * d.x3 + 3 * d.x9)
    if search.way != "stepwise":  # which goes forward, and stops in time
        with pytest.raises(rt.RegselError, match=r"max.size.10 or less"):
            search("y ~ .", wide)
    check(search("y ~ .", wide, max_size=2), dict(wide.drop(columns="y")), wide.y, most=2)


@pytest.mark.parametrize(
    "call",
    [
        lambda wide: rt.all_subsets("y ~ .", wide, max_size=2).best("cp"),
        lambda wide: rt.all_subsets("y ~ .", wide, max_size=2).posterior(alpha=2),
        lambda wide: rt.best_subsets("y ~ .", wide, "cp", max_size=2),
        lambda wide: rt.best_model("y ~ .", wide, rt.fpe_alpha(3), max_size=2),
        lambda wide: rt.stepwise("y ~ .", wide, "srss", "forward", max_size=2),
        lambda wide: rt.sample_models("y ~ .", wide, alpha=2, max_size=2),
    ],
)
def test_what_needs_the_full_models_variance_says_so(call):
    with pytest.raises(rt.RegselError, match=r"σ̂ₖ.*fits perfectly"):
        call(correlated(12, 14))


CHOOSERS = [
    lambda data, criterion: rt.all_subsets("y ~ .", data).best(criterion),
    lambda data, criterion: rt.best_model("y ~ .", data, criterion),
    lambda data, criterion: rt.stepwise("y ~ .", data, criterion, "forward").best,
]


@pytest.mark.parametrize("choose", CHOOSERS)
def test_an_undefined_score_never_wins(choose, data):
    # With 5 cases and 3 predictors, AICc's correction has a negative denominator.
    assert choose(data.head(5), "aicc").size < 2
    lone = data.assign(lone=data.index == 0, y=data.y + 50 * (data.index == 0))
    assert "lone" in choose(lone, "aic").terms
    with pytest.warns(UserWarning, match="'lone' cannot do that for row 0"):
        assert "lone" not in choose(lone, "press").terms


@pytest.mark.parametrize(
    "call",
    [
        lambda data: rt.all_subsets("y ~ .", data).best("bicc"),
        lambda data: rt.best_subsets("y ~ .", data, "bicc"),
        lambda data: rt.best_model("y ~ .", data, "bicc"),
        lambda data: rt.stepwise("y ~ .", data, "bicc"),
    ],
)
def test_a_mistyped_criterion_gets_the_nearest(call, data):
    with pytest.raises(rt.RegselError, match="Did you mean 'bic'"):
        call(data)


@pytest.mark.parametrize(
    ("prior", "message"),
    [
        ({"mu": 0}, "between 0 and 1"),
        ({"mu": 1.5}, "between 0 and 1"),
        ({"mu": np.nan}, "finite"),
        ({"alpha": np.nan}, "finite"),
        ({"alpha": 2, "mu": 0.5}, "both"),
    ],
)
def test_an_impossible_prior_is_refused(data, prior, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.all_subsets("y ~ .", data).posterior(**prior)
    with pytest.raises(rt.RegselError, match=message):
        rt.sample_models("y ~ .", data, **prior)


@pytest.fixture
def odd():
    return correlated(60, 8, n_true=8).set_axis([*ODD_NAMES, "y (m²)"], axis="columns")


def test_odd_names_work_and_appear_as_typed(search, odd):
    response = quote("y (m²)")
    found = search(f"{response} ~ .", odd, force=["50%", "<b>"])
    check(found, dict(odd[ODD_NAMES]), odd["y (m²)"], lambda terms: {"50%", "<b>"} <= terms)
    assert all(name in search.shown for name in ODD_NAMES)
    named = search(f"{response} ~ op.days + class + température + `Cost ($)`", odd)
    assert set().union(*named.terms) <= set(ODD_NAMES)


def test_odd_names_stay_text_in_pages_and_pictures(odd):
    from matplotlib.figure import Figure

    models = rt.all_subsets("`y (m²)` ~ .", odd)
    best = models.best("bic")
    for result in [models, best, models.posterior()]:
        assert "<b>" not in result._repr_html_()
    assert "<b>" not in rt.derive("aic", best)._repr_markdown_()
    ax = rt.plots.inclusion(models.posterior(), ax=Figure().subplots())
    ax.figure.draw_without_rendering()
    labels = {label.get_text() for label in ax.get_xticklabels() + ax.get_yticklabels()}
    assert {label.replace("\\$", "$") for label in labels} >= set(ODD_NAMES)
    assert list(best.fit().params.index) == ["Intercept", *ODD_NAMES]


def test_a_header_is_never_run(search, data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    header = "open('ran', 'w')"
    data = data.rename(columns={"a": header, "c": f"c` + {header} + `c"})
    assert header in check(search("y ~ .", data), dict(data.drop(columns="y")), data.y)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_extreme_units_change_nothing(search, data, scale):
    found = search("y ~ .", data.assign(y=data.y * scale))
    check(found.assign(rss=found.rss / scale**2), dict(data[["a", "b", "c"]]), data.y)


@pytest.mark.parametrize("scale", [1e-100, 1e100])
def test_extreme_units_leave_the_posterior_alone(data, scale):
    plain = rt.all_subsets("y ~ .", data).posterior().probabilities
    scaled = rt.all_subsets("y ~ .", data.assign(y=data.y * scale))
    assert scaled.posterior().probabilities == pytest.approx(plain, rel=1e-8)
    assert scaled.posterior(mu=0.5).probabilities.sum() == pytest.approx(1)


def test_a_million_cases_do_not_overflow():
    data = correlated(1_000_000, 3, n_true=2)
    models = rt.all_subsets("y ~ .", data)
    best = models.best("bic")
    assert best.rss == pytest.approx(direct_rss(data[list(best.terms)], data.y), rel=1e-10)
    assert rt.best_model("y ~ .", data) == rt.stepwise("y ~ .", data, "bic").best == best
    sample = rt.sample_models("y ~ .", data, draws=2000)
    for weights in [models.posterior(), models.weights("bic"), models.g_posterior(), sample]:
        assert weights.probabilities.sum() == pytest.approx(1)
        assert weights.inclusion[list(best.terms)].tolist() == pytest.approx([1, 1])
    assert sample.distance(models.posterior()) < 0.05


@pytest.mark.parametrize(
    ("way", "remedy"), [("all_subsets", "rt.best_subsets.*rt.sample_models"), ("select", "--large")]
)
def test_the_limit_counts_allowed_models(tmp_path, way, remedy):
    search = Search(way, tmp_path)
    with pytest.raises(rt.RegselError, match=f"{2**76:,} models.*{remedy}"):
        search("y ~ .", correlated(100, 76))
    data = correlated(100, 60, n_true=3)
    found = search("y ~ .", data, max_size=3)
    assert len(found) == {"all_subsets": 1 + 60 + 1770 + 34220, "select": 4}[way]
    terms, rss = found.sort_values("rss")[["terms", "rss"]].iloc[0]
    assert rss == pytest.approx(direct_rss(data[list(terms)], data.y))
