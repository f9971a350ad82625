"""Every public call, on a usual input and on one with ten times the cases and more predictors."""

import warnings

import matplotlib

import regsel_teach as rt
from tests.benchmarks.timing import seconds
from tests.samples import correlated

SIZES = [(100, 10), (1000, 14)]  # 1,024 models, and 16,384


def calls(data):
    """All but three plots start from the formula, so nothing stored earlier can help them."""
    problem = "y ~ .", data

    def models():
        return rt.all_subsets(*problem)

    def drawn(plot, of=models):
        figure = getattr(rt.plots, plot)(of()).figure
        figure.canvas.draw()
        matplotlib.pyplot.close(figure)

    def posterior():
        return models().posterior()

    yield "all_subsets, shown", lambda: models()._repr_html_()
    yield "table, whole", lambda: models().table()
    yield "table by PRESS, top 10", lambda: rt.show(models().table("press", top=10))._repr_html_()
    yield "alpha_path", lambda: models().alpha_path()
    yield "fit and predict", lambda: models().best("bic").fit().predict(data)
    for kind in "posterior", "boltzmann", "weights", "g_posterior":
        yield f"{kind}, shown", lambda kind=kind: getattr(models(), kind)()._repr_html_()
    yield "coefficients", lambda: posterior().coefficients
    yield "intervals", lambda: posterior().intervals()
    yield "intervals, hyper-g", lambda: models().g_posterior(rt.priors.hyper_g()).intervals()
    yield "predict, 10 cases", lambda: posterior().predict(data.head(10))
    yield "credible_set", lambda: posterior().credible_set()
    yield "median_model", lambda: posterior().median_model
    yield "distance", lambda: posterior().distance(models().boltzmann())
    for name in "log_bayes_factor", "log_pseudo_bayes_factor":
        yield name, lambda name=name: getattr(rt, name)(*map(models().best, ["aic", "r2"]))
    for what in "aicc", "press", "theorem_2_1", "theorem_3_1":
        yield f"derive {what}", lambda w=what: rt.derive(w, models().best("aic"))._repr_markdown_()
    for name in "best_subsets", "best_model", "stepwise":
        yield name, lambda name=name: getattr(rt, name)(*problem)
    for method in "metropolis", "emc":
        yield f"sample_models, {method}", lambda m=method: rt.sample_models(*problem, method=m)
    for name in "bootstrap", "cross_validate":
        yield f"simulate.{name}", lambda name=name: getattr(rt.simulate, name)(*problem)
    slopes = [1, 0.5] + [0] * (data.shape[1] - 3)
    for name in "selection", "agreement", "total_variation", "coverage":
        yield f"simulate.{name}", lambda name=name: getattr(rt.simulate, name)(slopes, len(data))
    results = {
        "trace": rt.sample_models(*problem, method="metropolis"),
        "bootstrap_frequencies": rt.simulate.bootstrap(*problem),
        "simulation": rt.simulate.selection(slopes, [len(data), 2 * len(data)]),
    }
    for plot, result in results.items():
        yield f"plots.{plot}", lambda plot=plot, result=result: drawn(plot, lambda: result)
    for plot in "criterion_by_size", "cp", "alpha_path", "inclusion_by_alpha":
        yield f"plots.{plot}", lambda plot=plot: drawn(plot)
    yield "plots.exact_vs_approximate", lambda: drawn("exact_vs_approximate")
    for plot in "top_models", "inclusion", "cp_distribution":
        yield f"plots.{plot}", lambda plot=plot: drawn(plot, posterior)


def run():
    matplotlib.use("agg")
    warnings.simplefilter("ignore", rt.ConvergenceWarning)
    print(f"{'milliseconds at (n, k)':28}", *(f"{size!s:>11}" for size in SIZES))
    for row in zip(*(calls(correlated(n, k, seed=n)) for n, k in SIZES), strict=True):
        times = (f"{1000 * seconds(call, 2):11.1f}" for _, call in row)
        print(f"{row[0][0]:28}", *times, flush=True)
