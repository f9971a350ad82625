"""Every remedy that a refusal offers gets past it, in Python and on the command line."""

import re

import pytest
from click.testing import CliRunner

import regsel_teach as rt
from regsel_teach.commands import main

ROWS = [
    "y,x,town",
    *("3.1,12,BE", "4.7,15,BE", "2.2,9,BE", "6.4,22,BE", "5.9,17,ZH"),
    *("1.8,7,ZH", "7.3,25,ZH", "4.1,11,ZH", "5.2,19,BE", "3.6,14,ZH"),
]


#: These read the file, and leave no question: y is gone, or the only x, or has a level a case.
NO_QUESTION_LEFT = {
    ("survey", "--header-row"),
    ("thousands", "--exclude"),
    *((name, "--factor") for name in ("units", "thousands", "stray cells")),
}


def with_rows(*rows, at=None):
    at = len(ROWS) if at is None else at
    return "\n".join([*ROWS[:at], *rows, *ROWS[at:]]) + "\n"


DOUBTFUL = {
    "stray cells": with_rows("2.5,n.d.,BE", "2.9,<0.5,ZH"),
    "error cell": with_rows("2.5,8,#REF!"),
    "units": re.sub(r",(\d+),", r",\1 kg,", with_rows()),
    "thousands": "y\tx\n3\t950\n5\t1.200\n4\t1.450\n9\t870\n",
    "total first": with_rows("44.3,151,Total", at=1),
    "subtotals": with_rows("16.4,58,Subtotal", "1,1,Total", at=5),
    "several statistics": with_rows("1.8,7,Min", "7.3,25,Max", "1.8,5.7,SD"),
    "unlabelled total": with_rows("44.3,151,"),
    "short rows": with_rows("2.5,8", "2.7,9"),
    "missing code": with_rows("2.5,-99,BE"),
    "North America": with_rows("2.5,8,NA"),
    "two lines in a cell": with_rows('2.5,8,"a\n1,2,b"'),
    "survey": with_rows("How much?,How old?,Where?", '"{""a"":1}","{""a"":2}","{""a"":3}"', at=1),
    "no names": "1,2\n3,5\n4,4\n8,9\n",
}


@pytest.mark.parametrize("name", DOUBTFUL)
def test_each_remedy_works(tmp_path, name):
    (file := tmp_path / "mine.csv").write_text(DOUBTFUL[name], "utf-8")
    with pytest.raises(rt.RegselError) as refusal:
        rt.read_table(file)
    assert refusal.value.remedies
    for remedy in refusal.value.remedies:
        assert len(rt.read_table(file, **{remedy.option: remedy.value})) >= 3


@pytest.mark.parametrize("name", [name for name in DOUBTFUL if name != "no names"])
def test_each_option_that_select_offers_gets_past_the_refusal(tmp_path, name):
    (file := tmp_path / "mine.csv").write_text(DOUBTFUL[name], "utf-8")
    command = ["select", str(file), "--response", "y"]
    message = CliRunner().invoke(main, command).stderr
    assert "=" not in message
    option = r"""(--[-\w]+) (?:'([^']*)'|"([^"]*)"|([-\w]+))"""
    remedies = [found[0] for found in re.finditer(rf"{option}( {option})*", message)]
    assert remedies
    for remedy in remedies:
        pairs = re.findall(option, remedy)
        words = [word for flag, *value in pairs for word in (flag, "".join(value))]
        result = CliRunner().invoke(main, command + words)
        if (name, words[0]) in NO_QUESTION_LEFT:
            assert result.stderr[:40] != message[:40]
        else:
            assert result.exit_code == 0, (remedy, result.stderr)


def test_a_second_remedy_keeps_the_first(tmp_path):
    (file := tmp_path / "mine.csv").write_text(with_rows("kg,cm,-", "44.3,151,Total", at=1))
    with pytest.raises(rt.RegselError, match=r"skip_rows=\[2, 3\]"):
        rt.read_table(file, skip_rows=[2])
