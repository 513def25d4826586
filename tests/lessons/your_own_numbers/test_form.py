"""The form proposes a kind, lets the reader overrule it, and accounts for every row."""

import json

import numpy as np
import pandas as pd
import pytest

from helpers.models import Regression
from helpers.workflow import RegressionFit
from pool_ring.lessons.common.form.memory import Memory
from pool_ring.lessons.your_own_numbers import figures
from pool_ring.lessons.your_own_numbers.figures._form import NumbersForm
from pool_ring.lessons.your_own_numbers.figures._results import rounded
from tests.lessons.your_own_data.test_form import upload


def shops():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "shop": [*"abc"] * 8,
            "hours": [0, np.nan, *rng.integers(1, 9, 22)],
            "size": [*rng.normal(size=23), np.nan],
            "count": [0, 2, np.nan, *rng.poisson(4, 21)],
        }
    )


def test_every_row_and_column_is_accounted_for():
    account = repr(NumbersForm()(shops(), exposure="hours", groups="shop").confirm())
    assert account.splitlines()[1:] == [
        "Learning from 21 of 24 rows.",
        "Set aside, but still predicted: 1 row with no outcome.",
        "Set aside: 2 rows with no exposure above 0.",
        "Blanks, drawn from the rest of the row: size (1).",
        "Exposure: hours.",
        "Groups: shop (3).",
        "Numbers: size.",
        "Formula to start from: count ~ size + offset(np.log(hours)) + (1 | shop)",
    ]


def test_an_overruled_kind_is_kept_across_kernels_but_not_across_outcomes(tmp_path):
    form = NumbersForm(Memory(tmp_path))()
    upload(form, shops().to_csv(index=False).encode())
    assert "Kind: count, because it holds whole numbers" in form._account.value
    form._picker.menus["kind"].value, form._picker.menus["groups"].value = "number", "shop"
    assert "as you chose. The proposal was count" in form._account.value
    form = NumbersForm(Memory(tmp_path))()
    data = form.confirm()
    assert (data.kind, data.group_column, data.features) == ("number", "shop", ["hours", "size"])
    form._picker.label.value = "hours"
    assert form.confirm().kind == "count"


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"kind": "counts"}, "kind must be one of"),
        ({"groups": "shops"}, "no column 'shops'"),
        ({"outcome": "shop"}, "12_your_own_data.ipynb"),
        ({"outcome": "size", "kind": "count"}, "a count is a whole number"),
    ],
)
def test_a_choice_that_cannot_be_used_is_explained(choice, message):
    form = NumbersForm()(shops(), **choice)
    assert message in form._account.value
    with pytest.raises(ValueError, match="needs your attention"):
        form.confirm()


def test_a_log_of_the_outcome_is_ticked_only_on_purpose(tmp_path):
    rng = np.random.default_rng(0)
    price = rng.lognormal(5, 1, 30).round(2)
    table = pd.DataFrame({"age": rng.normal(size=30), "price": price, "ln": np.log(price).round(3)})
    form = NumbersForm(Memory(tmp_path))()
    upload(form, table.to_csv(index=False).encode())
    assert (form.confirm().outcome, form.confirm().features) == ("ln", ["age"])
    form._picker.label.value = "age"
    assert form.confirm().features == ["price", "ln"]
    form._picker.label.value = "price"
    assert form.confirm().features == ["age"] and "ln (the outcome's log)" in repr(form.confirm())
    form._picker.tick(None)
    assert form._picker.boxes["ln"].value is False
    form._picker.boxes["ln"].value = True
    assert NumbersForm(Memory(tmp_path))().confirm().features == ["age", "ln"]


def test_choices_that_were_saved_with_fewer_menus_load(tmp_path):
    shops().to_csv(tmp_path / "upload", index=False)
    menus = {"kind": "count", "exposure": "hours", "groups": "shop"}
    columns = ["count", {"shop": True, "hours": True, "size": False, "count": True}, menus]
    typed = {"source": "", "options": "{}", "features": None, **dict.fromkeys(["label", *menus])}
    choices = {"typed": typed, "options": None, "columns": columns, "out of date": False}
    saved = {"source": ["upload", "shops.csv"], "choices": choices}
    (tmp_path / "choices.json").write_text(json.dumps(saved))
    data = NumbersForm(Memory(tmp_path))().confirm()
    assert data.formula() == "count ~ offset(np.log(hours)) + (1 | shop)"


def test_cautions():
    table = shops().assign(twin=lambda t: 2 * t["hours"], price=lambda t: 3 * t["count"] + 0.5)
    account = repr(NumbersForm()(table).confirm())
    assert "read off from price" in account and "hours and twin" in account
    assert "no feature is chosen" in repr(NumbersForm()(table, features=[]).confirm())


def test_results_for_an_earlier_choice_refuse(tmp_path):
    form = NumbersForm()(shops())
    fit = RegressionFit(form.confirm(), Regression("poisson"))
    report = fit.report()
    figures.script(fit)
    form._picker.menus["groups"].value = "shop"
    for stale in (
        fit.effects,
        fit.report,
        lambda: figures.save(fit.data, report, tmp_path / "a.csv"),
    ):
        with pytest.raises(RuntimeError, match="has changed"):
            stale()
    form.confirm()
    assert "Still out of date below: the script" in form._account.value


def test_the_bikes_never_take_the_readers_name_or_replace_a_file(tmp_path, capsys):
    path, example = tmp_path / "mine.csv", tmp_path / "example_bikes_mine.csv"
    figures.save(NumbersForm()().confirm(), shops(), path, overwrite=True)
    assert list(tmp_path.iterdir()) == [example]
    example.write_text("edited")
    figures.save(NumbersForm()().confirm(), shops(), path, overwrite=True)
    assert example.read_text() == "edited" and "Nothing was saved" in capsys.readouterr().out
    path.write_text("edited")
    figures.save(NumbersForm()(shops()).confirm(), shops(), path, overwrite=True)
    assert len(pd.read_csv(path)) == 24


@pytest.mark.parametrize(
    ("value", "spread", "text"),
    [(12345.6, np.inf, "12,346"), (1.0162, 0.017, "1.016"), (0.99996, 1, "1.00"), (0.0, 0, "0")],
)
def test_rounding_suits_any_unit(value, spread, text):
    assert rounded(value, spread) == text
