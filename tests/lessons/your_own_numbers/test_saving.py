"""What the lesson's cells save comes from the files and choices as they are now."""

import pandas as pd
import pytest

from helpers.models import Regression
from helpers.workflow import RegressionContest, RegressionFit
from pool_ring.lessons.your_own_numbers import figures
from pool_ring.lessons.your_own_numbers.figures._form import NumbersForm
from tests.lessons.your_own_data.test_other_tables import run_cell
from tests.lessons.your_own_numbers.walking import NAME
from tools.lessons import Lesson

SALES = "phone,size,sold\n" + "".join(
    f"+44 20 7946 00{row:02},{row % 5}.5,{row % 5 + row % 3}\n" for row in range(30)
)


def compare_and_fit(run):
    run.run("contest = RegressionContest(data, data.folds(2)[:1], width)")
    run_cell(run, "model = contest.best", "model = contest.best")


@pytest.fixture
def run(tmp_path, monkeypatch):
    """A reader who has fitted a model to mine.csv, and predicted the rows of next.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(SALES)
    (tmp_path / "next.csv").write_text("size\n1.5\n")
    form = NumbersForm()("mine.csv", "sold", ["size"])
    names = {"form": form, "data": form.confirm(), "width": 1}
    tools = {"Regression": Regression, "RegressionFit": RegressionFit, "figures": figures, "pd": pd}
    run = Lesson(NAME, names | tools | {"RegressionContest": RegressionContest})
    compare_and_fit(run)
    run_cell(run, "new_file = None", "new_file = 'next.csv'")
    return run


def save(run, which):
    run_cell(run, f"{which} = None", f"{which} = 'out.csv'")
    return pd.read_csv("out.csv")


def test_new_rows_are_saved_from_their_file_as_it_is_now(run, tmp_path):
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        run_cell(run, "new_file = None", "new_file = 'absent.csv'")
    with pytest.raises(FileNotFoundError, match="absent.csv"):
        save(run, "save_new_as")
    run_cell(run, "new_file = None", "new_file = None")
    with pytest.raises(ValueError, match="no new rows"):
        save(run, "save_new_as")
    assert not (tmp_path / "out.csv").exists()
    run_cell(run, "new_file = None", "new_file = 'next.csv'")
    (tmp_path / "next.csv").write_text("size\n2.5\n3.5\n")
    assert save(run, "save_new_as")["size"].tolist() == [2.5, 3.5]


def test_an_edited_file_is_saved_only_after_a_new_fit(run, tmp_path):
    (tmp_path / "mine.csv").write_text(SALES + "none,2.5,3\n")
    for which in ("save_as", "save_effects_as", "save_new_as"):
        with pytest.raises(RuntimeError, match="has changed"):
            save(run, which)
    run.run("data = form.confirm()")
    with pytest.raises(RuntimeError, match="out of date"):
        save(run, "save_as")
    assert not (tmp_path / "out.csv").exists()
    compare_and_fit(run)
    saved = save(run, "save_as")
    assert len(saved) == 31 and saved["phone"][0] == "'+44 20 7946 0000"


def test_a_fit_for_other_settings_is_not_saved(run, tmp_path):
    run.run("width = 2")
    with pytest.raises(RuntimeError, match="out of date"):
        save(run, "save_as")
    run.run("width = 1")
    with pytest.raises(ValueError, match="family"):
        run_cell(run, "model = contest.best", "model = Regression('normal')")
    with pytest.raises(RuntimeError, match="out of date"):
        save(run, "save_as")
    assert not (tmp_path / "out.csv").exists()
