"""The few numbers about a least-squares fit from which the criteria are computed."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Numbers
from ..errors import RegselError


@dataclass(frozen=True, eq=False)
class Fit:
    """One model's summary or, with arrays that broadcast, that of many models at once."""

    n_cases: Numbers  #: n
    size: Numbers  #: p, the design columns without the intercept
    rss: Numbers
    tss: Numbers
    full_variance: Numbers = None  #: σ̂²ₖ, if the full model has one

    @property
    def n_coefficients(self) -> Numbers:
        """p′ = p + 1. It is a float, so that arithmetic on compactly stored sizes is safe."""
        return self.size + 1.0

    @property
    def residual_df(self) -> Numbers:
        """n − p′."""
        return self.n_cases - self.n_coefficients

    @property
    def sigma2_full(self) -> Numbers:
        """σ̂²ₖ, or an explanation of why there is none."""
        if self.full_variance is None:
            n_cases = np.min(self.n_cases)
            raise RegselError(
                "This needs σ̂ₖ, the full model's estimate of the noise, but with only "
                f"{n_cases} cases the full model fits perfectly and gives none. Use what "
                "needs no σ̂ₖ (aicc, bic, adj_r2, press or the g-prior, and no α), or offer at most "
                f"{n_cases - 2} predictor columns."
            )
        return self.full_variance
