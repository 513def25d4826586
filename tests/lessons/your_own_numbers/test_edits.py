"""Change the lesson's code as a reader might, and the figures follow."""

import numpy as np
import pytest

from tests.support.seeing import Seen


def test_another_width_and_a_prior_that_expects_ten_times_more(edited):
    edits = ["width = 0.01", {"return prior.fit": "return 10 * prior.fit"}]
    lesson = edited(edits, "prior_check")
    live = lesson.figure("prior_check")
    x, heights = (each[:80:2] for each in Seen(live)[0].area("prior"))
    assert live.values == {"width": 0.01}
    assert heights[np.searchsorted(x, 10 * lesson["data"].y.mean()) - 1] == pytest.approx(
        1, abs=0.05
    )
