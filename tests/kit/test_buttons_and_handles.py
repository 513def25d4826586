"""Reset, presets, and what a drag on the picture sets."""

import numpy as np
import pytest

from helpers.figures import Handle, LiveFigure, panels, slider, steps
from tests.kit.page import ask, drag_ring, shown


def counter(**options):
    controls = {"n": slider("Count", 0, 5, 1), "k": slider("Other", 0, 5, 0)}
    return LiveFigure(None, lambda n, k: "", controls, **options)


def test_a_preset_starts_from_the_opening_state_and_reset_returns_to_it():
    live = counter(presets={"Many (n = 5)": {"n": 5}})
    assert live._layout()["presets"][0]["anchor"] == "#set-many-n-5"
    ask(live.set(k=3), "press", preset=0)
    assert live.values == {"n": 5, "k": 0}
    ask(live, "press", preset=-1)
    assert live.values == {"n": 1, "k": 0}


def test_a_move_from_the_page_leaves_the_controls_that_are_not_in_the_hand():
    live = counter().set(k=3)
    ask(live, "settle", wish={"state": [4, 0], "free": [0]})
    assert live.values == {"n": 4, "k": 3}
    assert (shown(live)["state"], shown(live)["ticket"]) == ((4, 3), 1)


def test_play_and_presets_must_name_controls():
    with pytest.raises(ValueError, match="play must name a slider"):
        counter(play="m")
    with pytest.raises(ValueError, match="no control 'm'"):
        counter(presets={"Many": {"m": 5}})


def dot(make_handle, **looks):
    figure, (_, ax) = panels(2)
    ax.set(**{"xlim": (0, 10), "ylim": (1, 100), **looks})
    (mark,) = ax.plot([], [], "o", color="red", clip_on=False, zorder=9)
    controls = {"a": slider("A", 0, 10, 2, 0.5), "b": steps("B", [1, 3, 10, 30, 100], 30)}
    return LiveFigure(
        figure, lambda a, b: mark.set_data([a], [b]), controls, drag=[make_handle(ax)]
    )


def red_place(live):
    pixels = np.array(live.image())
    rows, columns = np.nonzero((pixels == (255, 0, 0)).all(axis=2))
    return [columns.mean() / pixels.shape[1], rows.mean() / pixels.shape[0]]


@pytest.mark.parametrize(
    "looks", [{}, {"yscale": "log"}, {"xlim": (10, 0)}, {"aspect": 0.05}], ids=str
)
@pytest.mark.slow
def test_the_ring_lies_on_the_drawn_point_and_a_drag_brings_the_point_back_there(looks):
    live, rng = dot(lambda ax: Handle(ax, x="a", y="b"), **looks), np.random.default_rng(0)
    for _ in range(3):
        values = {"a": rng.integers(21) / 2, "b": rng.choice([1, 3, 10, 100])}
        place = red_place(live.set(**values))
        assert shown(live)["rings"][0]["at"] == pytest.approx(place, abs=0.003)
        drag_ring(live.set(a=2, b=30), place)
        assert live.values == values


def test_a_drag_snaps_to_the_sliders_and_stops_at_their_ends():
    live = dot(lambda ax: Handle(ax, x="a", y="b"))
    assert live.drag(0, 4.3, 12).values == {"a": 4.5, "b": 10}
    assert live.drag(0, -7, 1e9).values == {"a": 0, "b": 100}


def test_only_a_coordinate_that_names_a_control_is_free():
    live = dot(lambda ax: Handle(ax, x="a", y=lambda values: values["b"]))
    assert live._layout()["handles"] == [{"controls": [0], "axes": [True, False]}]
    assert live.drag(0, 7, 1).values == {"a": 7, "b": 30}


def test_sets_turns_a_place_into_values_and_its_errors_show_in_the_caption():
    live = dot(lambda ax: Handle(ax, lambda v: v["a"] / 2, 50, lambda x, y, v: {"a": 2 * x}))
    assert live.drag(0, 4, 0).values["a"] == 8
    broken = dot(lambda ax: Handle(ax, "a", 50, lambda x, y, v: {"c": x}))
    drag_ring(broken, [0.7, 0.5])
    assert "no control 'c'" in shown(broken)["caption"] and shown(broken)["ticket"] == 1


def test_a_ring_does_not_follow_the_pointer_along_an_axis_that_sets_ignores():
    live = dot(lambda ax: Handle(ax, "a", lambda v: v["a"] + 1, lambda x, y, v: {"a": x}))
    assert live._layout()["handles"] == [{"controls": [0], "axes": [True, False]}]


def test_a_ring_waits_at_the_edge_for_a_point_out_of_view_and_hides_at_nan():
    live = dot(lambda ax: Handle(ax, "a", lambda v: np.nan if v["b"] == 1 else 5), xlim=(0, 4))
    (ring,) = shown(live.set(a=9))["rings"]
    assert ring["at"][0] == ring["within"][0][1]
    assert shown(live.set(b=1))["rings"] == [None]


def test_a_handle_must_move_a_control_that_exists():
    with pytest.raises(ValueError, match="no control 'c'"):
        dot(lambda ax: Handle(ax, x="c", y=1))
    with pytest.raises(ValueError, match="moves nothing"):
        dot(lambda ax: Handle(ax, x=1, y=1))
