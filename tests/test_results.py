"""What every result and every public call owes its user: pickling, and help."""

import doctest
import inspect
import pickle
import pydoc
from importlib.metadata import version

import numpy as np
import pytest

import regsel_teach as rt

DATA = rt.load_dataset("hald").assign(g=list("abcabcabcabca"))
PROBLEM = "log(y) ~ x1 + center(x2) + g", DATA


def models():
    return rt.all_subsets(*PROBLEM)


RESULTS = {
    "subsets": models,
    "model": lambda: models().best("press"),
    "table": lambda: models().table(["press", rt.fpe_alpha(3)]),
    "shown table": lambda: rt.show(models().table()),
    "posterior": lambda: models().posterior(),
    "boltzmann": lambda: models().boltzmann(),
    "weights": lambda: models().weights("aicc"),
    "mixed g": lambda: models().g_posterior(rt.priors.hyper_g(), rt.priors.beta()),
    "best_model": lambda: rt.best_model(*PROBLEM, rt.fpe_alpha(3)),
    "best_subsets": lambda: rt.best_subsets(*PROBLEM),
    "stepwise": lambda: rt.stepwise(*PROBLEM),
    "sample": lambda: rt.sample_models(*PROBLEM, draws=3000),
    "bootstrap": lambda: rt.simulate.bootstrap(*PROBLEM, resamples=20),
    "cross_validate": lambda: rt.simulate.cross_validate(*PROBLEM, repeats=1),
    "comparison": lambda: rt.simulate.cross_validate(
        *PROBLEM, ["bic", "ridge"], folds=4, repeats=1
    ),
    "test_error": lambda: models().test_error(DATA),
    "tuned size": lambda: rt.tune(*PROBLEM),
    "tuned penalty": lambda: rt.tune(*PROBLEM, "ridge"),
    "lasso": lambda: rt.lasso(*PROBLEM, 0.01),
    "ridge": lambda: rt.ridge(*PROBLEM),
    "experiment": lambda: rt.simulate.selection([1, 0], runs=10),
    "criterion": lambda: rt.CRITERIA["press"],
    "derivation": lambda: rt.derive("theorem_2_1", models().best("bic")),
    "description": lambda: rt.describe_dataset("hald"),
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_can_be_pickled_after_it_has_been_used(name):
    result = RESULTS[name]()
    shown, predicts = repr(result), hasattr(result, "predict")
    predictions = result.predict(DATA) if predicts else None
    copy = pickle.loads(pickle.dumps(result))
    assert repr(copy) == shown
    assert not predicts or np.array_equal(copy.predict(DATA), predictions)


#: Only the package itself calls these.
INNER_METHODS = {"of", "exact", "worded", "running", "capture", "judge", "trials"}


def public_calls():
    owners = rt, rt.simulate, rt.priors, rt.plots, rt.widgets, rt.homework
    things = [getattr(owner, name) for owner in owners for name in owner.__all__]
    calls = list(filter(inspect.isfunction, things))
    for owner in [*filter(inspect.isclass, things), type(RESULTS["stepwise"]())]:
        for name, method in inspect.getmembers(owner, inspect.isfunction):
            if not name.startswith("_") and name not in INNER_METHODS:
                calls.append(method)
    return dict.fromkeys(calls)


@pytest.mark.parametrize("call", [*public_calls()], ids=lambda call: call.__qualname__)
def test_help_describes_every_parameter_and_has_an_example(call):
    text = inspect.getdoc(call)
    assert ">>>" in text
    headings = (line.lstrip("*").partition(" : ")[0] for line in text.splitlines())
    described = {name for heading in headings for name in heading.split(", ")}
    parameters = set(inspect.signature(call).parameters) - {"self"}
    if "options" in parameters and "options" not in described:
        parameters = parameters - {"options"} | {"force", "max_size", "case_weights"}
    assert parameters <= described


@pytest.mark.parametrize("rule", rt.CRITERIA.values(), ids=rt.CRITERIA)
def test_help_for_a_criterion_gives_its_source_and_an_example_that_runs(rule):
    assert rule.source in pydoc.render_doc(rule)
    example = doctest.DocTestParser().get_doctest(rule.__doc__, {}, rule.name, None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 3)


def test_the_version_is_that_of_the_installed_package():
    assert rt.__version__ == version("regsel-teach")
