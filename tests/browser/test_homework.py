"""A student does homework 1 in JupyterLab, with mishaps, and the instructor grades the file."""

import csv
import json
import shutil

from click.testing import CliRunner

from regsel_teach.commands import main
from regsel_teach.course.notebooks import read_notebook
from regsel_teach.homework.work import work_in
from tests.homework.students import master_cells

NAME = "homework-1"


def test_no_answer_is_lost_between_the_first_check_and_the_gradebook(lab, tmp_path):
    path = shutil.copy(lab.folder / "homework" / f"{NAME}.ipynb", lab.folder / "mine.ipynb")
    cells = read_notebook(path).cells
    code = [index for index, cell in enumerate(cells) if cell.cell_type == "code"]
    q2, q10 = (next(i for i in code if f'check("{q}"' in cells[i].source) for q in ("q2", "q10"))
    notebook = lab.open("mine.ipynb")
    first, last = notebook.cells.nth(code[0]), notebook.cells.last

    def run(index):
        notebook.page.evaluate("(index) => { panel.content.activeCellIndex = index; }", index)
        notebook.command("notebook:run-cell")
        notebook.settle()

    def saved_points():
        notebook.save()
        return work_in(json.loads(path.read_bytes()))[0].points

    notebook.run_all()
    assert "these numbers are not yours" in notebook.cells.nth(code[1]).inner_text()

    for index, source in zip(code, master_cells(NAME, "S1234567"), strict=True):
        if index != q10:
            notebook.set_source(index, source)
    notebook.run_all()
    assert "You have 14 of the 14 points" in last.inner_text()

    # Second thoughts reach the first cell's output and the summary, which are not run again.
    notebook.set_source(q2, 'hw.check("q2", n * np.log10(rss / n) + 2 * (p + 1))')
    run(q2)
    assert "✗\xa0q2" in first.inner_text()
    assert "You have 13 of the 14 points" in last.inner_text()
    assert notebook.errors() == []

    notebook.set_source(code[1], "1 / 0")
    notebook.run_all()
    assert saved_points() == 13

    notebook.command("notebook:clear-all-cell-outputs")
    notebook.save()
    notebook.page.evaluate("() => panel.sessionContext.restartKernel()")
    run(code[0])
    assert saved_points() == 13

    notebook.set_source(q10, 'answer = r"""\nNever run\n"""\nhw.check("q10", answer)')
    notebook.save()
    run(code[-1])
    assert "You have 13 of the 14 points" in last.inner_text()
    assert last.inner_text().count("✎ recorded") == 2
    notebook.save()

    (tmp_path / "in").mkdir()
    shutil.copy(path, tmp_path / "in")
    out = tmp_path / "grades.csv"
    result = CliRunner().invoke(main, ["grade", str(tmp_path / "in"), "--out", str(out)])
    assert "log₁₀ for ln" in result.output
    (row,) = csv.DictReader(out.read_text(encoding="utf-8-sig").splitlines())
    columns = ["student", "q2", "automatic_points", "to_mark", "notes"]
    assert [row[name] for name in columns] == ["s1234567", "0", "13", "q9 q10", ""]
