"""Two columns of a table as one number for each date, in order of time."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from helpers._checks import MAX_MAGNITUDE
from helpers.workflow._dates import moments

MIN_READINGS = 12
FORMAT_BY_DIGITS = {4: "%Y", 6: "%Y%m", 8: "%Y%m%d"}
TIME_ZONE = r"(:\d\d(?:\.\d+)?) ?(?:Z|[+-]\d\d:?\d\d)$"


def readings_of(
    table: pd.DataFrame, date: Hashable, value: Hashable, day_first: bool | None
) -> pd.Series:
    """Rows with a blank value are left out. Raises for anything that cannot be forecast."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            f"The table must be a pandas DataFrame, not a {type(table).__name__}. "
            "Read a file with helpers.datasets.read_table; give a Series .reset_index()."
        )
    values = _numbers(_column(table, value)).dropna()
    if len(values) < MIN_READINGS:
        raise ValueError(
            f"The series is too short: {value!r} has {len(values)} readings, and a forecast "
            f"needs at least {MIN_READINGS}."
        )
    dates = _days(_column(table, date)[values.index], day_first)
    if dates.isna().any():
        raise ValueError(
            f"{date!r} is blank in {dates.isna().sum()} of the rows that have a value. "
            "Fill those dates in, or drop the rows."
        )
    if dates.duplicated().any():
        raise ValueError(
            f"{dates[dates.duplicated()].iloc[0]:%Y-%m-%d} is repeated in {date!r}. Sum or average "
            "the rows of each day, or keep one series if the table holds several."
        )
    if values.nunique() == 1:
        raise ValueError(f"{value!r} never changes, so there is nothing to learn from it.")
    if values.eq(0).mean() > 0.5:
        raise ValueError(
            f"{value!r} is mostly zeros, which this model cannot describe. Sum it over longer "
            "steps, such as weeks or months."
        )
    return values.set_axis(pd.DatetimeIndex(dates, name=date)).sort_index()


def _column(table: pd.DataFrame, name: Hashable) -> pd.Series:
    if list(table.columns).count(name) > 1:
        raise ValueError(f"The table has more than one column named {name!r}.")
    if name in list(table.columns):
        return table[name].reset_index(drop=True)
    if name in table.index.names:
        return pd.Series(table.index.get_level_values(name))
    raise ValueError(
        f"The table has no column {name!r}. It has {list(table.columns)}. "
        "If you mean its index, use table.reset_index()."
    )


def _numbers(column: pd.Series) -> pd.Series:
    texts = column.astype(object).map(lambda cell: str(cell).strip() or None, "ignore")
    numbers = pd.to_numeric(texts, errors="coerce").astype(float)
    unusable = texts.notna() & ~(np.abs(numbers) < MAX_MAGNITUDE)
    if unusable.any():
        raise ValueError(
            f"{texts[unusable].iloc[0]!r} in column {column.name!r} is not a usable number. Leave "
            "unknown values blank. helpers.datasets.read_table reads numbers such as $1,200."
        )
    return numbers


def _days(column: pd.Series, day_first: bool | None) -> pd.Series:
    """Each date as its own clock showed it, without the time of day."""
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.start_time
    if not pd.api.types.is_datetime64_any_dtype(column):
        texts = column.astype(object).map(lambda cell: str(cell).strip() or None, "ignore")
        texts = texts.astype("string")
        if texts.dropna().str.fullmatch(r"-?\d+(\.\d*)?").all():
            return _from_digits(texts)
        texts = texts.str.replace(TIME_ZONE, r"\1", regex=True)
        for quarter, month in enumerate(("01", "04", "07", "10"), start=1):
            for pattern in (rf"(?i)^(\d{{4}})\W?Q{quarter}$", rf"(?i)^Q{quarter}\W?(\d{{4}})$"):
                texts = texts.str.replace(pattern, rf"\1-{month}", regex=True)
        column = moments(texts, day_first)
    return column.dt.tz_localize(None).dt.normalize()


def _from_digits(texts: pd.Series) -> pd.Series:
    digits = texts.str.removesuffix(".0")
    if digits.isna().all():
        return pd.to_datetime(digits)
    layout = FORMAT_BY_DIGITS.get(len(digits.dropna().iloc[0]), "%Y")
    dates = pd.to_datetime(digits, format=layout, errors="coerce")
    unread = digits.notna() & ~dates.dt.year.between(1000, 2999)
    if unread.any():
        raise ValueError(
            f"{digits[unread].iloc[0]} in column {texts.name!r} is not a date. Write dates as "
            "2024-01-31, 2024-01, 2024Q1 or 2024."
        )
    return dates
