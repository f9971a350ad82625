"""Choosing by the error on held-out cases; and ridge and the lasso, which are tuned that way."""
