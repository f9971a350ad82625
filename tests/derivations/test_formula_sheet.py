from pathlib import Path

import regsel_teach as rt
from regsel_teach.derivations.formula_sheet import formula_sheet, generated_files

from .checks import GCV


def test_the_sheet_is_up_to_date():
    for path, text in generated_files(Path(__file__).parents[2] / "lessons").items():
        assert path.read_text(encoding="utf-8") == text, "Run `regsel-teach refresh`."


def test_a_new_criterion_appears_on_the_sheet(monkeypatch):
    monkeypatch.setitem(rt.CRITERIA, "gcv", GCV)
    assert f"| GCV | `gcv` | ${GCV.latex}$ | low |" in formula_sheet()
