"""With no model named, RegressionFit finds one that suits: judged by held-out rows and peers."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from helpers.datasets import penguins
from helpers.models import Regression
from helpers.workflow import RegressionContest, RegressionData, RegressionFit

SHORT = pytest.mark.filterwarnings("ignore::helpers.inference.InferenceWarning")


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_covers(predicted, real, share=0.9):
    """Within three standard errors, allowing as much again for the luck of the training rows."""
    real = np.asarray(real)
    held = np.mean((predicted["low"] <= real) & (real <= predicted["high"]))
    assert abs(held - share) < 3 * np.sqrt(2 * share * (1 - share) / len(real))


def quick(data, family=None):
    """The formula that a contest would start from, in a short run."""
    family = family or data.families[0]
    return RegressionFit(data, Regression(family, formula=data.formula(family), draws=50))


def stones(rng, rows):
    carat = rng.lognormal(-0.4, 0.6, rows)
    cut = rng.choice(["fair", "ideal"], rows, p=[0.3, 0.7])
    price = 4000 * carat**1.8 * np.where(cut == "fair", 0.8, 1) * rng.lognormal(0, 0.2, rows)
    return pd.DataFrame({"carat": carat, "cut": cut, "price": price, "ln": np.log(price).round(2)})


@pytest.mark.slow
def test_prices_are_positive_and_covered_whether_small_or_large(rng):
    old, new = stones(rng, 400), stones(rng, 900)
    fit = RegressionFit(RegressionData(old, "price"))
    assert fit.model.formula == "price ~ np.log(carat) + cut"
    predicted = fit.predict(new)
    assert predicted["low"].min() > 0
    for _, rows in predicted.groupby(pd.qcut(predicted["expected"], 3)):
        assert_covers(rows, new["price"][rows.index])
    theirs = smf.ols("np.log(price) ~ np.log(carat) + cut", old).fit().params
    ratios = [1.1 ** theirs["np.log(carat)"], np.exp(-theirs["cut[T.ideal]"])]
    assert fit.effects()["ratio"].tolist() == pytest.approx(ratios, rel=0.01)


@pytest.mark.slow
def test_ten_amounts_do_not_give_a_wild_mean(rng):
    for _ in range(3):
        y = rng.lognormal(0, 1.3, 10)
        predicted = RegressionFit(RegressionData(pd.DataFrame({"y": y}), "y")).predict()
        assert abs(predicted["expected"][0] - y.mean()) < 2 * stats.sem(y)


@pytest.mark.parametrize("log", [np.log, np.log10, np.log1p])
def test_the_outcome_and_its_log_are_not_each_others_features(rng, log):
    table = stones(rng, 50).assign(ln=lambda t: log(t["price"]).round(2))
    for outcome in ("price", "ln"):
        assert RegressionData(table, outcome).features == ["carat", "cut"]
    assert RegressionData(table, "price", ["ln"]).features == ["ln"]


@pytest.mark.parametrize("places", [0, 2])
def test_spending_with_many_zeros_has_the_right_mean(rng, places):
    x = rng.normal(size=400)
    spent = (rng.gamma(2, 100 * np.exp(x / 2)) * (rng.random(400) > 0.2)).round(places)
    fit = RegressionFit(RegressionData(pd.DataFrame({"x": x, "spent": spent}), "spent"))
    predicted = fit.predict()
    assert fit.model.family == "hurdle_gamma" and (predicted["low"] == 0).all()
    assert abs(predicted["expected"].mean() - spent.mean()) < stats.sem(spent)


def people(rng, slope_sd):
    person, day = np.divmod(np.arange(360), 12)
    slopes = rng.normal(10, slope_sd, 30)
    time = rng.normal(300, 25, 30)[person] + slopes[person] * day + rng.normal(0, 15, 360)
    return pd.DataFrame({"person": person, "day": day, "time": time})


@pytest.mark.slow
def test_people_get_their_own_slopes(rng):
    table = people(rng, 7)
    old, new = table[table["day"] < 8], table[table["day"] >= 8]
    fit = RegressionFit(RegressionData(old, "time", groups="person"))
    assert fit.model.formula == "time ~ day + (1 + center(day) | person)"
    assert_covers(fit.predict(new), new["time"])
    theirs = smf.mixedlm("time ~ day", old, groups="person", re_formula="day").fit()
    spread = fit.effects().iloc[-1]
    assert spread["low"] < theirs.cov_re.loc["day", "day"] ** 0.5 < spread["high"]


def test_people_with_one_slope_share_it(rng):
    data = RegressionData(people(rng, 0), "time", groups="person")
    assert data.formula() == "time ~ day + (1 | person)"


@pytest.mark.parametrize("given_as", ["trials", "exposure"])
@SHORT
def test_successes_agree_with_statsmodels(rng, given_as):
    x, n = rng.normal(size=80), rng.integers(5, 200, 80)
    table = pd.DataFrame({"x": x, "n": n, "k": rng.binomial(n, expit(2 * x))})
    data = RegressionData(table.assign(failed=n - table["k"]), "k", **{given_as: "n"})
    assert data.families == ("binomial",) and data.features == ["x"]
    fit = RegressionFit(data, Regression("binomial", formula=data.formula(groups=False), draws=50))
    theirs = sm.GLM(np.c_[data.y, n - data.y], sm.add_constant(x), sm.families.Binomial()).fit()
    assert fit.predict()["expected"].to_numpy() == pytest.approx(n * theirs.fittedvalues, abs=0.3)
    assert fit.predict(pd.DataFrame({"x": [9], "n": [50]}))["high"][0] == 50


@pytest.mark.slow
def test_real_successes_get_the_extra_spread_that_they_need():
    table = sm.datasets.star98.load_pandas().data
    table = table.assign(pupils=table["NABOVE"] + table["NBELOW"])
    old, new = table[::2], table[1::2].reset_index(drop=True)
    features = ["LOWINC", "PERASIAN", "PERBLACK", "PERHISP"]
    predicted = RegressionFit(RegressionData(old, "NABOVE", features, exposure="pupils")).predict(
        new
    )
    assert (predicted["high"] <= new["pupils"]).all()
    assert_covers(predicted, new["NABOVE"])


def test_real_ratings_stay_on_their_scale():
    table = sm.datasets.fair.load_pandas().data[::20].reset_index(drop=True)
    fit = RegressionFit(RegressionData(table, "rate_marriage", ["religious", "educ"]))
    predicted = fit.predict()
    assert predicted["low"].min() >= 1 and predicted["high"].max() == 5
    theirs = OrderedModel(table["rate_marriage"], table[["religious", "educ"]], distr="logit")
    chances = theirs.fit(method="bfgs", disp=0).predict()
    assert predicted["expected"].to_numpy() == pytest.approx(chances @ theirs.labels, abs=0.03)


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (np.tile(np.arange(11), 6), "rating"),
        (np.repeat([0, 1, 2, 3, 4, 5], [20, 20, 10, 6, 3, 1]), "count"),
        (np.r_[np.zeros(10), np.arange(15, 400, 9)], "number"),
    ],
)
def test_whole_numbers_from_zero(values, kind):
    assert RegressionData(pd.DataFrame({"y": values}), "y").kind == kind


@SHORT
def test_a_line_is_not_followed_below_zero_nor_a_log_to_it(rng):
    x = rng.uniform(5, 10, 60)
    fit = quick(RegressionData(pd.DataFrame({"x": x, "y": rng.normal(10 * x)}), "y"), "normal")
    (row,) = fit.predict(pd.DataFrame({"x": [-5]})).itertuples()
    assert row.low == 0 and "cut off at 0" in row.note
    fit = quick(RegressionData(stones(rng, 60), "price"), "gamma")
    predicted = fit.predict(pd.DataFrame({"carat": [0, 1], "cut": "fair"}))
    assert (
        predicted["expected"].isna().tolist() == [True, False] and "no log" in predicted["note"][0]
    )


@SHORT
def test_a_date_gives_a_trend_a_season_and_weekdays(rng):
    days = pd.date_range("2021-01-01", periods=1100)
    years = np.arange(1100) / 365.25
    y = 3 * years - 5 * np.cos(2 * np.pi * (years - 0.04)) + 4 * (days.day_of_week == 5)
    table = pd.DataFrame({"day": days.strftime("%d/%m/%Y"), "y": rng.normal(y)})
    fit = quick(RegressionData(table[:800], "y", date="day"), "normal")
    assert_covers(fit.predict(table[800:]), table["y"][800:])
    effects = fit.effects().set_index("change")["difference"]
    assert effects["1 year later"] == pytest.approx(3, abs=0.2)
    assert effects["July instead of January"] == pytest.approx(10, abs=0.4)
    assert effects.filter(like="Saturday instead").item() == pytest.approx(4, abs=0.4)
    alone = fit.predict(pd.DataFrame({"day": ["01/04/2023", None]}))  # April, as in the first table
    assert alone["expected"][0] == pytest.approx(y[820], abs=0.5) and alone["note"][1] == "no date"


@pytest.mark.slow
def test_classes_that_share_a_label_across_schools_are_told_apart(rng):
    pair = np.arange(240) // 8
    y = rng.normal(0, 3, 30)[pair] + rng.normal(size=240)
    table = pd.DataFrame({"school": pair // 3, "class": pair % 3, "y": y})
    data = RegressionData(table, "y", groups=["school", "class"])
    fit = RegressionFit(data, RegressionContest(data, data.folds(2)).best)
    assert (fit.predict()["expected"] - table.groupby(pair)["y"].transform("mean")).std() < 0.2


@SHORT
def test_no_name_or_cell_is_code(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "open('made', 'w')"
    names = [
        f"a` + {code} + `b",
        "a\nb",
        "a b",
        "a_b",
        "True",
        "np",
        "1",
        "",
        "log",
        "C",
        "row",
        "é²",
    ]
    table = pd.DataFrame(rng.normal(size=(90, len(names))), columns=names)
    table["y ~ x"] = table.to_numpy() @ np.arange(len(names)) + rng.normal(0, 0.1, 90)
    table['"text"'] = [code, "`", "{0}]\n"] * 30
    table["g | h"] = [code, "'"] * 45
    fit = quick(RegressionData(table, "y ~ x", [*names, '"text"'], groups="g | h"), "normal")
    steps = [term.step for term in fit.data.terms[: len(names)]]
    effects = fit.effects()[: len(names)]
    assert effects["feature"].tolist() == names and not list(tmp_path.iterdir())
    assert (effects["difference"] / steps).tolist() == pytest.approx(range(len(names)), abs=0.1)


@SHORT
def test_a_formula_copes_with_blanks_that_only_new_rows_have():
    birds = penguins()
    fit = quick(
        RegressionData(birds[::2], "body_mass_g", ["species", "flipper_length_mm"]), "normal"
    )
    new = birds[1::6].assign(species=None)
    predicted = fit.predict(new)
    assert_covers(predicted, new["body_mass_g"])
    assert np.corrcoef(predicted["expected"], new["body_mass_g"])[0, 1] > 0.8


@SHORT
def test_a_readers_own_formula_gets_average_effects(rng):
    x, z = rng.uniform(0, 4, 200), np.tile([0, 1], 100)
    table = pd.DataFrame({"x": x, "z": z, "w": x[::-1], "y": rng.normal(x * z, 0.1)})
    data = RegressionData(table, "y")
    effects = RegressionFit(data, Regression(formula="y ~ x * z", draws=50)).effects()
    expected = [stats.iqr(x) / 2, x.mean()]
    assert effects["average difference"].tolist() == pytest.approx(expected, abs=0.05)
    with pytest.raises(ValueError, match="start with the outcome"):
        RegressionFit(data, Regression(formula="x ~ z"))


@pytest.mark.slow
def test_a_small_table_with_lone_texts_blanks_and_a_zero(rng):
    table = pd.DataFrame(
        {
            "x": np.r_[np.nan, rng.lognormal(size=19)],
            "text": ["lone", *"ab" * 9, None],
            "once": [1, *np.zeros(19)],
            "y": np.r_[rng.lognormal(size=19), 0],
        }
    )
    contest = RegressionContest(RegressionData(table, "y"))
    assert sorted(contest.losses.index) == list(range(1, 19))
    assert np.isfinite(contest.losses).all(axis=None)
    assert RegressionFit(contest.data, contest.best).predict()["low"].min() >= 0


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"trials": "few"}, "is 3 in a row with 2 trials"),
        ({"trials": "x"}, "Trials are whole numbers"),
        ({"kind": "successes"}, "need a column of trials"),
        ({"trials": "few", "exposure": "x"}, "not both"),
        ({"date": "x"}, "holds numbers, and not dates"),
        ({"date": "day"}, "day_first"),
        ({"groups": ["few", "x", "day"]}, "the limit is 2"),
    ],
)
def test_refusals_name_the_cause(choices, message):
    days = ["01/02/2024", "01/03/2024", "01/04/2024"] * 4
    table = pd.DataFrame({"y": [0, 1, 3] * 4, "few": 2, "x": [3.5, 4, 5] * 4, "day": days})
    with pytest.raises(ValueError, match=message):
        RegressionData(table, "y", [], **choices)
