"""The lesson's sentences, held to scikit-learn, statsmodels and closed forms."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.mixture import GaussianMixture

from helpers.models import Regression
from tests.lessons.what_you_cannot_see.independent import (
    BAD,
    BILLS,
    DEPTH,
    FLIPPER,
    MASS,
    SILLY,
    SPECIES,
    TABLE,
    flipper_given_the_rest,
    lose,
    scikit_em,
    slopes,
)
from tests.support.lessons import at
from tests.support.prose import shown


def test_the_two_starts(says):
    says("with {} penguins'", len(TABLE))
    says("that's {}% likely to be in a group counts there as {} of", 0.7, 0.7)
    good, bad = scikit_em(SILLY, 40), scikit_em(BAD, 40)
    says("EM puts {}% of", pd.crosstab(good.predict(BILLS), SPECIES).max().sum() / len(BILLS))
    heights = [fit.score(BILLS) * len(BILLS) for fit in (bad, good)]
    says("log likelihood is {} here, against {} before", *heights)
    assert pd.crosstab(bad.predict(BILLS), SPECIES).idxmax().tolist()[1:] == [2, 2]
    assert scikit_em(BAD, 500).score(BILLS) * len(BILLS) < heights[0] + 1, "it is stuck, not slow"


def test_another_start_only_dawdles():
    best = scikit_em(SILLY, 40).score(BILLS)
    slow = [(36, 16), (44, 21), (56, 16)]
    assert scikit_em(slow, 40).score(BILLS) < best - 0.01
    assert scikit_em(slow, 300).score(BILLS) == pytest.approx(best, abs=1e-4)


def test_bic_chooses_three_and_splits_a_lopsided_cloud(lesson):
    scores = {k: mixture.bic(BILLS) for k, mixture in lesson["mixtures"].items()}
    assert min(scores, key=scores.get) == 3
    height = scikit_em(SILLY, 100).score(BILLS) * len(BILLS)
    assert scores[3] == pytest.approx(17 * np.log(len(BILLS)) - 2 * height, abs=0.1)
    incomes = np.random.default_rng(0).lognormal(size=(500, 1))
    one, three = (GaussianMixture(k, random_state=0).fit(incomes).bic(incomes) for k in (1, 3))
    assert three < one


def answers(lesson, analysis, holed):
    return {n: lesson["pooled"](analysis, each, holed) for n, each in lesson["treatments"].items()}


def test_the_median_flips_the_slope_in_every_lottery(lesson):
    truth = slopes(FLIPPER)[1]
    assert lesson["depth_slope"](FLIPPER) == pytest.approx(truth) and truth > 0
    found = pd.DataFrame(
        answers(lesson, lesson["depth_slope"], lose(FLIPPER, 0.2, seed=seed)) for seed in range(20)
    )
    assert (found["median"] < 0).all()
    fair = found[["drop", "draw"]]
    assert (fair > 0).all(axis=None) and (abs(fair.mean() - truth) < 3 * fair.sem()).all()
    by_species = TABLE.groupby("species")[["body_mass_g", "bill_depth_mm"]].mean()
    assert by_species["body_mass_g"].idxmax() == by_species["bill_depth_mm"].idxmin()


def test_the_two_stories(lesson, says):
    def shortfalls(by):
        tables = (lose(FLIPPER, 0.3, by, seed) for seed in range(20))
        return FLIPPER.mean() - pd.DataFrame(answers(lesson, np.nanmean, t) for t in tables)

    heavy, long = shortfalls(MASS), shortfalls(FLIPPER)
    says("the average about {} mm short", heavy["drop"])
    assert (heavy["draw"].abs() < 1).all()
    says("stays about {} mm short", [long["draw"][0], long["draw"].mean()])
    assert long["draw"].between(1.5, 3).all() and (long["drop"] > 2 * long["draw"]).all()


def test_what_the_slope_does_in_other_lotteries_and_in_the_ruler_story(lesson):
    def slopes(share, by=None):
        tables = (lose(FLIPPER, share, by, seed) for seed in range(20))
        return pd.DataFrame(answers(lesson, lesson["depth_slope"], table) for table in tables)

    whole = lesson["depth_slope"](FLIPPER)
    assert 0.25 <= (slopes(0.6)["draw"] > whole).mean() <= 0.75
    ruler = slopes(0.3, FLIPPER).median()
    assert ruler["draw"] < 0 < whole < ruler["drop"]


def test_the_report(says):
    holed = lose(FLIPPER, 0.3, FLIPPER)
    blank = np.isnan(holed)
    says("Let's lose {}% of", blank.mean())
    says("is blank for {}% of", blank.mean())
    filled = np.where(blank, flipper_given_the_rest(holed)[0], holed)
    says("an average of {} mm", filled.mean())
    (longer,) = says("were {} mm longer", lambda mm: mm > 0)
    says("would be {} mm higher", longer * blank.mean())


def test_when_complete_rows_are_enough():
    """In a world where the line is the right shape."""
    x, noise = np.random.default_rng(1).normal(size=(2, 50_000))
    y = x + noise
    by_feature, by_outcome = (
        sm.OLS(y, sm.add_constant(lose(x, 0.3, by)), missing="drop").fit() for by in (x, y)
    )
    assert abs(by_feature.params[1] - 1) < 3 * by_feature.bse[1]
    assert by_outcome.params[1] < 0.8
    assert slopes(lose(FLIPPER, 0.3, MASS))[0] < 0.8 * slopes(FLIPPER)[0]


@pytest.mark.parametrize("seed", [0, *(pytest.param(s, marks=pytest.mark.slow) for s in (1, 2, 3))])
def test_what_the_regression_class_does(seed):
    def fitted(holed):
        features = pd.DataFrame({"flipper": holed, "depth": DEPTH})
        return Regression(random_state=0).fit(features, MASS).summary()

    lottery = fitted(lose(FLIPPER, 0.2, seed=seed)).loc[["flipper", "depth"]]
    assert (abs(lottery["mean"] - slopes(FLIPPER)) < 1.5 * lottery["sd"]).all()
    holed = lose(FLIPPER, 0.3, MASS, seed)
    escaped = fitted(holed)
    assert escaped.index.str.contains("blank").sum() == 1
    slope = escaped.loc["flipper"]
    assert slope["high"] < slopes(FLIPPER)[0]
    assert abs(slope["mean"] - slopes(holed)[0]) < 2 * slope["sd"]


def test_a_few_labels(lesson, says):
    live = lesson.figure("a_few_labels")
    (before,) = shown(live, "right for {}% of")
    (after,) = shown(at(live, "Species, played"), "right for {}% of")
    says("goes from {}% to {}%,", before, after)
    assert after >= QuadraticDiscriminantAnalysis().fit(BILLS, SPECIES).score(BILLS, SPECIES) - 0.01
    assert shown(at(live, "Sex, played"), "right for {}% of")[0] == pytest.approx(0.5, abs=0.05)
    by_sex = TABLE.groupby("sex")[["bill_length_mm", "bill_depth_mm"]].mean()
    assert (by_sex.loc["male"] > by_sex.loc["female"]).all()


@pytest.mark.slow
@pytest.mark.parametrize(("name", "sign"), [("species", 1), ("sex", -1)])
def test_a_few_labels_on_other_picks(lesson, name, sign):
    truth, gains = lesson["truths"][name], []
    for seed in range(20):
        few = lesson["keep_four_of_each"](truth, np.random.default_rng(seed))
        models = lesson["em_with_labels"](few)
        first, last = (lesson["e_step"](BILLS, models[i]).argmax(axis=1) == truth for i in (0, -1))
        scored = (few < 0) & (truth >= 0)
        gains.append(last[scored].mean() - first[scored].mean())
    assert (sign * np.array(gains) > 0).mean() >= 0.75


def test_the_chinstraps_share(lesson, says):
    says("share of Chinstraps is {}%, well inside that {}% interval", np.mean(SPECIES == 1), 0.9)
    low, high = np.quantile(lesson["big_billed"], [0.05, 0.95])
    assert low + 0.02 < np.mean(SPECIES == 1) < high - 0.02
    centres = np.array([means for _, means, _ in lesson["visited"]])
    (chinstraps,) = set(centres.prod(axis=2).argmax(axis=1))
    assert centres[:, chinstraps].mean(axis=0) == pytest.approx(
        BILLS[SPECIES == 1].mean(0), abs=0.6
    )
    assert (centres.std(axis=0).argmax(axis=0) == chinstraps).all()
