from pathlib import Path

import pytest

import regsel_teach as rt
from regsel_teach.tables.bundled import dataset_names

SHAPES = {
    "bridge": (45, 7),
    "steam": (25, 10),
    "hald": (13, 5),
    "uscrime": (47, 16),
    "diabetes": (442, 11),
}


def test_the_five_data_sets_are_complete():
    tables = {name: rt.load_dataset(name) for name in dataset_names()}
    assert {name: table.dropna().shape for name, table in tables.items()} == SHAPES


@pytest.mark.parametrize("name", SHAPES)
def test_the_description_has_every_column_and_the_manual_has_its_credit(name):
    _, columns, _, source = rt.describe_dataset(name).parts
    assert list(columns["column"]) == list(rt.load_dataset(name))
    assert "as distributed" in source
    manual = (Path(__file__).parents[2] / "docs" / "own-data.md").read_text(encoding="utf-8")
    credit = source.removeprefix("Source: ").partition(". ")[0]
    assert f"| `{name}` | {SHAPES[name][0]} " in manual
    assert f"| {credit} |" in manual


def test_changing_one_copy_leaves_the_next_alone():
    first = rt.load_dataset("hald")
    first.loc[0, "y"] = 0
    assert rt.load_dataset("Hald").loc[0, "y"] == 78.5


def test_a_mistyped_name_gets_the_nearest():
    with pytest.raises(rt.RegselError, match="Did you mean 'bridge'"):
        rt.load_dataset("brige")


def test_a_file_is_sent_to_read_table():
    with pytest.raises(rt.RegselError, match=r"rt\.read_table\('My\.csv'\)"):
        rt.load_dataset("My.csv")
