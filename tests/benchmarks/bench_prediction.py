"""Tuning beside a loop over R's leaps, and ridge and the lasso beside glmnet and scikit-learn."""

from functools import partial

import numpy as np
from sklearn.linear_model import LassoCV

import regsel_teach as rt
from tests.samples import correlated

from .timing import compare, run_r, seconds

SEED = 31
#: The textbook's loop: search the other folds, then predict the fold with each size.
LEAPS = """library(leaps); k <- ncol(d) - 1; fold <- seq_len(nrow(d)) %%%% 10
loop <- function() rowSums(sapply(0:9, function(f) {
  found <- regsubsets(y ~ ., d[fold != f, ], nvmax = k, method = "%s", really.big = TRUE)
  x <- model.matrix(y ~ ., d[fold == f, ])
  sapply(1:k, function(size) {
    b <- coef(found, size)
    sum((d$y[fold == f] - x[, names(b)] %%*%% b)^2)
  })
})) / nrow(d)
mse <- loop(); used <- sum(system.time(loop())[1:2])
cat(sprintf("%%.15g", c(used, mse)))"""
GLMNET = """suppressMessages(library(glmnet)); x <- as.matrix(d[names(d) != "y"])
fit <- function() %s
invisible(fit()); cat(sum(system.time(for (i in 1:3) fit())[1:2]) / 3)"""


def sizes(method, n, k, n_true=5, target=None):
    data = correlated(n, k, SEED, n_true)
    tune = partial(rt.tune, "y ~ .", data, method, folds=np.arange(1, n + 1) % 10)
    theirs, *mse = run_r(LEAPS % method.replace("subsets", "exhaustive"), data)
    np.testing.assert_allclose(tune().table.mse[1:], mse, rtol=1e-8)
    compare(
        f"tune {method}, n = {n:,}, k = {k}, {min(n_true, k)} real",
        seconds(tune),
        "leaps",
        theirs,
        target,
    )


def penalties(n, k):
    data, shape = correlated(n, k, SEED), f"n = {n:,}, k = {k}"
    for method, alpha in ("ridge", 0), ("lasso", 1):
        ours = seconds(partial(rt.tune, "y ~ .", data, method), 3)
        (theirs,) = run_r(GLMNET % f"cv.glmnet(x, d$y, alpha = {alpha})", data)
        compare(f"tune {method}, {shape}", ours, "cv.glmnet", theirs)
    x = data.drop(columns="y").to_numpy()
    theirs = seconds(lambda: LassoCV(cv=10).fit(x / x.std(axis=0), data.y), 1)
    compare(f"tune lasso, {shape}", ours, "LassoCV", theirs)
    ours = seconds(lambda: rt.lasso("y ~ .", data, 0.1).path, 3)
    (theirs,) = run_r(GLMNET % "glmnet(x, d$y)", data)
    compare(f"lasso and its path, {shape}", ours, "glmnet", theirs)


def run():
    for n_true in 0, 5, 19:
        sizes("subsets", 263, 19, n_true, target=10)
    sizes("subsets", 45, 5)
    sizes("subsets", 1000, 35)
    sizes("forward", 2000, 100)
    for shape in (45, 5), (263, 19), (50_000, 30), (100, 500):
        penalties(*shape)
