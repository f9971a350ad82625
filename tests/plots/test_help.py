import inspect

import pytest

import regsel_teach as rt

CALLS = [getattr(part, name) for part in (rt.plots, rt.widgets) for name in part.__all__]


@pytest.mark.parametrize(
    "call", [*filter(inspect.isfunction, CALLS)], ids=lambda call: call.__name__
)
def test_help_has_every_parameter_and_an_example(call):
    text = inspect.getdoc(call)
    section = text.partition("Parameters\n----------\n")[2].partition("\n\n")[0]
    described = {name for line in section.splitlines() for name in line.split(", ")}
    assert set(inspect.signature(call).parameters) <= described
    assert ">>>" in text
