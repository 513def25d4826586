"""A live figure under a real mouse, finger and keyboard, and after its kernel has gone."""

import io
import json
import re

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tools.browser import OpenNotebook, middle
from tools.build_notebooks import KERNEL

CODE = """from helpers.figures import Handle, LiveFigure, choice, panels, slider
figure, ax = panels()
ax.set(xlim=(0, 100), ylim=(0, 1))
(dot,) = ax.plot([], [], "o", color="red")
def update(length, share, kind):
    dot.set_data([length], [share])
    return f"[{length}, {share:.2f}]"
live = LiveFigure(figure, update, {
    "length": slider("Length (mm)", 0, 100, 20),
    "share": slider("Share", 0, 1, 0.5, 0.01, ".0%"),
    "kind": choice("Kind", ["plain", "fancy"]),
}, drag=[Handle(ax, "length", "share")], presets={"Far out": {"length": 98}}, play="length",
   alt="A red dot")"""

expect.set_options(timeout=30_000)


@pytest.fixture
def name(server, request):
    text, code = nbformat.v4.new_markdown_cell, nbformat.v4.new_code_cell
    cells = [text("# Title"), code(CODE), code("live"), text("Go [far out](#set-far-out).")]
    cells += [text("More words.<br>" * 60), code("last = True")]
    name = request.node.name.replace("[", "_").replace("]", "")
    notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, server.folder / f"{name}.ipynb")
    return name


def started(notebook):
    notebook.run_all()
    figure = notebook.page.locator(".live-figure")
    notebook.centre(figure)
    notebook.wait_until_sharp(figure)
    return figure


def assert_dot_under(figure, pointer, density=1):
    """Looks at the pixels, so a wrong scale or a picture upside down would show."""
    canvas = figure.locator("canvas")
    box = canvas.bounding_box()
    pixels = np.array(Image.open(io.BytesIO(canvas.screenshot())).convert("RGB")).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 1] > 120)
    dot = np.array([columns.mean(), rows.mean()]) / density + (box["x"], box["y"])
    half_a_step = box["width"] / 200
    assert dot == pytest.approx(pointer, abs=half_a_step + 1)
    assert dot == pytest.approx(middle(figure.locator(".live-handle")), abs=1.5)


@pytest.mark.parametrize(("width", "density"), [(1280, 1), (1280, 2), (800, 2), (600, 1)])
def test_the_dot_follows_the_mouse_and_the_sliders_stay_usable(
    browser, server, name, width, density
):
    with OpenNotebook(browser, server, name, width=width, density=density) as notebook:
        figure, mouse = started(notebook), notebook.page.mouse
        box = figure.locator("canvas").bounding_box()
        target = np.array([box["x"] + 0.8 * box["width"], box["y"] + 0.3 * box["height"]])
        mouse.move(*middle(figure.locator(".live-handle")))
        mouse.down()
        mouse.move(*target, steps=20)
        mouse.up()
        expect(figure.locator(".live-caption")).not_to_contain_text("[20,")
        notebook.wait_until_sharp(figure)
        assert_dot_under(figure, target, density)
        length, _ = json.loads(figure.locator(".live-caption").inner_text())
        expect(figure.locator(".live-reading").first).to_have_text(str(length))

        track = figure.locator("[type=range]").first
        assert track.bounding_box()["width"] >= 100
        assert figure.evaluate("e => e.scrollWidth <= e.clientWidth")
        mouse.click(*middle(track))
        expect(figure.locator(".live-caption")).to_contain_text(re.compile(r"\[(49|50|51),"))
        figure.get_by_role("button", name="Reset").click()
        expect(figure.locator(".live-caption")).to_have_text("[20, 0.50]")


def test_the_dot_follows_a_finger_and_the_page_does_not_scroll(browser, server, name):
    with OpenNotebook(browser, server, name, touch=True) as notebook:
        figure = started(notebook)
        finger = notebook.page.context.new_cdp_session(notebook.page)
        start, top = middle(figure.locator(".live-handle")), figure.bounding_box()["y"]
        path = np.linspace(start, np.add(start, (200, -80)), 6)
        for kind, (x, y) in zip(["touchStart", *5 * ["touchMove"]], path, strict=True):
            finger.send(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]}
            )
        finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(figure.locator(".live-caption")).not_to_contain_text("[20,")
        notebook.wait_until_sharp(figure)
        assert figure.bounding_box()["y"] == top
        assert_dot_under(figure, path[-1])


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_the_keyboard_a_screen_reader_a_link_and_play(browser, server, name, app):
    with OpenNotebook(browser, server, name, app=app) as notebook:
        figure, page = started(notebook), notebook.page
        caption = figure.locator(".live-caption")
        length = figure.get_by_role("slider", name="Length (mm)")
        share = figure.get_by_role("slider", name="Share")
        for slider, key, spoken in [
            (length, "ArrowLeft", "19 mm"),
            (length, "ArrowUp", "20 mm"),
            (length, "ArrowRight", "21 mm"),
            (share, "ArrowDown", "49%"),
        ]:
            slider.press(key)
            expect(slider).to_have_attribute("aria-valuetext", spoken)
        expect(figure.locator(".live-announcer[role=status]")).to_have_text("[21, 0.49]")
        expect(figure.get_by_role("img", name="A red dot")).to_be_visible()
        figure.get_by_role("button", name="fancy").press("Enter")
        expect(figure.get_by_role("button", name="fancy", pressed=True)).to_be_visible()

        page.get_by_role("link", name="far out").click()
        expect(caption).to_have_text("[98, 0.50]")
        figure.get_by_role("button", name="Play").press("Space")
        expect(caption).to_have_text("[100, 0.50]")
        expect(length).to_have_attribute("aria-valuetext", "100 mm")


def assert_asleep_then_woken_in_place(notebook):
    page = notebook.page
    wake = page.get_by_role("button", name="Make it live")
    expect(wake).to_be_visible()
    expect(page.locator(".jp-RenderedImage img")).to_be_visible()
    expect(page.get_by_role("slider")).to_have_count(0)
    wake.click()
    slider = page.get_by_role("slider", name="Length")
    expect(slider).to_be_in_viewport()
    slider.press("ArrowRight")
    expect(page.locator(".live-caption")).to_have_text("[21, 0.50]")
    expect(wake).to_be_hidden()


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_after_a_restart_and_after_reopening_one_button_wakes_the_figure(
    browser, server, name, app
):
    with OpenNotebook(browser, server, name, app=app) as notebook:
        started(notebook)
        notebook.page.evaluate(f"{notebook.PANEL}.sessionContext.restartKernel()")
        notebook.wait_for_kernel()
        assert_asleep_then_woken_in_place(notebook)
        notebook.command("docmanager:save")

    with OpenNotebook(browser, server, name, app=app) as notebook:
        dead_widget = notebook.page.get_by_text("Error displaying widget")
        expect(dead_widget).to_be_attached()
        expect(dead_widget).to_be_hidden()
        assert_asleep_then_woken_in_place(notebook)
