"""Tables as people have them: the right calendar and the same answer, or an error that says why."""

import numpy as np
import pandas as pd
import pytest

from helpers.workflow import Forecast

VALUES = 50 + np.random.default_rng(0).normal(0.2, 1, 30).cumsum()
MONTHS = pd.date_range("2020-01-01", periods=30, freq="MS")
DAYS = pd.date_range("2024-03-15", periods=30)


def table(dates=MONTHS, values=VALUES):
    return pd.DataFrame({"sold on": dates, "net sales": values[: len(dates)], "note": "text"})


def forecast(rows, steps=3, **options):
    return Forecast(rows, "sold on", "net sales", steps, **options)


@pytest.fixture(scope="module")
def plain():
    return forecast(table()).table


@pytest.mark.parametrize(
    "step",
    ["YS", "YE", "YE-JUN", "QS", "QE", "6MS", "MS", "ME", "BME", "BMS", "W-WED", "14D", "28D", "B"]
    + ["D", pd.DateOffset(months=1), pd.offsets.CustomBusinessDay(weekmask="Tue Wed Thu Fri Sat")],
    ids=str,
)
def test_the_calendar_goes_on_after_gaps(step):
    dates = pd.date_range("1990-01-15", periods=23, freq=step)
    result = forecast(table(dates[:20]).drop([3, 11]))
    assert list(result.table.index) == list(dates[20:])
    assert "not as zero: 2." in result.report()


@pytest.mark.parametrize(
    "rows",
    [
        table().sample(frac=1, random_state=0),
        table().set_index("sold on"),
        table().set_axis([7] * 30),
        table(MONTHS.to_period("M")),
        table(MONTHS.date),
        table(MONTHS.tz_localize("Asia/Tokyo")),
        table(MONTHS.tz_localize("Europe/Berlin").astype(str)),
        table(MONTHS.strftime("%Y%m").astype(int)),
        *(table(MONTHS.strftime(form)) for form in ("%Y-%m", "%B %Y", "%Y%m%d", "%m/%Y")),
        table().astype({"net sales": str}),
        table().astype({"net sales": "Float64"}),
        table().reindex(range(33)),
    ],
)
def test_the_way_that_it_is_written_changes_nothing(rows, plain):
    pd.testing.assert_frame_equal(forecast(rows).table, plain, check_index_type=False)


def test_days_first_and_quarters(plain):
    rows = table(MONTHS.strftime("%d/%m/%Y"))
    with pytest.raises(ValueError, match="day_first"):
        forecast(rows)
    assert list(forecast(rows, day_first=True).table.index) == list(plain.index)
    quarters = [f"Q{quarter} {year}" for year in range(2020, 2024) for quarter in (1, 2, 3, 4)]
    assert forecast(table(quarters)).table.index[1] == pd.Timestamp("2024-04-01")


def test_a_blank_is_a_missing_row_and_keeps_its_place_in_time():
    line = 10 + 2.0 * np.arange(30)
    gaps = [0, 5, 20, 21, 22, 27]
    blanks = table(values=np.where(np.isin(np.arange(30), gaps), np.nan, line))
    assert forecast(blanks).table.equals(forecast(blanks.dropna()).table)
    assert list(forecast(blanks).table["median"]) == pytest.approx([70, 72, 74], abs=0.01)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pd.concat([table(), table().tail(1)]), "2022-06-01 is repeated.*Sum or average"),
        (table(pd.date_range("2024", periods=30, freq="h")), "Sum or average the rows of each day"),
        (table(DAYS[0] + pd.to_timedelta(np.arange(30) ** 2, "D")), "uneven"),
        (table(MONTHS[:-1].append(pd.DatetimeIndex(["2022-05-20"]))), "uneven"),
        (table(pd.bdate_range("2024-03-18", periods=29).union(DAYS[1:2])), "Saturday"),
        (table()[MONTHS.month < 10], "months of the year never occur"),
        (table().head(11), "too short"),
        (table().head(0), "too short"),
        (table(np.arange(30)), "not a date"),
        (table(["soon"] * 30), "cannot be read as a date"),
        (table(MONTHS.where(MONTHS.month != 4)), "blank in 3 of the rows"),
        (table(values=["1,200", *VALUES[1:]]), "'1,200' in column 'net sales'"),
        (table(values=[np.inf, *VALUES[1:]]), "not a usable number"),
        (table(values=VALUES > 52), "not a usable number"),
        (table(values=np.ones(30)), "never changes"),
        (table(values=VALUES * (np.arange(30) % 3 == 0)), "mostly zeros"),
        (table().drop(columns="sold on"), "no column 'sold on'"),
        (table().rename(columns={"note": "net sales"}), "more than one column"),
    ],
)
def test_a_table_that_cannot_be_forecast_is_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        forecast(rows)


def test_the_limits():
    for steps, message in [(0, "whole number"), (1.5, "whole"), (31, "too short"), (401, "400")]:
        with pytest.raises(ValueError, match=message):
            forecast(table(), steps)
    with pytest.raises(ValueError, match="10,000 steps"):
        forecast(table(pd.date_range("1990", periods=10_001), np.arange(10_001)))
    with pytest.raises(ValueError, match="mass"):
        forecast(table(), mass=90)
    with pytest.raises(TypeError, match="DataFrame"):
        forecast("sales.csv")
