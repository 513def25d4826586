import asyncio
import gc
import weakref
from unittest.mock import Mock

import ipywidgets as widgets
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from PIL import Image

from helpers.figures import (
    LiveFigure,
    Picture,
    _cells,
    _controls,
    _live,
    _scene,
    _session,
    panels,
    show_table,
    slider,
    steps,
)
from helpers.figures._picture import jpeg_url
from tests.kit.page import picture_of, shown


def ramp(extra=lambda ax, slope: None, **options):
    figure, ax = panels(height=150)
    ax.set(xlim=(0, 1), ylim=(0, 5))
    (line,) = ax.plot([], [])
    ax.plot([0.5], [1], "o", markersize=30)

    def update(slope):
        line.set_data([0, 1], [0, slope])
        extra(ax, slope)
        return f"{6 // slope} <b>& **bold**"

    return LiveFigure(figure, update, {"slope": slider("Slope", 0, 5, 1)}, **options)


async def drafted():
    """Timers fire in order, so this one comes after the figure's, however slow the machine."""
    await asyncio.sleep(_session.SECONDS_TO_GATHER + 0.001)


async def at_rest():
    await drafted()
    await asyncio.sleep(_session.SECONDS_TO_REST + 0.001)


@pytest.mark.parametrize(
    "extra",
    [
        lambda ax, slope: ax.set_ylim(0, 5 + slope % 2),
        lambda ax, slope: ax.set_title(str(slope)),
        lambda ax, slope: ax.set_xlabel(str(slope)),
        lambda ax, slope: ax.set_xticks([slope / 9]),
        lambda ax, slope: ax.axvline(slope / 9),
        lambda ax, slope: slope == 3 and ax.lines[1].remove(),
        lambda ax, slope: ax.lines[1].set_visible(slope % 2),
        lambda ax, slope: (ax.clear(), ax.plot([slope, 1])),
    ],
)
@pytest.mark.slow
def test_a_drag_shows_any_change_that_matplotlib_reports(extra):
    live = ramp(extra)
    for slope in (2, 3, 4):
        live._session.move({"slope": slope}, draft=True)
        quick = np.array(live._scene.canvas.frame(1))
        assert np.array_equal(quick, live._scene.canvas.full_redraw(1))


def test_a_drag_remembers_what_changed_while_at_rest():
    live = ramp(lambda ax, slope: slope == 3 and ax.lines[1].set_color("red"))
    live._session.move({"slope": 2}, draft=True)
    live.set(slope=3)
    live._session.move({"slope": 4}, draft=True)
    quick = np.array(live._scene.canvas.frame(1))
    assert np.array_equal(quick, live._scene.canvas.full_redraw(1))


@pytest.mark.parametrize(
    "change",
    [
        lambda ax: ax.grid(True),
        lambda ax: ax.tick_params(labelcolor="red", length=9),
        lambda ax: ax.twinx().set_ylim(0, 70),
        lambda ax: ax.xaxis.label.set_color("red"),
        lambda ax: ax.figure.set_facecolor("yellow"),
    ],
)
def test_the_picture_at_rest_is_what_matplotlib_draws(change):
    async def drag():
        live = ramp(lambda ax, slope: slope == 3 and change(ax)).set(slope=2)
        for slope in (3, 4):
            live.controls["slope"].value = slope
            await drafted()  # or only the latest move is drawn, and the change never happens
        await at_rest()
        return live

    live = asyncio.run(drag())
    picture = shown(live)["picture"]
    live.figure.canvas.draw()
    drawn = Image.fromarray(np.asarray(live.figure.canvas.buffer_rgba())).convert("RGB")
    assert picture == jpeg_url(drawn, _scene.SHARP_QUALITY)
    assert np.array_equal(live.image(), drawn)


def test_a_drag_reuses_the_background(monkeypatch):
    live = ramp()
    live._session.move({"slope": 2}, draft=True)
    monkeypatch.setattr(live.figure, "draw", lambda renderer: pytest.fail("a full redraw"))
    before = shown(live)["picture"]
    live._session.move({"slope": 3}, draft=True)
    assert shown(live)["picture"] != before


def test_closing_releases_the_figure_and_its_widgets():
    live = ramp(play="slope")
    control, parts, figure = live.controls["slope"], live.widget.children, weakref.ref(live.figure)
    live.close()
    live.close()
    gc.collect()
    assert figure() is None and live.image() is None
    assert all(widget.comm is None for widget in (live.widget, control, *parts))
    control.value = 3
    assert live.caption.startswith("6 ")


@pytest.mark.slow
def test_running_a_cell_again_closes_the_figures_of_its_last_run(monkeypatch):
    shell = Mock(parent_header={"metadata": {"cellId": "a"}}, execution_count=1)
    monkeypatch.setattr(_cells, "get_ipython", lambda: shell)
    monkeypatch.setattr(_cells, "_made_in", {})
    first, second = ramp(), ramp()
    assert first.figure and second.figure
    shell.execution_count = 2
    again = ramp()
    assert (first.figure, second.figure) == (None, None) and again.figure


def test_a_drag_is_drawn_small_and_sharpens_at_rest():
    async def drag():
        live = ramp()
        live.controls["slope"].value = 2
        await drafted()
        assert picture_of(shown(live)).width == 720
        await at_rest()
        assert picture_of(shown(live)).width == 1440

    asyncio.run(drag())


def test_requests_that_pile_up_cost_one_frame_and_it_is_the_latest():
    async def drag():
        live, frames = ramp(), []
        live._session.view.observe(lambda _: frames.append(live.values["slope"]), "frame")
        for slope in (2, 3, 2, 3):
            live.controls["slope"].value = slope
        await drafted()
        assert frames == [3]

    asyncio.run(drag())


def test_an_error_shows_in_the_figure_and_clears():
    live = ramp()
    live.controls["slope"].value = 0
    assert "ZeroDivisionError" in shown(live)["caption"]
    with pytest.raises(ZeroDivisionError):
        live.set(slope=0)
    live.controls["slope"].value = 2
    assert live.error is None
    assert shown(live)["caption"] == "3 &lt;b&gt;&amp; <b>bold</b>"


@pytest.fixture
def outputs(monkeypatch):
    """Displays a figure, and returns what its cell would hold, by MIME type."""

    def displayed(live):
        bundle = {}
        for module in (_live, _controls):
            monkeypatch.setattr(module, "display", lambda data, **_: bundle.update(data))
        live._ipython_display_()
        del bundle["application/vnd.jupyter.widget-view+json"]
        return bundle

    return displayed


def test_the_stand_in_is_drawn_at_the_still_values(outputs):
    still = outputs(ramp(still={"slope": 3}))
    assert still == outputs(ramp().set(slope=3))
    assert still["image/png"] != outputs(ramp())["image/png"]
    assert "Slope: 3" in still["text/html"]


def test_drawing_the_still_leaves_the_live_figure_alone(outputs):
    live = ramp(lambda ax, slope: ax.set_ylim(0, 5 + slope), still={"slope": 3}, play="slope")
    before, changes = (live.values, live.caption, live.image().tobytes()), []
    for widget in (*live.widget.children, *live.controls.values()):
        widget.observe(changes.append)
    outputs(live)
    assert not changes
    assert (live.values, live.caption, live.image().tobytes()) == before


def test_a_still_names_options_by_their_text_and_keeps_the_other_controls(outputs):
    controls = {"n": steps("Size", {"few": 1, "many": 9}, 1), "k": slider("Power", 1, 3, 2)}
    html = outputs(LiveFigure(None, lambda n, k: f"is {n**k}", controls, still={"n": 9}))
    assert "is 81" in html["text/html"] and "Size: many · Power: 2" in html["text/html"]


def test_a_still_that_fails_gives_way_to_the_present_state(outputs):
    live = ramp(still={"slope": 0})
    assert outputs(live) == outputs(ramp())
    assert live.error is None


def test_a_still_must_name_controls():
    with pytest.raises(ValueError, match="no control 'slop'"):
        ramp(still={"slop": 3})


@pytest.mark.parametrize(
    ("kind", "options", "text"),
    [
        (widgets.IntRangeSlider, {"value": (2, 5)}, "(2, 5)"),
        (widgets.FloatRangeSlider, {"value": (2, 5)}, "(2.0, 5.0)"),
        (widgets.IntSlider, {"value": 7, "readout_format": "$,d"}, "7"),
        (widgets.Dropdown, {"options": {"one": 1}}, "one"),
        (widgets.SelectionSlider, {"options": [("one", 1), ("two", 2)], "value": 1}, "one"),
        (widgets.Checkbox, {"value": True}, "yes"),
    ],
)
def test_any_stock_control_can_be_shown(outputs, kind, options, text):
    live = LiveFigure(None, lambda x: "", {"x": kind(description="X", **options)})
    assert f"X: {text}<" in outputs(live)["text/html"]


@pytest.mark.slow
def test_a_shown_picture_keeps_no_pixels():
    def renderers():
        gc.collect()
        return sum(type(thing) is RendererAgg and thing.width > 1 for thing in gc.get_objects())

    figure, ax = panels()
    ax.plot([0, 1], label="a line")
    ax.legend(title="$x^2$")
    picture, before = Picture(figure, "A line"), renderers()
    assert picture.image().size == (1440, 640)
    assert renderers() <= before


def test_a_table_keeps_text_as_text():
    html = show_table(pd.DataFrame({"<i>": ["$a$"], "p": [-1e-9]}), 2)._repr_html_()
    assert "&lt;i&gt;" in html and "$a$" not in html and "<td>0.00</td>" in html


def test_a_table_shows_any_index():
    unnamed = pd.DataFrame({"p": [0.5]}, pd.MultiIndex.from_tuples([("a", "b")]))
    assert show_table(unnamed, 1).rows == [["", "", "p"], ["a", "b", "0.5"]]
    like_a_column = pd.DataFrame({"p": [0.5]}, pd.Index(["a"], name="p"))
    assert show_table(like_a_column, 1).rows == [["p", "p"], ["a", "0.5"]]
