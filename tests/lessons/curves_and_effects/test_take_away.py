"""The take-away cell, on tables that it was not written for."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats

from helpers import workflow
from helpers.datasets import penguins, radon
from tests.lessons.curves_and_effects import worlds
from tests.lessons.curves_and_effects.independent import (
    PEOPLE,
    WHOLE,
    Z_90,
    average_effect,
    gain_on,
)
from tests.support.editing import edit
from tools.lessons import Lesson, read_source, tags

NAME = "20_curves_and_effects"
(CELL,) = (cell.source for cell in read_source(NAME).cells if "take-away" in tags(cell))


def pasted(table, outcome="y", treatment="t", adjust_for=("a", "b", "c"), treated=1):
    reader = Lesson(NAME)
    reader.names.update(mine=table, names=(outcome, treatment, adjust_for, treated))
    edits = "table = mine\noutcome = names[0]\ntreatment = names[1]\nadjust_for = names[2]"
    edits += "\ntreated = names[3]"
    return reader.run(*edit([CELL], edits))


def agrees(found, estimate, error):
    """The two models differ in their curves, so allow half a standard error, and a fifth of it."""
    assert found.mean == pytest.approx(estimate, abs=error / 2)
    assert (found.high - found.low) / (2 * Z_90) == pytest.approx(error, rel=0.2)


def simulated(rule=lambda table, coin: coin, rows=600):
    """The effect is 2 where `a` is below 1, and 10 beyond."""
    rng = np.random.default_rng(0)
    table = worlds.background(rng, rows)
    t = np.asarray(rule(table, rng.random(rows) < 0.5))
    return table.assign(t=t, y=rng.normal(table["a"] + t * np.where(table["a"] < 1, 2, 10)))


def test_as_it_stands():
    found = Lesson(NAME).run(CELL)
    estimate, error = average_effect(gain_on(WHOLE), PEOPLE, "quit", 0, 1)
    agrees(found, estimate, error)
    assert found.high - found.low > 2 * Z_90 * error and "all 1,566 rows" in repr(found)


def test_penguins_with_text_blanks_and_spaces():
    birds = penguins()
    renamed = birds.rename(columns={"body_mass_g": "mass (g)"})
    found = pasted(renamed, "mass (g)", "sex", "species", treated="male")
    fit = smf.ols("body_mass_g ~ sex * species", birds.dropna()).fit()
    agrees(found, *average_effect(fit, birds.dropna(), "sex", "female", "male"))
    assert "'male' instead of 'female'" in repr(found) and "9 for a blank" in repr(found)
    assert found.used.equals(birds["sex"].notna())


def test_radon_with_true_and_false():
    houses = radon()
    found = pasted(houses.assign(up=houses["floor"] == 1), "log_radon", "up", ["log_uranium"])
    fit = smf.ols("log_radon ~ floor * bs(log_uranium, df=4)", houses).fit(cov_type="HC3")
    agrees(found, *average_effect(fit, houses, "floor", 0, 1))


@pytest.mark.slow
def test_a_survey_with_a_yes_or_no_and_columns_of_few_values():
    survey = sm.datasets.fair.load_pandas().data
    survey = survey.assign(any=1 * (survey["affairs"] > 0), devout=1 * (survey["religious"] > 2))
    in_words = survey.assign(any=survey["any"].map({0: "no", 1: "yes"}))
    found = pasted(in_words, "any", "devout", ["age", "yrs_married", "educ"])
    fit = smf.logit("any ~ devout * (C(age) + C(yrs_married) + C(educ))", survey).fit(disp=0)
    agrees(found, *average_effect(fit, survey, "devout", 0, 1))
    assert "the chance that 'any' is 'yes'" in repr(found) and "points" in repr(found)


def test_with_nothing_to_adjust_for_it_is_welchs_interval():
    table = simulated()
    found = pasted(table, adjust_for=[])
    test = stats.ttest_ind(table["y"][table["t"]], table["y"][~table["t"]], equal_var=False)
    low, high = test.confidence_interval(0.9)
    assert [found.low, found.high] == pytest.approx([low, high], abs=(high - low) / 15)


def test_awkward_types_change_nothing():
    table = simulated().round(3)
    plain = pasted(table)
    awkward = table.assign(
        a=table["a"].astype(str),
        b=pd.Timestamp("2020-01-01") + pd.to_timedelta(100 * table["b"], unit="D"),
        c=table["c"].astype("Float64"),
        constant="same",
        t=np.where(table["t"], "treated", "untreated"),
    ).set_axis([7] * len(table))
    found = workflow.average_effect(
        awkward, "y", "t", ["a", "b", "c", "constant"], treated="treated"
    )
    assert found.mean == pytest.approx(plain.mean, abs=(plain.high - plain.low) / 20)


@pytest.mark.parametrize(
    ("rule", "blamed"),
    [
        (lambda table, coin: table["b"] > 0, "'b'"),
        (lambda table, coin: table["a"] * table["c"] > 0, "'[ac]', '[ac]'"),
        (lambda table, coin: table["b"] + table["c"] > 0, "'[bc]', '[bc]'"),
        (lambda table, coin: coin & (table["a"] < 1), "'a'"),
        (lambda table, coin: coin & ((table["a"] < 0) | (table["b"] < 0)), "'[ab]', '[ab]'"),
    ],
    ids=["one column", "a product", "a sum", "a tail", "a corner"],
)
def test_no_overlap_is_refused_and_its_columns_named(rule, blamed):
    with pytest.raises(ValueError, match=rf"Too little overlap: going by \[{blamed}\]"):
        pasted(simulated(rule))


def test_no_overlap_in_a_combination_of_texts():
    table = simulated(lambda table, coin: (table["a"] > 0) == (table["b"] > 0))
    table = table.assign(a=np.where(table["a"] > 0, "x", "z"), b=np.where(table["b"] > 0, "p", "q"))
    with pytest.raises(ValueError, match=r"Too little overlap: going by \['[ab]', '[ab]'\]"):
        workflow.average_effect(table, "y", "t", ["a", "b", "c"], overlap_only=True)


def test_the_effect_where_the_groups_overlap_is_given_on_request():
    table = simulated(lambda table, coin: coin & (table["a"] < 1))
    found = workflow.average_effect(table, "y", "t", ["a", "b"], overlap_only=True, mass=0.999)
    assert found.low < 2 < found.high
    assert not found.used[table["a"] > 1].any() and found.used[table["a"] < 0.9].mean() > 0.95
    assert f"{(~found.used).sum()} for want of similar rows" in repr(found)


def test_a_thin_tail_without_overlap_is_left_out_and_counted():
    table = simulated(lambda table, coin: coin & (table["a"] < 1.8))
    found = pasted(table)
    assert not found.used[table["a"] > 1.8].any() and "Left out" in repr(found)


def test_a_rare_value_in_one_group_is_left_out_and_counted():
    table = simulated().assign(shop=np.resize(["north", "south"], 600))
    table.loc[table.index[table["t"]][:6], "shop"] = "airport"
    found = pasted(table, adjust_for=["a", "shop"])
    assert not found.used[table["shop"] == "airport"].any() and "Left out" in repr(found)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.assign(b=t["b"].where(t.index < 100)), "'b' is blank in 83%"),
        (lambda t: t.assign(t=t.index % 3), "'t' must have two values, and has 3"),
        (lambda t: t.assign(t=True), "'t' must have two values, and has 1"),
        (lambda t: t.assign(y=np.resize(["lo", "mid", "hi"], 600)), "outcome 'y' must be a number"),
        (lambda t: t.assign(y=3.0), "outcome 'y' must be a number that varies"),
        (lambda t: t.assign(y=t["t"] & (t["a"] > 0)), "just 0 have the rarer outcome"),
        (lambda t: t.assign(c=[f"id{i}" for i in t.index]), "'c' is text with 600 different"),
        (lambda t: t.assign(c=["n/a", *t["c"][1:]]), "'c' holds numbers, but also text"),
        (lambda t: t.assign(c=(t.index % 110).map("s{}".format)), "Adjust for fewer columns"),
        (lambda t: t.head(12), "Too few rows"),
        (lambda t: t.drop(columns="a"), "no column 'a'"),
        (lambda t: pd.concat([t, t["a"]], axis=1), "'a' is named twice"),
    ],
)
def test_a_table_that_cannot_answer_is_refused(spoil, message):
    with pytest.raises(ValueError, match=message):
        pasted(spoil(simulated()))


def error_of_the_true_model(table, terms):
    table = table.astype({"t": int})
    fit = smf.ols(f"y ~ {terms}", table).fit(cov_type="HC3")
    gaps = fit.predict(table.assign(t=1)) - fit.predict(table.assign(t=0))
    return np.hypot(average_effect(fit, table, "t", 0, 1)[1], gaps.sem())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("world", "true_terms"),
    [
        (worlds.curved_confounding, "t + I(a**2) + b"),
        (worlds.effect_that_differs, "t * (a + I(a**2)) + b"),
        (worlds.confounding_by_a_product, "t + a:b"),
    ],
)
def test_the_interval_covers_the_truth_nine_times_in_ten(world, true_terms):
    runs = 30
    misses, widths, covered = [], [], 0
    for seed in range(runs):
        table, truth = world(np.random.default_rng(seed))
        # By chance a tail may hold only one group, which the cell itself would refuse.
        found = workflow.average_effect(table, "y", "t", ["a", "b", "c"], overlap_only=True)
        covered += found.low < truth < found.high
        error = (found.high - found.low) / (2 * Z_90)
        misses.append((found.mean - truth) / error)
        widths.append(error / error_of_the_true_model(table, true_terms))
    assert covered >= stats.binom.ppf(0.001, runs, 0.9)
    assert abs(np.mean(misses)) < stats.norm.isf(0.001) / np.sqrt(runs)
    assert 0.95 < np.mean(widths) < 1.25, "not knowing the true terms should cost a little"


@pytest.mark.slow
def test_a_yes_or_no_with_curved_confounding():
    table, truth = worlds.yes_or_no(np.random.default_rng(0))
    found = workflow.average_effect(table, "y", "t", ["a", "b", "c"], mass=0.999)
    assert found.low < truth < found.high


def test_a_text_treatment_must_say_which_value_is_treated():
    table = simulated()
    table["t"] = np.where(table["t"], "new", "old")
    with pytest.raises(ValueError, match="treated='new' or treated='old'"):
        workflow.average_effect(table, "y", "t", None)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_a_lopsided_rating_is_adjusted_for(seed):
    rng = np.random.default_rng(seed)
    a, b = rng.choice(5, 1000, p=[0.05, 0.1, 0.15, 0.2, 0.5]), rng.normal(size=1000)
    t = rng.logistic((a - 3) / 3 + b / 2) > 0
    table = pd.DataFrame({"a": a, "b": b, "t": t, "y": rng.normal(t + a + 2 * b)})
    fit = smf.ols("y ~ t + a + b", table).fit()
    agrees(pasted(table, adjust_for=["a", "b"]), fit.params.iloc[1], fit.bse.iloc[1])
