"""The published figures, and every subset as base R scores it by direct refits."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from statsmodels.datasets import longley
from statsmodels.regression.tests.results.results_regression import Longley

import regsel_teach as rt
from regsel_teach.priors.slopes import log_marginal
from tests.samples import FORMULAS


def subsets(name):
    return rt.all_subsets(FORMULAS[name], rt.load_dataset(name))


def test_the_twenty_figures_of_the_lecture():
    table = subsets("bridge").best_by_size(["adj_r2", "aic", "aicc", "bic"]).iloc[1:]
    entering = ["log(Dwgs)", "log(Spans)", "log(CCost)", "log(DArea)", "log(Length)"]
    assert [set(terms) for terms in table.terms] == [set(entering[:p]) for p in range(1, 6)]
    assert table.adj_r2.round(3).tolist() == [0.702, 0.753, 0.758, 0.753, 0.748]
    assert table.aic.round(2).tolist() == [-94.90, -102.37, -102.41, -100.64, -98.71]
    assert table.aicc.round(2).tolist() == [-94.31, -101.37, -100.87, -98.43, -95.68]
    assert table.bic.round(2).tolist() == [-91.28, -96.95, -95.19, -91.61, -87.87]


@pytest.mark.parametrize("name", FORMULAS)
def test_every_column_of_every_subset_agrees_with_r(name):
    path = Path(__file__).parent / "reference" / f"{name}.csv"
    expected = pd.read_csv(path, keep_default_na=False).set_index("terms")
    models = subsets(name)
    ours = models.table([*rt.CRITERIA, rt.fpe_alpha(2)])
    n, n_coefficients = models.n_cases, ours["size"] + 1
    constant = n * (1 + np.log(2 * np.pi))
    ours = ours.assign(
        log_marginal=log_marginal(ours.rss, n, n_coefficients),
        r_AIC=ours.aic + constant + 2,
        r_BIC=ours.bic + constant + np.log(n),
        posterior_alpha_2=ours.terms.map(models.posterior(alpha=2).probability),
        boltzmann_alpha_2=ours.terms.map(models.boltzmann(alpha=2).probability),
    ).set_index(ours.terms.map(" + ".join))
    assert sorted(ours.index) == sorted(expected.index)
    for column in expected:
        np.testing.assert_allclose(
            ours.loc[expected.index, column], expected[column], rtol=1e-9, err_msg=column
        )


def test_longley_matches_the_value_that_nist_certifies():
    full = rt.all_subsets("TOTEMP ~ .", longley.load_pandas().data).best("r2")
    certified = Longley()
    assert full.size == 6
    assert full.rss == pytest.approx(certified.ssr, rel=1e-10)
    assert full.fit().ssr == pytest.approx(certified.ssr, rel=1e-10)
    np.testing.assert_allclose(np.roll(full.fit().params, -1), certified.params, rtol=1e-9)
    np.testing.assert_allclose(np.roll(full.fit().bse, -1), certified.bse, rtol=1e-9)


@pytest.mark.parametrize(
    ("name", "mu", "top", "distance"),
    [("bridge", 0.316106, 0.1862, 0.00644), ("steam", 0.201458, 0.0299, 0.05325)],
)
def test_the_posterior_at_alpha_two(name, mu, top, distance):
    models = subsets(name)
    posterior = models.posterior()
    assert (posterior.alpha, round(posterior.mu, 6)) == (2, mu)
    assert round(posterior.probability(posterior.best), 4) == top
    assert round(posterior.distance(models.boltzmann()), 5) == distance


@pytest.mark.parametrize(
    ("name", "of", "changes"),
    [
        ("bridge", "fpe_alpha", [0.0616, 0.1987, 1.8223, 9.6258, 123.55]),
        ("steam", "fpe_alpha", [0.2086, 0.5010, 0.6973, 2.0723, 4.8903, 28.625, 140.45]),
        ("bridge", "posterior", [0.0532, 0.1740, 1.8517, 9.0189, 54.470]),
        ("steam", "posterior", [0.2126, 0.4898, 0.6905, 2.0880, 4.3619, 16.607, 30.952]),
    ],
)
def test_where_the_choice_changes(name, of, changes):
    path = subsets(name).alpha_path(of)
    assert path.alpha_to.tolist() == pytest.approx([*changes, np.inf], rel=5e-5, abs=5e-5)
