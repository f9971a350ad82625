"""Draws from a distribution over models: a posterior, with a trace and diagnostics."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import entr

from ..arrays import Floats, Ints
from ..design.listing import ModelList
from ..display import Report, format_terms
from ..errors import RegselError, proportion, unknown_name
from ..scores.criteria import CRITERIA
from ..scores.model import Model
from ..scores.scored import ScoredModels
from ..search.size_cap import SizeCap
from ..weights.posterior import Posterior
from .chains import Weighed
from .diagnostics import Diagnostics
from .samplers import Draws, Metropolis


@dataclass(frozen=True, eq=False, repr=False)
class ModelSample(Posterior):
    """What `sample_models` returns. A model's probability is its share of the draws.

    A term's inclusion probability is estimated more closely than by its share of the draws: it is
    the average, along the chains, of its probability given the other terms.
    """

    rows: Ints  #: the row of `scored` for each draw; draw i came from chain i % n_chains
    method: str
    temperatures: tuple[float, ...]
    acceptance: pd.Series  #: the share of proposals accepted, by move, over all temperatures
    n_chains: int  #: the independent chains that gave draws
    n_steps: int  #: the cost: every proposal, at every temperature, the warm-up's included
    chain_inclusion: Floats  #: each chain's own estimates, by chain and term
    peak: Model  #: the model of greatest weight that the search before sampling found

    @classmethod
    def of(cls, sampler: Metropolis, draws: Draws, n_draws: int, peaks: Weighed) -> "ModelSample":
        """Count the first `n_draws` of the draws."""
        chains, design = sampler.chains, sampler.chains.target.design
        included = draws.included.reshape(-1, len(design.terms))[:n_draws]
        codes = np.packbits(included, axis=1, bitorder="little")
        order = np.lexsort(codes.T)
        is_new = np.append(True, np.diff(codes.T.take(order, axis=1)).any(axis=0))
        rows, firsts = np.empty(n_draws, np.intp), order[is_new]
        rows[order] = np.cumsum(is_new) - 1
        models = ModelList.of(design.space, included.take(firsts, axis=0))
        scored = ScoredModels(design, models, design.tss * draws.unexplained.ravel()[firsts])
        probabilities = np.bincount(rows) / n_draws
        probabilities.flags.writeable = rows.flags.writeable = False
        rates = {move: chains.accepted[move] / n for move, n in chains.proposed.items() if n}
        return cls(
            scored,
            probabilities,
            chains.target.weighting,
            rows,
            sampler.title,
            tuple(sampler.ladder.tolist()),
            pd.Series(rates, name="accepted", dtype=float).rename_axis("move").sort_index(),
            len(sampler.cold),
            chains.n_steps,
            draws.inclusion,
            ScoredModels.of(design, peaks.included[:1]).model(0),
            cap_note=SizeCap(scored).note_on_weights(chains.target.weighting, probabilities),
        )

    @property
    def n_draws(self) -> int:
        """How many models were drawn, in all the chains together."""
        return len(self.rows)

    @cached_property
    def _heaviest(self) -> float:
        return float(self.weighting.log_weight(self.scored.fit()).max())

    @property
    def _peak_log_weight(self) -> float:
        return float(self.weighting.log_weight(self.peak.statistics)) - self._heaviest

    @cached_property
    def _log_weight(self) -> Floats:
        """Of each model drawn, below the heaviest of them."""
        return self.weighting.log_weight(self.scored.fit()) - self._heaviest

    @cached_property
    def _inclusion(self) -> Floats:
        return self.chain_inclusion.mean(axis=0)

    @cached_property
    def _by_chain(self) -> Ints:
        """`rows` with a column for each chain, less an incomplete last line."""
        return self.rows[: self.n_draws - self.n_draws % self.n_chains].reshape(-1, self.n_chains)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        """Standard errors, effective sample sizes and R-hat, with a verdict in words."""
        included, log_weight = self.scored.included().take(self._by_chain, axis=0), self._log_weight
        judged = Diagnostics.of(
            self.design.terms, included, log_weight[self._by_chain], self.chain_inclusion
        )
        # The log of the total weight where the chains went is the mean log weight plus the entropy,
        # and that is at most the sum of the terms' own entropies.
        entropy = np.sum(entr(self._inclusion) + entr(1 - self._inclusion))
        explored = max(self.probabilities @ log_weight + entropy, np.logaddexp.reduce(log_weight))
        if self._peak_log_weight > explored + 1e-3:
            return replace(judged, missed=format_terms(self.peak.terms))
        return judged

    @property
    def converged(self) -> bool:
        """Whether the chains agree, and the draws are worth enough independent ones."""
        return self.diagnostics.converged

    @property
    def trace(self) -> pd.DataFrame:
        """One row a draw: its chain, its place in it, size, rss and log weight below the best."""
        draw, chain = np.divmod(np.arange(self.n_draws), self.n_chains)
        return pd.DataFrame(
            {
                "chain": chain,
                "draw": draw,
                "size": self.scored.sizes[self.rows].astype(int),
                "rss": self.scored.rss[self.rows],
                "log_weight": self._log_weight[self.rows],
            }
        )

    def history(self, of: str = "log_weight") -> pd.DataFrame:
        """One quantity along the run, with a row for each draw and a column for each chain.

        Parameters
        ----------
        of
            A term (1 if in, 0 if out), a criterion, ``"size"``, ``"rss"`` or ``"log_weight"``.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> sample = rt.sample_models("y ~ .", rt.load_dataset("hald"), draws=5000)
        >>> sample.history("size").size
        5000
        """
        simple = {"log_weight": self._log_weight, "size": self.scored.sizes, "rss": self.scored.rss}
        if of in self.design.terms:
            values = self.scored.included()[:, self.design.terms.index(of)].astype(int)
        elif of in simple:
            values = simple[of]
        elif str(of).lower() in CRITERIA:
            values = self.scored.scores(of)
        else:
            raise unknown_name("term or score", of, [*simple, *self.design.terms, *CRITERIA])
        return pd.DataFrame(values[self._by_chain]).rename_axis(index="draw", columns="chain")

    @property
    def best(self) -> Model:
        """The model of greatest weight that was drawn, or that the search before sampling found."""
        best = self.peak
        if self._peak_log_weight < 0:
            included = self.scored.included(int(self._log_weight.argmax()))
            best = ScoredModels.of(self.design, included[None]).model(0)
        return replace(best, cap_note=self.cap_note)

    def _ranked(self, top: int | None) -> Ints:
        """Most often drawn first, and then by weight."""
        return np.lexsort((-self._log_weight, -self.probabilities))[:top]

    @property
    def unseen(self) -> float:
        """A rough estimate of the probability on the models that were never drawn.

        It is the share of the draws whose model no other chain found: leave-one-out, by chains.
        """
        chain = np.arange(self.n_draws) % self.n_chains
        some_chain = np.empty(len(self.scored), int)
        some_chain[self.rows] = chain
        shared = np.bincount(self.rows, chain != some_chain[self.rows]) > 0
        return float(self.probabilities[~shared].sum())

    def credible_set(self, level: float = 0.95) -> pd.DataFrame:
        """The fewest models that hold this share of the draws, if `unseen` leaves room for it.

        Parameters
        ----------
        level
            The probability to hold.

        Examples
        --------
        >>> import regsel_teach as rt
        >>> len(rt.sample_models("y ~ .", rt.load_dataset("hald"), draws=5000).credible_set(0.5))
        3
        """
        if (unseen := self.unseen) > 1 - proportion("level", level):
            raise RegselError(
                f"About {unseen:.0%} of the probability is on models that were never drawn, so no "
                f"set of drawn models holds {100 * level:g}% of it. Ask for more draws or a lower "
                "level, or describe the posterior by its inclusion probabilities."
            )
        return super().credible_set(level)

    def report(self) -> Report:
        facts = (
            f"{self.n_draws:,} draws by {self.method}, of {len(self.scored):,} distinct "
            f"{'model' if len(self.scored) == 1 else 'models'}. {self.design.describe()}"
        )
        if self.acceptance.any():
            rates = ", ".join(f"{move} {rate:.0%}" for move, rate in self.acceptance.items())
            facts += f" Proposals accepted: {rates}."
        if (unseen := self.unseen) > 0.05:
            facts += (
                f" About {unseen:.0%} of the probability is on models that were never drawn, so "
                "one model's share of the draws says little. Averages do not suffer from this."
            )
        errors = self.diagnostics.table["standard_error"].to_numpy()[:-1]
        terms = self.inclusion.to_frame().assign(standard_error=errors.round(3))
        parts = [self.diagnostics.verdict, self.cap_note, facts, self.table(top=5), terms]
        return Report(self.weighting.title, parts)
