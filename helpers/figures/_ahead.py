"""Draw the frames that the page expects to need, one at a time and without moving a control."""

import asyncio
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import Any

from IPython.utils.capture import capture_output
from threadpoolctl import ThreadpoolController

from helpers.figures import _cells
from helpers.figures._handle import data_at
from helpers.figures._scene import Frame, Scene, State
from helpers.figures._side_effects import SideEffect, Surroundings

SLOWEST_UPDATE = 0.3  # seconds; past this, a frame that nobody chose would keep the reader waiting
SECONDS_TO_GIVE_WAY = 0.001  # between frames, for the kernel to read its messages
SECONDS_PER_MESSAGE = 0.03
MOST_IN_FLIGHT = 64

Wish = dict[str, Any]  # a `state`; for a ring, also which `ring` and the place it is `at`


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()


def one_thread() -> AbstractContextManager[Any]:
    """In a drag, more threads for linear algebra only starve the browser."""
    return _threads().limit(limits=1)


def _values_for(scene: Scene, wish: Wish) -> dict[str, Any]:
    values = scene.values_in(wish["state"])
    if "ring" in wish:
        handle = scene.handles[wish["ring"]]
        values |= scene.dragged(handle, *data_at(handle, *wish["at"]), values)
    return values


class Ahead:
    """`send` gets the frames, a few at a time, each with a `serial` number."""

    def __init__(
        self, scene: Scene, send: Callable[[list[Frame]], None], has_side_effects: bool
    ) -> None:
        self._scene = scene
        self._send = send
        self._wishes: Iterator[Wish] | None = None
        self._scheduled = False
        self._known: set[State] = set()
        self._drawn: deque[tuple[int, State]] = deque(maxlen=MOST_IN_FLIGHT)
        self._serial = 0
        self._unsent: list[Frame] = []
        self._last_sent = 0.0
        self._surroundings: Surroundings | None = None
        self._has_side_effects = has_side_effects
        self._moved_artists = False
        self._seconds = 0.0
        self.is_drawing = False

    def pose_for_real(self) -> str:
        """At the controls' own values, with whatever `update` prints or raises."""
        self._moved_artists = False
        return self._timed_pose(self._scene.values)

    def _timed_pose(self, values: dict[str, Any]) -> str:
        started = time.perf_counter()
        try:
            return self._scene.pose(values)
        finally:
            self._seconds = time.perf_counter() - started

    @contextmanager
    def _unseen(self) -> Iterator[None]:
        """Nothing is printed or displayed, and a warning is kept for a setting that is chosen."""
        self.is_drawing = True
        try:
            with capture_output(), warnings.catch_warnings(action="ignore"):
                yield
        finally:
            self.is_drawing = False

    def is_allowed(self) -> bool:
        if self._has_side_effects or self._seconds > SLOWEST_UPDATE or _cells.running.is_set():
            return False
        if not self._surroundings:
            surroundings = Surroundings(self._scene)
            try:
                with self._unseen():
                    surroundings.repeat()
            except SideEffect:
                self._has_side_effects = True
            except Exception:  # the reader already sees this error
                return False
            self._surroundings = surroundings
        return not self._has_side_effects

    def start(
        self,
        loop: asyncio.AbstractEventLoop,
        wishes: Iterable[Wish],
        held: Iterable[Sequence[float]],
        received: int,
    ) -> None:
        """The page has the states in `held`, and will get those numbered after `received`."""
        self._wishes = iter(wishes)
        on_their_way = (state for serial, state in self._drawn if serial > received)
        self._known = {*map(tuple, held), *on_their_way}
        self._last_sent = 0.0  # the first frame is the urgent one
        if not self._scheduled:
            self._scheduled = True
            loop.call_soon(self._step, loop)

    def stop(self) -> None:
        """Leave the artists where the controls are."""
        self._wishes = None
        self._flush()
        if self._moved_artists:
            self._moved_artists = False
            with self._unseen(), suppress(Exception):
                self._scene.pose(self._scene.values)

    def forget(self) -> None:
        """What `update` does may have changed."""
        self._unsent = []
        self.stop()
        self._drawn.clear()
        self._surroundings = None

    def _step(self, loop: asyncio.AbstractEventLoop) -> None:
        with _cells.drawing:
            if self._wishes and self.is_allowed() and self._draw_one(self._wishes):
                if time.perf_counter() - self._last_sent > SECONDS_PER_MESSAGE:
                    self._flush()
                loop.call_later(SECONDS_TO_GIVE_WAY, self._step, loop)
            else:
                self._scheduled = False
                self.stop()

    def _draw_one(self, wishes: Iterator[Wish]) -> bool:
        """False when no wish is left."""
        assert self._surroundings
        for wish in wishes:
            try:
                with self._unseen(), self._surroundings.watched():
                    values = _values_for(self._scene, wish)
                    state = self._scene.state_of(values)
                    if state in self._known:
                        continue
                    self._known.add(state)
                    self._draw(values, state)
            except SideEffect:
                self._has_side_effects = True
                self._unsent = []
            except Exception:  # nobody chose this setting; if they do, they will see the error
                pass
            return True
        return False

    def _draw(self, values: dict[str, Any], state: State) -> None:
        self._moved_artists = True
        with one_thread():
            frame = self._scene.frame(values, self._timed_pose(values), draft=True)
        self._serial += 1
        self._drawn.append((self._serial, state))
        self._unsent.append({**frame, "serial": self._serial})

    def _flush(self) -> None:
        if self._unsent:
            self._send(self._unsent)
            self._unsent = []
            self._last_sent = time.perf_counter()
