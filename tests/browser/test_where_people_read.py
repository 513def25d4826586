"""One notebook, in the places and states that readers meet, with JupyterLab's own settings."""

import pytest
from playwright.sync_api import expect

from tools.browser import OpenNotebook, jupyter

NAME = "00_welcome"
STAND_IN = ".live-stand-in"
ANSWER = (
    "def ill_after_negative(p, hit, alarm): return p * (1 - hit) / (1 - p * hit - (1 - p) * alarm)"
)

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def light():
    with jupyter(windowing="default") as started:
        yield started


def assert_alive(notebook, to=1):
    figure = notebook.page.locator(".live-figure").first
    notebook.centre(figure)
    notebook.drag(figure.locator("[type=range]").first, to)
    expect(figure.locator(".live-caption")).to_contain_text(f"Your guess is {to:.0%}")
    notebook.wait_until_sharp(figure)
    expect(notebook.page.locator(STAND_IN).first).to_be_hidden()
    box = figure.bounding_box()
    assert box["x"] + box["width"] <= 1280


def test_solving_an_exercise_by_typing_and_a_question_by_clicking(browser, light):
    with OpenNotebook(browser, light, NAME) as notebook:
        page = notebook.page
        notebook.run_all()
        messages = page.locator(".exercise-message")
        expect(messages.last).to_contain_text("0 of 1")

        explanation = page.locator("details p", has_text="the false alarms are all still there")
        expect(explanation).to_be_hidden()
        explanation.locator("xpath=ancestor::details/summary").click()
        expect(explanation).to_be_visible()

        stub = page.locator(".jp-CodeCell .cm-content", has_text="def ill_after_negative")
        for answer, verdict in (
            ("def ill_after_negative(p, hit, alarm): return 1 - hit", "the likelihood in place"),
            (ANSWER, "✓ Right"),
        ):
            notebook.centre(stub)
            stub.click()
            page.keyboard.press("ControlOrMeta+a")
            page.keyboard.type(answer)
            page.keyboard.press("Shift+Enter")
            notebook.command("notebook:run-cell")
            expect(messages.first).to_contain_text(verdict)
        expect(messages.last).to_contain_text("1 of 1")


def test_without_a_kernel_then_reloaded_then_reopened_with_a_new_kernel(browser, light):
    with OpenNotebook(browser, light, NAME, density=2) as notebook:
        page = notebook.page
        expect(page.locator(STAND_IN).first).to_be_visible()
        notebook.run_all()
        assert_alive(notebook)

        notebook.command("docmanager:save")
        page.reload()
        notebook.wait_for_kernel()
        notebook.centre(page.locator(".jp-CodeCell").first)
        assert_alive(notebook, to=0)

    with OpenNotebook(browser, light, NAME) as notebook:
        expect(notebook.page.locator(STAND_IN).first).to_be_visible()
        expect(notebook.page.locator(".jp-RenderedImage img").first).to_be_visible()
        notebook.run_all()
        assert_alive(notebook)


def test_notebook_7(browser, light):
    with OpenNotebook(browser, light, NAME, app="notebook") as notebook:
        notebook.run_all()
        assert_alive(notebook)


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_dark_theme(browser, app):
    with (
        jupyter(windowing="default", theme="JupyterLab Dark") as dark,
        OpenNotebook(browser, dark, NAME, app=app) as notebook,
    ):
        notebook.run_all()
        assert_alive(notebook)
        colour = notebook.page.locator(".live-caption").first.evaluate(
            "e => getComputedStyle(e).color"
        )
        assert colour.startswith(("rgb(255, 255, 255", "rgba(255, 255, 255"))
