import re
from pathlib import Path

import regsel_teach as rt

PAGE = Path(__file__).parents[2] / "docs" / "plots-and-widgets.md"


def test_the_manual_names_every_plot_and_widget():
    page = PAGE.read_text(encoding="utf-8")
    names = [name for name in rt.plots.__all__ + rt.widgets.__all__ if name.islower()]
    assert [name for name in names if not re.search(f"[`.]{name}[`(]", page)] == []
