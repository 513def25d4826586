"""Typed values, positions, and an update that is interrupted."""

import ipywidgets as widgets
import pytest

from helpers.figures import LiveFigure, choice, slider, steps
from helpers.figures._typing import value_typed
from tests.kit.page import ask, shown


def share():
    return slider("Share", 0.01, 0.5, 0.01, 0.01, ".0%")


def count():
    return slider("Count", 500, 10_000, 500, 100)


def ratio():
    return steps(
        "Ratio", {"1/19": 1 / 19, "1/9": 1 / 9, "1/2": 0.5, "1": 1, "3": 3, "9": 9, "19": 19}, 1
    )


def chance():
    return steps("Chance", {"0.1%": 0.001, "1%": 0.01, "10%": 0.1, "50%": 0.5}, 0.5)


def span():
    return steps("Degrees", {"-4 to 4": 0, "0 to 10": 1, "8 to 14": 2, "10 to 30": 3}, 0)


def log():
    return widgets.FloatLogSlider(1, min=-1, max=3, step=1)


@pytest.mark.parametrize(
    ("control", "text", "value"),
    [
        (share, "10%", 0.1),
        (share, " 33 ", 0.33),
        (share, "12,4 %", 0.12),
        (share, "99%", 0.5),
        (count, "4,000", 4000),
        (count, "4 000", 4000),
        (count, "4049.5", 4000),
        (count, "1e9", 10_000),
        (lambda: slider("Shift", -2, 2, 0, 0.25), "−1,5", -1.5),
        (lambda: slider("Shift", -2, 2, 0, 0.005), "0,125", 0.125),
        (lambda: slider("Chance", 0, 1, 0, 0.05), "35%", 0.35),
        (lambda: steps("Cost", [1, 10, 20, 1000], 1), "20", 20),
        (lambda: steps("Cost", [1, 10, 20, 1000], 1), "900", 1000),
        (lambda: steps("Odds", {"1 in 5": 0.2, "1 in 20": 0.05}, 0.2), "20", 0.05),
        (lambda: steps("Size", {"few": 1, "many": 9}, 1), "Many", 9),
        (lambda: steps("Odds", {"1 in 5": 0.2, "1 in 20": 0.05}, 0.2), "6%", 0.05),
        (lambda: steps("Batch", {"1": 1, "all 219": 219}, 1), "all", 219),
        (ratio, "10", 9),
        (ratio, "2.5", 3),
        (ratio, "0.1", 1 / 9),
        (ratio, "1/10", 1 / 9),
        (ratio, "1:3", 0.5),
        (ratio, "3 to 1", 3),
        (ratio, "1e999", 19),
        (chance, "12", 0.1),
        (chance, "1 in 10", 0.1),
        (chance, "1 in 1,000", 0.001),
        (share, "1/4", 0.25),
        (count, "4k", 4000),
        (span, "10", 2),
        (span, "-3", 0),
        (span, "9-14", 2),
        (log, "90", 100),
        (log, "0", 0.1),
    ],
)
def test_a_typed_value_goes_to_the_nearest_position(control, text, value):
    assert value_typed(control(), text) == value


@pytest.mark.parametrize("text", ["1/0", "3 9", "", "lots"])
def test_text_without_one_meaning_is_refused(text):
    with pytest.raises(ValueError, match="not a value of this slider"):
        value_typed(ratio(), text)


def test_what_cannot_be_read_is_refused_in_the_caption_and_moves_nothing():
    live = LiveFigure(None, lambda p: f"is {p}", {"p": share()})
    ask(live, "type", control=0, text="<b>lots")
    assert (
        "&lt;b&gt;lots' is not a value of this slider. Type one like 1%." in shown(live)["caption"]
    )
    assert live.values == {"p": 0.01}
    ask(live, "type", control=0, text="1%")
    assert shown(live)["caption"] == "is 0.01"


def test_the_positions_of_a_log_slider_are_factors_apart():
    scene = LiveFigure(None, lambda x: "", {"x": log()})._scene
    assert [scene.values_in([at])["x"] for at in range(5)] == [0.1, 1, 10, 100, 1000]


@pytest.mark.parametrize(
    ("control", "value"), [(share, 0.125), (count, 777), (log, 30.0), (ratio, 1 / 9)]
)
def test_a_value_between_two_steps_survives_the_trip_to_the_page(control, value):
    scene = LiveFigure(None, lambda x: "", {"x": control()})._scene
    back = scene.values_in(scene.state_of({"x": value}))["x"]
    assert back == pytest.approx(value, rel=1e-9) and type(back) is type(value)


def test_a_readers_words_stay_text():
    words = '<img src=x> "$a$"'
    controls = {
        "a": steps(words, [words], words),
        "b": choice(words, [words]),
        "c": widgets.Dropdown(description=words, options=[words]),
    }
    live = LiveFigure(None, lambda **_: words, controls, alt=words, presets={words: {}})
    assert "<img" not in live._session.view.markup


def test_an_interrupted_update_says_that_the_picture_is_out_of_date():
    def update(n):
        if n == 600:
            raise KeyboardInterrupt
        return "fine"

    live = LiveFigure(None, update, {"n": count()})
    live.controls["n"].value = 600
    assert "out of date. It was interrupted." in shown(live)["caption"]
    live.controls["n"].value = 700
    assert (shown(live)["caption"], live.error) == ("fine", None)
