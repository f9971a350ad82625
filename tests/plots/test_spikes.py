"""The posterior of each slope, against a mixture that is built from statsmodels' fits."""

import numpy as np
import pytest
from matplotlib import pyplot
from scipy import stats

import regsel_teach as rt
from regsel_teach.plots import spikes
from regsel_teach.plots.style import BLUE, INK, ORANGE
from tests.samples import correlated

from .drawn import points

HALD = rt.all_subsets("y ~ .", rt.load_dataset("hald"))


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_spike_curve_and_interval_are_those_of_the_mixture():
    posterior = HALD.posterior(alpha=2)
    fits = [(HALD.model(m.terms).fit(), m.probability) for m in posterior.table().itertuples()]
    for ax, name in zip(rt.plots.slope_posteriors(posterior, level=0.8), HALD.terms, strict=True):
        parts = [
            (share, stats.t(fit.df_resid, fit.params[name], fit.bse[name]))
            for fit, share in fits
            if name in fit.params
        ]
        inclusion = sum(share for share, _ in parts)
        x, heights = points(ax, BLUE, "None").T
        density = sum(share * t.pdf(x) for share, t in parts)
        assert heights == pytest.approx(inclusion * density / density.max(), abs=1e-6)
        assert np.trapezoid(density, x) == pytest.approx(0.996 * inclusion, rel=0.003)
        assert points(ax, ORANGE)[0] == pytest.approx([0, 1 - inclusion])
        assert points(ax, INK, "|")[:, 0] == pytest.approx(posterior.intervals(0.8).loc[name].array)


def test_a_curve_from_a_sample_of_the_components_is_close_to_the_whole():
    models = rt.all_subsets("y ~ .", rt.load_dataset("uscrime").drop(columns=["So", "M", "LF"]))
    mixtures = list(models.g_posterior(g=rt.priors.hyper_g()).average.coefficient_mixtures())
    for mixture in mixtures[2:4]:  # The two collinear columns for police spending.
        assert len(mixture.df) > 3 * spikes.MOST_COMPONENTS
        x, drawn = spikes.slab_curve(mixture)
        whole = mixture.cdf_and_density(x, np.zeros(len(x), int))[1] / (1 - mixture.spike)
        assert np.abs(drawn - whole).max() < 0.02 * whole.max()


def test_factors_forced_terms_and_terms_with_no_probability():
    data = correlated(60, 3).assign(group=list("abc") * 20)
    posterior = rt.all_subsets("y ~ .", data, force="x1").posterior(alpha=500)
    axes = rt.plots.slope_posteriors(posterior, columns=["group", "x1", "group[T.b]"])
    assert [(ax.get_xlabel(), ax.get_title("left")) for ax in axes] == [
        ("group[T.b]", "P(0) = 1.00"),
        ("group[T.c]", "P(0) = 1.00"),
        ("x1", "P(0) = 0.00"),
    ]
    axes[0].figure.canvas.draw()


def test_heavy_tails_do_not_fill_the_panel():
    posterior = rt.all_subsets("y ~ .", rt.load_dataset("hald").head(6)).posterior()
    (ax,) = rt.plots.slope_posteriors(posterior, columns="x1")
    assert np.ptp(ax.get_xlim()) < 5 * np.ptp(posterior.intervals().loc["x1"].to_numpy())


def test_of_many_columns_the_most_probable_are_drawn(monkeypatch):
    monkeypatch.setattr(spikes, "MOST_PANELS", 2)
    axes = rt.plots.slope_posteriors(HALD.g_posterior())
    assert [ax.get_xlabel() for ax in axes] == ["x1", "x2"]
    assert axes[0].figure.legends[0].get_title().get_text() == "The 2 most probable of 4 columns"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"columns": "x9"}, "no column 'x9'"),
        ({"columns": []}, "1 to 20 slopes"),
        ({"level": 95}, "between 0 and 1"),
        ({"posterior": HALD}, "probabilities over models"),
    ],
)
def test_bad_requests_are_explained(options, message):
    with pytest.raises(rt.RegselError, match=message):
        rt.plots.slope_posteriors(**{"posterior": HALD.g_posterior()} | options)
