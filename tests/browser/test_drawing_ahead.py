"""In real JupyterLab: what a drag shows is true, whatever the kernel is doing."""

import nbformat
import pytest
from playwright.sync_api import expect

from tools.browser import THUMB, OpenNotebook
from tools.build_notebooks import KERNEL

CODE = """import time
import ipywidgets as widgets
from helpers.figures import LiveFigure, panels, slider
figure, ax = panels(height=120)
ax.set(xlim=(0, 20), ylim=(0, 1))
ax.axis("off")
(dot,) = ax.plot([], [], "o", color="red", clip_on=False)
def answer(n):
    return n
def update(n, k, negative):
    dot.set_data([n], [0.5])
    return f"{n} gives {answer(n) * k * (-1 if negative else 1)}"
live = LiveFigure(figure, update, {
    "n": widgets.IntSlider(0, max=20, description="N"),
    "k": slider("K", 1, 3, 1),
    "negative": widgets.Checkbox(False, description="Negative"),
}, play="n", play_interval=30)
live"""
# At every repaint: the readout, the caption, and where the dot is in the canvas's pixels.
WATCH = """figure => {
    const canvas = figure.querySelector('canvas'), seen = window.seen = new Map();
    const tick = () => {
        const {width, height} = canvas;
        const row = canvas.getContext('2d').getImageData(0, height / 2, width, 1).data;
        const red = [...Array(width).keys()].filter(x => row[4 * x] - row[4 * x + 1] > 120);
        const texts = ['reading', 'caption'].map(s => figure.querySelector(`.live-${s}`).innerText);
        seen.set(`${texts} ${red}`, [...texts, (red[0] + red.at(-1)) / 2 / width]);
        window.watching = requestAnimationFrame(tick);
    };
    cancelAnimationFrame(window.watching);
    tick();
}"""
DRAWN = "live._session._ahead._serial"

expect.set_options(timeout=30_000)


@pytest.fixture
def notebook(browser, server, request):
    name = request.node.name
    made = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CODE)])
    made.metadata["kernelspec"] = KERNEL
    nbformat.write(made, server.folder / f"{name}.ipynb")
    with OpenNotebook(browser, server, name) as opened:
        opened.page.set_default_timeout(30_000)
        opened.run_all()
        opened.centre(opened.figures[0])
        opened.wait_until_sharp(opened.figures[0])
        yield opened


def start_cell(notebook, code):
    request = f"code => {notebook.PANEL}.sessionContext.session.kernel.requestExecute({{code}})"
    notebook.page.evaluate(f"code => {{ window.cell = ({request})(code) }}", code)


def run_cell(notebook, code):
    start_cell(notebook, code)
    notebook.page.evaluate("async () => { await window.cell.done }")


def rest_on_the_slider(notebook):
    """Until the kernel has drawn all that the page asked for."""
    notebook.page.mouse.move(0, 0)
    notebook.figures[0].get_by_role("slider", name="N").hover()
    before = None
    while before != (now := notebook.evaluate(DRAWN)):
        before = now
        notebook.page.wait_for_timeout(500)


def sweep(notebook, release=True):
    """From end to end and back to the middle. Returns what was seen after the first move."""
    figure, mouse = notebook.figures[0], notebook.page.mouse
    rail = figure.get_by_role("slider", name="N").bounding_box()
    left, y = rail["x"] + THUMB / 2, rail["y"] + rail["height"] / 2
    mouse.move(left + 1, y)
    mouse.down()
    mouse.move(left + rail["width"] / 10, y)
    figure.evaluate(WATCH)
    mouse.move(left + rail["width"] - THUMB, y, steps=20)
    mouse.move(left + (rail["width"] - THUMB) / 2, y, steps=10)
    if release:
        mouse.up()
        notebook.wait_until_sharp(figure)
    return notebook.page.evaluate("[...seen.values()]")


def assert_true(seen, answer):
    first, *_, last = seen = sorted(seen, key=lambda each: int(each[0]))
    per_step = (last[2] - first[2]) / (int(last[0]) - int(first[0]))
    assert per_step > 0.04
    for reading, caption, place in seen:
        assert caption == f"{reading} gives {answer(int(reading))}"
        assert place == pytest.approx(
            first[2] + per_step * (int(reading) - int(first[0])), abs=0.005
        )


def test_a_drag_needs_no_kernel_and_a_silent_kernel_is_named(notebook):
    figure = notebook.figures[0]
    rest_on_the_slider(notebook)
    assert notebook.evaluate("live.values['n']") == "0"
    start_cell(notebook, "import ctypes; ctypes.PyDLL(None).sleep(6)")  # holds every thread
    notebook.page.wait_for_timeout(300)
    seen = sweep(notebook, release=False)
    assert len({reading for reading, *_ in seen}) > 15
    assert_true(seen, lambda n: n)
    notebook.page.mouse.up()
    figure.get_by_role("slider", name="K").press("End")
    expect(figure.get_by_text("Python is busy")).to_be_visible()
    expect(figure.locator(".live-reading")).to_have_text(["10", "1"])
    expect(figure.locator(".live-caption")).to_have_text("10 gives 30")
    expect(figure.get_by_text("Python is busy")).to_be_hidden()
    assert notebook.evaluate("live.values") == "{'n': 10, 'k': 3, 'negative': False}"


def test_no_frame_outlives_its_code_or_its_other_controls(notebook):
    figure = notebook.figures[0]
    caption = figure.locator(".live-caption")
    rest_on_the_slider(notebook)
    assert_true(sweep(notebook), lambda n: n)
    run_cell(notebook, "def answer(n):\n    return n * n")
    expect(caption).to_have_text("10 gives 100")
    assert_true(sweep(notebook), lambda n: n * n)
    figure.get_by_role("checkbox").check()
    expect(caption).to_have_text("10 gives -100")
    assert_true(sweep(notebook), lambda n: -n * n)
    run_cell(notebook, "live.set(k=2)")
    expect(caption).to_have_text("10 gives -200")
    expect(figure.get_by_role("slider", name="K")).to_have_value("1")  # the second position
    assert_true(sweep(notebook), lambda n: -2 * n * n)


def test_an_update_with_a_memory_still_follows_the_hand(notebook):
    run_cell(notebook, "calls = []\ndef answer(n):\n    calls.append(n)\n    return n")
    rest_on_the_slider(notebook)
    assert notebook.evaluate("set(calls)") == "{0}"
    assert_true(sweep(notebook), lambda n: n)
    assert notebook.evaluate("live.values['n']") == "10"


def test_a_slider_that_sets_anothers_range_stays_in_the_hand(notebook):
    ends = "(live.controls['n'], 'value'), (live.controls['k'], 'max')"
    run_cell(notebook, f"widgets.dlink({ends}, lambda n: n + 3)")
    figure = notebook.figures[0]
    sweep(notebook, release=False)
    notebook.page.wait_for_timeout(600)
    notebook.page.mouse.move(1270, 300)
    notebook.page.mouse.up()
    expect(figure.get_by_role("slider", name="K")).to_have_attribute("max", "22")
    notebook.page.keyboard.press("ArrowLeft")
    expect(figure.get_by_role("slider", name="K")).to_have_attribute("max", "21")


def test_play_runs_to_the_end_and_stops_where_it_is_told(notebook):
    figure = notebook.figures[0]
    caption = figure.locator(".live-caption")

    def press(name):
        figure.get_by_role("button", name=name).click()

    figure.evaluate(WATCH)
    press("Play")
    expect(caption).to_have_text("20 gives 20")
    notebook.wait_until_sharp(figure)
    seen = notebook.page.evaluate("[...seen.values()]")
    assert_true(seen, lambda n: n)
    assert notebook.evaluate("live.values['n']") == "20"
    for name, n in [("Back", 19), ("Back", 18), ("Step", 19), ("Step", 20), ("Step", 20)]:
        press(name)
        expect(caption).to_have_text(f"{n} gives {n}")

    figure.evaluate(
        """async figure => {
            const press = action => figure.querySelector(`[data-action=${action}]`).click();
            press('play');
            while (figure.querySelector('.live-reading').textContent === '20') {
                await new Promise(requestAnimationFrame);
            }
            press('stop');
        }"""
    )
    notebook.wait_until_sharp(figure)
    stopped = int(notebook.evaluate("live.values['n']"))
    notebook.page.wait_for_timeout(300)
    assert stopped < 10
    expect(caption).to_have_text(f"{stopped} gives {stopped}")
