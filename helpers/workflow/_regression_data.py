"""A table, an outcome and features for a regression, ready to fit."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold

from helpers._checks import Array, positive_number
from helpers._wording import some
from helpers.inference import InferenceWarning
from helpers.models.regression import DEFAULT_WIDTH, MOST_BESIDE_THE_LARGEST, Regression
from helpers.workflow._calendar import Calendar
from helpers.workflow._columns import concern, is_numeric, order_concern
from helpers.workflow._core import LearningTable, as_numbers, as_text
from helpers.workflow._folds import Folds
from helpers.workflow._formulas import NO_EXTRAS, Recipe, plain_names
from helpers.workflow._outcome import (
    COUNTS,
    LINK_OF,
    check_kind,
    outcome_copies,
    proposed_kind,
    suitable_families,
    yes_of,
)
from helpers.workflow._screening import Screen, rough_scores
from helpers.workflow._terms import categories, encoded, terms_of

MIN_ROWS = 10
MAX_ROWS = 20_000
MAX_COLUMNS = 100
MAX_GROUPS = 1000
MAX_SECOND_GROUPS = 100
MAX_ROWS_WITH_OFFSETS = 5000
ENOUGH_HELD_OUT = 1000
MOST_LOPSIDEDNESS = 0.1  # safely under what makes `Regression.predict` refuse


class RegressionData(LearningTable):
    """The rows of `table` that can teach a regression. Raises ValueError if they cannot.

    `kind` is "number", "count", "yes/no", "successes" or "rating", and is proposed if not given.
    `groups` names one column or two. `day_first` says whether a `date` of 03/04/2024 is in April.

    For the rows that `used` marks in `table`, `frame` is what a formula is fitted to, and `X`, `y`,
    `groups` and `exposure` are what `Regression.fit` takes without one.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        outcome: str,
        features: Sequence[str] | None = None,
        name: str = "your table",
        *,
        kind: str | None = None,
        exposure: str | None = None,
        trials: str | None = None,
        groups: str | Sequence[str] | None = None,
        date: str | None = None,
        day_first: bool | None = None,
    ) -> None:
        if exposure and trials:
            raise ValueError("Choose an exposure or a column of trials, and not both.")
        features = [features] if isinstance(features, str) else features
        self.outcome = outcome
        self.exposure_column = exposure or trials
        self.group_columns = [groups] if isinstance(groups, str) else list(groups or [])
        self.group_column = next(iter(self.group_columns), None)
        self.date_column = date
        self.day_first = day_first
        special = [outcome, *self.other_columns]
        super().__init__(table, name, [*special, *(features or [])], MAX_ROWS)
        if len(set(special)) < len(special):
            raise ValueError("The outcome, exposure, groups and date must be different columns.")
        self._amount = "trials" if trials else "exposure"
        known = self._choose_rows()
        self._read_outcome(known[outcome], kind)
        self._read_groups(known)
        asked = self._usual_features() if features is None else features
        self._read_features(known, [c for c in self.table if c in asked and c not in special])
        self._recipes: dict[str, Recipe] = {}
        self._first_formula = self.formula()

    @property
    def other_columns(self) -> list[str]:
        """Those that a new row needs beside its features."""
        return [*filter(None, [self.exposure_column, *self.group_columns, self.date_column])]

    def _choose_rows(self) -> pd.DataFrame:
        table = self.table
        column = self.exposure_column
        if column and not is_numeric(table[column]):
            raise ValueError(f"The {self._amount} must be a number, but {column!r} is text.")
        if is_numeric(table[self.outcome]):
            as_numbers(table[self.outcome])  # refuses an infinite one
        self._lacking = self.lacking(table)
        self.used = (table[self.outcome].notna() & (self._lacking == "")).to_numpy(bool)
        known = table[self.used].reset_index(drop=True)
        if len(known) < MIN_ROWS:
            others = "".join(f", and some have {why}" for why in sorted({*self._lacking} - {""}))
            raise ValueError(
                f"At least {MIN_ROWS} rows need an outcome; {len(known)} can be used{others}."
            )
        self.exposure = known[column].to_numpy(float) if column else None
        return known

    def lacking(self, table: pd.DataFrame) -> pd.Series:
        """Why each row can be neither learnt from nor predicted, or ""."""
        reasons = pd.Series("", table.index, object)
        if self.date_column:
            reasons[table[self.date_column].isna()] = "no date"
        if self.exposure_column:
            positive = as_numbers(table[self.exposure_column]) > 0
            reasons[~positive] = f"no {self._amount} above 0"
        return reasons

    def _read_outcome(self, y: pd.Series, kind: str | None) -> None:
        self.proposed, self._why = proposed_kind(y, self.exposure, self._amount == "trials")
        self.kind = kind or self.proposed
        check_kind(y, self.kind, self.exposure)
        self.yes = None
        if self.kind == "yes/no":
            self.yes = yes_of(as_text(y), is_numeric(y))
            y = as_text(y) == self.yes
        self.y: Array = y.to_numpy(float)

    def _read_groups(self, known: pd.DataFrame) -> None:
        self._labels = {name: as_text(known[name]).to_numpy() for name in self.group_columns}
        self.groups = next(iter(self._labels.values()), None)
        _refuse_past(2, len(self._labels), "columns of groups", "Make the others features.")
        counts = {name: len(set(labels)) for name, labels in self._labels.items()}
        advice = "Choose a column with fewer values."
        for name, count in counts.items():
            _refuse_past(MAX_GROUPS, count, "groups", advice)
            if count in (1, len(known)):
                raise ValueError(f"As groups, {name!r} needs two values or more, and some repeats.")
        if len(counts) == 2:
            smaller = min(counts.values())
            _refuse_past(MAX_SECOND_GROUPS, smaller, "groups in the smaller grouping", advice)

    def _usual_features(self) -> list[str]:
        table = self.table
        classes = table[[self.outcome] if table[self.outcome].nunique() == 2 else []]
        rest = table.columns.drop(list(outcome_copies(table, self.outcome, self.exposure_column)))
        return [c for c in rest if not (concern(table[c]) or order_concern(table[c], classes))]

    def _read_features(self, known: pd.DataFrame, chosen: list[str]) -> None:
        self.features = chosen
        values = self.features_of(self.table)[self.used]
        self.terms = [term for name in chosen for term in terms_of(values[name])]
        self.features = list(dict.fromkeys(term.feature for term in self.terms))
        self.calendar = None
        if self.date_column:
            self.calendar = Calendar(known[self.date_column], self.day_first, set(known))
            self.terms += self.calendar.terms
        advice = "Untick some features. A text with many values can be the groups instead."
        _refuse_past(MAX_COLUMNS, len(self.terms), "columns once text is encoded", advice)
        blanks = known[[*self.features, *self.group_columns]].isna().sum()
        self._blanks = blanks[blanks > 0].to_dict()
        self.values = self.values_of(known)
        self._X = self.encoded(known)
        columns = [self.outcome, *self.other_columns, *self.values]
        self._row = "row"
        while self._row in columns:
            self._row += "_"
        self.names = plain_names([*columns, self._row])
        self._frame = self.frame_of(known)
        self._frame.insert(0, self.names[self.outcome], self.y)
        if self.kind == "successes":
            self._frame[self.names[self._row]] = np.arange(len(known))

    @property
    def X(self) -> pd.DataFrame:
        return self._X

    @property
    def frame(self) -> pd.DataFrame:
        return self._frame

    def values_of(self, table: pd.DataFrame) -> pd.DataFrame:
        """The encoded features of any table with these columns, and the parts of its dates."""
        values = self.features_of(table)
        return (
            values.join(self.calendar.columns(table[self.date_column])) if self.calendar else values
        )

    def encoded(self, table: pd.DataFrame) -> pd.DataFrame:
        """Any table with these columns, in the form of `X`."""
        never_blank = [name for name in self.features if name not in self._blanks]
        return encoded(self.values_of(table), self.terms, never_blank)

    def frame_of(self, table: pd.DataFrame) -> pd.DataFrame:
        """Any table with these columns, in the form of `frame` but for the outcome."""
        frame = categories(self.values_of(table), self.values, self.terms)
        if self.exposure_column:
            frame[self.exposure_column] = as_numbers(table[self.exposure_column])
        for name in self.group_columns:
            frame[name] = as_text(table[name])
        return frame.rename(columns=self.names)

    @cached_property
    def families(self) -> tuple[str, ...]:
        """Those that suit the outcome. Student's t does only if its centre is also the mean."""
        families = suitable_families(self.kind, self.y)
        if "student" not in families:
            return families
        with warnings.catch_warnings(action="ignore", category=InferenceWarning):  # a short run
            trial = Regression("student", formula=self.formula("student"), draws=25).fit(
                self._frame
            )
        residuals = self.y - trial.simulate(noise=False, draws=100).mean(axis=0)
        balanced = abs(residuals.mean()) < MOST_LOPSIDEDNESS * np.abs(residuals).mean()
        return tuple(family for family in families if balanced or family != "student")

    def recipe(self, family: str | None = None) -> Recipe:
        """The fullest model of this family that is worth trying; by default, of the likeliest."""
        family = family or suitable_families(self.kind, self.y)[0]
        if family not in self._recipes:
            self._recipes[family] = self._screened(family)
        return self._recipes[family]

    def _screened(self, family: str) -> Recipe:
        scores = rough_scores(LINK_OF[family], self.y, self.exposure, family in COUNTS)
        numbers = [t.feature for t in self.terms if t.value is None and t.feature in self.features]
        screen = Screen(self._X, scores, self._labels, numbers)
        # A slope can vary if its feature makes one column, in which nothing has to be drawn.
        widths = pd.Series([term.feature for term in self.terms]).value_counts()
        feature_of = {
            term.name: term.feature
            for term in self.terms
            if widths[term.feature] == 1 and term.change and not self._X[term.name].hasnans
        }
        slopes = [(feature_of[name], by) for name, by in screen.slopes(list(feature_of))]
        spread = family == "binomial" and len(self.y) <= MAX_ROWS_WITH_OFFSETS
        spread = spread and bool(np.any(self.exposure != 1))
        recipe = Recipe(
            family,
            self.names,
            self.outcome,
            self.exposure_column,
            self.terms,
            screen.logs,
            self.group_columns,
            slopes,
            self._pairs_are_groups(),
            self._row if spread else None,
        )
        for extra, nothing in NO_EXTRAS.items():
            if not self._has_room_for(recipe):
                recipe = replace(recipe, **{extra: nothing})
        return recipe

    def _pairs(self) -> int:
        return len(set(zip(*self._labels.values(), strict=True)))

    def _pairs_are_groups(self) -> bool:
        """As where every school has a class "A": the pairs repeat, and outnumber the groups."""
        most = max((len(set(labels)) for labels in self._labels.values()), default=0)
        return most < self._pairs() <= min(len(self.y) / 2, MAX_GROUPS)

    def _has_room_for(self, recipe: Recipe) -> bool:
        sizes = [
            len(set(labels)) * (1 + sum(by == name for _, by in recipe.slopes))
            for name, labels in self._labels.items()
        ]
        if recipe.pairs:
            sizes.append(self._pairs())
        if recipe.row:
            sizes.append(len(self.y))
        smaller = sum(sorted(sizes)[:-1])
        return smaller + len(self.terms) + len(self._blanks) <= MOST_BESIDE_THE_LARGEST

    def formula(self, family: str | None = None, *, groups: bool = True) -> str:
        """The formula of `recipe(family)`, or of its part that all rows share."""
        recipe = self.recipe(family)
        if not groups:
            recipe = replace(recipe, groups=[], **NO_EXTRAS)
        return recipe.formula

    def folds(self, count: int = 5, rows: Array | None = None) -> Folds:
        """Shuffled (train, test) positions among `rows`, or all. A large table needs only some."""
        rows = np.arange(len(self.y)) if rows is None else np.arange(len(self.y))[rows]
        splits = KFold(count, shuffle=True, random_state=0).split(rows)
        needed = int(np.ceil(ENOUGH_HELD_OUT * count / len(rows)))
        return [(rows[train], rows[test]) for train, test in splits][:needed]

    def priors(self, width: float = DEFAULT_WIDTH) -> dict[str, float]:
        """`Regression`'s default priors at this width, for its `priors`."""
        return {"default width": positive_number("width", width)}

    def __repr__(self) -> str:
        why = f"because {self._why}"
        if self.kind != self.proposed:
            why = f"as you chose. The proposal was {self.proposed}, {why}"
        waiting = int((self.table[self.outcome].isna() & (self._lacking == "")).sum())
        lost = {f"with {why}": n for why, n in self._lacking.value_counts().items() if why}
        lines = [
            f"Outcome: {self.outcome}, from {self.name}. Kind: {self.kind}, {why}.",
            *self._account_of_use({"with no outcome": waiting}, lost),
        ]
        drawn = [term.feature for term in self.terms if term.value is None]
        for treatment, is_drawn in [
            ("drawn from the rest of the row", True),
            ("kept as a value", False),
        ]:
            counts = [f"{c} ({n:,})" for c, n in self._blanks.items() if (c in drawn) == is_drawn]
            if counts:
                lines.append(f"Blanks, {treatment}: {some(counts, 20)}.")
        if self.calendar:
            lines.append(f"Date: {self.date_column}, as {' and '.join(self.calendar.parts)}.")
        return "\n".join([*lines, f"Formula to start from: {self._first_formula}"])


def _refuse_past(limit: int, count: int, what: str, advice: str) -> None:
    if count > limit:
        raise ValueError(f"There are {count:,} {what}, and the limit is {limit:,}. {advice}")
