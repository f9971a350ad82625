"""What models predict, beside what was observed."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes

from ..errors import RegselError
from ..scores.model import Model
from ..weights.bayes_factors import require_comparable
from .arguments import require_model
from .marks import dots, draw_residuals, legend_above, shown_cases
from .scores import size_axis
from .style import BLUE, COLOURS, GREY, INK, ORANGE, axes, short_label, styled


@styled()
def held_out(model: Model, ax: Axes | None = None) -> Axes:
    """Each case's fitted value, joined to its prediction from a fit to the other cases.

    Parameters
    ----------
    model
        From ``models.best(...)`` or ``models.model([...])``.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> model = rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic")
    >>> rt.plots.held_out(model).get_title("left")
    'Size 2: RSS 57.9, PRESS 93.88'
    """
    require_model(model)
    if np.isnan(press := model.score("press")):
        raise RegselError(
            "A case has leverage 1, so the other cases cannot predict it. Use a smaller model."
        )
    y, shown = model.design.y, shown_cases(model.n_cases)
    fitted, predicted = y - model.residuals, y - model.residuals / (1 - model.leverages)
    ax, ends = axes(ax), [y.min(), y.max()]
    ax.plot(ends, ends, "--", color=INK, linewidth=1, label="No error")
    draw_residuals(ax, y, predicted, fitted, GREY)
    dots(ax, y[shown], fitted[shown], BLUE, size=5, label="Fitted")
    dots(ax, y[shown], predicted[shown], ORANGE, marker="D", mfc="none", mew=1.5, label="Held out")
    ax.set(xlabel=f"Observed {short_label(model.design.response)}", ylabel="Prediction")
    ax.set_title(f"Size {model.size}: RSS {model.rss:.4g}, PRESS {press:.4g}")
    ax.legend(loc="upper left")
    return ax


@styled()
def rival_fits(rivals: Mapping[str, Model], ax: Axes | None = None) -> Axes:
    """The responses in the order of the table, with a line for each model's fitted values.

    Parameters
    ----------
    rivals
        Models of the same response on the same cases, each under the label that it should have.
    ax
        The Matplotlib axes to draw on. By default, those of a new figure.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))
    >>> rt.plots.rival_fits({"AIC": models.best("aic"), "BIC": models.best("bic")}).get_xlabel()
    'Case, in the order of the table'
    """
    if not isinstance(rivals, Mapping) or not rivals:
        raise RegselError('This needs models with labels, such as {"AIC": models.best("aic")}.')
    first = next(iter(rivals.values()))
    for model in rivals.values():
        require_comparable(model, first)
    y, shown = first.design.y, shown_cases(first.n_cases)
    ax = axes(ax)
    styles = zip(cycle(COLOURS), cycle(["-", "--", ":"]))
    for (name, model), (color, dashes) in zip(rivals.items(), styles, strict=False):
        label = f"{short_label(str(name))}: size {model.size}"
        ax.plot(shown + 1, (y - model.residuals)[shown], dashes, color=color, label=label)
    dots(ax, shown + 1, y[shown], INK, size=5, label="Observed")
    ax.set(xlabel="Case, in the order of the table", ylabel=short_label(first.design.response))
    size_axis(ax)
    legend_above(ax)
    return ax
