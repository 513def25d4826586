"""The lesson's cells, from file to saved results and script, for each kind of outcome."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from helpers.workflow import save_csv
from pool_ring.lessons.your_own_numbers.figures._form import NumbersForm
from tests.lessons.your_own_numbers.walking import walk

TWO_FOLDS = {"folds(5)": "folds(2)"}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check_script(run, new_file=None, **names):
    fit, script = run["fit"], run["figures"].script(run["fit"])
    exec(script.replace("new_file = None", f"new_file = {new_file!r}"), names)
    assert names["fit"].effects().equals(fit.effects())
    rows = run["new_rows"] if new_file else None
    expected = save_csv(fit.report(rows), "expected.csv")
    assert Path("script_predictions.csv").read_bytes() == expected.read_bytes()


@pytest.mark.slow
def test_the_script_gives_the_bikes_numbers(lesson):
    check_script(lesson)


@pytest.mark.slow
def test_counts_with_exposure_from_a_european_file_and_a_second_file(tmp_path):
    rng, first, second = np.random.default_rng(0), tmp_path / "a.csv", tmp_path / "b.csv"
    lines = ["ward;dose;shift;days;falls", "01;-999;=day;0;1", "02;1,50;night;2;"]
    for row in range(60):
        dose, days, shift = rng.uniform(0, 2), rng.integers(1, 9), ("=day", "night")[row % 3 > 0]
        typed = "-999" if row < 5 else f"{dose:.2f}".replace(".", ",")
        lines.append(f"0{row % 4};{typed};{shift};{days};{rng.poisson(days * np.exp(dose))}")
    first.write_text("\n".join(lines))
    second.write_text("ward;dose;shift;days\n02;1,5;night;2\n09;-999;noon;1\n")
    choices = {"exposure": "days", "groups": "ward", "missing": [-999], "text": ["ward"]}
    files = {
        name: tmp_path / f"{name}.csv" for name in ("save_as", "save_effects_as", "save_new_as")
    }
    edits = {
        f"{name} = None": f"{name} = {str(path)!r}"
        for name, path in {**files, "new_file": second}.items()
    }
    run = walk(NumbersForm()(first, "falls", **choices), edits | TWO_FOLDS)
    own, new = (
        pd.read_csv(files[name], sep=";", decimal=",", dtype={"ward": str, "dose": str})
        for name in ("save_as", "save_new_as")
    )
    effects = pd.read_csv(files["save_effects_as"])

    assert own.iloc[0, :3].tolist() == ["01", "-999", "'=day"] and own["dose"][1] == "1,50"
    assert own["note"][:3].tolist() == ["no exposure above 0", "new", "learnt from; dose is blank"]
    assert np.isnan(own["expected"][0]) and own["row in file"].tolist() == list(range(2, 64))
    assert new["expected"][0] == own["expected"][1] == pytest.approx(2 * np.exp(1.5), rel=0.15)
    assert new["note"][1] == (
        "new; dose is blank; shift never seen, so there is no prediction; "
        "ward never seen, taken as a new group"
    )
    assert np.isnan(new["expected"][1])
    assert effects["change"][[0, 1]].tolist() == ["0.1 more", "'=day instead of night"]
    assert effects["ratio"][0] == pytest.approx(np.exp(0.1), abs=0.02)
    check_script(run, str(second))


@pytest.mark.parametrize("kind", ["number", "yes/no"])
@pytest.mark.slow
def test_odd_names_and_pandas_types(kind):
    rng = np.random.default_rng(0)
    x = rng.normal(size=48)
    noisy = x + rng.normal(size=48)
    table = pd.DataFrame(
        {
            "$a^$ {0}": x,
            "sigma": pd.array([1, None, 4] * 16, "Int64"),
            "it's\n<b>": pd.array([True, False, None, True] * 12, "boolean"),
            7: pd.Categorical(rng.choice(["企鹅", '"q"', "$5 to $^"], 48)),
            "y": noisy if kind == "number" else np.where(noisy > 0.5, "late", "on time"),
        }
    )
    run = walk(NumbersForm()(table, "y"), TWO_FOLDS)
    assert run["data"].kind == kind and len(run["data"].features) == 4
    for live in run.live[::2]:
        for column in (3, 2):
            live.set(column=column).image()
        assert "&lt;b&gt;" in live.caption
    assert run["fit"].effects()["low"][0] > (kind == "yes/no")
    check_script(run, table=table)


@pytest.mark.slow
def test_trials_two_groupings_and_a_date():
    rng = np.random.default_rng(0)
    views = rng.integers(20, 60, 120)
    table = pd.DataFrame(
        {
            "day": pd.date_range("2022-01-01", periods=120, freq="7D").strftime("%d/%m/%Y"),
            "site": [*"abc"] * 40,
            "advert": [*"wxyz"] * 30,
            "views": views,
            "clicks": rng.binomial(views, np.linspace(0.2, 0.9, 120)),
        }
    )
    choices = {"trials": "views", "groups": ["site", "advert"], "date": "day"}
    run = walk(NumbersForm()(table, "clicks", **choices), TWO_FOLDS)
    formula = run["fit"].model.formula
    assert formula.startswith("p(clicks, views) ~ day_trend + day_sin1")
    assert "(1 | site) + (1 | advert)" in formula and formula in run["figures"].script(run["fit"])
    assert (run["predictions"]["high"] <= views).all()
    run.live[0].set(column=2).image()
    check_script(run, table=table)


@pytest.mark.parametrize("outcome", ["stars", "spent", "price"])
@pytest.mark.slow
def test_ratings_spending_and_prices(outcome):
    rng = np.random.default_rng(0)
    size = rng.lognormal(0, 0.7, 80)
    price = 100 * size * rng.lognormal(0, 0.3, 80)
    stars = np.digitize(price, [50, 100, 200]) + 1
    columns = {"stars": stars, "spent": price * (rng.random(80) > 0.2), "price": price}
    table = pd.DataFrame({"size": size, outcome: columns[outcome]})
    run = walk(NumbersForm()(table, outcome), TWO_FOLDS)
    assert run["predictions"]["low"].min() >= min(1, table[outcome].min())
    for live in run.live:
        live.image()
    check_script(run, table=table)
