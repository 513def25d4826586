"""The kernel's half of the viewer: it answers the page, and keeps the frame at rest true.

Each request from the page has a `ticket`, which comes back with its answer.
"""

import asyncio
from collections.abc import Callable, Mapping
from typing import Any

from helpers._text import Html, literal
from helpers.figures import _cells
from helpers.figures._ahead import Ahead, Wish, one_thread
from helpers.figures._controls import is_slider
from helpers.figures._handle import data_at
from helpers.figures._markup import Layout, markup
from helpers.figures._redefined import ReadersFunctions
from helpers.figures._scene import Frame, Scene
from helpers.figures._typing import value_typed
from helpers.figures._view import FigureView

SECONDS_TO_GATHER = 0.002  # requests that have piled up cost one frame
SECONDS_TO_REST = 0.25
LOOKS = ["description", "disabled", "min", "max", "step", "options", "continuous_update"]


class Session:
    """`settings` holds the values that each preset's button sets, and last those of Reset."""

    def __init__(
        self,
        scene: Scene,
        layout: Callable[[], Layout],
        settings: list[dict[str, Any]],
        ahead: bool,
    ) -> None:
        self.scene = scene
        self.error: BaseException | None = None
        self._layout = layout
        self._settings = settings
        self._ahead = Ahead(scene, self._send_frames, has_side_effects=not ahead)
        self._functions = ReadersFunctions(scene.update)
        self._moving = False
        self._page_holds_frames = False
        self._ticket = 0.0
        self._timer: asyncio.TimerHandle | None = None

        self.caption = self._ahead.pose_for_real()  # an error here belongs in the cell
        scene.lay_out()
        opening = scene.frame(scene.values, self.caption, draft=False)
        self.view = FigureView(markup=markup(layout(), opening), frame=opening)
        self.view.on_msg(lambda _, message, __: self.on_message(message))
        for control in scene.controls.values():
            control.observe(self._on_change, "value")
        for control in scene.in_viewer.values():
            control.observe(self._on_new_look, LOOKS)

    def close(self) -> None:
        self._cancel()
        self._ahead.forget()
        for control in self.scene.controls.values():
            control.unobserve(self._on_change, "value")
        for control in self.scene.in_viewer.values():
            control.unobserve(self._on_new_look, LOOKS)
        self.view.close()
        self.view.frame = {}

    def rest(self) -> None:
        """Stop drawing ahead, and put the artists back."""
        self._ahead.stop()

    def after_a_cell(self) -> None:
        """Any cell may have changed the code or the data behind `update`."""
        self._drop_frames()
        if self._functions.have_changed():
            names = ", ".join(self._functions.outdated())
            self.view.notice = names and (
                f"You have changed {names} since this figure was made. Run its cell again."
            )
            self._refresh()

    def move(self, values: Mapping[str, Any], draft: bool = False) -> None:
        self._set(values)
        self._refresh(draft)

    def on_message(self, message: dict[str, Any]) -> None:
        answers = {
            "plan": self._on_plan,
            "settle": lambda message: self._choose(message["wish"], draft=False),
            "press": self._on_press,
            "type": self._on_typed,
            "stop": lambda _: self.rest(),
        }
        with _cells.drawing:
            self._ticket = message.get("ticket", self._ticket)
            answers[message["kind"]](message)

    def _on_plan(self, message: dict[str, Any]) -> None:
        loop = _cells.running_loop()
        if loop and self._ahead.is_allowed():
            self._take_the_memory()
            self._ahead.start(loop, message["wishes"], message["held"], message["received"])
        elif message["hand"]:  # no drawing ahead, so the controls follow the hand
            self._drop_frames()
            self._choose(message["hand"], draft=True)
            return
        self.view.send({"kind": "heard", "ticket": self._ticket})
        if not self._timer:
            self._ticket = 0

    def _take_the_memory(self) -> None:
        """Only the figure under the pointer keeps its backgrounds."""
        for other in _cells.members():
            if other.scene is not self.scene and other.scene.canvas:
                other.scene.canvas.forget_backgrounds()

    def _choose(self, wish: Wish, draft: bool) -> None:
        """Only the controls in the reader's hand move: the page may be behind on the others."""
        names = list(self.scene.in_viewer)
        try:
            if "ring" in wish:
                handle = self.scene.handles[wish["ring"]]
                place = data_at(handle, *wish["at"])
                values = self.scene.dragged(handle, *place, self.scene.values)
            else:
                wanted = self.scene.values_in(wish["state"])
                values = {names[control]: wanted[names[control]] for control in wish["free"]}
        except Exception as error:  # in the reader's own `sets`
            self._alert(f"This control could not be moved. {type(error).__name__}: {error}")
        else:
            self._set(values)
            self._soon(draft)

    def _on_press(self, message: dict[str, Any]) -> None:
        self._set(self._settings[message["preset"]])
        self._soon(draft=False)

    def _on_typed(self, message: dict[str, Any]) -> None:
        name, control = list(self.scene.in_viewer.items())[message["control"]]
        try:
            value = value_typed(control, message["text"])
        except ValueError as error:
            self._alert(str(error))
        else:
            self.move({name: value})

    def _on_change(self, change: dict[str, Any]) -> None:
        """Code has moved a control, or the reader has moved one that ipywidgets draws."""
        with _cells.drawing:
            if self._ahead.is_drawing:
                return
            if change["owner"] not in self.scene.in_viewer.values():
                self._drop_frames()
            if self._moving:
                return
            if is_slider(change["owner"]) and not _cells.running.is_set():
                self._soon(draft=True, then_sharpen=True)
            else:
                self._refresh()

    def _on_new_look(self, _: Any) -> None:
        with _cells.drawing:
            if not self._ahead.is_drawing:
                self._drop_frames()
                words = self.scene.words(self.scene.values, self.caption)
                with self.view.hold_sync():
                    self.view.markup = markup(self._layout(), words)
                    self.view.frame = {**self.view.frame, **words}

    def _set(self, values: Mapping[str, Any]) -> None:
        self._moving = True
        try:
            for name, value in values.items():
                self.scene.controls[name].value = value
        finally:
            self._moving = False

    def _cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _soon(self, draft: bool, then_sharpen: bool = False) -> None:
        loop = _cells.running_loop()
        if not loop:
            self._refresh()
            return

        def draw() -> None:
            with _cells.drawing, one_thread():
                self._refresh(draft)
                if then_sharpen and not self.error:
                    self._timer = loop.call_later(SECONDS_TO_REST, sharpen)

        def sharpen() -> None:
            with _cells.drawing:
                self._timer = None
                self.rest()
                self._show(self.scene.frame(self.scene.values, self.caption, draft=False))

        self._cancel()
        self._timer = loop.call_later(SECONDS_TO_GATHER, draw)

    def _refresh(self, draft: bool = False) -> None:
        self._cancel()
        try:
            self.caption = self._ahead.pose_for_real()
            frame = self.scene.frame(self.scene.values, self.caption, draft=draft)
        except (Exception, KeyboardInterrupt) as error:  # or it would reach only the log console
            self.error = error
            why = f"{type(error).__name__}: {error}"
            why = "It was interrupted." if isinstance(error, KeyboardInterrupt) else why
            self._alert(f"This figure could not update, so its picture is out of date. {why}")
        else:
            self.error = None
            self._show(frame)

    def _alert(self, message: str) -> None:
        caption = Html(f'<span class="live-error" role="alert">{literal(message)}</span>')
        words = self.scene.words(self.scene.values, caption)
        self._show({**self.view.frame, **words, "failed": True})

    def _show(self, frame: Frame) -> None:
        self.view.frame = {**frame, "ticket": self._ticket}
        self._ticket = 0

    def _send_frames(self, frames: list[Frame]) -> None:
        self._page_holds_frames = True
        self.view.send({"kind": "frames", "frames": frames})

    def _drop_frames(self) -> None:
        self._ahead.forget()
        if self._page_holds_frames:
            self._page_holds_frames = False
            self.view.send({"kind": "drop"})
