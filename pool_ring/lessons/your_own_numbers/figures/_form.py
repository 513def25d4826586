"""The form for a table whose outcome is a number, a count, or yes or no."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import pandas as pd

from helpers.datasets import bikes
from helpers.workflow import outcome_copies
from pool_ring.lessons.common.form.column_picker import Choices, ColumnPicker
from pool_ring.lessons.common.form.file_picker import Act, Source
from pool_ring.lessons.common.form.markup import pointer
from pool_ring.lessons.common.form.memory import Memory, this_notebooks_memory
from pool_ring.lessons.common.form.state import Form
from pool_ring.lessons.common.form.table_source import TableSource
from pool_ring.lessons.your_own_numbers.figures._chosen import ChosenNumbers

KINDS = ("number", "count", "yes/no", "successes", "rating")
MENUS = {
    "kind": "Kind",
    "exposure": "Exposure",
    "trials": "Trials",
    "groups": "Groups",
    "more_groups": "Second grouping",
    "date": "Date",
}
OUTCOME_NAMES = {"outcome", "target", "response", "y", "count"}
LOAD_BIKES = """from helpers.datasets import bikes

table = bikes()
table["month"] = table["date"].astype("datetime64[s]").dt.month_name().str[:3]"""
BIKES = TableSource(
    "bikes.csv",
    bikes().assign(month=lambda table: pd.to_datetime(table["date"]).dt.month_name().str[:3]),
    example="bikes",
)


class OutcomePicker(ColumnPicker):
    def __init__(self, act: Act) -> None:
        super().__init__(act, "Outcome", **MENUS)
        self.of_columns.remove("kind")
        self._kind_is_for: str | None = None
        self._table = pd.DataFrame()
        self._copies: dict[str, str] = {}  # of the outcome

    def offer(self, table: pd.DataFrame, example: bool) -> None:
        """The reader may have ticked a copy of the outcome on purpose, and then it stays."""
        label, ticks, _ = self.choices
        self._table = table
        self._copies = {}
        super().offer(table, example)
        self._untick_copies()
        for name in self._copies:
            self.boxes[name].value = label == self.label.value and ticks.get(name, False)

    def _untick_copies(self) -> None:
        """A box changes only as its column becomes a copy of the outcome, or stops being one."""
        before = self._copies
        trials = self.menus["trials"].value or self.menus["exposure"].value
        self._copies = {}
        if self.label.value in self._table:
            self._copies = outcome_copies(self._table, self.label.value, trials)
        for name in before.keys() ^ self._copies.keys():
            self.boxes[name].value = name in self.suggested

    @property
    def suggested(self) -> list[str]:
        return [name for name in super().suggested if name not in self._copies]

    def first_choices(self, table: pd.DataFrame, review: pd.DataFrame, example: bool) -> Choices:
        """A telling name, then numbers before text, then the later column."""
        if example:
            return Choices("registered", {"casual": False}, {"groups": "month"})
        numbers = set(table.select_dtypes("number"))
        usable = review.index[review["as a feature"] == ""]
        likely = max(
            (name for name in reversed(usable) if name in numbers or table[name].nunique() == 2),
            key=lambda name: (name.lower() in OUTCOME_NAMES, name in numbers),
            default=None,
        )
        return Choices(likely, {})

    def options(self, key: str, table: pd.DataFrame) -> list[Any]:
        if key == "kind":
            return [("as proposed below", ""), *zip(KINDS, KINDS, strict=True)]
        return super().options(key, table)

    def choose(self, key: str, value: str | None) -> None:
        """A kind that was chosen for one outcome says nothing about the next."""
        if key == "label" and value != self._kind_is_for:
            self._kind_is_for = value
            self.menus["kind"].value = ""
        if key == "kind" and value not in ("", *KINDS):
            raise ValueError(f"kind must be one of {list(KINDS)}; got {value!r}.")
        super().choose(key, value)
        if key in ("label", "exposure", "trials"):
            self._untick_copies()


class NumbersForm(Form[ChosenNumbers]):
    _choose_what = "a file, an outcome and features"

    def __init__(self, memory: Memory | None = None) -> None:
        self._day_first: bool | None = None
        super().__init__(BIKES, OutcomePicker, memory)

    def __call__(
        self,
        source: Source = None,
        outcome: str | None = None,
        features: Sequence[str] | None = None,
        kind: str | None = None,
        exposure: str | None = None,
        groups: str | Sequence[str] | None = None,
        *,
        trials: str | None = None,
        date: str | None = None,
        day_first: bool | None = None,
        **options: Any,
    ) -> "NumbersForm":
        first, *more = groups if isinstance(groups, list | tuple) and groups else [groups or None]
        if len(more) > 1:
            raise ValueError(f"groups takes one column or two; got {groups}.")
        menus: dict[str, Any] = {"label": outcome, "kind": kind, "exposure": exposure}
        menus |= {"trials": trials, "date": date}
        menus |= {"groups": first, "more_groups": next(iter(more), None)}
        self._day_first = day_first
        self._run(source, features, options, **menus)
        return self

    def _data_from(self, table: pd.DataFrame) -> ChosenNumbers:
        outcome, _, others = self._picker.choices
        if outcome is None:
            raise ValueError(
                "No column looks like a number, a count or a yes/no outcome. Choose one from the "
                "menu to see what stands in the way."
            )
        source = self._file.source
        chosen: dict[str, Any] = {key: others.get(key) or None for key in MENUS}
        chosen["groups"] = [*filter(None, [chosen["groups"], chosen.pop("more_groups")])]
        chosen["day_first"] = self._day_first
        data = ChosenNumbers(table, outcome, self._picker.ticked, source.name, **chosen)
        data.loading = self._loading()
        return data

    def _loading(self) -> str:
        source = self._file.source
        if source.example:
            return LOAD_BIKES
        if isinstance(source.content, pd.DataFrame):
            return (
                "\ntable = table.rename(columns=str)  # first, give your DataFrame the name table"
            )
        options = (f"{name}={value!r}" for name, value in self._file.options_in_force.items())
        arguments = ", ".join([repr(source.path or source.name), *options])
        return f"\ntable = read_table({arguments})"

    def _advice(self) -> str:
        table = self._file.table
        outcome = self._picker.label.value
        if table is None or outcome is None or outcome in table.select_dtypes("number"):
            return ""
        classes = "Three classes or more need a classifier."
        return pointer(classes, "12_your_own_data") if table[outcome].nunique() > 2 else ""


@cache
def _this_kernels_form() -> NumbersForm:
    return NumbersForm(this_notebooks_memory())


def data_form(
    source: Source = None,
    *,
    outcome: str | None = None,
    features: Sequence[str] | None = None,
    kind: str | None = None,
    exposure: str | None = None,
    trials: str | None = None,
    groups: str | Sequence[str] | None = None,
    date: str | None = None,
    day_first: bool | None = None,
    **options: Any,
) -> NumbersForm:
    """The form, with the choices that were last made in it. `options` go to `read_table`.

    `source` is a path, or a DataFrame, which is taken as it is. Between an argument and a control,
    the later change wins.
    """
    options |= {"trials": trials, "date": date, "day_first": day_first}
    return _this_kernels_form()(source, outcome, features, kind, exposure, groups, **options)
