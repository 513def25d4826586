"""The half of the figure benchmark that runs inside the notebook's kernel."""

import time
from typing import Any

import ipywidgets as widgets
from IPython.display import HTML, display
from matplotlib_inline.backend_inline import set_matplotlib_formats

from helpers._text import as_html
from helpers.figures import LiveFigure, slider, steps
from helpers.figures._controls import is_slider, position_of, size_of
from helpers.figures._handle import data_at

made: list[LiveFigure] = []
figures: list[dict[str, Any] | None] = []  # what the other half needs to know of each


def with_interact(live: LiveFigure) -> None:
    """Show the same picture and first slider the usual way.

    The peer shares the figure and its update function, so it pays nothing to build them.
    """
    made.append(live)
    sliders = [(name, control) for name, control in live.controls.items() if is_slider(control)]
    if live.figure is None or not sliders:
        figures.append(None)
        return
    (name, ours), figure, opening = sliders[0], live.figure, live.values
    layout = live._layout()
    ring = next(iter(live._scene.rings(opening)), None)
    figures.append(
        {
            "label": ours.description,
            "control": list(live._scene.in_viewer).index(name),
            "stops": size_of(ours),
            "position": position_of(ours, ours.value),
            "ring": ring and {**ring, **layout["handles"][0]},
            "play": layout["play"],
        }
    )
    if hasattr(ours, "options"):
        theirs = steps(ours.description, dict(ours.options), ours.value)
    else:
        theirs = slider(ours.description, ours.min, ours.max, ours.value, ours.step)
    set_matplotlib_formats("png")

    def redraw(value: Any) -> None:
        caption = live._scene.pose({**opening, name: value})
        figure.set_dpi(100)
        display(figure, HTML(as_html(caption)))

    shown = widgets.interactive(redraw, value=theirs)
    shown.layout.width, shown.layout.height = "722px", f"{figure.get_figheight() * 100 + 160}px"
    display(shown.add_class("peer-figure"))


def start_afresh(number: int) -> None:
    """The figure as it opens, with no frame in the page and no background in the kernel."""
    live = made[number]
    live._session.after_a_cell()
    live.set(**live._opening)
    assert live._scene.canvas
    live._scene.canvas.forget_backgrounds()


def ring_places(number: int, states: list[list[float]]) -> list[list[float] | None]:
    """Where the picture of each state has its first ring."""
    scene = made[number]._scene
    rings = (scene.rings(scene.values_in(state))[0] for state in states)
    return [ring["at"] if ring else None for ring in rings]


def settings_asked_for(number: int, places: list[list[float]]) -> int:
    """How often the setting changes as the first ring is carried through these places."""
    scene = made[number]._scene
    handle, values, changes = scene.handles[0], made[number]._opening, 0
    for place in places:
        moved = values | scene.dragged(handle, *data_at(handle, *place), values)
        changes += moved != values
        values = moved
    return changes


def milliseconds_to_draw(number: int, states: list[list[float]]) -> float:
    scene = made[number]._scene
    started = time.perf_counter()
    for values in map(scene.values_in, states):
        scene.frame(values, scene.pose(values), draft=True)
    return 1000 * (time.perf_counter() - started) / len(states)
