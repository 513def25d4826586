"""The form's menus for columns with a special part, and its boxes for the features."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import ipywidgets as widgets
import pandas as pd

from helpers.figures import literal
from helpers.workflow import review_columns
from pool_ring.lessons.common.form.file_picker import Act
from pool_ring.lessons.common.form.looks import button, clipped


class Choices(NamedTuple):
    label: str | None  # the column to predict
    ticks: dict[str, bool]
    others: dict[str, str] = {}  # the value of each further menu; "" is none


class ColumnPicker:
    """`act` is handed each change that the reader makes, to carry it out and review the result.

    `title` names the menu for the column to predict, and `others` any further menus.
    """

    def __init__(self, act: Act, title: str, **others: str) -> None:
        self.menus = {
            key: widgets.Dropdown(description=text, style={"description_width": "initial"})
            for key, text in {"label": title, **others}.items()
        }
        self.label = self.menus["label"]
        self.of_columns = list(self.menus)  # the menus whose options are columns
        self.boxes: dict[str, widgets.Checkbox] = {}
        self.recalled: Choices | None = None  # from an earlier kernel, until a table is offered
        self._act = act
        self._others = list(others)
        self._concerns: dict[str, str] = {}
        self._features = widgets.Box().add_class("form-features")
        suggested = button("Tick the suggested", lambda: act(lambda: self.tick(None)))
        none = button("Untick all", lambda: act(lambda: self.tick([])))
        buttons = widgets.HBox([widgets.Label("Features"), suggested, none])
        menus = widgets.Box(list(self.menus.values()), layout={"flex_flow": "row wrap"})
        self.rows = [menus, buttons, self._features]
        for key, menu in self.menus.items():
            menu.observe(lambda new, key=key: act(lambda: self.choose(key, new.new)), "value")

    def first_choices(self, table: pd.DataFrame, review: pd.DataFrame, example: bool) -> Choices:
        """What to propose for a table that the earlier choices do not fit."""
        raise NotImplementedError

    def options(self, key: str, table: pd.DataFrame) -> list[Any]:
        return [("(none)", ""), *((name, name) for name in table)]

    @property
    def ticked(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.value]

    @property
    def choices(self) -> Choices:
        ticks = {name: box.value for name, box in self.boxes.items()}
        others = {key: self.menus[key].value or "" for key in self._others}
        return self.recalled or Choices(self.label.value, ticks, others)

    def offer(self, table: pd.DataFrame, example: bool) -> None:
        """Choices carry over to a table that still has the label and all the ticked features."""
        review = review_columns(table)
        concerns = review["as a feature"].to_dict()
        if list(concerns.items()) == list(self._concerns.items()) and self.label.value:
            return
        label, before, others = self.choices
        self.recalled = None
        if label not in table or any(on and name not in table for name, on in before.items()):
            self._concerns = concerns
            label, before, others = self.first_choices(table, review, example)
        for box in self.boxes.values():
            for part in (box.layout, box.style, box):
                part.close()
        self.boxes = {}
        for name, why in concerns.items():
            same = name in before and why == self._concerns.get(name, why)
            self.boxes[name] = self._box(name, why, before[name] if same else not why)
        self._concerns = concerns
        self.label.options = list(table)
        for key in self._others:
            self.menus[key].options = self.options(key, table)
        self.choose("label", label)
        for key in self._others:
            offered = [value for _, value in self.menus[key].options]
            self.choose(key, others[key] if others.get(key) in offered else "")

    def choose(self, key: str, value: str | None) -> None:
        """Set a menu, and hide the boxes of the columns that the menus have taken."""
        self.menus[key].value = value
        self._features.children = [b for name, b in self.boxes.items() if name not in self.taken]

    @property
    def taken(self) -> list[str]:
        return [self.menus[key].value for key in self.of_columns]

    def tick(self, names: Sequence[str] | None) -> None:
        """Tick just these features, or with None the suggested ones."""
        wanted = self.suggested if names is None else names
        for name, box in self.boxes.items():
            box.value = name in wanted

    @property
    def suggested(self) -> list[str]:
        return [name for name, why_not in self._concerns.items() if not why_not]

    def _box(self, name: str, why_not: str, ticked: bool) -> widgets.Checkbox:
        # A description is searched for dollar signs before its markup is read.
        text = literal(clipped(name, 200)).replace("$", "&#36;")
        text += f" <i>({why_not})</i>" if why_not else ""
        box = widgets.Checkbox(ticked, description=text, description_allow_html=True, indent=False)
        box.observe(lambda _: self._act(lambda: None), "value")
        return box
