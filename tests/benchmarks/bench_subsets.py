"""All subsets, leave-one-out scores and averaging, beside BMS, leaps and statsmodels."""

import subprocess
import sys

import numpy as np
import statsmodels.api as sm
from scipy import stats

import regsel_teach as rt
from tests.benchmarks.timing import compare, seconds, seconds_in_r
from tests.samples import correlated

LEAVE_ONE_OUT = [name for name, rule in rt.CRITERIA.items() if rule.leave_one_out]
PEAK = """
import regsel_teach as rt
from tests.samples import correlated
rt.all_subsets("y ~ .", correlated(200, 25, seed=25)).best("bic")
status = open("/proc/self/status").read()  # getrusage would count the parent's peak too.
kilobytes = int(status.partition("VmHWM:")[2].split()[0])
print(f"k = 25: {kilobytes / 1024:.0f} MB at the peak (target 1,000 MB)")
"""


def statsmodels_loop(data, score, n_timed=1000):
    """The time to score every subset, from the time for a random sample of them."""
    x, y = sm.add_constant(data.drop(columns="y").to_numpy()), data.y.to_numpy()
    k = x.shape[1] - 1
    subsets = np.insert(np.random.default_rng(0).random((n_timed, k)) < 0.5, 0, True, axis=1)
    return seconds(lambda: [score(sm.OLS(y, x[:, s]).fit()) for s in subsets], 3) * 2**k / n_timed


def press(fit):
    return fit.get_influence().ess_press


def predictive_density(fit):
    influence = fit.get_influence()
    room = 1 - influence.hat_matrix_diag
    scale = np.sqrt((fit.ssr - fit.resid**2 / room) / (fit.df_resid - 1) / room)
    return stats.t.logpdf(influence.resid_press, fit.df_resid - 1, scale=scale).sum()


def run():
    def best(data, criterion="bic", **options):
        return seconds(lambda: rt.all_subsets("y ~ .", data, **options).best(criterion))

    data = correlated(200, 20, seed=2027)
    bms = seconds_in_r("BMS", 'bms(d[c(21, 1:20)], mcmc="enumerate", user.int=FALSE)', data)
    ours = best(data)
    compare("best by BIC, k = 20", ours, "BMS", bms, 500)
    compare("the same", ours, "statsmodels", statsmodels_loop(data, lambda fit: fit.bic), 2500)
    for name, sample in ("signal", data), ("noise", correlated(200, 20, seed=2028, n_true=0)):
        ours = seconds(lambda d=sample: rt.all_subsets("y ~ .", d).g_posterior().coefficients, 2)
        compare(f"averaged coefficients, k = 20, {name}", ours, "BMS", bms)
    models = rt.all_subsets("y ~ .", data)
    print(f"showing a million models: {seconds(models._repr_html_):.3g} s")
    print(f"their posterior, shown: {seconds(lambda: models.posterior()._repr_html_()):.3g} s")
    ours = seconds(lambda: models.posterior().predict(data.head(10)), 2)
    print(f"ten averaged predictions, k = 20: {ours:.3g} s", flush=True)
    hyper_g = 'bms(d[c(21, 1:20)], g="hyper=3", mcmc="enumerate", user.int=FALSE)'
    theirs = seconds_in_r("BMS", hyper_g, data)
    for prior in None, rt.priors.hyper_g(3), rt.priors.zellner_siow():
        ours = seconds(lambda g=prior: rt.all_subsets("y ~ .", data).g_posterior(g).inclusion, 1)
        compare(f"inclusion, k = 20, {prior or 'g = n'}", ours, "BMS's hyper-g", theirs, 30)
    subprocess.run([sys.executable, "-c", PEAK], check=True)

    data = correlated(1_000_000, 15, seed=2029)
    design = sm.add_constant(data.drop(columns="y").to_numpy())
    qr = seconds(lambda: np.linalg.qr(design, "r"), 3)
    compare("best by BIC, n = 1,000,000, k = 15", best(data), "one QR (R only)", qr, 1 / 3)

    data = correlated(200, 15, seed=2030)
    for name in LEAVE_ONE_OUT:
        loop = statsmodels_loop(data, predictive_density if "predictive" in name else press)
        ours = seconds(lambda name=name: rt.all_subsets("y ~ .", data).scored.scores(name))
        compare(f"{name} of every model, k = 15", ours, "statsmodels", loop, 100)
    print(f"k = 60, max_size = 3: {best(correlated(200, 60), max_size=3):.3g} s")
    for name in "hald", "steam":
        small = rt.load_dataset(name).rename(columns={"steam": "y"})
        compare(
            f"best by BIC, {name}",
            best(small),
            "statsmodels",
            statsmodels_loop(small, lambda f: f.bic),
        )
