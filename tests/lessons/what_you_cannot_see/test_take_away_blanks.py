"""`regress_with_blanks`, held to statsmodels on the same tables before they lost any cells."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.datasets import load_diabetes

from helpers.datasets import smokers
from tests.lessons.what_you_cannot_see.independent import FLIPPER, MASS, TABLE, lose
from tests.lessons.what_you_cannot_see.take_away import pasted
from tests.support.prose import reads

OUTCOME, FEATURES = "body_mass_g", ["flipper_length_mm", "bill_depth_mm"]
REAL = {
    "diabetes": lambda: (load_diabetes(as_frame=True).frame, "target", ["bmi", "bp", "s5"]),
    "smokers": lambda: (smokers(), "gain_kg", ["age", "quit", "weight_kg"]),
    "election": lambda: (sm.datasets.anes96.load_pandas().data, "PID", ["selfLR", "age", "educ"]),
}


def regress(table, outcome=OUTCOME, features=FEATURES):
    return pasted("regress_with_blanks")(table, outcome, features)


def least_squares(table, outcome=OUTCOME, features=FEATURES):
    design = sm.add_constant(pd.get_dummies(table[features], drop_first=True, dtype=float))
    fit = sm.OLS(table[outcome], design, missing="drop").fit()
    return fit.params.iloc[1:], fit.bse.iloc[1:]


def assert_holds(report, truth):
    """The whole table's slopes are within three of the report's sds."""
    assert (abs(report["mean"] - truth[report.index]) < 3 * report["sd"]).all(), report.assign(
        truth=truth
    )


def test_with_no_blanks_it_is_least_squares(capsys):
    features = [*FEATURES, "species"]
    report = regress(TABLE, features=features)
    slopes, errors = least_squares(TABLE, features=features)
    assert (abs(report["mean"] - slopes) < 0.2 * errors).all()
    assert np.allclose(report["high"] - report["low"], 3.29 * errors, rtol=0.15)
    assert np.allclose(report["complete rows"], slopes)
    reads(capsys.readouterr().out, "their {}% intervals assume", 0.9)


@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_real_tables_whose_outcome_decides_the_blanks(name):
    table, outcome, features = REAL[name]()
    first, second = features[:2]
    holed = table.assign(**{first: lose(table[first], 0.3, table[outcome])})
    holed[second] = lose(table[second], 0.1, seed=1)
    report = regress(holed, outcome, features)
    assert_holds(report, least_squares(table, outcome, features)[0])
    assert np.allclose(report["complete rows"], least_squares(holed, outcome, features)[0])


def test_it_mends_what_the_complete_rows_get_wrong():
    report = regress(TABLE.assign(flipper_length_mm=lose(FLIPPER, 0.3, MASS))).iloc[0]
    assert (
        report["complete rows"] < report["low"] < least_squares(TABLE)[0].iloc[0] < report["high"]
    )


@pytest.mark.slow
def test_blank_texts_and_outcomes_with_awkward_names_and_types():
    whole = TABLE.rename(columns={"species": "the kind", "flipper_length_mm": "flipper (mm)"})
    features = ["flipper (mm)", "the kind"]
    holed = whole.convert_dtypes()
    for seed, name in enumerate([OUTCOME, *features]):
        holed[name] = holed[name].mask(np.isnan(lose(MASS, 0.2, seed=seed)))
    holed = holed.astype({"the kind": "category"}).set_axis([0] * len(holed))
    report = regress(holed, features=features)
    assert_holds(report, least_squares(whole, features=features)[0])


@pytest.mark.slow
def test_a_mostly_blank_column_gets_a_wide_interval():
    report = regress(TABLE.assign(flipper_length_mm=lose(FLIPPER, 0.85)))
    slopes, errors = least_squares(TABLE)
    assert_holds(report, slopes)
    assert (report["high"] - report["low"] > 1.4 * 3.29 * errors).all()


@pytest.mark.slow
def test_no_row_is_complete():
    features = [*FEATURES, "bill_length_mm"]
    blank = np.eye(3, dtype=bool)[np.arange(len(TABLE)) % 3]
    report = regress(TABLE[features].mask(blank).join(TABLE[OUTCOME]), features=features)
    assert "complete rows" not in report
    assert_holds(report, least_squares(TABLE, features=features)[0])


@pytest.mark.slow
def test_on_its_own_table_the_two_answers_agree():
    report = regress(TABLE, features=["flipper_length_mm", "species", "sex"])
    assert (abs(report["mean"] - report["complete rows"]) < report["sd"]).all()


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        (np.nan, "'extra' is all blank"),
        ("same", "'extra' is all blank, or never varies"),
        (TABLE["year"].replace(2007, np.inf), "'extra' holds infinity"),
        (TABLE["bill_length_mm"].head(12), "Only 12 rows have 'extra'"),
        (TABLE["bill_length_mm"].astype(str), "pd.to_numeric"),
        (pd.date_range("2020", periods=len(TABLE)), "'extra' has rare values"),
        (lose(FLIPPER / 10, 0.2), r"\['flipper_length_mm', 'extra'\] never vary or repeat"),
    ],
)
def test_a_column_that_cannot_be_used_is_named(extra, message):
    with pytest.raises(ValueError, match=message):
        regress(TABLE.assign(extra=extra), features=[*FEATURES, "extra"])


def test_other_questions_that_the_table_cannot_answer():
    odd = TABLE.index % 2 == 1
    apart = TABLE.assign(a=TABLE[FEATURES[0]].where(odd), b=TABLE[FEATURES[1]].mask(odd))
    with pytest.raises(ValueError, match="Only 0 rows have both 'a' and 'b'"):
        regress(apart, features=["a", "b"])
    with pytest.raises(ValueError, match=r"Where 'a' is known, \['odd'\] never vary"):
        regress(apart.assign(odd=odd), features=["a", "odd"])
    with pytest.raises(ValueError, match="y holds text"):
        regress(TABLE, "species")
    with pytest.raises(ValueError, match="Only 7 rows"):
        regress(TABLE.assign(flipper_length_mm=np.r_[np.nan, FLIPPER[1:]]).head(8))
