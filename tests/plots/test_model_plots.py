import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose
from scipy.special import gammaln, logsumexp

import regsel_teach as rt
from regsel_teach.plots.style import BLUE, GREY, INK, ORANGE, RED
from tests.plots.drawn import bar_lengths, models_in_grid, points, row_names
from tests.samples import BRIDGE, correlated
from tests.widgets.gallery import ODD_NAMES, odd_table

OF_MODELS = ["criterion_by_size", "cp", "alpha_path", "inclusion_by_alpha", "exact_vs_approximate"]
OF_POSTERIOR = ["top_models", "inclusion", "cp_distribution"]


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def steam():
    return rt.all_subsets("steam ~ .", rt.load_dataset("steam"))


@pytest.mark.parametrize(("criterion", "best"), [("aic", min), ("adj_r2", max), ("press", min)])
def test_criterion_by_size_shows_every_model_once(ax, criterion, best):
    models = rt.all_subsets(BRIDGE, rt.load_dataset("bridge"))
    table = models.table([criterion])
    rt.plots.criterion_by_size(models, criterion, ax)
    drawn = np.vstack([points(ax, GREY), points(ax, BLUE)])
    assert_allclose(
        sorted((round(x), y) for x, y in drawn), sorted(table[["size", criterion]].values.tolist())
    )
    assert_allclose(points(ax, BLUE)[:, 1], table.groupby("size")[criterion].apply(best))
    assert_allclose(points(ax, RED), table[["size", criterion]].head(1))


def test_models_that_score_worse_than_a_limit_are_left_out(ax, steam):
    rt.plots.criterion_by_size(steam, "r2", ax, worst=0.8)
    drawn = np.vstack([points(ax, GREY), points(ax, BLUE)])[:, 1]
    assert_allclose(sorted(drawn), sorted(steam.table(["r2"]).query("r2 >= 0.8")["r2"]))
    with pytest.raises(rt.RegselError, match="No model scores that well"):
        rt.plots.criterion_by_size(steam, "r2", ax, worst=0.99)


def test_undefined_scores_are_left_out(ax):
    rt.plots.criterion_by_size(rt.all_subsets("y ~ .", correlated(7, 5)), "aicc", ax)
    assert list(points(ax, BLUE)[:, 0]) == [0, 1, 2, 3]


def test_cp_counts_the_intercept_and_the_full_model_is_on_the_line(ax, steam):
    line = points(rt.plots.cp(steam, ax), BLUE)
    assert_allclose(line[-1], [10, 10])
    assert points(ax, RED)[0, 0] == 7


@pytest.mark.parametrize(
    ("of", "changes"),
    [
        ("fpe_alpha", [0.2086, 0.5010, 0.6973, 2.0723, 4.8903, 28.625, 140.45]),
        ("posterior", [0.2126, 0.4898, 0.6905, 2.0880, 4.3619, 16.607, 30.952]),
    ],
)
def test_alpha_path_breaks_where_the_winner_changes(ax, steam, of, changes):
    (bars,) = rt.plots.alpha_path(steam, ax, of=of).containers
    ends = np.unique([round(bar.get_x() + bar.get_width(), 8) for bar in bars])
    assert_allclose(ends, changes, rtol=3e-4)
    at_3 = [bar for bar in bars if bar.get_x() < 3 < bar.get_x() + bar.get_width()]
    names = [row_names(ax)[round(bar.get_center()[1])] for bar in at_3]
    assert names == ["days", "operating_days", "temperature"]


def test_top_models_are_the_top_of_the_table(ax, steam):
    table = steam.weights("bic").table(top=6)
    rt.plots.top_models(steam.weights("bic"), ax, top=6)
    assert models_in_grid(ax, INK, 6) == list(table["terms"])
    shown = [float(label.get_text()) for label in ax.get_xticklabels()]
    assert_allclose(shown, table["probability"], atol=5e-4)


def test_of_many_terms_the_least_probable_share_a_row(ax):
    posterior = rt.all_subsets("y ~ .", correlated(80, 60, n_true=1), max_size=2).posterior()
    rt.plots.inclusion(posterior, ax)
    *names, others = row_names(ax)
    ranked = posterior.inclusion.sort_values(ascending=False)
    assert set(names) == set(ranked.index[:24])
    assert others.startswith("36 others")
    assert_allclose(bar_lengths(ax, BLUE, across=True), [*ranked[names], ranked.iloc[24]])


def test_inclusion_by_alpha_follows_the_posterior(ax, steam):
    rt.plots.inclusion_by_alpha(steam, ax)
    curves = {line.get_label(): line.get_xydata() for line in ax.lines}
    for step in (0, 40, 110):
        expected = steam.posterior(curves["wind"][step, 0]).inclusion
        assert_allclose([curves[term][step, 1] for term in steam.terms], expected, atol=1e-12)


def test_exact_and_approximate_are_equations_10_and_15(ax, steam):
    rt.plots.exact_vs_approximate(steam, 3, ax)
    table, variance = steam.table(), 0.569746**2
    p, rss = table["size"], table["rss"]
    log_odds = -3 / 2 - np.log(2 * np.pi * variance) / 2 - 1 / 48
    exact = p * log_odds + gammaln((24 - p) / 2) - (24 - p) / 2 * np.log(np.pi * rss)
    logs = pd.DataFrame({"exact": exact, "approximate": -(rss / variance + 3 * p) / 2})
    logs -= logsumexp(logs, axis=0)
    underfit = rss / (24 - p) > 1.5 * variance
    for drawn, rows in [(points(ax, BLUE), ~underfit), (points(ax, ORANGE, "v"), underfit)]:
        assert_allclose(np.sort(drawn, axis=0), np.sort(logs[rows], axis=0), rtol=1e-4)


def test_cp_distributions_have_the_known_means(ax, steam):
    edges = np.linspace(0, 60, 3001)
    centres = (edges[1:] + edges[:-1]) / 2
    rt.plots.cp_distribution(steam.posterior(2), ax, edges=edges)
    rt.plots.cp_distribution(steam.boltzmann(2), ax, edges=edges, outline=True, color=ORANGE)
    outline = ax.lines[0].get_ydata()[1:-1:2]
    assert bar_lengths(ax, BLUE) @ centres == pytest.approx(8.6005, abs=0.01)
    assert outline @ centres == pytest.approx(8.3594, abs=0.01)
    assert ax.get_ylim()[1] > outline.max()


def test_a_second_histogram_does_not_cut_off_the_first_on_a_shared_axis(steam):
    tall, flat = Figure().subplots(1, 2, sharey=True)
    rt.plots.cp_distribution(steam.posterior(22), tall)
    rt.plots.cp_distribution(steam.posterior(2), flat)
    assert tall.get_ylim()[1] > bar_lengths(tall, BLUE).max() > 0.8


def test_many_models_make_few_marks(ax):
    models = rt.all_subsets("y ~ .", correlated(60, 16))
    rt.plots.criterion_by_size(models, "bic", ax)
    assert len(points(ax, GREY)) <= 200 * 15
    assert points(ax, GREY)[:, 1].max() == pytest.approx(models.scored.scores("bic").max())
    other = rt.plots.exact_vs_approximate(models, ax=Figure().subplots())
    assert len(points(other, BLUE)) + len(points(other, ORANGE, "v")) <= 4000
    assert points(other, BLUE)[:, 0].max() == pytest.approx(
        np.log(models.posterior().probabilities.max())
    )


@pytest.mark.parametrize("name", OF_MODELS + OF_POSTERIOR)
def test_each_plot_draws_awkward_models_and_refuses_the_wrong_object(name):
    plot = getattr(rt.plots, name)
    awkward = rt.all_subsets("y ~ .", odd_table().eval("y = y * 1e-100"), force=ODD_NAMES[1])
    for models in (awkward, rt.all_subsets("y ~ .", correlated(9, 1), force="x1")):
        right, wrong = (models, models.posterior())[:: 1 if name in OF_MODELS else -1]
        ax = Figure().subplots()
        assert plot(right, ax=ax) is ax
        assert ax.get_xlabel()
        ax.figure.draw_without_rendering()
    with pytest.raises(rt.RegselError, match="This needs"):
        plot(wrong)
