"""Data that ship with the package or with scikit-learn. Nothing is downloaded."""

from pathlib import Path

import pandas as pd

from helpers._checks import Array

FOLDER = Path(__file__).parent


def penguins() -> pd.DataFrame:
    """342 birds of three species from the Palmer Archipelago."""
    return pd.read_csv(FOLDER / "penguins.csv")


def penguin_bills(standardize: bool = True) -> tuple[Array, Array]:
    """Bill length and depth (342, 2), and species as 0 Adelie, 1 Chinstrap, 2 Gentoo.

    The columns have mean 0 and standard deviation 1, or are in mm with `standardize=False`.
    """
    birds = penguins()
    X = birds[["bill_length_mm", "bill_depth_mm"]].to_numpy(copy=True)
    y, _ = pd.factorize(birds["species"], sort=True)
    return ((X - X.mean(axis=0)) / X.std(axis=0) if standardize else X), y


def orings() -> pd.DataFrame:
    """The 23 shuttle flights before Challenger whose O-rings were inspected, coldest first."""
    return pd.read_csv(FOLDER / "challenger_orings.csv")


def batters() -> pd.DataFrame:
    """18 baseball players' first 45 at-bats of 1970, and the rest of their season."""
    return pd.read_csv(FOLDER / "batters.csv")


def bikes() -> pd.DataFrame:
    """Bicycles rented in Washington, DC, in the hour from 8 am, on 363 days of 2011."""
    return pd.read_csv(FOLDER / "bikes.csv")


def loans() -> pd.DataFrame:
    """4,454 granted loans. `status` is "good" or "bad", and some cells are empty."""
    return pd.read_csv(FOLDER / "loans.csv")


def radon() -> pd.DataFrame:
    """Radon in 919 houses of 85 Minnesota counties. `floor` is 0 for a basement reading."""
    return pd.read_csv(FOLDER / "radon.csv")


def diamonds() -> pd.DataFrame:
    """2,000 diamonds: `price` in US dollars, weight in `carat`, and three grades of quality."""
    return pd.read_csv(FOLDER / "diamonds.csv")


def grunfeld() -> pd.DataFrame:
    """What 11 large US firms invested in each year from 1935 to 1954, at the prices of 1947."""
    return pd.read_csv(FOLDER / "grunfeld.csv")


def voters() -> pd.DataFrame:
    """944 Americans in 1996. `party` runs from 0 (strong Democrat) to 6 (strong Republican).

    `clinton` is where each placed Bill Clinton: 1 is extremely liberal, 7 extremely conservative.
    """
    return pd.read_csv(FOLDER / "voters.csv")


def smokers() -> pd.DataFrame:
    """1,566 Americans who smoked in 1971. `quit` is 1 for those who had stopped by 1982.

    `gain_kg` is the change in weight between those years. The other columns are as of 1971.
    """
    return pd.read_csv(FOLDER / "smokers.csv")


def co2() -> pd.DataFrame:
    """Carbon dioxide at Mauna Loa, in parts per million, for each `month` from 1965 to 2001."""
    return pd.read_csv(FOLDER / "co2.csv", parse_dates=["month"])


def digits() -> tuple[Array, Array]:
    """1,797 handwritten 8x8 digits as 64 pixels, 1 for ink (above 7 of 16), and their labels."""
    from sklearn.datasets import load_digits  # a second to import; most lessons never need it

    grey, labels = load_digits(return_X_y=True)
    return (grey > 7).astype(int), labels
