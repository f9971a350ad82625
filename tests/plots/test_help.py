import inspect

import pytest

import regsel_teach as rt

CALLS = [getattr(part, name) for part in (rt.plots, rt.widgets) for name in part.__all__]
FUNCTIONS = [call for call in CALLS if inspect.isfunction(call)]


@pytest.mark.parametrize("call", FUNCTIONS, ids=lambda call: call.__name__)
def test_help_has_every_parameter_and_an_example(call):
    text = inspect.getdoc(call)
    section = text.partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    described = {name for line in section.splitlines() for name in line.split(", ")}
    assert set(inspect.signature(call).parameters) <= described
    assert ">>>" in text


@pytest.mark.parametrize("wrong", [object(), "bic"], ids=["object", "text"])
@pytest.mark.parametrize(
    "call", [f for f in FUNCTIONS if inspect.signature(f).parameters], ids=lambda f: f.__name__
)
def test_the_wrong_object_is_refused_in_our_own_words(call, wrong):
    n_required = sum(p.default is p.empty for p in inspect.signature(call).parameters.values())
    with pytest.raises(rt.RegselError):
        call(*[wrong] * max(n_required, 1))
