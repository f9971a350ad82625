"""Derivations as JupyterLab typesets them, in a window 1280 pixels wide."""

SET_UP = """import inspect
import regsel_teach as rt
from regsel_teach.derivations.catalogue import TOPICS
names = {"steam": "Cost ($)", "days": "Price ($)", "temperature": "<b>50%"}
steam = rt.load_dataset("steam").rename(columns=names)
models = rt.all_subsets("`Cost ($)` ~ .", steam)
model = models.best("bic")"""

EVERY_DERIVATION = """values = {"alpha": 3.5, "mu": rt.priors.beta(), "folds": 5}
values["against"] = models.model([])
for what in [*rt.CRITERIA, *TOPICS]:
    options = list(inspect.signature(TOPICS[what]).parameters)[1:2] if what in TOPICS else ()
    display(rt.derive(what, model, **{name: values[name] for name in options}))"""

CLIPPED = """() => [...document.querySelectorAll(".jp-OutputArea-output, mjx-container")]
    .filter((box) => box.clientWidth && box.scrollWidth > box.clientWidth + 1).length"""


def test_every_derivation_is_typeset_and_fits(lab):
    notebook = lab.run(f"{SET_UP}\n{EVERY_DERIVATION}")
    outputs = notebook.page.locator(".jp-OutputArea-output")
    outputs.last.locator("mjx-container[display]").last.wait_for(state="attached")
    texts = outputs.all_inner_texts()
    assert len(texts) >= 19
    assert all("Cost ($) ~ Price ($) + operating_days + <b>50%" in text for text in texts)
    assert not any("\\" in text for text in texts)
    assert notebook.page.evaluate(CLIPPED) == 0
    assert notebook.errors() == []


def test_next_reveals_a_typeset_step(lab):
    notebook = lab.run(f'{SET_UP}\nrt.widgets.derivation_steps(rt.derive("aic", model))')
    notebook.page.get_by_role("button", name="Next", exact=True).press("Enter")
    notebook.page.locator(".widget-html .formula math").last.wait_for()
    text = notebook.page.locator(".widget-html").last.inner_text()
    assert "1. " in text and "2. " not in text and "Cost ($) ~ Price ($)" in text
    assert notebook.raw_latex() == []
    assert notebook.errors() == []
