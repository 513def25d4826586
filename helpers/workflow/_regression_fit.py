"""The posterior of the final regression: its diagnostics, its effects and its predictions."""

import re
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from helpers._checks import Array
from helpers._labels import BLANK
from helpers._wording import some
from helpers.models import Regression
from helpers.workflow._columns import is_numeric, plainly_indexed
from helpers.workflow._core import as_text, unfamiliar
from helpers.workflow._effects import effects
from helpers.workflow._outcome import FAMILIES_OF
from helpers.workflow._regression_contest import RegressionContest
from helpers.workflow._regression_data import RegressionData
from helpers.workflow._typed import beside

ENDS = (0.05, 0.95)
STAND_INS = 50
DRAWS_FOR_EACH = 200


class RegressionFit:
    """A copy of `model`, fitted to `data`, or to those `rows` of `data.X`. Intervals hold 90%.

    Without a model, a `RegressionContest` chooses one. A formula is fitted to `data.frame`.
    """

    def __init__(
        self, data: RegressionData, model: Regression | None = None, rows: Array | None = None
    ) -> None:
        if model is None:
            model = RegressionContest(data, data.folds(rows=rows)).best
        if model.family not in FAMILIES_OF[data.kind]:
            raise ValueError(f"A {data.kind} outcome needs a family from {FAMILIES_OF[data.kind]}.")
        self.data = data
        self._rows = np.arange(len(data.y)) if rows is None else rows
        self._seen = data.table[data.used].iloc[self._rows]
        self.model = clone(model)
        if model.formula is None and len(data.group_columns) > 1:  # only a formula takes two
            self.model.set_params(formula=data.formula(model.family))
        if self.model.formula is None:
            X, extras = self._inputs(self._seen)
            self.model.fit(X, data.y[self._rows], **extras)
            return
        outcome = data.names[data.outcome]
        if outcome not in re.findall(r"\w+", self.model.formula.partition("~")[0]):
            raise ValueError(f"The formula must start with the outcome, as in {data.formula()!r}.")
        self.model.fit(data.frame.iloc[self._rows])

    def _inputs(self, table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
        data = self.data
        if self.model.formula is not None:
            return data.frame_of(table), {}
        groups = data.group_column and as_text(table[data.group_column])
        exposure = data.exposure_column and table[data.exposure_column]
        return data.encoded(table), {"groups": groups, "exposure": exposure}

    def log_loss(self, rows: Array) -> Array:
        """Minus the log predictive probability, or density, of each of these `rows` of `data.X`."""
        X, extras = self._inputs(self.data.table[self.data.used].iloc[rows])
        return -self.model.log_predictive(X, self.data.y[rows], **extras)

    @property
    def diagnosis(self) -> str:
        lines = ["The chains agree with each other, there are enough draws, and none diverged."]
        if problems := self.model.samples_.problems:
            remedy = "Try a narrower prior, fewer features, or another family."
            lines = ["Do not rely on the intervals yet.", *problems, remedy]
        if names := some([repr(name) for name in self.model.strong_priors_]):
            lines.insert(
                0, f"Your prior outweighs the data for {names}. Widen it, unless you mean that."
            )
        return "\n".join(lines)

    def effects(self) -> pd.DataFrame:
        """What goes with a change in one feature, the others held fixed, with an interval."""
        return effects(self.data, self.model)

    def predict(self, table: pd.DataFrame | None = None) -> pd.DataFrame:
        """For each row of `table`, or of the data's own: the expected outcome, and a note.

        `low` and `high` hold a new outcome, noise included; for yes/no, the probability. A row with
        a text never seen is left blank, since nothing says what that text does.
        """
        data = self.data
        whole = data.table if table is None else self._checked(table)
        lacking = data.lacking(whole)
        oddities, hopeless = self._oddities(whole)
        able = (lacking == "") & ~hopeless
        names = ["expected" if data.yes is None else f"P({data.yes})", "low", "high"]
        results = pd.DataFrame(np.nan, whole.index, names)
        if able.any():
            results[able] = self._predictions(whole[able])
        learnt = whole.index.isin(self._seen.index) & (table is None)
        notes = np.where(learnt, "learnt from", "new") + oddities
        if self.model.formula is not None and data.y.min() >= 0:
            notes += np.where(results["low"] < 0, "; cut off at 0, as no outcome was below it", "")
            results = results.clip(lower=0)
        return results.assign(note=notes.where(lacking == "", lacking))

    def _predictions(self, table: pd.DataFrame) -> Array:
        X, extras = self._inputs(table)
        noise = self.data.yes is None
        unknown = self._cannot_be_drawn(X)
        whole = ~unknown.any(axis=1).to_numpy()
        results = np.empty((len(X), 3))
        if whole.any():
            results[whole, 0] = self.model.predict(X[whole], **extras)
            ends = self.model.predict_interval(X[whole], 0.9, **extras, noise=noise)
            results[whole, 1:] = np.column_stack(ends)
        for row in np.flatnonzero(~whole):
            filled = self._stand_ins(table.iloc[[row]], unknown.columns[unknown.iloc[row]])
            outcomes = self.model.simulate(filled, noise=noise, draws=DRAWS_FOR_EACH)
            results[row, 0] = self.model.predict(filled).mean()
            results[row, 1:] = np.quantile(outcomes, ENDS, method="inverted_cdf")
        return results

    def _cannot_be_drawn(self, X: pd.DataFrame) -> pd.DataFrame:
        """A formula is sure to cope with a blank only in a column that had some in training."""
        if self.model.formula is None:
            return X[[]]
        trained = self.data.frame.iloc[self._rows][X.columns]
        return X.isna() & trained.notna().all()

    def _stand_ins(self, row: pd.DataFrame, blank: pd.Index) -> pd.DataFrame:
        """Copies of one row, with its `blank` columns from the training rows most like it."""
        data = self.data
        known = data.X.iloc[self._rows]
        distances = (((known - data.encoded(row).iloc[0]) / known.std()) ** 2).sum(axis=1)
        shuffled = np.random.default_rng(0).permutation(len(known))  # so that ties fall anywhere
        nearest = shuffled[np.argsort(distances.to_numpy()[shuffled], kind="stable")[:STAND_INS]]
        donors = data.frame.iloc[self._rows].iloc[nearest]
        copies = data.frame_of(row).iloc[np.zeros(len(donors), int)].set_axis(donors.index)
        copies[blank] = donors[blank]
        return copies

    def report(self, table: pd.DataFrame | None = None) -> pd.DataFrame:
        """The table's own columns, then those of `predict`, to be saved with `save_csv`."""
        results = self.predict(table).map(lambda v: v if isinstance(v, str) else float(f"{v:.10g}"))
        return beside(self.data.table if table is None else plainly_indexed(table), results)

    def _checked(self, table: pd.DataFrame) -> pd.DataFrame:
        data = self.data
        column = data.exposure_column
        table = data.new_rows(table, *filter(None, [column]))
        if absent := [name for name in [*data.features, *data.other_columns] if name not in table]:
            raise ValueError(f"The new rows lack the columns {some(absent)}. Add them.")
        if column and table[column].notna().any() and not is_numeric(table[column]):
            raise ValueError(f"{column!r} held numbers when the model learnt, but has text here.")
        return table

    def _oddities(self, table: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        """What in each row is blank or unlike the training rows, and whether that stops it."""
        data = self.data
        now = data.values_of(table)
        seen = data.values.iloc[self._rows]
        for name in data.group_columns:
            now[name] = as_text(table[name])
            seen = seen.assign(**{name: as_text(self._seen[name]).to_numpy()})
        if data.calendar:
            seen = seen.drop(columns=data.calendar.waves)
        notes = pd.Series("", table.index)
        hopeless = pd.Series(False, table.index)
        for name, odd in unfamiliar(now, seen).items():
            blank = now[name].isna() | (now[name] == BLANK)
            if name in data.group_columns:
                what = "never seen, taken as a new group"
            elif is_numeric(seen[name]):
                what = "is outside the data"
            else:
                odd = odd & ~blank
                what = "never seen, so there is no prediction"
                hopeless |= odd
            notes += np.where(odd, f"; {name} {what}", np.where(blank, f"; {name} is blank", ""))
            no_log = self._has_no_log(now[name])
            notes += np.where(no_log, " and has no log, so there is no prediction", "")
            hopeless |= no_log
        return notes, hopeless

    def _has_no_log(self, column: pd.Series) -> Array:
        name = self.data.names[str(column.name)]
        for function, floor in {"log": 0, "log1p": -1}.items():
            if f"{function}({name})" in (self.model.formula or ""):
                return (column <= floor).to_numpy()
        return np.zeros(len(column), bool)
