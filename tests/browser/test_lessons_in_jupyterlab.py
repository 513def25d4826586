"""Every notebook in real JupyterLab: Run All, then a mouse on every live figure."""

import ast
import inspect

import numpy as np
import pytest
from playwright.sync_api import expect

from tools.browser import OpenNotebook, middle
from tools.lessons import lesson_names, read_source, tags

UNRENDERED_MATHS = """() => [...document.querySelectorAll('.jp-MarkdownOutput')].flatMap(cell => {
    const prose = cell.cloneNode(true);
    prose.querySelectorAll('mjx-container, code').forEach(e => e.remove());
    return prose.textContent.match(/.{0,30}(\\\\[a-zA-Z]+|\\$(?!\\d)).{0,30}/g) ?? [];
})"""
CUT_OFF_LABELS = """() => [...document.querySelectorAll(
    '.live-figure :is(.live-label, .live-reading, button)'
)].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => e.textContent)"""


def what_is_shown(figure):
    picture = figure.locator("canvas")
    return picture.screenshot() if picture.count() else figure.locator(".live-caption").inner_html()


def move_first_control(notebook, figure):
    track = figure.locator("[type=range]").first
    if not track.count() and figure.locator("select").count():
        menu = figure.locator("select").first
        menu.select_option(index=int(not menu.evaluate("e => e.selectedIndex")))
        return
    if not track.count():
        figure.locator("[aria-pressed=false]").first.click()
        return
    notebook.drag(track, to=0.1 if track.evaluate("e => e.value > e.max / 2") else 0.9)


def foreseen(alt, handle, left, top):
    """Runs in the kernel: the values at rest, and those for a place on the picture."""
    from helpers.figures import _cells

    (live,) = [each.scene for each in _cells.members() if each._layout()["alt"] == alt]
    opening, ax = live.values, live.handles[handle].ax
    pixel = live.figure.bbox.size * (left, 1 - top)
    place = ax.transData.inverted().transform(pixel)
    under_pointer = live.dragged(live.handles[handle], *place, opening)
    controls = {name: control.description for name, control in live.controls.items()}
    return {controls[name]: str(value) for name, value in (opening | under_pointer).items()}


def present(alt):
    """Runs in the kernel."""
    from helpers.figures import _cells

    (live,) = [each.scene for each in _cells.members() if each._layout()["alt"] == alt]
    return {control.description: str(control.value) for control in live.controls.values()}


def in_kernel(notebook, function, *arguments):
    call = (
        f"(exec({inspect.getsource(function)!r}, names := {{}}), names[{function.__name__!r}])[1]"
    )
    return ast.literal_eval(notebook.evaluate(f"{call}(*{arguments!r})"))


def drag_every_ring(notebook):
    """Towards the middle of the picture, or away where that sets nothing new. Counts the moves."""
    mouse, moved = notebook.page.mouse, 0
    for figure in notebook.figures:
        for handle, ring in enumerate(figure.locator(".live-handle").all()):
            if not ring.is_visible():
                continue
            notebook.centre(ring)
            canvas = figure.locator(".live-picture")
            box, alt = canvas.bounding_box(), canvas.get_attribute("aria-label")
            corner, size = np.array([[box["x"], box["y"]], [box["width"], box["height"]]])
            start = np.array(middle(ring))
            free = [axis in ring.get_attribute("data-moves") for axis in "xy"]
            inwards = np.where(start < corner + size / 2, 1, -1)
            before = in_kernel(notebook, present, alt)
            for direction in (inwards, -inwards):
                target = start + free * direction * size * (0.07, 0.15)
                place = ((target - corner) / size).tolist()
                wanted = in_kernel(notebook, foreseen, alt, handle, *place)
                if wanted != before:
                    break
            mouse.move(*start)
            mouse.down()
            mouse.move(*target)
            mouse.up()
            notebook.wait_until_sharp(figure)
            assert in_kernel(notebook, present, alt) == wanted, alt
            moved += wanted != before
    return moved


@pytest.mark.parametrize("name", lesson_names())
def test_run_all_and_drag(browser, server, name):
    with OpenNotebook(browser, server, name) as notebook:
        page = notebook.page
        notebook.run_all()
        live_cells = sum("live" in tags(cell) for cell in read_source(name).cells)
        expect(page.locator(".live-figure")).to_have_count(live_cells)
        for figure in notebook.figures:
            notebook.centre(figure)
            before, height = what_is_shown(figure), figure.bounding_box()["height"]
            move_first_control(notebook, figure)
            notebook.wait_until_sharp(figure)
            assert what_is_shown(figure) != before
            assert round(figure.bounding_box()["height"] - height) == 0, "the page jumped"
        for fault in (
            '[data-mime-type="application/vnd.jupyter.stderr"]',
            '[data-mime-type="application/vnd.jupyter.error"]',
            ".live-error",
            ".jupyter-widgets-error-widget",
            "mjx-merror",
        ):
            assert page.locator(fault).all_inner_texts() == []
        texts = [cell.source for cell in read_source(name).cells if cell.cell_type == "markdown"]
        assert (page.locator("mjx-container").count() > 0) == ("$" in "".join(texts))
        assert page.evaluate(UNRENDERED_MATHS) == []
        assert page.evaluate(CUT_OFF_LABELS) == []
        stand_ins = page.locator(".live-stand-in")
        expect(stand_ins).to_have_count(live_cells)
        expect(stand_ins.locator("visible=true")).to_have_count(0)

        if page.locator(".live-handle").count():
            moved = drag_every_ring(notebook)
            narrow_and_dense = {
                "width": 900,
                "height": 900,
                "deviceScaleFactor": 2,
                "mobile": False,
            }
            screen = page.context.new_cdp_session(page)
            screen.send("Emulation.setDeviceMetricsOverride", narrow_and_dense)
            assert moved and drag_every_ring(notebook)
