"""Change the lesson's code as a reader might, and the figures follow."""

import numpy as np
import pytest

from tests.lessons.what_you_cannot_see.independent import FLIPPER, lose
from tests.support.seeing import Seen


def test_ovals_that_cannot_tilt(edited):
    edits = {"np.cov(X.T, aweights=w, ddof=0)": "np.cov(X.T, aweights=w, ddof=0) * np.eye(2)"}
    live = edited(edits, "play_em").figure("play_em").set(rounds=10)
    oval, _ = Seen(live)[0].lines("class 1")
    assert np.corrcoef(oval[:-1].T)[0, 1] == pytest.approx(0, abs=1e-9)


def test_a_fourth_treatment_and_the_other_slope(edited):
    edits = {
        '"draw": draw_the_blanks': '"draw": draw_the_blanks, "zero": lambda f, _: np.nan_to_num(f)',
        "[0][2]": "[0][1]",
    }
    live = edited(edits, "more_blanks").figure("more_blanks").set(share=0.6)
    panel = Seen(live)[1]
    assert panel.in_view(*panel.line("class 1")).all() and "zero" in live.caption
    assert panel.line("truth")[1] == pytest.approx(51.5, abs=0.1)


def test_the_median_flipper_in_place_of_the_average(edited):
    lesson = edited({"np.nanmean": "np.nanmedian"}, "why_blank")
    panel = Seen(lesson.figure("why_blank").set(strength=3.0, story="long flippers"))[1]
    assert panel.line("class 2")[1, -1] == np.nanmedian(lose(FLIPPER, 0.3, FLIPPER))
