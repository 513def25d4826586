"""A reader uploads counts in groups, and then measurements, and leaves with saved results."""

import nbformat
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pool_ring.course import lessons
from tests.browser.test_12_your_own_data import ERRORS, shows, upload
from tools.browser import OpenNotebook, jupyter

NAME = "19_your_own_numbers"


@pytest.fixture(scope="module")
def server():
    """The reader has named the files to save. Two folds keep the wait short."""
    with jupyter() as started:
        path = started.folder / f"{NAME}.ipynb"
        notebook = nbformat.read(path, as_version=4)
        for cell in notebook.cells:
            for old, new in {
                "save_as = None": "save_as = f'{data.outcome}.csv'",
                "save_effects_as = None": "save_effects_as = f'{data.outcome} effects.csv'",
                "folds(5)": "folds(2)",
            }.items():
                cell.source = cell.source.replace(old, new)
        nbformat.write(notebook, path)
        yield started


def clinics():
    rng = np.random.default_rng(0)
    days, rain = rng.integers(5, 30, 80), rng.choice(["dry", "wet"], 80, p=[0.6, 0.4])
    rate = np.tile([1, 1.5, 2, 3], 20) * np.where(rain == "wet", 0.5, 1)
    columns = {"clinic": [*"ABCD"] * 20, "visits": rng.poisson(days * rate), "days": days}
    return pd.DataFrame(columns).assign(rain=rain).to_csv(index=False).encode()


def flats():
    rng = np.random.default_rng(0)
    area = rng.uniform(30, 120, 60).round(1)
    rent = np.r_[np.nan, (200 + 10 * area + rng.normal(0, 30, 60))[1:].round(2)]
    return (
        pd.DataFrame({"area": area, "rent": rent})
        .to_csv(index=False, sep=";", decimal=",")
        .encode()
    )


def run_as_far_as_the_form(notebook):
    notebook.page.locator(".jp-CodeCell", has_text="form.confirm()").locator(
        ".jp-InputPrompt"
    ).click()
    notebook.command("notebook:run-all-above")
    form = notebook.page.locator(".data-form")
    notebook.centre(form)
    return form


def run_the_rest(notebook, outcome):
    page = notebook.page
    page.locator(".jp-CodeCell", has_text="form.confirm()").locator(".jp-InputPrompt").click()
    notebook.command("notebook:run-all-below")
    shows(page.locator(".jp-CodeCell", has_text="figures.save("), f"{outcome} effects.csv")
    notebook.wait_for_kernel()
    shows(page.locator(".live-figure").first, f"The average of {outcome}")
    expect(page.locator(".data-form")).not_to_contain_text("out of date")
    assert page.locator(ERRORS).all_inner_texts() == []


def test_counts_in_groups_and_then_a_number(browser, server):
    with OpenNotebook(browser, server, NAME) as notebook:
        form = run_as_far_as_the_form(notebook)
        upload(notebook.page, "clinics.csv", clinics())
        shows(form, "from clinics.csv")
        for menu, column in {"Outcome": "visits", "Exposure": "days", "Groups": "clinic"}.items():
            form.get_by_label(menu, exact=True).select_option(label=column)
            shows(form, f"{menu}: {column}")
        shows(form, "Kind: count, because")
        run_the_rest(notebook, "visits")
        wet = pd.read_csv(server.folder / "visits effects.csv").iloc[0]
        assert wet["change"] == "wet instead of dry" and 0.4 < wet["ratio"] < 0.6
        saved = pd.read_csv(server.folder / "visits.csv")
        assert (
            len(saved) == 80 and saved["visits"].between(saved["low"], saved["high"]).mean() > 0.8
        )

        notebook.centre(form)
        upload(notebook.page, "flats.csv", flats())
        shows(form, "Outcome: rent, from flats.csv. Kind: number, because")
        shows(form, "out of date")
        run_the_rest(notebook, "rent")
        first = pd.read_csv(server.folder / "rent.csv", sep=";", decimal=",").iloc[0]
        assert first["area"] == 87.3 and first["note"] == "new"
        assert first["low"] < 200 + 873 < first["high"] < first["low"] + 150


def test_the_classifiers_form_sends_counts_here(browser, server):
    with OpenNotebook(browser, server, "12_your_own_data") as notebook:
        form = run_as_far_as_the_form(notebook)
        upload(notebook.page, "clinics.csv", clinics())
        shows(form, "from clinics.csv")
        form.get_by_label("Label", exact=True).select_option(label="days")
        shows(form, "look like counts")
        with notebook.page.expect_popup() as opened:
            form.get_by_role("link", name="Open notebook 19").click()
        shows(opened.value.locator("body"), lessons()[19].title)
