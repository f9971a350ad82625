"""One model's summary, predictions and checks, from the formula, beside statsmodels."""

import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor

import regsel_teach as rt
from tests.benchmarks.timing import compare, seconds
from tests.samples import correlated

SIZES = [(50, 5), (2000, 20), (200_000, 30)]


def their_vif(fit):
    return [variance_inflation_factor(fit.model.exog, j) for j in range(1, len(fit.params))]


def their_influence(fit):
    """Its external studentised residuals fit n models, so it is asked only for the internal."""
    influence = fit.get_influence()
    return influence.hat_matrix_diag, influence.resid_studentized_internal, influence.cooks_distance


def measure(data):
    terms = list(data.columns[:-1])
    formula = f"y ~ {' + '.join(terms)}"

    def model():
        return rt.all_subsets(formula, data, force=terms).model(terms)

    def fit():
        return smf.ols(formula, data).fit()

    jobs = {
        "summary": (lambda: repr(model().summary()), lambda: str(fit().summary())),
        "predict": (
            lambda: model().predict(data),
            lambda: fit().get_prediction(data).summary_frame(),
        ),
        "vif": (lambda: model().vif, lambda: their_vif(fit())),
        "influence": (lambda: model().influence, lambda: their_influence(fit())),
    }
    for name, calls in jobs.items():
        ours, theirs = (seconds(call, 10 if len(data) < 10_000 else 1) for call in calls)
        compare(f"{name}, {len(data):,} × {len(terms)}", ours, "statsmodels", theirs, target=2)


def run():
    for n, k in SIZES:
        measure(correlated(n, k))
