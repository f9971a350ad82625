"""One slope of a model, as a simple regression that can be drawn."""

from dataclasses import dataclass

from matplotlib.axes import Axes

from ..arrays import Floats, Numbers
from ..errors import RegselError, unknown_name
from ..scores.model import Model
from .arguments import require_model
from .lines import draw_cases, ends_of
from .marks import legend_above
from .style import BLUE, GREY, axes, short_label, styled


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
    estimate: float
    sxx: float  #: the sum of squares of x about its mean
    centre: Floats  #: the means of x and y

    @classmethod
    def of(cls, model: Model, term: str | None) -> "Slope":
        """For the named column, or else the model's last."""
        require_model(model)
        design, fit = model.design, model.estimates
        names = [design.columns[column] for column in fit.columns]
        if not names:
            raise RegselError("The intercept-only model has no slope. Give a model with a term.")
        name = names[-1] if term is None else term
        if name not in names:
            raise unknown_name("column of this model called", name, names)
        j, means = names.index(name), design.problem.means
        # With X = QR, what the other columns leave of column j is Sxx × Q × (row j of R⁻¹).
        q = (design.x[:, fit.columns] - means[fit.columns]) @ fit.inverse
        sxx = 1 / (fit.inverse[j] @ fit.inverse[j])
        unexplained = q @ fit.inverse[j] * sxx
        centre = means[[fit.columns[j], -1]]
        x = centre[0] + unexplained
        y = centre[1] + fit.slopes[j] * unexplained + model.residuals
        note = ", adjusted" if len(names) > 1 else ""
        labels = {"xlabel": short_label(name) + note, "ylabel": short_label(design.response) + note}
        return cls(name, x, y, labels, fit.slopes[j], sxx, centre)

    def line(self, slope: float, x: Numbers) -> Numbers:
        """The height of the line with this slope through the centre of the points."""
        return self.centre[1] + slope * (x - self.centre[0])


@styled()
def added_variable(model: Model, term: str | None = None, ax: Axes | None = None) -> Axes:
    """What one predictor adds to the others in a model: an added-variable plot.

    The part that the other predictors explain is removed from this predictor and from the
    response. The line through what remains has the slope that the predictor has in the model.
    This is the Frisch–Waugh–Lovell theorem. Case weights count in both steps.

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
    name, estimate, ends = short_label(slope.name), slope.estimate, ends_of(slope.x)
    ax.plot(ends, slope.line(0, ends), "--", color=GREY, label=f"Without {name}")
    with_it = f"With {name}: slope {estimate:.3g}"
    ax.plot(ends, slope.line(estimate, ends), color=BLUE, label=with_it)
    ax.set(**slope.labels)
    legend_above(ax)
    return ax
