"""`find_groups`, on tables that it was not written for."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

from helpers.datasets import penguins, smokers
from helpers.workflow import find_groups

TABLE = penguins()
SPECIES = TABLE["species"].to_numpy()
BILL = ["bill_length_mm", "bill_depth_mm"]


def find(table, columns=None):
    """Each row's group, and the account that is printed."""
    table = pd.DataFrame(table)
    groups = find_groups(table, columns or list(table))
    return groups.labels, str(groups)


def test_the_penguins_in_other_units_with_blanks_and_a_wild_value():
    table = pd.DataFrame({"bill length": TABLE[BILL[0]] * 1000, "depth (m)": TABLE[BILL[1]] / 1000})
    table.iloc[0, 0], table.iloc[1, 1] = -999_000, np.nan
    groups, said = find(table.set_axis([7] * len(table)))
    assert groups[:2].tolist() == [-1, -1] and set(groups[2:]) == {0, 1, 2}
    assert pd.crosstab(groups, SPECIES).max().sum() > 0.93 * len(table)
    assert "Some groups touch" in said and "(labelled -1): 2." in said


def test_the_irises():
    """Setosa stands apart. The other two species run into each other."""
    iris = datasets.load_iris(as_frame=True)
    groups, said = find(iris.data)
    assert adjusted_rand_score(groups, iris.target == 0) == 1 and "could be" not in said


def test_the_wines():
    wine = datasets.load_wine(as_frame=True)
    groups, _ = find(wine.data, ["alcohol", "flavanoids", "color_intensity", "proline"])
    assert set(groups) == {0, 1, 2}
    assert pd.crosstab(groups, wine.target).max().sum() > 0.9 * len(groups)


@pytest.mark.slow
def test_the_smokers_weights_are_one_lopsided_group():
    groups, said = find(smokers(), ["weight_kg", "gain_kg"])
    assert groups.max() == 0 and "Skew" in said


CLOUDS = {
    "tilted": lambda rng: rng.multivariate_normal([0, 0], [[1, 0.9], [0.9, 1]], 300),
    "small": lambda rng: rng.normal(size=(50, 2)),
    "rounded": lambda rng: rng.normal(0, 2.5, (400, 2)).round(),
    "skewed": lambda rng: rng.lognormal(size=(300, 2)),
    "heavy-tailed": lambda rng: rng.standard_t(3, (300, 2)),
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10, 11, 12])
@pytest.mark.parametrize("shape", CLOUDS)
def test_one_cloud_is_one_group(shape, seed):
    groups, said = find(CLOUDS[shape](np.random.default_rng(seed)))
    assert groups.max() == 0 and np.mean(groups == 0) > 0.95
    assert ("Skew" in said) == (shape in ("skewed", "heavy-tailed"))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [10, 11, 12])
def test_a_flat_cloud_is_one_group_or_comes_with_a_warning(seed):
    groups, said = find(np.random.default_rng(seed).random((300, 2)))
    assert groups.max() == 0 or "luck alone" in said


@pytest.mark.slow
def test_scattered_rows_do_not_bridge_two_groups():
    rng = np.random.default_rng(10)
    truth = np.repeat([0, 1], 200)
    rows = rng.normal(size=(400, 2)) + np.outer(truth, [7, 0])
    groups, _ = find(np.vstack([rows, rng.uniform(-10, 17, (40, 2))]))
    assert adjusted_rand_score(groups[:400], truth) > 0.95


@pytest.mark.slow
def test_many_groups_in_a_long_table():
    rng = np.random.default_rng(10)
    truth = rng.integers(9, size=20_000)
    rows = rng.normal(size=(20_000, 2)) + 9 * np.column_stack([truth // 3, truth % 3])
    assert adjusted_rand_score(find(rows)[0], truth) > 0.99


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (TABLE[BILL[0]], "'extra' repeats"),
        ((TABLE[BILL[0]] / 25.4).round(2), "'extra' repeats"),
        (TABLE[BILL].sum(axis=1), "'extra' repeats"),
        (TABLE["year"], "'extra' has few values"),
        (1.0, "'extra' has few values"),
        (TABLE["body_mass_g"].clip(upper=5000), "piles up"),
        (TABLE["island"], "'extra' must hold only finite numbers"),
        (TABLE["body_mass_g"].replace(3800, np.inf), "'extra' must hold only finite numbers"),
        (TABLE["body_mass_g"].head(20), "20 complete rows are too few"),
        (np.nan, "0 complete rows"),
    ],
)
def test_a_column_that_would_fool_it_is_refused(extra, message):
    with pytest.raises(ValueError, match=message):
        find(TABLE[BILL].assign(extra=extra))


def test_a_misspelt_column_is_named():
    with pytest.raises(ValueError, match=r"no column 'bill_lenght_mm'.*bill_length_mm"):
        find(TABLE, ["bill_lenght_mm"])
    with pytest.raises(ValueError, match="a list of names"):
        find(TABLE, "bill_length_mm")
