"""A ring on the picture that the reader drags to set controls."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

Values = Mapping[str, Any]
Coordinate = str | float | Callable[[Values], float]


@dataclass(frozen=True)
class Handle:
    """A point of `ax` that can be dragged. Give it to `LiveFigure` in `drag`.

    Each of `x` and `y` is the name of the control that it stands for, a fixed number, or a
    function of the dict of control values. The ring is hidden while either is NaN. Where a place
    is not itself a control's value, `sets(x, y, values)` returns the values that it stands for.
    """

    ax: Axes
    x: Coordinate
    y: Coordinate
    sets: Callable[[float, float, Values], Values] | None = None

    def __post_init__(self) -> None:
        if not any(map(self._is_free, (self.x, self.y))):
            raise ValueError("This handle moves nothing. Name a control as x or y, or give `sets`.")

    def _is_free(self, coordinate: Coordinate) -> bool:
        return isinstance(coordinate, str) or bool(self.sets and callable(coordinate))


def values_at(handle: Handle, x: float, y: float, values: Values) -> Values:
    """What a drag to (x, y), in the units of the data, asks of the controls."""
    if handle.sets:
        return handle.sets(x, y, values)
    return {name: at for name, at in ((handle.x, x), (handle.y, y)) if isinstance(name, str)}


def data_at(handle: Handle, left: float, top: float) -> tuple[float, float]:
    """The data under a place that is given as shares of the picture's width and height."""
    to_data = handle.ax.figure.transSubfigure - handle.ax.transData
    x, y = to_data.transform((left, 1 - top))
    return float(x), float(y)


def reach(handle: Handle, values: Values) -> tuple[set[str], list[bool]]:
    """The controls that a drag sets, and whether the pointer's x and its y matter to them."""
    free = [handle._is_free(handle.x), handle._is_free(handle.y)]
    low, high = handle.ax.get_position().get_points()
    lefts, bottoms = np.linspace(low, high, 7)[1:-1].T
    with suppress(Exception):  # a fault in the reader's `sets` is reported when they drag
        grid = [[data_at(handle, x, 1 - y) for y in bottoms] for x in lefts]
        asked = [[values_at(handle, *place, values) for place in column] for column in grid]
        matters = [
            any(column != asked[0] for column in asked),
            any(each != column[0] for column in asked for each in column),
        ]
        names = {name for column in asked for each in column for name in each}
        return names, matters if any(matters) else free
    return set(values), free


def ring(handle: Handle, values: Values) -> dict[str, Any] | None:
    """Where the browser draws the ring and how far it may go, as shares from the top left."""
    ax = handle.ax
    coordinates = (handle.x, handle.y)
    place = [
        values[each] if isinstance(each, str) else each(values) if callable(each) else each
        for each in coordinates
    ]
    if not ax.get_visible() or np.isnan(place).any():
        return None
    low, high = ax.get_position().get_points()
    x, y = np.clip((ax.transData - ax.figure.transSubfigure).transform(place), low, high)
    return {
        "at": np.round([x, 1 - y], 4).tolist(),
        "within": np.round([[low[0], high[0]], [1 - high[1], 1 - low[1]]], 4).tolist(),
    }
