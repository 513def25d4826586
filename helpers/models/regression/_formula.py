"""A regression's terms and rows, from a formula and a table."""

import difflib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulae.terms import Intercept, Model

from helpers._checks import Array
from helpers._labels import as_labels
from helpers._wording import some
from helpers.models._input import check_finite, check_same_rows, refuse_any
from helpers.models.regression import _input as given
from helpers.models.regression._outcome import Outcome
from helpers.models.regression._parsing import (
    FUNCTIONS,
    ONE_FOR_ONE,
    callee,
    columns_in,
    components,
    parsed,
    parts_of,
)
from helpers.models.regression._priors import WIDTH
from helpers.models.regression._terms import GroupedRows, Grouping, Rows, Terms, Varying
from helpers.models.regression.families import Family

MOST_LEVELS = 500  # of a text among the shared terms
TAKEN_NAMES = {"Intercept", "sigma", "nu", "dispersion", "shape", "psi", WIDTH}


@dataclass(frozen=True)
class _Factor:
    """The columns that name a grouping's groups, and the terms that vary by it."""

    columns: list[str]
    terms: list[Any]

    def labels(self, table: pd.DataFrame) -> Array | None:
        if not set(self.columns) <= set(table):
            return None
        first, *rest = (given.group_labels(repr(c), table[c], len(table)) for c in self.columns)
        return sum((":" + each for each in rest), first)


class Formula:
    def __init__(self, formula: str, family: type[Family], table: Any, y: Any = None) -> None:
        """`y` is for scikit-learn, which hands over the outcome apart from the table."""
        model = parsed(formula)
        self._made_from = formula, family
        self._outcome = Outcome(model.response.term.components[0], family)
        needed = columns_in(*parts_of(model))
        table = _with_columns(table, [])
        if y is not None:
            table = self._outcome.beside(table, y)
        self._table = _with_columns(table, needed)[needed]
        shared = [term for term in model.common_terms if components(term)]
        slopes = [part for term in model.group_terms for part in components(term.expr)]
        parts = [part for term in shared for part in components(term)]
        self._features = columns_in(*parts, *slopes)
        if reused := set(self._outcome.measured) & set(self._features):
            raise ValueError(f"{reused.pop()!r} is the outcome, so it cannot explain itself too.")
        self._may_be_blank = _plain_columns(shared, slopes)
        named_levels = (part for part in (*parts, *slopes) if callee(part) in ("C", "T", "S"))
        self._are_levels = columns_in(*named_levels)
        self._is_text = {name: _is_text(name, self._table[name]) for name in self._features}

        values = self._checked(self._table)
        self._check_levels(values)
        common = Model(*model.common_terms)
        with _evaluating(formula):
            common.eval(values, FUNCTIONS)
            self._factors = _factors(model.group_terms, values)
        found = [term for term in common.common_terms if components(term)]
        self._offsets = [term for term in found if term.kind == "offset"]
        self._shared = [term for term in found if term.kind != "offset"]
        for term in (*self._shared, *(term for each in self._factors for term in each.terms)):
            if any(part.kind in ("offset", "proportion") for part in components(term)):
                raise ValueError(f"{term.name} is not supported: an offset is a term by itself.")
        has_intercept = len(found) < len(common.common_terms) or family.absorbs_intercept
        self.terms = self._terms(has_intercept)
        self.training = self.rows(self._table)
        self.y = self.outcome(self._table, None, self.training)
        self._outcome.check_training(self.y)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (*self._made_from, self._table)  # formulae's terms cannot be pickled

    def _terms(self, has_intercept: bool) -> Terms:
        def grouping(factor: _Factor) -> Grouping:
            name = ":".join(factor.columns)
            labels = [
                "1" if isinstance(t, Intercept) else label
                for t in factor.terms
                for label in t.labels
            ]
            varying = [Varying(f"{a}|{name}", f"{a}|{name}_sigma", f"{a}|{name}") for a in labels]
            groups = pd.Index(np.unique(np.asarray(factor.labels(self._table))))
            return Grouping(f"{name} (group)", groups, varying)

        pairs = [(grouping(factor), factor) for factor in self._factors]
        pairs.sort(key=lambda pair: len(pair[0].labels) * len(pair[0].terms))
        self._factors = [factor for _, factor in pairs]
        names = [label for term in self._shared for label in term.labels]
        if not (has_intercept or names):
            raise ValueError("The formula needs an intercept, or a term that all rows share.")
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"Two terms of the formula are both called {twice[0]!r}. Drop one.")
        return Terms(
            "Intercept" if has_intercept else None,
            [f"{name} (feature)" if name in TAKEN_NAMES else name for name in names],
            [each for each, _ in pairs],
            {term.name: term.labels for term in self._shared if term.labels != [term.name]},
        )

    def _checked(self, table: pd.DataFrame) -> pd.DataFrame:
        """The features, each as the kind that it was in training."""
        columns = {}
        for name in self._features:
            column = table[name].reset_index(drop=True)
            blank = column.isna().to_numpy()
            if self._is_text[name] or name not in self._may_be_blank:
                cure = (
                    "Only a number in a plain term of its own can be drawn from the rest of its "
                    "row. Drop such rows, or fill them: for a text, with a value such as 'unknown'."
                )
                refuse_any(blank, f"Column {name!r} is blank", cure)
            columns[name] = self._text(name, column) if self._is_text[name] else _numbers(column)
            if name in self._are_levels and not self._is_text[name] and not (column % 1).any():
                columns[name] = columns[name].astype(int)  # so that a level is called 3, not 3.0
        return pd.DataFrame(columns, index=range(len(table)))

    def _text(self, name: str, column: pd.Series) -> pd.Categorical:
        """Levels are sorted, unless the training column was an ordered category."""
        trained = self._table[name]
        order = pd.unique(as_labels(trained))
        if isinstance(trained.dtype, pd.CategoricalDtype):
            used = trained.cat.remove_unused_categories().cat.categories
            order = as_labels(used if trained.cat.ordered else used.sort_values())
        else:
            order.sort()
        labels = as_labels(column)
        unseen = ~pd.Series(labels).isin(order).to_numpy()
        if unseen.any():
            raise ValueError(
                f"Column {name!r} holds {labels[unseen][0]!r}, which no training row had, so "
                f"nothing says what it does. The model knows {some(list(order))}."
            )
        return pd.Categorical(labels, order, ordered=True)

    def _check_levels(self, values: pd.DataFrame) -> None:
        for name in filter(self._is_text.get, self._features):
            count = values[name].nunique()
            if count == 1:
                raise ValueError(f"Column {name!r} has one value only. Leave it out.")
            if count > MOST_LEVELS:
                raise ValueError(
                    f"Column {name!r} has {count:,} different texts, past the limit of "
                    f"{MOST_LEVELS}. If they are groups, write (1 | {name})."
                )

    def _columns(self, terms: list[Any], values: pd.DataFrame) -> Array:
        blocks = [np.empty((len(values), 0))]
        for term in terms:
            with _evaluating(term.name):
                block = np.asarray(term.eval_new_data(values), float).reshape(len(values), -1)
            from_blanks = values[columns_in(*components(term))].isna().any(axis=1).to_numpy()
            undefined = ~np.isfinite(block).all(axis=1) & ~from_blanks
            cure = "A log needs a value above 0, a root one of 0 or more, and a divisor is not 0."
            refuse_any(undefined, f"{term.name} is not a finite number", cure)
            check_finite(term.name, np.abs(np.nan_to_num(block)).max(axis=1, initial=0))
            blocks.append(block)
        return np.hstack(blocks)

    def lacks_groups(self, groups: Any) -> bool:
        return False  # they travel in the table

    def rows(self, X: Any, groups: Any = None, exposure: Any = None) -> Rows:
        """Without a grouping's column, each row is taken to be from a new group."""
        refuse_extras(groups=groups, exposure=exposure)
        table = _with_columns(X, [*self._features, *self._outcome.trials_columns])
        values = self._checked(table)
        grouped = [
            GroupedRows(
                grouping.codes(factor.labels(table), len(table)),
                self._columns(factor.terms, values),
            )
            for grouping, factor in zip(self.terms.groupings, self._factors, strict=True)
        ]
        offset = self._columns(self._offsets, values).sum(axis=1)
        return Rows(
            self._columns(self._shared, values), offset, self._outcome.trials(table), grouped
        )

    def outcome(self, X: Any, y: Any, rows: Rows, any_value: bool = False) -> Array:
        """From the table, unless scikit-learn hands over `y`."""
        check_same_rows(X, y=y)
        if y is None:
            y = self._outcome.values(_with_columns(X, self._outcome.measured))
        return self._outcome.checked(y, rows.trials, any_value)

    def rows_with(self, name: str, value: Any, X: Any, groups: Any, exposure: Any) -> Rows:
        """The rows of X, or the training rows, with one column set to `value` in all."""
        usable = [*self._features, *(c for factor in self._factors for c in factor.columns)]
        if name not in usable:
            raise ValueError(f"{name!r} is not among the formula's features, {some(usable, 20)}.")
        table = _with_columns(self._table if X is None else X, []).copy()
        table[name] = value
        return self.rows(table, groups, exposure)


def refuse_extras(**extras: Any) -> None:
    cures = {"groups": "(1 | column)", "exposure": "offset(np.log(column))"}
    for name, value in extras.items():
        if value is not None:
            raise ValueError(f"With a formula, write {cures[name]} in it, and leave out {name}=.")


def _with_columns(table: Any, needed: list[str]) -> pd.DataFrame:
    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"A formula needs a pandas DataFrame; got {type(table).__name__}.")
    if not len(table):
        raise ValueError("The table has no rows.")
    table = table.rename(columns=str)
    for name in needed:
        count = (table.columns == name).sum()
        if count > 1:
            raise ValueError(f"The table has {count} columns called {name!r}. Rename all but one.")
        if not count:
            by_case = {column.casefold(): column for column in table}
            near = difflib.get_close_matches(name.casefold(), by_case, n=1)
            hint = (
                f"Did you mean {by_case[near[0]]!r}?"
                if near
                else f"It has {some(list(table), 20)}."
            )
            raise ValueError(
                f"The formula names {name!r}, and the table has no such column. {hint}"
            )
    return table


def _is_text(name: str, column: pd.Series) -> bool:
    kind = pd.api.types.infer_dtype(column)
    if kind in ("string", "categorical"):
        return True
    if kind in ("mixed", "mixed-integer"):
        raise ValueError(f"Column {name!r} holds both numbers and text. Make it one or the other.")
    given.check_numeric(f"Column {name!r}", column, "")
    return False


def _numbers(column: pd.Series) -> Array:
    """Floats, since a product or a power of whole numbers could overflow unseen."""
    if column.notna().any():
        given.check_numeric(f"Column {column.name!r}", column, "In training it held numbers.")
    return column.to_numpy(float, na_value=np.nan)


def _plain_columns(shared: list[Any], slopes: list[Any]) -> set[str]:
    """Those that make just one column of the design, so that a blank in them can be drawn."""
    parts = [part for term in shared for part in term.components]
    uses = Counter(name for part in (*parts, *slopes) for name in columns_in(part))
    alone = [term.components[0] for term in shared if len(term.components) == 1]
    plain = [columns_in(part) for part in alone if callee(part) in (None, *ONE_FOR_ONE)]
    return {names[0] for names in plain if len(names) == 1 and uses[names[0]] == 1}


def _factors(group_terms: list[Any], values: pd.DataFrame) -> list[_Factor]:
    by_columns: dict[tuple[str, ...], list[Any]] = {}
    for term in group_terms:
        if any(callee(part) not in (None, "C") for part in term.factor.components):
            raise ValueError(f"After the | of {term.name}, name a column of groups")
        terms = by_columns.setdefault(tuple(columns_in(*term.factor.components)), [])
        if term.expr.name not in [each.name for each in terms]:
            terms.append(term.expr)
    for terms in by_columns.values():
        needs_every_level = not any(isinstance(term, Intercept) for term in terms)
        for term in terms:
            term.set_type(values, FUNCTIONS)
            term.set_data(needs_every_level)
    return [_Factor(list(columns), terms) for columns, terms in by_columns.items()]


@contextmanager
def _evaluating(what: str) -> Iterator[None]:
    """formulae prints its errors as well as raising them."""
    try:
        with np.errstate(all="ignore"), redirect_stdout(None):
            yield
    except (ValueError, TypeError, KeyError, AttributeError, IndexError) as error:
        raise ValueError(f"{what!r} cannot be worked out from this table: {error}.") from None
