import pytest

import regsel_teach as rt


def test_the_buttons_walk_through_the_steps_and_stop_at_the_ends():
    derivation = rt.derive("cp", rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic"))
    widget = rt.widgets.derivation_steps(derivation)
    back, forward, *_ = widget.box.children[0].children
    back.click()
    assert widget.readout.steps == ()
    for step in [*derivation.steps, derivation.steps[-1]]:
        forward.click()
        assert widget.readout.steps == (step,)
    assert repr(widget.set(keep_earlier=True)) == repr(derivation)
    widget.close()


def test_a_page_with_no_kernel_shows_every_step():
    derivation = rt.derive("cp", rt.all_subsets("y ~ .", rt.load_dataset("hald")).best("bic"))
    widget = rt.widgets.derivation_steps(derivation)
    bundle, _ = widget._repr_mimebundle_()
    assert bundle["text/markdown"] == derivation._repr_markdown_()
    assert "application/vnd.jupyter.widget-view+json" in bundle
    widget.close()


def test_something_else_is_refused():
    with pytest.raises(rt.RegselError, match="needs a derivation"):
        rt.widgets.derivation_steps("aic")
