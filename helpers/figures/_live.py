"""A figure that follows its controls."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
from IPython.display import display
from matplotlib.figure import Figure
from PIL import Image

from helpers._text import Html
from helpers.figures import _cells
from helpers.figures._controls import display_widget, reading_at
from helpers.figures._handle import Handle
from helpers.figures._markup import Layout, anchor, layout_of
from helpers.figures._picture import png_bundle
from helpers.figures._scene import Scene
from helpers.figures._session import Session
from helpers.figures._stand_in import stand_in, with_rings
from helpers.figures._view import STYLE


class LiveFigure:
    """Controls, a picture and a caption. End a cell with one to show it.

    `update` gets each control's value by name, changes the artists of `figure` and returns the
    caption: plain text, in which **this** is bold. With `figure=None` the caption is all there is.
    `alt` describes the picture to those who cannot see it. `presets` maps a button's text to the
    values that it sets. `play` names a slider to give play and step buttons, moving every
    `play_interval` milliseconds. `still` gives control values for the picture and caption that
    stand in for the figure where there is no kernel; the figure itself does not move to them.
    `drag` lists the places in the picture that the reader can drag. With `ahead=False`, `update`
    is called only at settings that the reader chooses, and a drag is slower.
    """

    def __init__(
        self,
        figure: Figure | None,
        update: Callable[..., str | None],
        controls: Mapping[str, widgets.ValueWidget],
        *,
        alt: str = "A live figure",
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        play: str | None = None,
        play_interval: int = 200,
        still: Mapping[str, Any] | None = None,
        drag: Sequence[Handle] = (),
        ahead: bool = True,
    ) -> None:
        self.alt = alt
        self.presets = dict(presets or {})
        self.play = play
        self.play_interval = play_interval
        self.still = dict(still or {})
        self._scene = Scene(figure, update, controls, drag)
        placed = [name for handle in drag for name in (handle.x, handle.y) if isinstance(name, str)]
        preset_names = [name for values in self.presets.values() for name in values]
        self._scene.check_names([*self.still, *placed, *preset_names])
        if play and play not in self._scene.in_viewer:
            raise ValueError(f"play must name a slider, one of {list(self._scene.in_viewer)}.")
        self._opening = self.values
        # A preset starts from the opening state, so that the figure shows what the text describes.
        settings = [{**self._opening, **values} for values in (*self.presets.values(), {})]
        with _cells.drawing:
            self._session = Session(self._scene, self._layout, settings, ahead)
        self.widget = self._assembled()
        _cells.join(self._session, self.close)

    @property
    def figure(self) -> Figure | None:
        return self._scene.figure

    @property
    def controls(self) -> dict[str, widgets.ValueWidget]:
        return self._scene.controls

    @property
    def handles(self) -> list[Handle]:
        return self._scene.handles

    @property
    def values(self) -> dict[str, Any]:
        return self._scene.values

    @property
    def caption(self) -> str:
        return self._session.caption

    @property
    def error(self) -> BaseException | None:
        return self._session.error

    def set(self, **values: Any) -> "LiveFigure":
        """Move controls by name and redraw once. Unlike a drag, this raises any error."""
        self._scene.check_names(values)
        with _cells.drawing:
            self._session.move(values)
            if self.error:
                raise self.error
        return self

    def drag(self, handle: int, x: float, y: float) -> "LiveFigure":
        """Do what dragging a handle to (x, y) does. Handles are counted from 0."""
        return self.set(**self._scene.dragged(self.handles[handle], x, y, self.values))

    def image(self) -> Image.Image | None:
        """The present picture, at twice the page's resolution."""
        with _cells.drawing:
            self._session.rest()
            canvas = self._scene.canvas
            return canvas.full_redraw(2).convert("RGB") if canvas else None

    def close(self) -> None:
        """Release the widgets and the picture. Running a figure's cell again does this for you."""
        with _cells.drawing:
            _cells.leave(self._session)
            self._session.close()
            in_use = [c for other in _cells.members() for c in other.scene.controls.values()]
            for widget in (self.widget, *self._scene.in_viewer.values()):
                _close(widget, spare=in_use)
            self._scene.empty()
            self.still = {}

    def _layout(self) -> Layout:
        return layout_of(self._scene, self.alt, self.presets, self.play, self.play_interval)

    def _assembled(self) -> widgets.VBox:
        stock = [each for name, each in self.controls.items() if name not in self._scene.in_viewer]
        rows = [widgets.HTML(STYLE).add_class("live-style"), *stock, self._session.view]
        box = widgets.VBox(rows).add_class("live-figure")
        return box.add_class("live-with-picture") if self.figure else box

    def _still_frame(self) -> tuple[Image.Image | None, Html]:
        """Moves the artists and puts them back. No widget hears of it, so nothing flickers."""
        values = self.values | self.still
        self._session.rest()
        try:
            caption = self._scene.pose(values)
            return self._with_rings(values), self._with_settings(caption, values)
        finally:
            self._scene.pose(self.values)

    def _stand_in(self) -> tuple[Image.Image | None, Html]:
        with _cells.drawing:
            if self.still:
                # The reader's own function may fail there. The live figure says so on arrival.
                with suppress(Exception):
                    return self._still_frame()
            return self._with_rings(self.values), self._with_settings(self.caption, self.values)

    def _with_rings(self, values: Mapping[str, Any]) -> Image.Image | None:
        image = self.image()
        return image and with_rings(image, self._scene.rings(values))

    def _with_settings(self, caption: str, values: Mapping[str, Any]) -> Html:
        settings = " · ".join(
            f"{control.description}: {reading_at(control, values[name])}"
            for name, control in self.controls.items()
        )
        return stand_in(caption, settings)

    def _ipython_display_(self) -> None:
        display_widget(self.widget)
        # Separate outputs outlive the kernel. One that shared the widget's bundle would not show.
        image, caption = self._stand_in()
        if image:
            data, metadata = png_bundle(image, self.alt)
            display(data, metadata=metadata, raw=True)
        links = {"presets": [anchor(text) for text in self.presets]}  # so that a link can wake it
        display({"text/html": str(caption)}, metadata={"pool_ring": links}, raw=True)


def _close(widget: widgets.Widget, spare: list[widgets.ValueWidget]) -> None:
    """ipywidgets keeps every widget alive, its layout and style too, until it is closed."""
    if widget in spare:
        return
    parts = [getattr(widget, name, None) for name in ("layout", "style")]
    for part in [*getattr(widget, "children", ()), *filter(None, parts)]:
        _close(part, spare)
    widget.close()
    if isinstance(widget, widgets.Box):
        widget.children = ()
