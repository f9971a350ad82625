import numpy as np
import pytest
from matplotlib.figure import Figure

import regsel_teach as rt
from tests.samples import correlated
from tests.sampling.problems import rival_teams, steam_posterior

STEAM = rt.load_dataset("steam")


@pytest.fixture
def ax():
    return Figure().subplots()


def test_a_line_and_a_band_for_each_criterion_in_order_of_the_setting(ax):
    result = rt.simulate.selection([1, 0], [80, 20, 40], criteria=["bic", "adj_r2"], runs=50)
    assert rt.plots.simulation(result, "size", ax) is ax
    assert [line.get_label() for line in ax.lines] == ["BIC", "adjusted R²"]
    size, error = (
        table["size"].unstack()["adj_r2"] for table in (result.table, result.standard_errors)
    )
    assert ax.lines[1].get_xydata() == pytest.approx(np.c_[[20, 40, 80], size])
    band = ax.collections[0].get_paths()[1].vertices[:, 1]
    assert band.max() == pytest.approx((size + 2 * error).max())
    assert ax.get_xscale() == "log"
    assert ax.get_xlim()[0] < 20 < 80 < ax.get_xlim()[1]


def test_an_experiment_without_criteria_is_one_line(ax):
    result = rt.simulate.total_variation([1, 0], 20, noise=[1, 2], runs=10)
    rt.plots.simulation(result, ax=ax)
    assert ax.lines[0].get_ydata() == pytest.approx(result.table["total_variation"])
    assert ax.get_xlabel() == "Noise, σ"


def test_what_cannot_be_plotted_is_explained(ax):
    result = rt.simulate.selection([1, 0], runs=10)
    with pytest.raises(rt.RegselError, match="exactly one of"):
        rt.plots.simulation(result, ax=ax)
    with pytest.raises(rt.RegselError, match="Did you mean 'found'"):
        rt.plots.simulation(result, "fund", ax)


def test_each_terms_bar_is_its_frequency(ax):
    data = correlated(30, 3, n_true=1).rename(columns={"x2": "$ per $"})
    result = rt.simulate.bootstrap("y ~ .", data, resamples=50)
    rt.plots.bootstrap_frequencies(result, ax).figure.draw_without_rendering()
    names = [label.get_text().replace("\\", "") for label in ax.get_yticklabels()]
    bars = {names[round(bar.get_center()[1])]: bar.get_width() for bar in ax.patches}
    assert bars == result.inclusion["frequency"].to_dict()


def test_lines_are_whole_chains(ax):
    sample = rt.sample_models("steam ~ .", STEAM, draws=2000, method="metropolis")
    assert rt.plots.trace(sample, "cp", ax, chains=1000) is ax
    drawn = sorted(tuple(line.get_ydata()) for line in ax.lines)
    assert drawn == sorted(map(tuple, sample.history("cp").T.to_numpy()))
    assert ax.get_title("left") == f"Showing {sample.n_chains} of {sample.n_chains} chains"
    with pytest.raises(rt.RegselError, match="sample_models"):
        rt.plots.trace(steam_posterior(), ax=ax)


def test_the_chains_that_disagree_most_are_shown(ax):
    data = rival_teams().rename(columns={"a1": "$ a $"})
    with pytest.warns(rt.ConvergenceWarning):
        sample = rt.sample_models("y ~ .", data, alpha=6, draws=4000, method="metropolis")
    rt.plots.trace(sample, "$ a $", ax, chains=2)
    shares = sample.history("$ a $").mean()
    ends = [line.get_ydata()[-1] for line in ax.lines]
    assert ends == pytest.approx([shares.min(), shares.max()])
    assert ax.get_title("left").endswith("not converged") and ax.get_ylabel().endswith(r"\$ a \$")


def test_figure_1_draws_fill_the_outline_of_the_exact_posterior(ax):
    exact, edges = steam_posterior(), np.arange(4, 18.5, 0.5)
    sample = rt.sample_models("steam ~ .", STEAM, mu=exact.mu, method="emc", draws=20_000)
    boltzmann = rt.all_subsets("steam ~ .", STEAM).boltzmann(alpha=2)
    for weights in (exact, sample, boltzmann):
        rt.plots.cp_distribution(weights, ax, edges=edges, outline=True)
    outline, drawn, approximate = (line.get_ydata()[1:-1:2] for line in ax.lines)
    assert np.abs(drawn - outline).sum() / 2 < 0.02 < np.abs(approximate - outline).sum() / 2
