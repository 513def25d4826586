"""Change the lesson's code as a reader might, and the figures follow."""

import pytest

from tests.lessons.curves_and_effects.independent import PEOPLE, WHOLE, gain_on
from tests.support.lessons import at
from tests.support.prose import shown
from tests.support.seeing import Seen


def test_seven_bumps(edited):
    live = edited("centres = np.linspace(25, 75, 7)", "sum_of_bumps").figure("sum_of_bumps")
    panel = Seen(at(live, "Let the data choose"))[0]
    *hills, total = panel.lines("posterior")
    assert len(hills) == len(live.handles) == 7 and panel.in_view(*total.T).all()


def test_counting_cigarettes_from_twenty_makes_b_the_typical_gap(edited):
    edits = {"d * quit * cigarettes": "d * quit * (cigarettes - 20)"}
    live = at(edited(edits, "two_slopes").figure("two_slopes"), "A steep tilt")
    b, gap = shown(live, "b is {} kg, and the gap at 20 a day is {} kg")
    assert b == gap > 2


def test_the_median_gap(edited):
    edits = {"(if_quit - if_not).mean(axis=1)": "np.median(if_not - if_quit, axis=1)"}
    live = at(edited(edits, "both_ways").figure("both_ways"), "Everyone")
    fit = gain_on(WHOLE)
    gaps = fit.predict(PEOPLE.assign(quit=0)) - fit.predict(PEOPLE.assign(quit=1))
    assert shown(live, "gap is {} kg") == pytest.approx([gaps.median()], abs=0.1)
    panel = Seen(live)[1]
    assert panel.in_view(*panel.area("posterior")).all()
