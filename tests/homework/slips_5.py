"""Students' wrong answers to homework 5, worked out without the package's formulas."""

import numpy as np
import statsmodels.api as sm
from numpy import log, log10, sqrt
from scipy.special import comb

from .slips_1_2 import every_model


def _regress(data, response, without=()):
    return sm.OLS(data[response], sm.add_constant(data.drop(columns=[response, *without]))).fit()


def _weighted(x, y, weights):
    return sm.WLS(y, sm.add_constant(x), weights).fit().params[1]


def _about_plain_means(x, y, counts):
    return sm.WLS(y - y.mean(), x - x.mean(), counts).fit().params[0]


def _sizes_within(mse, se):
    best = list(mse).index(min(mse))
    return [size for size, error in enumerate(mse) if error <= mse[best] + se[best]]


def _ridge(x, y, penalty, scale):
    """As least squares, with an extra case that pulls each slope to zero."""
    n, k = x.shape
    rows = np.vstack([(x - x.mean(axis=0)) / scale, sqrt(n * penalty) * np.eye(k)])
    return np.linalg.lstsq(rows, np.r_[y - y.mean(), np.zeros(k)])[0]


def _lasso(slope, penalty):
    return slope - np.clip(slope, -penalty, penalty)


def homework_5(hw):
    n, m, term = len(hw.data), hw.given["training"], hw.given["term"]
    r2, every = _regress(hw.data, term, without=["y"]).rsquared, every_model(hw, "y")
    nearest = hw.data.corr()[term].drop([term, "y"]).abs().max()
    factors = (1 + n) ** ((n - 1 - every.p) / 2) / (1 + n * every.rss / every.rss[0]) ** (
        (n - 1) / 2
    )
    at_half, of_its_size = factors / factors.sum(), comb(10, every.p)

    def more_models(p, k):
        return comb(k, p + 1) / comb(k, p)

    return {
        "q1": {
            "R² for VIF": r2,
            "standard error for variance": 1 / sqrt(1 - r2),
            "response among the predictors": 1 / (1 - _regress(hw.data, term).rsquared),
            "R² of the response": 1 / (1 - _regress(hw.data, "y").rsquared),
            "one correlation for all": 1 / (1 - nearest**2),
        },
        "q2": {
            "intercept not counted": lambda e, h, p, v: e**2 / (p * v) * h / (1 - h) ** 2,
            "1 − h not squared": lambda e, h, p, v: e**2 / ((p + 1) * v) * h / (1 - h),
            "residual alone": lambda e, h, p, v: (e / (1 - h)) ** 2 / ((p + 1) * v),
            "standard deviation and variance confused": (
                lambda e, h, p, v: (e / v) ** 2 / (p + 1) * h / (1 - h) ** 2
            ),
        },
        "q3": {
            "weights left out": lambda x, y, m: np.polyfit(x, y, 1)[0],
            "variance for weight": lambda x, y, m: _weighted(x, y, 1 / m),
            "weights squared": lambda x, y, m: np.polyfit(x, y, 1, w=m)[0],
            "root of the weights": lambda x, y, m: _weighted(x, y, sqrt(m)),
            "means not weighted": _about_plain_means,
        },
        "q4": {
            "held-out for training cases": (2 * n - m) / (n - m),
            "optimism of RSS left out": n / m,
            "share inverted": (n + m) / n,
            "every split taken for AIC": 2,
        },
        "q5": {
            "least error chosen": lambda mse, se: list(mse).index(min(mse)),
            "largest size within the limit": lambda mse, se: max(_sizes_within(mse, se)),
            "each size's own standard error": lambda mse, se: np.argmax(mse - se <= min(mse)),
            "sizes counted from 1": lambda mse, se: 1 + min(_sizes_within(mse, se)),
        },
        "q6": {
            "rows taken as independent": "a",
            "more folds taken as a remedy": "C",
            "visits for patients": ["d"],
        },
        "q7": {
            "chosen but not shrunk": lambda b, t: b * (abs(b) > t),
            "ridge for the lasso": lambda b, t: b / (1 + t),
            "shrunk past zero": lambda b, t: np.sign(b) * (abs(b) - t),
            "negative slopes dropped": lambda b, t: [max(slope - t, 0) for slope in b],
            "sign lost": lambda b, t: _lasso(abs(b), t),
        },
        "q8": {
            "slopes left standardised": lambda x, y, t: _ridge(x, y, t, x.std(0)),
            "slopes turned back the wrong way": (
                lambda x, y, t: _ridge(x, y, t, x.std(0)) * x.std(0)
            ),
            "divisor n − 1": (lambda x, y, t: _ridge(x, y, t, x.std(0, ddof=1)) / x.std(0, ddof=1)),
            "one scale for all columns": lambda x, y, t: _ridge(x, y, t, x.std()) / x.std(),
        },
        "q9": {
            "prior odds left out": lambda p, k, g: log(1 + g),
            "prior odds inverted": lambda p, k, g: log((1 + g) / more_models(p, k) ** 2),
            "log odds not doubled": lambda p, k, g: log((1 + g) * more_models(p, k)),
            "last predictor for the next": lambda p, k, g: log(
                (1 + g) * more_models(p - 1, k) ** 2
            ),
            "log₁₀ for ln": lambda p, k, g: log10((1 + g) * more_models(p, k) ** 2),
        },
        "q10": {
            "uniform μ taken for μ = ½": at_half @ every.p,
            "multiplied by the number of models": np.average(
                every.p, weights=at_half * of_its_size
            ),
            "weights not scaled": at_half / of_its_size @ every.p,
        },
    }
