"""One slope of a model, as a simple regression that can be drawn."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.axes import Axes

from ..arrays import Floats, Ints, Numbers
from ..errors import RegselError, unknown_name
from ..scores.model import Model
from .arguments import require_model
from .lines import draw_cases
from .marks import legend_above
from .style import BLUE, GREY, axes, short_label, styled


def columns_of(model: Model) -> Ints:
    """The places of the model's columns among the design's."""
    return np.flatnonzero(model.included[model.design.term_of_column])


@dataclass(frozen=True, eq=False)
class Slope:
    """A column and the response, each without the part that the model's other columns explain.

    The least-squares line through these points has the model's own slope and residuals. This is
    the Frisch–Waugh–Lovell theorem.
    """

    name: str
    x: Floats
    y: Floats
    labels: dict[str, str]
    weights: Floats  #: of the cases, which are all 1 if there are no case weights

    @classmethod
    def of(cls, model: Model, term: str | None) -> "Slope":
        """For the named column, or else the model's last."""
        require_model(model)
        design, columns = model.design, columns_of(model)
        names = [design.columns[column] for column in columns]
        if not names:
            raise RegselError("The intercept-only model has no slope. Give a model with a term.")
        name = names[-1] if term is None else term
        if name not in names:
            raise unknown_name("column of this model called", name, names)
        chosen = columns[names.index(name)]
        pair = np.column_stack([design.x[:, chosen], design.y])
        problem = design.problem
        weights = np.ones(len(pair)) if problem.case_weights is None else problem.case_weights
        roots, others = np.sqrt(weights)[:, None], columns[columns != chosen]
        basis = np.linalg.qr(roots * (design.x[:, others] - problem.means[others])).Q
        centred = roots * (pair - problem.means[[chosen, -1]])
        x, y = (pair - basis @ (basis.T @ centred) / roots).T
        note = ", adjusted" if len(names) > 1 else ""
        labels = {"xlabel": short_label(name) + note, "ylabel": short_label(design.response) + note}
        return cls(name, x, y, labels, weights)

    @cached_property
    def centre(self) -> Floats:
        """The means of x and y."""
        return np.average([self.x, self.y], axis=1, weights=self.weights)

    @property
    def spread(self) -> float:
        """The sum of squares of x about its mean."""
        return float(self.weights @ (self.x - self.centre[0]) ** 2)

    @property
    def estimate(self) -> float:
        products = (self.x - self.centre[0]) * (self.y - self.centre[1])
        return float(self.weights @ products) / self.spread

    def line(self, slope: float, x: Numbers) -> Numbers:
        """The height of the line with this slope through the centre of the points."""
        return self.centre[1] + slope * (x - self.centre[0])

    @property
    def ends(self) -> Floats:
        return np.array([self.x.min(), self.x.max()])


@styled()
def added_variable(model: Model, term: str | None = None, ax: Axes | None = None) -> Axes:
    """What one predictor adds to the others in a model: an added-variable plot.

    The part that the other predictors explain is removed from this predictor and from the
    response. The line through what remains has the slope that the predictor has in the model.
    Case weights count in both steps.

    Parameters
    ----------
    model
        From ``models.best(...)`` or ``models.model([...])``.
    term
        One of the model's columns. By default, its last.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> rt.plots.added_variable(model, "x1").get_xlabel()
    'x1, adjusted'
    """
    slope, ax = Slope.of(model, term), axes(ax)
    draw_cases(ax, slope.x, slope.y)
    name, estimate = short_label(slope.name), slope.estimate
    ax.plot(slope.ends, slope.line(0, slope.ends), "--", color=GREY, label=f"Without {name}")
    with_it = f"With {name}: slope {estimate:.3g}"
    ax.plot(slope.ends, slope.line(estimate, slope.ends), color=BLUE, label=with_it)
    ax.set(**slope.labels)
    legend_above(ax)
    return ax
