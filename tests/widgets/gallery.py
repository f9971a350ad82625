"""Every public widget, built from the same inputs, for the tests and benchmark that cover all."""

import inspect

import ipywidgets

import regsel_teach as rt
from tests.samples import correlated

NAMES = [name for name in rt.widgets.__all__ if name.islower()]
#: Widgets whose pictures have room for only so many predictors.
MOST_PREDICTORS = {"leverage": 1, "hold_fixed": 2, "metropolis_steps": 5}
ODD_NAMES = ["Cost ($) per ($)", "50%", "<b>", "température", r"a $\frac$ b"]


def odd_table(n_cases=40):
    """Predictors whose names mean something to HTML, LaTeX or Matplotlib, and the response y."""
    return correlated(n_cases, len(ODD_NAMES), n_true=2).set_axis([*ODD_NAMES, "y"], axis=1)


def inputs(formula, data):
    """What a widget may ask for, by the name of its parameter."""
    models = rt.all_subsets(formula, data)
    model = models.best("aic")
    made = {"models": models, "model": model, "posterior": models.posterior()}
    return {"formula": formula, "data": data, "derivation": rt.derive("aicc", model), **made}


def build(name, available):
    """The widget of this name, with its required parameters taken from `available`."""
    make = getattr(rt.widgets, name)
    if name in MOST_PREDICTORS:
        design = available["models"].design
        kept = [*design.cases.columns.drop(design.response)[: MOST_PREDICTORS[name]]]
        available = inputs(f"{design.response} ~ .", design.cases[[*kept, design.response]])
    parameters = inspect.signature(make).parameters.values()
    return make(*(available[p.name] for p in parameters if p.default is p.empty))


def settings(control):
    """The values that a control can take, from one extreme to the other."""
    if isinstance(control.value, bool):
        return [False, True]
    if isinstance(control, ipywidgets.IntSlider | ipywidgets.Play):
        return list(range(control.min, control.max + 1))
    return [option[1] if isinstance(option, tuple) else option for option in control.options]


def picture(widget):
    """The bytes that the browser is showing, if the widget has a picture."""
    return [bytes(c.value) for c in widget.box.children if isinstance(c, ipywidgets.Image)]
