"""The cell that calls `find_groups`, whose own tests are in tests/test_find_groups.py."""

import pandas as pd

from tests.lessons.what_you_cannot_see.independent import SPECIES
from tests.lessons.what_you_cannot_see.take_away import names_after


def test_the_cell_finds_three_groups_that_touch(capsys):
    labels = names_after("find_groups(")["groups"].labels
    said = capsys.readouterr().out
    assert "Separate groups: 3." in said and "Some groups touch" in said
    assert pd.crosstab(labels, SPECIES).max().sum() > 0.93 * len(SPECIES)
