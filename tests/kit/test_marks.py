"""The kit's marks, read back from the finished picture."""

import numpy as np
import pytest

from helpers.figures import (
    Area,
    ClassMap,
    ClassPoints,
    Handle,
    LiveFigure,
    Picture,
    Pixels,
    label,
    next_limit,
    panels,
    slider,
)
from tests.support.seeing import Seen


@pytest.fixture
def ax():
    return panels()[1]


def panel(ax):
    return Seen(Picture(ax.figure, ""))[0]


def test_a_class_map_puts_each_class_where_its_probability_is(ax):
    ax.set(xlim=(10, 20), ylim=(-1, 1))
    regions = ClassMap(ax)
    across, up = regions.points.T
    regions.show(np.eye(3)[np.where(up > 0, 0, np.where(across < 15, 1, 2))])
    seen = panel(ax)
    assert [seen.tint_at(*at) for at in [(12, 0.5), (12, -0.5), (18, -0.5)]] == [0, 1, 2]


def test_pixels_have_their_first_row_on_top(ax):
    Pixels(ax).show(np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [0, 0, 0]]], np.uint8))
    seen = panel(ax)
    assert seen.colour_at(0.25, 0.75).tolist() == [1, 0, 0]
    assert seen.colour_at(0.25, 0.25).tolist() == [0, 0, 1]


def test_class_points_move_and_keep_their_colours(ax):
    points = ClassPoints(ax, np.zeros((2, 2)), np.array([0, 1]), ["a", "b"])
    points.show([[0.01, 0.02], [0.03, 0.04]], [1, 0])
    assert panel(ax).line("class 1", "b").tolist() == [[0.01], [0.02]]


def test_classes_that_could_not_be_drawn_are_refused(ax):
    with pytest.raises(ValueError, match="class numbers"):
        ClassPoints(ax, np.zeros((2, 2)), np.array(["a", "b"]), ["a", "b"])
    with pytest.raises(ValueError, match="4 classes and 3 colours"):
        ClassPoints(ax, np.zeros((4, 2)), np.arange(4), list("abcd"))


def test_an_area_fills_between_its_curves(ax):
    Area(ax, "blue", 1).show([0, 1], top=[0.4, 1], bottom=0.2)
    seen = panel(ax)
    assert [seen.colour_at(0.5, y)[0] for y in (0.1, 0.5, 0.9)] == [1, 0, 1]


def test_an_axis_limit_is_round_and_never_too_low():
    assert [next_limit(needed, (1, 10)) for needed in (0.5, 1, 10, 99)] == [1, 10, 20, 100]
    for needed in 10 ** np.random.default_rng(0).uniform(-9, 9, 200):
        assert needed < next_limit(needed) <= 2.5 * needed
    with pytest.raises(ValueError, match="cannot reach nan"):
        next_limit(np.nan)


def test_each_class_is_where_it_was_measured():
    figure, ax = panels()
    X, y = np.array([[1.0, 5], [2, 7], [3, 4]]), np.array([1, 0, 1])
    ClassPoints(ax, X, y, ["a", "b"])
    ax.set(xlim=(0, 8), ylim=(0, 8))
    plane = Seen(Picture(figure, "Three birds"))[0]
    assert np.array_equal(plane.line("class 1", "b").T, X[y == 1])


def test_a_label_that_moves_is_redrawn_in_a_drag():
    figure, ax = panels()
    name = label(ax, "prior", "red", 0.2, 0.5)
    live = LiveFigure(
        figure, lambda x: name.set(xy=(x, 0.5)) and "", {"x": slider("x", 0, 1, 0, 0.1)}
    )
    live._scene.canvas.frame(2)
    name.set(xy=(0.8, 0.5))
    assert np.array_equal(np.array(live._scene.canvas.frame(2).convert("RGB")), live.image())


def test_the_saved_picture_shows_the_ring():
    figure, ax = panels()
    live = LiveFigure(
        figure, lambda x: "", {"x": slider("x", 0, 1, 0.5, 0.1)}, drag=[Handle(ax, "x", 0.5)]
    )
    saved, _ = live._stand_in()
    rows, columns = np.nonzero((np.array(saved) != np.array(live.image())).any(axis=2))
    place = (columns.mean() / saved.width, rows.mean() / saved.height)
    assert place == pytest.approx(live._session.view.frame["rings"][0]["at"], abs=0.003)
