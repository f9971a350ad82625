from itertools import compress, product

import numpy as np
import pandas as pd
import pytest

import regsel_teach as rt
from regsel_teach.scores.scored import ScoredModels
from tests.samples import correlated, direct_rss

FORMULA = "y ~ x1*g + x2*x3 + x4 + h"


def with_factors(seed, n=60):
    rng = np.random.default_rng(seed)
    return correlated(n, 4, seed, n_true=2).assign(
        g=rng.permutation(np.resize(list("abc"), n)), h=rng.permutation(np.resize(list("pqrs"), n))
    )


def brute_force(data, force, max_size):
    blocks = {x: data[[x]].to_numpy() for x in ["x1", "x2", "x3", "x4"]}
    blocks |= {f: pd.get_dummies(data[f]).to_numpy(float)[:, :-1] for f in "gh"}
    blocks |= {"x1:g": blocks["x1"] * blocks["g"], "x2:x3": blocks["x2"] * blocks["x3"]}
    found = {}
    for choice in product([False, True], repeat=len(blocks)):
        terms = frozenset(compress(blocks, choice))
        x = np.hstack([np.empty((len(data), 0)), *(blocks[t] for t in terms)])
        whole = all(part in terms for term in terms for part in term.split(":"))
        if whole and terms >= set(force) and x.shape[1] <= max_size:
            found[terms] = x.shape[1], direct_rss(x, data.y)
    return found


@pytest.mark.parametrize("force", [[], ["h"], ["x4", "x1:g"]])
@pytest.mark.parametrize("max_size", [6, 8, 99])
def test_factors_interactions_force_and_max_size_against_brute_force(force, max_size):
    data = with_factors(max_size)
    expected = brute_force(data, force, max_size)
    models = rt.all_subsets(FORMULA, data, force=force, max_size=max_size)
    table = models.table("aic")
    assert len(models) == len(table) == len(expected)
    for terms, size, rss in zip(table.terms, table["size"], table.rss, strict=True):
        assert (size, rss) == pytest.approx(expected[frozenset(terms)], rel=1e-11)
    assert models.model(table.terms[0]) == models.best("aic")


@pytest.mark.parametrize("k", [1, 9, 17])
def test_the_two_engines_agree(k):
    scored = rt.all_subsets("y ~ .", correlated(40, k, seed=k)).scored
    rows = np.random.default_rng(k).integers(len(scored), size=300)
    listed = ScoredModels.of(scored.design, scored.included(rows))
    np.testing.assert_allclose(listed.rss, scored.rss[rows], rtol=1e-11)


def test_more_predictors_than_cases_and_than_bits_in_a_word():
    data = correlated(30, 70, n_true=2)
    models = rt.all_subsets("y ~ .", data, max_size=2)
    table = models.table("bic")
    assert len(models) == 1 + 70 + 70 * 69 // 2 == table.terms.nunique()
    for terms, rss in table[["terms", "rss"]].to_numpy()[::97]:
        assert rss == pytest.approx(direct_rss(data[list(terms)], data.y), rel=1e-11)
    with pytest.raises(rt.RegselError, match="σ̂ₖ"):
        models.best("cp")
    assert models.posterior(mu=0.1).alpha is None


@pytest.mark.parametrize("seed", range(8))
def test_units_origins_and_order_of_predictors_change_nothing(seed):
    rng = np.random.default_rng(seed)
    data = correlated(30, 6, seed)
    moved = (data + rng.normal(0, 100, 7)) * np.append(10.0 ** rng.integers(-30, 30, 6), 1)
    tables = [
        rt.all_subsets("y ~ .", d).table(rt.CRITERIA, sort_by="aic")
        for d in (data, moved[rng.permutation(data.columns)])
    ]
    assert tables[0].terms.map(set).tolist() == tables[1].terms.map(set).tolist()
    np.testing.assert_allclose(*(t.drop(columns="terms") for t in tables), rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize("seed", range(5))
def test_best_is_the_best_row_of_the_whole_table(seed):
    models = rt.all_subsets(FORMULA, with_factors(seed))
    table = models.table(rt.CRITERIA, sort_by="size")
    for name, rule in rt.CRITERIA.items():
        row = table[name].idxmax() if rule.higher_is_better else table[name].idxmin()
        assert models.best(name.upper()).terms == table.terms[row]
        assert models.best(name).score(name) == pytest.approx(table[name][row], rel=1e-12)
    assert models.best_by_size(top=2).terms.tolist() == table.groupby("size").head(2).terms.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_each_model_on_the_alpha_path_wins_just_inside_its_range(seed):
    models = rt.all_subsets(FORMULA, with_factors(seed), max_size=9)
    for row in models.alpha_path().itertuples():
        for alpha in np.clip([row.alpha_from + 1e-6, row.alpha_to - 1e-6], -1e6, 1e6):
            assert models.table(rt.fpe_alpha(alpha)).terms[0] == row.terms


def test_forcing_every_term_leaves_one_model():
    models = rt.all_subsets("y ~ x1 + x2", correlated(20, 2), force=["x1", "x2"])
    assert len(models) == 1
    assert models.best("press") == models.model(["x2", "x1"]) == models.posterior().median_model
    assert models.posterior().inclusion.tolist() == [1, 1]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [(["x1"], "forced 'x4'"), (["x4", "x2:x3"], "main effects"), (["x4", "g", "h"], "max_size")],
)
def test_asking_for_a_model_that_is_not_allowed(terms, cause):
    with pytest.raises(rt.RegselError, match=cause):
        rt.all_subsets(FORMULA, with_factors(0), force="x4", max_size=4).model(terms)


@pytest.mark.parametrize(
    ("formula", "k", "count"), [("y ~ .", 76, f"are {2**76:,}"), ("y ~ (.)**2", 24, "at least")]
)
def test_too_many_models_are_counted_and_refused(formula, k, count):
    with pytest.raises(rt.RegselError, match=f"{count}.*best_subsets.*sample_models"):
        rt.all_subsets(formula, correlated(400, k))


def test_a_model_can_be_asked_for_as_the_right_side_of_a_formula():
    models = rt.all_subsets("y ~ I(x1 + x2) + x3 + x4", rt.load_dataset("hald"))
    assert models.model("x3+I(x1+x2)").terms == ("I(x1 + x2)", "x3")
    assert models.model("1").terms == ()
