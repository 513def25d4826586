"""Turn features into the columns of a regression, each with a change that its effect is for."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers._labels import BLANK
from helpers.workflow._columns import is_numeric
from helpers.workflow._core import as_text

FILLED_IN = "filled in"
FEWEST_NUMBERS = 5  # in a column with blanks: fewer cannot show what the blanks might hold


class Term(NamedTuple):
    """A feature's numbers; or, with a `value`, 1 where its text is that value."""

    feature: str
    change: str
    step: float = 1.0
    value: str | None = None

    @property
    def name(self) -> str:
        return self.feature if self.value is None else f"{self.feature} = {self.value}"


def terms_of(column: pd.Series) -> list[Term]:
    """Text is compared with its commonest value. A step in a number is about its sd, or less."""
    name = str(column.name)
    if not is_numeric(column):
        counts = as_text(column).value_counts().sort_index()
        usual = counts.idxmax()
        others = counts.index.drop(usual)
        return [Term(name, f"{value} instead of {usual}", value=value) for value in others]
    values = column.dropna().astype(float)
    if values.nunique() < 2 or len(values) < FEWEST_NUMBERS:
        ticks = 0 < len(values) < len(column)
        return [Term(name, "blank instead of filled in", value=BLANK)] if ticks else []
    if values.nunique() == 2:
        return [Term(name, f"{values.max():g} instead of {values.min():g}", float(np.ptp(values)))]
    step = 10 ** np.floor(np.log10(values.std()))
    if (values % 1 == 0).all():
        step = max(step, 1)
    return [Term(name, f"{step:,.12g} more", float(step))]


def encoded(table: pd.DataFrame, terms: list[Term], unknown: list[str]) -> pd.DataFrame:
    """A blank number is NaN. So is blank text in the `unknown` features, where it is no value."""
    texts = {
        name: as_text(table[name]) for name in {t.feature for t in terms if t.value is not None}
    }
    columns = {}
    for term in terms:
        if term.value is None:
            columns[term.name] = table[term.feature].astype(float)
        else:
            text = texts[term.feature]
            is_unknown = (text == BLANK) & (term.feature in unknown)
            columns[term.name] = (text == term.value).astype(float).mask(is_unknown)
    return pd.DataFrame(columns, index=table.index, dtype=float)


def categories(values: pd.DataFrame, trained: pd.DataFrame, terms: list[Term]) -> pd.DataFrame:
    """For a formula: each text is a category whose first level the others are compared with.

    A text that `trained` lacks becomes NaN.
    """
    frame = values.copy()
    for name in dict.fromkeys(term.feature for term in terms if term.value is not None):
        others = [str(term.value) for term in terms if term.feature == name]
        if is_numeric(trained[name]):  # all that it tells is whether it is blank
            texts = pd.Series(np.where(values[name].isna(), BLANK, FILLED_IN))
            levels = [FILLED_IN, BLANK]
        else:
            texts = values[name]
            levels = [*(set(trained[name]) - set(others)), *others]
        frame[name] = pd.Categorical(texts.where(texts.isin(levels)), levels, ordered=True)
    return frame
