import re

import mistune
from bs4 import BeautifulSoup

import regsel_teach as rt
from regsel_teach.derivations.derivation import prose_as_markdown
from regsel_teach.escaping import BEFORE_REMARK, BEFORE_STEP

from ..samples import correlated


def test_the_users_names_stay_text():
    names = ["Cost ($)", "<b>", "50% \\(x\\)", "Price ($)"]
    data = correlated(20, 3).set_axis(names, axis=1).rename(index="<i>${}$".format)
    derivation = rt.derive("press", rt.all_subsets("`Price ($)` ~ .", data).model(names[:3]))
    assert "Price ($) ~ Cost ($) + <b> + 50% \\(x\\)" in repr(derivation)
    page = derivation._repr_markdown_()
    assert "<b>" not in page and "<i>" not in page
    heading, argument = page.split("\n\n", 1)
    assert "Cost" not in argument and not re.search(r"[$\\\n]", heading)
    shown = BeautifulSoup(mistune.html(heading), "html.parser").get_text()
    assert "Price ($) ~ Cost ($) + <b> + 50% \\(x\\)" in shown and "<i>$" in shown


def test_a_saved_derivation_splits_into_its_steps(subsets):
    derivation = rt.derive("cp", subsets["hald"].best("bic"))
    argument, remark = derivation._repr_markdown_().split(BEFORE_REMARK)
    opening, *steps = argument.split(BEFORE_STEP)
    assert "We have" in opening and "$$" not in opening + remark
    assert steps == [s.as_markdown(f"**{n}.** ") for n, s in enumerate(derivation.steps, 1)]
    assert remark == prose_as_markdown(derivation.remark)


def test_prose_is_not_read_as_markup():
    written = prose_as_markdown("a_b * <c> for the $i_*$th")
    assert written == r"a\_b \* &lt;c&gt; for the ${i_*}$&#8288;th"


def test_an_approximation_shows_its_cost_in_both_forms(subsets):
    derivation = rt.derive("bic", subsets["hald"].best("bic"))
    cost = "Exact 7.91717, approximate 7.69485, error −0.222324"  # 3 log 14 and 3 log 13
    assert cost in repr(derivation)
    assert cost in derivation._repr_markdown_()


def test_part_of_a_derivation_gives_nothing_away(subsets):
    derivation = rt.derive("cp", subsets["hald"].best("bic"))
    assert derivation.up_to(2).steps == derivation.steps[:2]
    assert "2.67824" not in repr(derivation.up_to(3))
    assert repr(derivation.up_to(4)) == repr(derivation)
    alone = repr(derivation.up_to(3, keep_earlier=False))
    assert "3. On average" in alone and "V = 17.9489" in alone and "2. The" not in alone
