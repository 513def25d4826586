"""The posterior of the final regression: its diagnostics, its effects and its predictions."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers._checks import Array
from helpers._labels import BLANK
from helpers._wording import some
from helpers.models import Regression
from helpers.models.regression._estimator import outweighed
from helpers.workflow._columns import check_magnitudes, is_numeric, plainly_indexed
from helpers.workflow._outcome import FAMILIES_OF
from helpers.workflow._regression_data import RegressionData, has_exposure
from helpers.workflow._terms import as_text
from helpers.workflow._typed import beside, check_read_alike

EFFECT = {"number": "difference", "count": "ratio", "yes/no": "odds ratio"}
ENDS = (0.05, 0.95)


class RegressionFit:
    """A copy of `model`, fitted to `data`, or to those `rows` of `data.X`. Intervals hold 90%."""

    def __init__(self, data: RegressionData, model: Regression, rows: Array | None = None) -> None:
        if model.family not in FAMILIES_OF[data.kind]:
            raise ValueError(f"A {data.kind} outcome needs a family from {FAMILIES_OF[data.kind]}.")
        self.data = data
        self._rows = np.arange(len(data.y)) if rows is None else rows
        self._seen = data.table[data.used].iloc[self._rows]
        X, *extras = self._inputs(self._seen)
        self.model = clone(model).fit(X, data.y[self._rows], *extras)

    def _inputs(self, table: pd.DataFrame) -> tuple[Any, Any, Any]:
        groups = self.data.group_column
        exposure = self.data.exposure_column
        X = self.data.encoded(table)[self.data.X.columns]
        return X, groups and as_text(table[groups]), exposure and table[exposure]

    def log_loss(self, rows: Array) -> Array:
        """Minus the log predictive probability, or density, of each of these `rows` of `data.X`."""
        X, *extras = self._inputs(self.data.table[self.data.used].iloc[rows])
        return -self.model.log_predictive(X, self.data.y[rows], *extras)

    @property
    def diagnosis(self) -> str:
        lines = ["The chains agree with each other, there are enough draws, and none diverged."]
        if problems := self.model.samples_.problems:
            remedy = "Try a narrower prior, fewer features, or another family."
            lines = ["Do not rely on the intervals yet.", *problems, remedy]
        if self.model.strong_priors_:
            lines.insert(0, outweighed(self.model.strong_priors_))
        return "\n".join(lines)

    def effects(self) -> pd.DataFrame:
        """What goes with a change in one feature, the others held fixed: median and interval."""
        data = self.data
        draws = self.model.draws_
        slopes = draws.iloc[:, 1 : 1 + data.X.shape[1]].to_numpy().T
        rows = [(t.feature, t.change, t.step * b) for t, b in zip(data.terms, slopes, strict=True)]
        for term in data.terms:
            marker = f"{term.name} = {BLANK}"
            if term.value is None and marker in draws:
                rows.append((term.feature, "blank instead of filled in", draws[marker]))
        if data.group_column:
            rows.append((data.group_column, "1 sd above a typical group", draws["group_sd"]))
        scale = np.asarray if data.kind == "number" else np.exp
        table = [(*words, *scale(np.quantile(each, [0.5, *ENDS]))) for *words, each in rows]
        return pd.DataFrame(table, columns=["feature", "change", EFFECT[data.kind], "low", "high"])

    def predict(self, table: pd.DataFrame | None = None) -> pd.DataFrame:
        """For each row of `table`, or of the data's own: the expected outcome, and a note.

        `low` and `high` hold a new outcome, noise included; for yes/no, the probability. A row with
        a text never seen is left blank, since nothing says what that text does.
        """
        data = self.data
        whole = data.table if table is None else self._checked(table)
        exposed = has_exposure(whole, data.exposure_column)
        able = exposed.copy()
        for name in data.features:
            if not is_numeric(data.table[name]):
                able &= ~self._never_seen(whole[name]) | whole[name].isna()
        names = ["expected" if data.yes is None else f"P({data.yes})", "low", "high"]
        results = pd.DataFrame(np.nan, whole.index, names)
        if able.any():
            results[able] = self._predictions(whole[able])
        learnt = whole.index.isin(self._seen.index) & (table is None)
        notes = np.where(learnt, "learnt from", "new") + self._oddities(whole)
        return results.assign(note=notes.where(exposed, "no exposure above 0"))

    def _predictions(self, table: pd.DataFrame) -> Array:
        X, *extras = self._inputs(table)
        ends = self.model.predict_interval(X, 0.9, *extras, noise=self.data.yes is None)
        return np.column_stack([self.model.predict(X, *extras), *ends])

    def report(self, table: pd.DataFrame | None = None) -> pd.DataFrame:
        """The table's own columns, then those of `predict`, to be saved with `save_csv`."""
        results = self.predict(table).map(lambda v: v if isinstance(v, str) else float(f"{v:.10g}"))
        return beside(self.data.table if table is None else plainly_indexed(table), results)

    def _checked(self, table: pd.DataFrame) -> pd.DataFrame:
        data = self.data
        table = plainly_indexed(table)
        needed = [*data.features, *filter(None, [data.exposure_column, data.group_column])]
        if absent := [column for column in needed if column not in table]:
            raise ValueError(f"The new rows lack the columns {some(absent)}. Add them.")
        if not len(table):
            raise ValueError("The table has no rows to predict.")
        check_read_alike(data.table, table, [c for c in needed if c != data.group_column])
        check_magnitudes(table[needed])
        return table

    def _never_seen(self, column: pd.Series) -> pd.Series:
        return ~as_text(column).isin(as_text(self._seen[column.name]))

    def _oddities(self, table: pd.DataFrame) -> pd.Series:
        """What in each row is blank, or unlike any row that the model learnt from."""
        notes = pd.Series("", table.index)
        for name in [*self.data.features, *filter(None, [self.data.group_column])]:
            now = table[name]
            seen = self._seen[name]
            if name == self.data.group_column:
                odd = self._never_seen(now)
                what = f"; {name} never seen, taken as a new group"
            elif is_numeric(seen):
                odd = (now.astype(float) < seen.min()) | (now.astype(float) > seen.max())
                what = f"; {name} is outside the data"
            else:
                odd = self._never_seen(now) & now.notna()
                what = f"; {name} never seen, so there is no prediction"
            notes += np.where(odd, what, np.where(now.isna(), f"; {name} is blank", ""))
        return notes
