"""Least squares, in four kernels. Each takes plain arrays and returns plain arrays.

- ``triangle``: one QR decomposition, after which the number of cases never matters again.
- ``subsets``: every subset of the columns, in a few operations each.
- ``projection``: any list of models, with residuals, leverages and predictions.
- ``sweep``: the models that are one step away from a given one.

In all of them the response is the last column, and the columns are centred, so that the intercept
needs no column of its own.
"""
