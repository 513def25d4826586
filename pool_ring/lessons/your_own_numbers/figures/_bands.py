"""The rows, cut into bands along one column, and the axis that shows them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, ScalarFormatter

from helpers.workflow import RegressionData
from pool_ring.lessons.common import Array
from pool_ring.lessons.common.form.looks import plot_text

BANDS = 8
MOST_VALUES = 12


@dataclass
class Bands:
    name: str
    across: Array  # each row's place on the axis; NaN for a row that is not shown
    rows: list[Array]
    labels: list[str]
    measured: bool
    remark: str  # what is not shown

    @property
    def places(self) -> Array:
        return np.array([self.across[rows].mean() for rows in self.rows])

    def label(self, ax: Axes) -> None:
        low, high = np.nanmin(self.across), np.nanmax(self.across)
        margin = (high - low) / 30 if self.measured else 0.6
        if self.measured:
            ax.xaxis.set(major_locator=AutoLocator(), major_formatter=ScalarFormatter())
        else:
            room = 84 // len(self.labels)
            texts = [plot_text(text, room, f"#{k + 1}") for k, text in enumerate(self.labels)]
            ax.set_xticks(self.places, texts)
        ax.set(xlim=(low - margin, high + margin), xlabel=plot_text(self.name, 70, "the column"))


def bands_of(data: RegressionData) -> list[Bands]:
    """For each feature, and then for the groups and the date."""
    known = data.table[data.used].reset_index(drop=True)
    columns = [known[name] for name in [*data.features, *data.group_columns]]
    if data.calendar:
        columns.append(data.values[data.calendar.trend].rename(f"years into {data.date_column}"))
    everything = pd.Series("all", known.index, name="rows")
    return [
        _cut(column, column.name not in data.group_columns) for column in columns or [everything]
    ]


def _cut(column: pd.Series, is_feature: bool) -> Bands:
    name = str(column.name)
    numeric = column.dtype.kind in "iuf"
    if numeric and is_feature and column.nunique() > BANDS:
        x = column.astype(float)
        # By rank, so that a pile of equal values is one band and leaves the others their share.
        band = np.ceil(x.rank(pct=True) * BANDS)
        rows = list(x.groupby(band).indices.values())
        ends = (np.unique([x[each].min(), x[each].max()]) for each in rows)
        labels = [" to ".join(f"{end:,.7g}" for end in each) for each in ends]
        remark = ""
        if x.hasnans:
            remark = " Rows with a blank here are not shown."
        return Bands(name, x.to_numpy(), rows, labels, True, remark)
    ordered = column.sort_values() if numeric else column
    texts = ordered.convert_dtypes().astype("string").fillna("(blank)")
    common = texts.value_counts(sort=False).nlargest(MOST_VALUES).index
    labels = [text for text in texts.unique() if text in common]
    codes = pd.Index(labels).get_indexer(texts.sort_index())
    rows = [np.flatnonzero(codes == k) for k in range(len(labels))]
    remark = ""
    if (codes < 0).any():
        remark = f" Only the {MOST_VALUES} commonest values are shown."
    return Bands(name, np.where(codes < 0, np.nan, codes), rows, labels, False, remark)


def outcome_name(data: RegressionData) -> str:
    if data.yes is not None:
        return f"{data.outcome} = {data.yes}"
    if data.exposure_column:
        return f"{data.outcome} per {data.exposure_column}"
    return data.outcome


def exposures(data: RegressionData) -> Array:
    return np.ones(len(data.y)) if data.exposure is None else data.exposure
