"""What a student sees after a mistake, after a wait, and the next day."""

from .controls import live_widgets
from .jupyterlab import Lab, start_lab

SET_UP = """import regsel_teach as rt
models = rt.all_subsets("y ~ .", rt.load_dataset("hald"))"""
SLOW = """from regsel_teach import progress
progress.SECONDS_BEFORE_SHOWING = 0
with progress.progress("Counting", 3) as bar:
    bar.update()"""


def test_a_reopened_notebook_shows_its_widgets_as_stills(browser, tmp_path):
    steps = 'rt.widgets.derivation_steps(rt.derive("aic", models.best("aic")))'
    with start_lab(tmp_path) as server:
        lab = Lab(server, browser)
        notebook = lab.run(SET_UP, "rt.widgets.penalty(models)", steps)
        notebook.save()
        assert len(live_widgets(notebook)) == 2
        lab.close()

    with start_lab(tmp_path) as server:
        lab = Lab(server, browser)
        notebook = lab.open(next(server.folder.glob("scratch-*")).name)
        notebook.page.wait_for_selector(".jp-RenderedImage img")
        notebook.outputs.locator("mjx-container[display]").nth(2).wait_for(state="attached")
        assert notebook.errors() == []
        assert live_widgets(notebook) == []
        assert len(live_widgets(notebook.run_all())) == 2
        lab.close()


def test_a_mistake_shows_the_line_and_the_message(lab):
    notebook = lab.run(f"{SET_UP}\nmodels.best('aik')")
    line, message = notebook.outputs.inner_text().strip().splitlines()
    assert line == "----> 3 models.best('aik')"
    assert message.startswith("RegselError: There is no criterion 'aik'. Did you mean")


def test_a_finished_progress_bar_leaves_nothing(lab):
    notebook = lab.run("import os; del os.environ['TQDM_DISABLE']", SLOW)
    (bar,) = notebook.page.locator(".jp-OutputArea-output").all()
    assert bar.inner_text().strip() == ""
    assert bar.get_attribute("data-mime-type") == "text/plain"  # Standard error is red.
    assert notebook.errors() == []
