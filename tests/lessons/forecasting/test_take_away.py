"""The take-away cell, alone, on real tables that it was not written for."""

import importlib
import warnings

import numpy as np
import pandas as pd
import pytest
from statsmodels.tsa.statespace.structural import UnobservedComponents

from helpers.datasets import bikes, co2
from tools.lessons import Lesson, read_source

CALL = 'co2(), date="month", value="co2_ppm", steps=12'


def pasted(table, date, value, steps):
    (cell,) = (cell.source for cell in read_source("21_forecasting").cells if CALL in cell.source)
    reader = Lesson("pasted", {"mine": table})
    reader.run(cell.replace(CALL, f"mine, date={date!r}, value={value!r}, steps={steps}"))
    return reader["forecast"], reader.printed


def bundled(name):
    return importlib.import_module(f"statsmodels.datasets.{name}").load().data


def sea():
    table = bundled("elnino").melt("YEAR", var_name="name", value_name="sea temperature")
    table["when"] = table["name"] + " " + table["YEAR"].astype(int).astype(str)  # and unsorted
    return table, "when", "sea temperature", 12


def economy(column):
    table = bundled("macrodata")
    table["when"] = [f"{row.year:.0f}Q{row.quarter:.0f}" for row in table.itertuples()]
    return table, "when", column, 8


def equipment():
    table = bundled("elec_equip").reset_index()
    return table, *table.columns, 12


def waves(period, harmonics):
    return {"freq_seasonal": [{"period": period, "harmonics": harmonics}]}


def case(make, step, first, season, slow=True):
    return pytest.param(make, step, first, season, marks=[pytest.mark.slow] if slow else [])


CASES = {
    "nile": case(lambda: (bundled("nile"), "year", "volume", 5), "YS", "1971", {}, slow=False),
    "gdp": case(lambda: economy("realgdp"), "QS", "2009-10", {}, slow=False),
    "unemployment": case(lambda: economy("unemp"), "QS", "2009-10", {}),
    "sea": case(sea, "MS", "2011", {"seasonal": 12}),
    "equipment": case(equipment, "MS", "2016-06", {"seasonal": 12}),
    "co2": case(lambda: (co2(), "month", "co2_ppm", 12), "MS", "2002", waves(12, 3)),
    "bikes": case(lambda: (bikes(), "date", "casual", 14), "D", "2012", {"seasonal": 7}),
    "weekly co2": case(
        lambda: (bundled("co2").tail(2000).reset_index(), "index", "co2", 26),
        "7D",
        "2002-01-05",
        waves(365.25 / 7, 3) | {"stochastic_freq_seasonal": [False]},
    ),
}


@pytest.mark.parametrize(("make", "step", "first", "season"), CASES.values(), ids=CASES)
def test_it_keeps_its_promise_and_up_with_statsmodels(make, step, first, season):
    table, date, value, steps = make()
    forecast, printed = pasted(table, date, value, steps)
    assert list(forecast.table.index) == list(pd.date_range(first, periods=steps, freq=step))
    assert "WARNING" not in printed and "same as last season, plus drift" in printed
    # With 30 origins, a true 90% has a standard error of up to 5 points.
    assert 0.8 < forecast.coverage < 0.99

    days = [pd.Period(str(day).removesuffix(".0")).start_time.normalize() for day in table[date]]
    series = table[value].set_axis(days).sort_index().asfreq(step)
    rounds = forecast.backtest
    origins = series.index.get_indexer(rounds.index) - rounds["steps ahead"].to_numpy() + 1
    values = series.to_numpy(float)
    with warnings.catch_warnings(action="ignore"):
        peer = UnobservedComponents(values[: origins[0]], "lltrend", **season).fit(disp=False)
        theirs = {i: peer.apply(values[:i]).forecast(steps) for i in set(origins)}
    guesses = [
        theirs[i][ahead - 1] for i, ahead in zip(origins, rounds["steps ahead"], strict=True)
    ]
    their_error = np.sqrt(np.mean((guesses - rounds["actual"]) ** 2))
    assert forecast.errors["this model"] < 1.1 * their_error


@pytest.mark.parametrize("steps", [3, 11])
def test_a_cycle_that_the_model_lacks_gets_a_warning(steps):
    forecast, printed = pasted(bundled("sunspots"), "YEAR", "SUNACTIVITY", steps)
    assert printed.startswith("WARNING") and "do not trust" in printed and "cycle" in printed
    assert forecast.paths.min(axis=None) >= 0


def test_it_agrees_with_the_filter_that_the_lesson_wrote(lesson):
    ends = np.quantile(lesson["next_year"].mean(axis=1), [0.05, 0.5, 0.95])
    assert list(lesson["forecast"].total / 12) == pytest.approx(ends, abs=0.15)
