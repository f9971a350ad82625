import io
import json
import re
import shlex
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import regsel_teach as rt
from regsel_teach.commands import main
from regsel_teach.commands.select import typed
from regsel_teach.tables.bundled import dataset_names

from ..samples import correlated, direct_rss

HALD = rt.load_dataset("hald")


def select(*words):
    return CliRunner().invoke(main, ["select", *map(str, words)], catch_exceptions=False)


def answer(*words):
    result = select(*words, "--format", "json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def save(tmp_path):
    def save(table):
        text = table if isinstance(table, str) else table.to_csv(index=False)
        (tmp_path / "my data.csv").write_text(text, encoding="utf-8", newline="")
        return tmp_path / "my data.csv"

    return save


def test_the_bridge_data_give_the_lectures_choices():
    shown = select("bridge").stdout
    assert re.search(r"\nAIC +-102.412 +3 +log\(CCost\) \+ log\(Dwgs\) \+ log\(Spans\)\n", shown)
    assert re.search(r"\nBIC +-96.950 +2 +log\(Dwgs\) \+ log\(Spans\)\n", shown)
    assert "Inclusion probabilities" in shown


@pytest.mark.parametrize("name", dataset_names())
def test_each_bundled_data_set_has_a_usual_formula(name):
    assert answer(name)["n_cases"] == len(rt.load_dataset(name))


def test_csv_is_the_best_of_size_table_alone_and_agrees_with_r():
    result = select("steam", "--format", "csv")
    table = pd.read_csv(io.StringIO(result.stdout))
    from_r = pd.read_csv(Path(__file__).parents[1] / "reference" / "steam.csv")
    assert list(table) == ["terms", "size", "rss", "adj_r2", "aic", "aicc", "bic"]
    assert table.rss.tolist() == pytest.approx(from_r.groupby("size").rss.min().tolist())
    assert "25 cases" in result.stderr


def test_criteria_and_alpha_can_be_chosen():
    found = answer("hald", "--criterion", "PRESS", "--criterion", "cp", "--alpha", 5)
    assert found["choices"]["press"]["terms"] == ["x1", "x2", "x4"]
    assert found["choices"]["cp"]["score"] == pytest.approx(2.678, abs=5e-4)
    assert found["inclusion"] == dict(rt.all_subsets("y ~ .", HALD).posterior(5).inclusion)


@pytest.mark.parametrize(
    "words",
    [
        ["--response", "Y", "--exclude", "X3", "--exclude", "x4", "--force", "X2"],
        ["--formula", "Y ~ X1 + `X2`", "--force", "X2"],
    ],
)
def test_letter_case_is_forgiven(save, words):
    found = answer(save(HALD), *words)
    assert [row["terms"] for row in found["best_by_size"]] == [["x2"], ["x1", "x2"]]


def test_letter_case_is_not_guessed_between_two_columns(save):
    file = save(HALD.rename(columns={"x1": "Ab", "x2": "aB"}))
    assert "Did you mean 'Ab' or 'aB'" in select(file, "--response", "ab").stderr
    assert answer(file, "--response", "aB")["formula"] == "aB ~ ."


def test_excluding_a_column_removes_its_term_from_the_usual_formula():
    terms = answer("bridge", "--exclude", "spans")["inclusion"]
    assert list(terms) == ["log(DArea)", "log(CCost)", "log(Dwgs)", "log(Length)"]


def test_excluding_a_column_removes_it_from_a_typed_formula():
    terms = answer("hald", "--formula", "y ~ x1 + x2 + x3", "--exclude", "x2")["inclusion"]
    assert list(terms) == ["x1", "x3"]


def follow(message, flag):
    """The first use of an option that a message suggests, as a shell would split it."""
    found = re.findall(rf"""{flag} (?:'([^']*)'|"([^"]*)"|([-\w]+))""", message)
    return [flag, "".join(found[0])]


@pytest.mark.parametrize(
    ("text", "flag"),
    [
        (HALD.assign(**{"Row no.": range(13)}).to_csv(index=False), "--exclude"),
        (HALD.to_csv(index=False) + "97,626,153,390,1240.5\n", "--skip-row"),
        (HALD.to_csv(index=False) + "1,2,not known,4,5\n", "--missing"),
        ("a,b,c,d,e\n" + HALD.to_csv(index=False), "--header-row"),
    ],
    ids=range(4),
)
def test_following_a_message_gives_the_clean_result(save, text, flag):
    file = save(text)
    refusal = select(file, "--response", "y")
    assert (refusal.exit_code, refusal.stdout) == (1, "")
    found = answer(file, "--response", "y", *follow(refusal.stderr, flag))
    assert found["best_by_size"] == answer("hald")["best_by_size"]


def test_a_row_number_or_a_date_can_be_kept(save):
    days = np.arange(13) ** 2
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    file = save(HALD[["y"]].assign(row=range(13), when=dates))
    assert "--keep row" in select(file, "--response", "y").stderr
    assert "--keep when" in select(file, "--response", "y", "--keep", "row").stderr
    found = answer(file, "--response", "y", "--keep", "row", "--keep", "when")
    expected = direct_rss(np.c_[range(13), days], HALD.y)
    assert found["best_by_size"][2]["rss"] == pytest.approx(expected)


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y %H:%M", "%d %b %Y", "%Y/%m/%d"])
@pytest.mark.parametrize("last", [9, 20], ids=["ambiguous", "clear"])
def test_kept_dates_are_days_and_never_a_factor(save, form, last):
    days = np.resize([0, 1, 3, last], 13)
    dates = pd.Timestamp("2024-01-02") + pd.to_timedelta(days, "D")
    words = [save(HALD[["y"]].assign(when=dates.strftime(form))), "--response", "y"]
    words += follow(select(*words).stderr, "--keep")
    if last < 12 and "%b" not in form and form[1] != "Y":
        assert form in select(*words).stderr
        words += ["--date-format", form]
    best = answer(*words)["best_by_size"][1]
    assert (best["size"], best["rss"]) == (1, pytest.approx(direct_rss(days[:, None], HALD.y)))


@pytest.mark.parametrize("value", ["*", "n.d.", ",", "Cost ($)", "it's", 'a "b"', "a&b", "c:\\"])
def test_a_value_is_quoted_for_each_shell(monkeypatch, value):
    assert shlex.split(typed(value, on_windows=False)) == [value]
    monkeypatch.setenv("PROMPT", "$P$G")
    expected = subprocess.list2cmdline([f"{value[:1]} {value[1:]}"]).replace(" ", "", 1)
    assert typed(value, on_windows=True) == expected


def test_powershell_gets_single_quotes_around_a_dollar(monkeypatch):
    monkeypatch.delenv("PROMPT", raising=False)
    assert typed("Al's $x", on_windows=True) == "'Al''s $x'"


def test_numbers_can_be_labels(save):
    file = save(HALD.assign(kiln=np.arange(13) % 3))
    found = answer(file, "--formula", "y ~ kiln", "--factor", "KILN")
    assert [row["size"] for row in found["best_by_size"]] == [0, 2]


def test_a_stray_cell_matters_only_in_a_column_that_is_used(save):
    file = save(HALD.assign(ticket=[*range(12), "A/5"]))
    assert "'A/5' in row 14" in select(file, "--response", "y").stderr
    assert answer(file, "--response", "y", "--exclude", "ticket")["n_cases"] == 13
    assert answer(file, "--formula", "y ~ x1")["n_cases"] == 13


@pytest.mark.parametrize("form", ["table", "csv"])
def test_dropped_cases_are_shown(save, form):
    file = save(HALD.assign(x1=HALD.x1.mask(HALD.index < 2)))
    assert "11 cases; 2 dropped" in select(file, "--response", "y", "--format", form).output


def test_no_header_becomes_a_spreadsheet_formula(save):
    file = save(HALD.set_axis(["=1+1", "+x", "@x", "-x", "y"], axis="columns"))
    table = pd.read_csv(io.StringIO(select(file, "--response", "y", "--format", "csv").stdout))
    assert [terms[0] for terms in table.terms] == ["(", "'", "'", "'", "'"]


def test_wide_data_get_what_can_be_had(save):
    words = save(correlated(6, 70)), "--response", "y", "--max-size", 3
    found = answer(*words)
    assert "g-prior" in found["weights"]
    assert found["best_by_size"][3]["aicc"] is None
    assert len(re.findall(r"^x\d+ ", select(*words).stdout, re.MULTILINE)) == 70
    assert "σ̂ₖ" in select(*words, "--criterion", "cp").stderr


def test_searching_and_sampling_agree_with_scoring_every_model():
    exact, large = answer("steam"), answer("steam", "--large")
    assert large["inclusion"] == pytest.approx(exact["inclusion"], abs=0.03)
    assert large["choices"]["aic"]["terms"] == exact["choices"]["aic"]["terms"]


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr("regsel_teach.search.exact.FEW_TERMS", 0)
    result = select("diabetes", "--large", "--time-limit", 0, "--format", "csv")
    assert "unproven" in result.stdout
    assert "--time-limit" in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["brige"], "Did you mean 'bridge'"),
        (["absent.csv"], "no file 'absent.csv'"),
        (["hald", "--response", "y", "--formula", "y ~ ."], "either"),
        (["hald", "--exclude", "y"], "both used and excluded"),
        (["steam", "--exclude", "wnd"], "Did you mean 'wind'"),
        (["hald", "--criterion", "bicc"], "Did you mean 'bic'"),
        (["hald", "--criterion", "fpe_alpha"], "--criterion cp"),
        (["hald", "--criterion", "press", "--large"], "--max-size"),
        (["hald", "--alpha", "nan"], "finite"),
        (["hald", "--sheet", "Data"], "bundled"),
    ],
)
def test_a_faulty_command_is_explained(words, message):
    result = select(*words)
    assert result.exit_code == 1
    assert message in result.stderr


def test_a_file_needs_a_response(save):
    assert "--response NAME" in select(save(HALD)).stderr


@pytest.mark.parametrize("mode", [[], ["--large"], ["--exclude", "w"], ["--max-size", "3"]])
def test_case_weights_give_the_sums_of_squares_of_r_in_every_mode_and_format(save, mode):
    file = save(HALD.assign(w=[1, 2.5, 0.5, 3, 0, 1, 4, 2, 0.25, 1, 1.5, 2, 6]))
    words = [file, "--response", "y", "--case-weights", "W", *mode]
    from_r = pd.read_csv(Path(__file__).parents[1] / "reference" / "hald_weighted.csv")
    least = from_r.rss.groupby(from_r.terms.fillna("").str.count("x")).min().tolist()
    found = answer(*words)
    assert [row["rss"] for row in found["best_by_size"]][:4] == pytest.approx(least[:4])
    assert (found["case_weights"], found["n_cases"], len(found["inclusion"])) == ("w", 12, 4)
    as_csv = select(*words, "--format", "csv")
    assert pd.read_csv(io.StringIO(as_csv.stdout)).rss[:4].tolist() == pytest.approx(least[:4])
    assert all("12 weighted cases" in text for text in (as_csv.stderr, select(*words).stdout))


def test_a_bundled_column_of_weights_is_no_predictor():
    assert "log(Spans)" not in answer("bridge", "--case-weights", "spans")["inclusion"]


@pytest.mark.parametrize(
    ("weight", "name", "message"),
    [(-1, "w", "negative or infinite in row 3"), ("two", "w", "'two'"), (1, "ww", "mean 'w'")],
)
def test_faulty_case_weights_are_explained(save, weight, name, message):
    file = save(HALD.assign(w=[1, weight, *[1, 2, 3] * 3, 1, 2]))
    result = select(file, "--response", "y", "--case-weights", name)
    assert result.exit_code
    assert message in result.stderr
