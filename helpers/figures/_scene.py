"""All that a frame is made from: a figure, its controls, and the function that moves it.

The viewer knows a setting by its *state*: a position for each control that it draws.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from helpers._text import as_html
from helpers.figures._canvas import CachedCanvas
from helpers.figures._controls import kind_of, nearest, position_of, reading_at, value_at
from helpers.figures._handle import Handle, Values, ring, values_at
from helpers.figures._picture import jpeg_url

DRAFT_QUALITY = 80  # of the JPEG during a drag
SHARP_QUALITY = 90  # at rest

State = tuple[float, ...]
Frame = dict[str, Any]


class Scene:
    def __init__(
        self,
        figure: Figure | None,
        update: Callable[..., str | None],
        controls: Mapping[str, widgets.ValueWidget],
        handles: Sequence[Handle],
    ) -> None:
        self.figure = figure
        self.update = update
        self.controls = dict(controls)
        self.handles = list(handles)
        self.in_viewer = {name: each for name, each in controls.items() if kind_of(each)}
        self.canvas: CachedCanvas | None = None

    def lay_out(self) -> None:
        """Once, with the artists in their opening places."""
        self.canvas = CachedCanvas(self.figure) if self.figure else None

    def empty(self) -> None:
        """IPython's output history keeps a closed figure, so it must keep nothing large."""
        self.figure = self.canvas = None
        self.update = lambda: "This figure is closed."
        self.controls = {}
        self.in_viewer = {}
        self.handles = []

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def check_names(self, names: Iterable[str]) -> None:
        if unknown := set(names) - self.controls.keys():
            raise ValueError(f"There is no control {min(unknown)!r}; try {list(self.controls)}.")

    def state_of(self, values: Values) -> State:
        return tuple(position_of(control, values[name]) for name, control in self.in_viewer.items())

    def values_in(self, state: Sequence[float]) -> dict[str, Any]:
        placed = zip(self.in_viewer.items(), state, strict=True)
        return self.values | {name: value_at(control, at) for (name, control), at in placed}

    def dragged(self, handle: Handle, x: float, y: float, values: Values) -> dict[str, Any]:
        """What a drag to this point of the data sets."""
        wanted = values_at(handle, x, y, values)
        self.check_names(wanted)
        return {name: nearest(self.controls[name], value) for name, value in wanted.items()}

    def pose(self, values: Values) -> str:
        """Move the artists, and return the caption. No control moves."""
        return self.update(**values) or ""

    def rings(self, values: Values) -> list[dict[str, Any] | None]:
        return [ring(handle, values) for handle in self.handles]

    def words(self, values: Values, caption: str) -> Frame:
        """The part of a frame that needs no picture."""
        return {
            "state": self.state_of(values),
            "readings": [reading_at(each, values[name]) for name, each in self.in_viewer.items()],
            "caption": as_html(caption),
        }

    def frame(self, values: Values, caption: str, *, draft: bool) -> Frame:
        """Of the artists as they now stand."""
        picture = self._picture(draft)  # first, since drawing settles automatic limits
        return {**self.words(values, caption), "rings": self.rings(values), "picture": picture}

    def _picture(self, draft: bool) -> str | None:
        if not self.canvas:
            return None
        if draft:
            return jpeg_url(self.canvas.frame(1), DRAFT_QUALITY)
        return jpeg_url(self.canvas.full_redraw(2), SHARP_QUALITY)
