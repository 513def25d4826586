"""Redraw only what changed in a matplotlib figure, over a cached background."""

from collections import OrderedDict
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from helpers.figures.style import PIXELS_PER_INCH

MAX_CACHED_PIXELS = 6_000_000


class CachedCanvas:
    """Learns which artists move from matplotlib's `stale` flags, so that nobody has to say.

    An artist that has changed once is redrawn in every frame, with all that lies above it in its
    axes. The rest is a background, kept for each set of axis limits and labels recently seen.
    """

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        FigureCanvasAgg(figure)
        # Lay out once: axes that shifted with their tick labels would shake during a drag.
        figure.set_dpi(2 * PIXELS_PER_INCH)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        self.size = tuple(round(inches * PIXELS_PER_INCH) for inches in figure.get_size_inches())
        self._renderers: dict[float, RendererAgg] = {}
        self._backgrounds: OrderedDict[Any, Any] = OrderedDict()
        self._still = set(self._artists())
        self._mark_fresh()

    def frame(self, scale: float) -> Image.Image:
        """A quick frame for a drag, at `scale` pixels per page pixel. Valid until the next call.

        It misses changes that matplotlib does not report, such as new grid lines.
        """
        self._note_changes()
        moving = self._moving()
        renderer = self._renderer(scale)
        key = (scale, frozenset(self._still.difference(moving)), *map(_view, self.figure.axes))
        if key in self._backgrounds:
            self._backgrounds.move_to_end(key)
            renderer.restore_region(self._backgrounds[key])
        else:
            self._draw_background(renderer, moving)
            self._backgrounds[key] = renderer.copy_from_bbox(self.figure.bbox)
            area = self.size[0] * self.size[1]
            while sum(area * cached[0] ** 2 for cached in self._backgrounds) > MAX_CACHED_PIXELS:
                self._backgrounds.popitem(last=False)
        for artist in moving:
            artist.draw(renderer)
        self._mark_fresh()
        return _image(renderer)

    def full_redraw(self, scale: float) -> Image.Image:
        """The figure as it is, drawn with no cache."""
        self._note_changes()
        renderer = self._renderer(scale)
        self._draw_background(renderer, [])
        self._mark_fresh()
        return _image(renderer)

    def forget_backgrounds(self) -> None:
        self._backgrounds.clear()

    def release(self) -> None:
        """Let the pixels go with this canvas. The figure and its texts would keep them alive."""
        FigureCanvasAgg(self.figure)
        # A text holds on to the last renderer that drew it, so give it one of a single pixel.
        tiny = RendererAgg(1, 1, self.figure.dpi)
        for text in self.figure.findobj(Text):
            text.draw(tiny)

    def _note_changes(self) -> None:
        self._still = {a for a in self._artists() if a in self._still and not _changed(a)}

    def _renderer(self, scale: float) -> RendererAgg:
        dpi = scale * PIXELS_PER_INCH
        if self.figure.dpi != dpi:
            self.figure.set_dpi(dpi)
        if scale not in self._renderers:
            width, height = (round(side * scale) for side in self.size)
            self._renderers[scale] = RendererAgg(width, height, dpi)
        return self._renderers[scale]

    def _layers(self) -> list[list[Artist]]:
        overlays = [a for a in self.figure.get_children()[1:] if not isinstance(a, Axes)]
        return [*(_contents(ax) for ax in self.figure.axes if ax.get_visible()), overlays]

    def _artists(self) -> list[Artist]:
        return [artist for layer in self._layers() for artist in layer]

    def _moving(self) -> list[Artist]:
        moving: list[Artist] = []
        for layer in self._layers():
            covered = False
            for artist in sorted(layer, key=Artist.get_zorder):
                changed = artist not in self._still
                if changed or (covered and not _beside_the_data(artist)):
                    moving.append(artist)
                covered = covered or changed
        return moving

    def _draw_background(self, renderer: RendererAgg, moving: list[Artist]) -> None:
        hidden = [artist for artist in moving if artist.get_visible()]
        for artist in hidden:
            artist.set_visible(False)
        try:
            renderer.clear()
            self.figure.draw(renderer)
        finally:
            for artist in hidden:
                artist.set_visible(True)

    def _mark_fresh(self) -> None:
        for artist in self._artists():
            for part in (artist, *getattr(artist, "texts", ())):
                part.stale = False


def _contents(ax: Axes) -> list[Artist]:
    """What the axes draw, less their ticks and face, which belong to the view."""
    unused = () if ax.axison and ax.get_frame_on() else tuple(ax.spines.values())
    return [
        artist
        for artist in ax.get_children()
        if not isinstance(artist, Axis) and artist is not ax.patch and artist not in unused
    ]


def _changed(artist: Artist) -> bool:
    # A legend is not told when one of its texts changes.
    return artist.stale or any(text.stale for text in getattr(artist, "texts", ()))


def _beside_the_data(artist: Artist) -> bool:
    """Titles lie outside the axes, so what moves inside does not cover them."""
    return isinstance(artist, Text) and artist.axes is not None and artist not in artist.axes.texts


def _view(ax: Axes) -> tuple[Any, ...]:
    scales = (
        (axis.get_label_text(), axis.get_major_locator(), axis.get_major_formatter())
        for axis in (ax.xaxis, ax.yaxis)
    )
    return (ax.get_visible(), ax.axison, ax.get_xlim(), ax.get_ylim(), ax.get_facecolor(), *scales)


def _image(renderer: RendererAgg) -> Image.Image:
    size = (int(renderer.width), int(renderer.height))
    return Image.frombuffer("RGBX", size, renderer.buffer_rgba(), "raw", "RGBX", 0, 1)
