"""The bundled tables are what their credits say."""

import pytest
import statsmodels.api as sm

from helpers import datasets
from helpers.datasets._bundled import FOLDER

COPIES = {
    "grunfeld": (sm.datasets.grunfeld, ["firm", "year", "invest"]),
    "voters": (sm.datasets.anes96, ["PID", "ClinLR"]),
}


@pytest.mark.parametrize("name", COPIES)
def test_a_copy_equals_its_public_source(name):
    source, columns = COPIES[name]
    assert source.COPYRIGHT == "This is public domain."
    original = source.load_pandas().data[columns]
    assert getattr(datasets, name)().to_numpy().tolist() == original.to_numpy().tolist()


def test_the_diamonds():
    stones = datasets.diamonds()
    assert list(stones) == ["price", "carat", "cut", "color", "clarity"]
    assert len(stones.dropna()) == 2000 and (stones[["price", "carat"]] > 0).all(axis=None)


def test_the_smokers():
    people = datasets.smokers()
    assert people.dropna().shape == (1566, 8) and people["quit"].sum() == 403


def test_the_co2_is_the_monthly_mean_of_its_public_source():
    monthly = sm.datasets.co2.load_pandas().data["co2"].resample("MS").mean()["1965":]
    ours = datasets.co2().set_index("month")["co2_ppm"]
    assert ours.index.tolist() == monthly.index.tolist()
    assert ours.to_numpy() == pytest.approx(monthly.to_numpy(), abs=0.0051)  # two decimals


def test_every_file_has_its_credit():
    credits = (FOLDER / "README.md").read_text(encoding="utf-8")
    assert [file.name for file in FOLDER.glob("*.csv") if f"`{file.name}`" not in credits] == []
