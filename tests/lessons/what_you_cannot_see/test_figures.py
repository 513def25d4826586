"""What each figure draws, where, and in which colour."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

from tests.lessons.what_you_cannot_see.independent import (
    BAD,
    BILLS,
    FLIPPER,
    MASS,
    SILLY,
    flipper_given_the_rest,
    lose,
    scikit_em,
    slopes,
)
from tests.support.lessons import at
from tests.support.prose import reads, shown
from tests.support.seeing import COLOURS, Seen

SWAPPED = [SILLY[0], SILLY[2], SILLY[1]]


@pytest.mark.parametrize(
    ("preset", "centres"),
    [
        ("First start, played", SILLY),
        ("Second start, played", BAD),
        ("Rings swapped", SWAPPED),
    ],
)
def test_the_ovals_and_the_birds_colours_are_the_fit(lesson, preset, centres):
    live = at(lesson.figure("play_em"), preset)
    fit, panel = scikit_em(centres, 40), Seen(live)[0]
    for k in range(3):
        oval, trail = panel.lines(f"class {k}")
        assert trail[[0, -1]] == pytest.approx(np.array([centres[k], fit.means_[k]]))
        offsets = oval - fit.means_[k]
        squared = np.sum(offsets @ fit.precisions_[k] * offsets, axis=1)
        assert squared == pytest.approx(-2 * np.log(0.2))
        assert panel.in_view(*oval.T).all()
    inks = np.array([to_rgb(COLOURS[f"class {k}"]) for k in range(3)])
    (birds,) = panel.ax.collections
    assert birds.get_facecolor()[:, :3] == pytest.approx(fit.predict_proba(BILLS) @ inks, abs=1e-6)
    reads(live.caption, "The log likelihood is {}.", fit.score(BILLS) * len(BILLS))


def test_the_rings_set_the_start_and_the_birds_begin_grey(lesson):
    live = lesson.figure("play_em")
    live.drag(0, *BAD[1])
    live.drag(1, *BAD[2])
    dragged = live.values
    assert at(live, "Second start").values == dragged
    assert len(np.unique(Seen(live)[0].ax.collections[0].get_facecolor(), axis=0)) == 1


def test_the_median_makes_a_stripe_and_a_negative_slope(lesson):
    live = at(lesson.figure("more_blanks"), "A fifth blank")
    holed = lose(FLIPPER, 0.2)
    blank, median = np.isnan(holed), np.nanmedian(holed)
    left, right = Seen(live)[0], Seen(live)[1]
    x, y = left.line("warning")
    assert x == pytest.approx(median) and y == pytest.approx(MASS[blank])
    expected = slopes(holed)[1], slopes(np.where(blank, median, holed))[1]
    for colour, slope in zip(["class 2", "warning"], expected, strict=True):
        assert right.line(colour)[:, -1] == pytest.approx([0.2, slope])
    assert right.line("truth")[1] == pytest.approx(slopes(FLIPPER)[1])
    assert right.label("median")[1] == "warning"
    reads(live.caption, "Now: drop {}, median {},", *expected)

    x, y = Seen(at(live, "Drawn flippers"))[0].line("posterior")
    assert np.corrcoef(x, y)[0, 1] == pytest.approx(np.corrcoef(FLIPPER, MASS)[0, 1], abs=0.07)


@pytest.mark.parametrize(
    ("preset", "by"), [("Heavy birds escape", MASS), ("Long flippers overrun", FLIPPER)]
)
def test_each_story_loses_its_own_birds(lesson, preset, by):
    live = at(lesson.figure("why_blank"), preset)
    holed = lose(FLIPPER, 0.3, by)
    blank = np.isnan(holed)
    left, right = Seen(live)[0], Seen(live)[1]
    assert left.line("truth") == pytest.approx(np.array([FLIPPER[blank], MASS[blank]]))
    assert left.in_view(*left.line("posterior")).all()
    assert right.line("class 2")[1, -1] == pytest.approx(np.nanmean(holed))
    drawn = right.line("posterior")[1, -1]
    exact = np.where(blank, flipper_given_the_rest(holed)[0], holed).mean()
    assert drawn == pytest.approx(exact, abs=0.3)  # three standard errors of twenty tables
    assert shown(live, "the blanks gives {}.") == [round(drawn, 1)]


def test_the_labelled_birds_are_marked_and_the_ovals_start_on_them(lesson):
    panel = Seen(lesson.figure("a_few_labels"))[0]
    for k in range(3):
        oval, marked = panel.lines(f"class {k}")
        assert marked == pytest.approx(BILLS[lesson["remembered"]["species"] == k])
        assert oval[:-1].mean(axis=0) == pytest.approx(marked.mean(axis=0))


def test_the_plausible_ovals_are_the_draws(lesson):
    ovals = Seen(lesson.figure("plausible_ovals"))[0].lines("approximation")
    centres = np.concatenate([means for _, means, _ in lesson["visited"][::20]])
    assert np.array(ovals)[:, :-1].mean(axis=1) == pytest.approx(centres)
