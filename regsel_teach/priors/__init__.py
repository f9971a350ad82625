"""Priors to give as ``g`` or ``mu``, so that the data choose those numbers.

Examples
--------
>>> import regsel_teach as rt
>>> models = rt.all_subsets("steam ~ .", rt.load_dataset("steam"))
>>> models.g_posterior(g=rt.priors.hyper_g(3), mu=rt.priors.beta(1, 1)).best.terms
('fatty_acid', 'temperature')
"""

from .models import beta
from .slopes import hyper_g, zellner_siow

__all__ = ["beta", "hyper_g", "zellner_siow"]
