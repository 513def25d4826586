"""The kinds of outcome that a regression can have, and the families that suit each."""

import re

import numpy as np
import pandas as pd

from helpers._checks import Array
from helpers._wording import some
from helpers.workflow._columns import is_numeric

UNBOUNDED = ("normal", "student")
POSITIVE = ("lognormal", "gamma")
COUNTS = ("poisson", "negative_binomial")
FAMILIES_OF = {  # all that a reader may name
    "number": (*UNBOUNDED, *POSITIVE, "hurdle_gamma"),
    "count": COUNTS,
    "yes/no": ("bernoulli",),
    "successes": ("binomial", *COUNTS),
    "rating": ("ordinal", *UNBOUNDED),
}
LINK_OF = {
    **dict.fromkeys(UNBOUNDED, "identity"),
    **dict.fromkeys((*POSITIVE, "hurdle_gamma", *COUNTS), "log"),
    **dict.fromkeys(("bernoulli", "binomial", "ordinal"), "logit"),
}
YES = re.compile(r"yes|y|true|1", re.IGNORECASE)

TOP_OF_A_SCALE = 10
MOST_RATINGS = 21
SHORTEST_SCALE_FROM_ZERO = 4
PILE_ROWS = 5  # one value is a pile if it has so many rows, and this share of them
PILE_SHARE = 0.05
LARGE_AMOUNT = 20
NEAR_THE_TRIALS = 0.25  # a count that stays under this share of its exposure never feels a ceiling
NOTABLE_SKEW = 0.5
ROUNDING = 0.051  # of a log that was written to one decimal place
FEWEST_TO_SHOW_A_COPY = 5


def proposed_kind(values: pd.Series, exposure: Array | None, trials: bool) -> tuple[str, str]:
    """The kind of an outcome with no blanks, and the reason. With `trials`, `exposure` is they."""
    name = values.name
    distinct = values.nunique()
    if distinct < 2:
        raise ValueError(f"{name!r} does not vary, so there is nothing to learn. Choose another.")
    if distinct == 2 and not (exposure is not None and is_numeric(values)):
        return "yes/no", "it has just two values"
    if not is_numeric(values):
        raise ValueError(
            f"{name!r} holds {distinct:,} different texts ({some(values.unique().tolist(), 4)}). "
            "If they are classes, use notebook 12. If they should be numbers, correct the cells "
            'that are not, or name those that mean a blank, as in missing=["unknown"].'
        )
    y = values.to_numpy(float)
    if trials:
        return "successes", "you chose a column of trials"
    if (y < 0).any() or (y % 1).any():
        return "number", "it has fractions or negative values"
    if exposure is None:
        return _kind_of_whole_numbers(y)
    if not (exposure % 1).any() and NEAR_THE_TRIALS <= (y / exposure).max() <= 1 and distinct > 2:
        return "successes", "it never passes its exposure, which looks like a number of trials"
    return "count", "it holds whole numbers, and you chose an exposure"


def _kind_of_whole_numbers(y: Array) -> tuple[str, str]:
    span = f"it runs from {y.min():g} to {y.max():g}"
    if y.min() > TOP_OF_A_SCALE:
        return "number", "its whole numbers are all far from 0, as rounded measurements are"
    if y.min() >= 1 and y.max() <= TOP_OF_A_SCALE:
        return "rating", f"{span} with no 0"
    if SHORTEST_SCALE_FROM_ZERO <= y.max() <= TOP_OF_A_SCALE and _is_a_pile(y == y.max()):
        return "rating", f"{span}, and many rows are at the top"
    stands_alone = np.sum(y == 0) > np.sum((y > 0) & (y <= PILE_ROWS))
    if _is_a_pile(y == 0) and stands_alone and np.median(y[y > 0]) > LARGE_AMOUNT:
        return "number", "it is either 0 or far from 0, as spending is"
    return "count", f"it holds whole numbers from {y.min():g} up"


def _is_a_pile(rows: Array) -> bool:
    return bool(rows.sum() >= PILE_ROWS and rows.mean() >= PILE_SHARE)


def check_kind(values: pd.Series, kind: str, exposure: Array | None) -> None:
    name = values.name
    if kind not in FAMILIES_OF:
        raise ValueError(f"kind must be one of {list(FAMILIES_OF)}; got {kind!r}.")
    if kind == "yes/no" and values.nunique() != 2:
        raise ValueError(f"{name!r} has {values.nunique():,} values, and a yes/no outcome has 2.")
    if kind != "yes/no" and not is_numeric(values):
        raise ValueError(f"{name!r} does not hold numbers, so its kind can only be yes/no.")
    if kind == "rating" and values.nunique() > MOST_RATINGS:
        raise ValueError(
            f"{name!r} has {values.nunique():,} values, and a rating has at most {MOST_RATINGS}."
        )
    if kind not in ("count", "successes"):
        if exposure is not None:
            raise ValueError(f"Only a count has an exposure or trials. Here the kind is {kind}.")
    elif len(odd := values[(values < 0) | (values % 1 != 0)]):
        raise ValueError(
            f"{name!r} holds {odd.iloc[0]:g}, and a count is a whole number from 0 up. Take it as "
            "a number. If it is a rate, choose the count behind it, and an exposure or trials."
        )
    if kind == "successes":
        _check_trials(values, exposure)


def _check_trials(values: pd.Series, trials: Array | None) -> None:
    if trials is None:
        raise ValueError("Successes need a column of trials, to say out of how many. Choose one.")
    if len(fractions := trials[trials % 1 != 0]):
        raise ValueError(
            f"Trials are whole numbers, and one is {fractions[0]:g}. Is it an exposure?"
        )
    if (over := values.to_numpy(float) > trials).any():
        raise ValueError(
            f"{values.name!r} is {values[over].iloc[0]:g} in a row with {trials[over][0]:g} "
            "trials. Correct that row or, if there is no ceiling, make that column the exposure."
        )


def suitable_families(kind: str, y: Array) -> tuple[str, ...]:
    """Those that are worth comparing, with the likeliest first."""
    if kind == "count":
        return COUNTS
    if kind != "number":
        return FAMILIES_OF[kind][:1]
    if y.min() < 0:
        return UNBOUNDED
    if _is_a_pile(y == 0):
        return ("hurdle_gamma",)
    amounts = POSITIVE if y.min() > 0 else ("hurdle_gamma",)
    return (*amounts, *UNBOUNDED) if pd.Series(y).skew() > NOTABLE_SKEW else (*UNBOUNDED, *amounts)


def yes_of(texts: pd.Series, numeric: bool) -> str:
    """Which of two values counts as yes: the larger number, a word for yes, or else the rarer."""
    rarest_first = list(texts.value_counts().sort_index().sort_values(kind="stable").index)
    if numeric:
        return max(rarest_first, key=float)
    return next(filter(YES.fullmatch, rarest_first), rarest_first[0])


def outcome_copies(table: pd.DataFrame, outcome: str, trials: str | None = None) -> dict[str, str]:
    """The columns that hold the outcome in another form, each with the reason."""
    copies = {}
    has_trials = trials in table and is_numeric(table[trials])
    for name, column in table.items():
        if name != outcome and is_numeric(column) and is_numeric(table[outcome]):
            if has_trials and _are_failures(column, table[outcome], table[trials]):
                copies[str(name)] = "the trials less the outcome"
            elif _is_log_of(column, table[outcome]):
                copies[str(name)] = "the outcome's log"
            elif _is_log_of(table[outcome], column):
                copies[str(name)] = "the outcome is its log"
    return copies


def _are_failures(column: pd.Series, successes: pd.Series, trials: pd.Series) -> bool:
    left_over = (trials - successes - column).dropna()
    return len(left_over) >= FEWEST_TO_SHOW_A_COPY and not left_over.any()


def _is_log_of(logged: pd.Series, plain: pd.Series) -> bool:
    """In any usual base, of the value or of 1 more, and as rounded in a file."""
    logs, values = (column.to_numpy(float, na_value=np.nan) for column in (logged, plain))
    for shifted in (values, values + 1):
        known = np.isfinite(logs) & np.isfinite(shifted) & (shifted > 0)
        if len(np.unique(logs[known])) < FEWEST_TO_SHOW_A_COPY:
            continue
        allowed = min(ROUNDING, logs[known].std() / 4)
        for log in (np.log, np.log10, np.log2):
            if np.abs(log(shifted[known]) - logs[known]).max() <= allowed:
                return True
    return False
