"""Build a model by hand, and see where every criterion places it."""

import math
from contextlib import suppress

from ..display import Report, format_number, format_terms
from ..errors import RegselError
from ..plots.arguments import require_models
from ..plots.marks import dots
from ..plots.scores import SIZE_LABEL, draw_scores, magnify_near
from ..plots.style import INK, ORANGE, styled
from ..scores.criteria import CRITERIA, Criterion, as_criteria
from ..scores.model import Model
from ..search.subsets import USUAL_CRITERIA, Criteria, Subsets
from .canvas import new_figure
from .controls import checkbox
from .live import Live

ALT = (
    "One panel for each criterion, against size. Grey dots are models, a blue line joins the best "
    "of each size, a ring marks the best of all, and a diamond marks the model that is ticked."
)


@styled()
def model_builder(models: Subsets, criteria: Criteria | None = None) -> Live:
    """Tick predictors, and watch every criterion move.

    The controls are named for the terms. The readout gives every score, and the best of those
    that have a panel.

    Parameters
    ----------
    models
        From `all_subsets`.
    criteria
        Those that get a panel. By default R², adjusted R², AIC, AICc, BIC and Cp.

    Examples
    --------
    >>> import regsel_teach as rt
    >>> widget = rt.widgets.model_builder(rt.all_subsets("y ~ .", rt.load_dataset("hald")))
    >>> widget.set(x1=True, x2=True).readout.title
    'y ~ x1 + x2'
    """
    require_models(models)
    usual = ["r2", *USUAL_CRITERIA, "hq" if models.design.wide else "cp"]
    rules = as_criteria(usual if criteria is None else criteria)
    if not rules:
        raise RegselError("Name at least one criterion, such as criteria=['aic', 'bic'].")
    n_rows = math.ceil(len(rules) / 3)
    n_columns = math.ceil(len(rules) / n_rows)
    figure, grid = new_figure(n_rows, n_columns, max(3.0, 1.4 * n_rows + 0.3), squeeze=False)
    panels = list(zip(grid.flat, rules, strict=False))
    for ax in grid.flat[len(rules) :]:
        ax.remove()
    best = {}
    for ax, rule in panels:
        best[rule] = draw_scores(ax, models.scored, rule)
        ax.set_title(f"{rule.label} ({'high' if rule.higher_is_better else 'low'} wins)", size=11)
        magnify_near(ax, best[rule])
    figure.supxlabel(
        f"{SIZE_LABEL}.   ◆ your model   ○ the best, near which each scale is magnified", size=11
    )

    boxes = {term: checkbox(term) for term in models.terms}
    for term in models.design.space.names(models.design.space.forced):
        boxes[term].value = boxes[term].disabled = True

    def draw(**ticked: bool) -> Report:
        model = models.model([term for term, is_in in ticked.items() if is_in])
        for ax, rule in panels:
            dots(ax, model.size, model.score(rule), ORANGE, size=8, marker="D", mec=INK)
        title = f"{models.design.response} ~ {format_terms(model.terms)}"
        return Report(title, [_scores(model, best)])

    return Live(draw, boxes, figure, alt=ALT)


def _scores(model: Model, best: dict[Criterion, float]) -> str:
    scores = [
        f"{rule.label} {format_number(model.score(rule))} (best {format_number(score)})"
        for rule, score in best.items()
    ]
    scores.append(f"RSS {format_number(model.rss)}")
    for rule in CRITERIA.values():
        if rule not in best:
            with suppress(RegselError):  # A wide design has no σ̂ₖ, which some criteria need.
                scores.append(f"{rule.label} {format_number(model.score(rule))}")
    return f"{'; '.join(scores)}."
