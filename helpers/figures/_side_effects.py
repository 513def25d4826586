"""Find out whether an `update` does more than move artists, and so must not be run ahead."""

import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from types import CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from helpers.figures._redefined import global_names
from helpers.figures._scene import Scene

MOST_OBJECTS = 3000
MOST_ITEMS = 50  # of one list or dict
LARGEST_ARRAY = 100_000
COLLECTIONS = (list, tuple, set, deque)


class SideEffect(Exception):
    """`update` changed something other than the picture."""


class Surroundings:
    """What `update` can reach by name: lists that it may append to, counters, other widgets."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        reached = (thing for thing in self._reach() if isinstance(thing, widgets.Widget))
        self._widgets = set(reached)

    def _reach(self) -> Iterator[Any]:
        scene = self._scene
        axes = scene.figure.axes if scene.figure else []
        waiting = deque([scene.update, *scene.controls.values(), *axes])
        seen: dict[int, Any] = {}  # which keeps each alive, so that no id is used twice
        while waiting and len(seen) < MOST_OBJECTS:
            thing = waiting.popleft()
            yield thing
            if id(thing) not in seen:
                seen[id(thing)] = thing
                waiting.extend(_parts(thing))

    def _summary(self) -> list[Any]:
        shared_generator = np.random.get_state(legacy=False)  # noqa: NPY002
        return [repr(shared_generator), *map(_gist, self._reach())]

    def repeat(self) -> None:
        """Call `update` again at the present values. A log keeps growing; a cache fills once."""
        for _ in range(2):
            before = self._summary()
            with self.watched():
                self._scene.pose(self._scene.values)
            if self._summary() == before:
                return
        raise SideEffect

    @contextmanager
    def watched(self) -> Iterator[None]:
        changes: list[Any] = []
        for widget in self._widgets:
            widget.observe(changes.append)
        try:
            yield
        finally:
            for widget in self._widgets:
                widget.unobserve(changes.append)
            if changes:
                for change in reversed(changes):
                    setattr(change["owner"], change["name"], change["old"])
                raise SideEffect


def _is_readers(thing: Any) -> bool:
    return getattr(thing, "__module__", None) == "__main__"


def _parts(thing: Any) -> Iterable[Any]:
    if isinstance(thing, FunctionType):
        closed_over = [cell for cell in thing.__closure__ or () if cell != CellType()]
        names = global_names(thing.__code__) if _is_readers(thing) else ()
        named = [thing.__globals__[name] for name in names if name in thing.__globals__]
        return [*(cell.cell_contents for cell in closed_over), *(thing.__defaults__ or ()), *named]
    if isinstance(thing, partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, dict):
        return islice(thing.values(), MOST_ITEMS)
    if isinstance(thing, COLLECTIONS):
        return islice(thing, MOST_ITEMS)
    if isinstance(thing, SimpleNamespace) or _is_readers(type(thing)):
        return [getattr(thing, "__dict__", {})]
    return ()


def _gist(thing: Any) -> Any:
    """Something small that changes when `thing` does."""
    if isinstance(thing, int | float | str | np.generic):
        return repr(thing)
    if isinstance(thing, (dict, *COLLECTIONS, pd.DataFrame)):
        return len(thing)
    if isinstance(thing, np.ndarray):
        small = thing.size <= LARGEST_ARRAY and thing.dtype != object
        return zlib.crc32(thing.tobytes()) if small else thing.shape
    if isinstance(thing, np.random.Generator):
        return repr(thing.bit_generator.state)
    if isinstance(thing, Axes):
        return len(thing.get_children())
    if isinstance(thing, Line2D):
        return np.size(thing.get_xdata())
    return None
