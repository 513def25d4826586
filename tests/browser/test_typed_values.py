"""A reader clicks a slider's readout and types a value as it is shown."""

import nbformat
import pytest
from playwright.sync_api import expect

from tools.browser import OpenNotebook
from tools.build_notebooks import KERNEL

CODE = """from helpers.figures import LiveFigure, choice, slider, steps
LiveFigure(None, lambda **values: str(list(values.values())), {
    "kind": choice("Kind", ["a", "b"]),
    "share": slider("Share", 0.01, 0.5, 0.01, 0.01, ".0%"),
    "count": slider("Count", 500, 10_000, 500, 100),
    "cost": steps("Cost", [1, 10, 20, 1000], 10),
})"""

expect.set_options(timeout=30_000)


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_a_readout_accepts_what_it_shows(browser, server, app):
    cells = [nbformat.v4.new_code_cell(CODE) for _ in range(2)]
    typed = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(typed, server.folder / f"typed_{app}.ipynb")
    with OpenNotebook(browser, server, f"typed_{app}", app=app) as notebook:
        notebook.run_all()
        other, figure = notebook.figures
        readouts, caption = figure.locator(".live-reading"), figure.locator(".live-caption")
        for slider, text, key, shown, values in [
            (0, "33%", "Enter", "33%", "0.33, 500, 10]"),
            (1, "4,000", "Tab", "4,000", "0.33, 4000, 10]"),
            (2, "20", "Enter", "20", "0.33, 4000, 20]"),
            (0, "10%", "Escape", "33%", "0.33, 4000, 20]"),
            (0, "90", "Enter", "50%", "0.5, 4000, 20]"),
            (1, "many", "Enter", "4,000", "is not a value of this slider"),
        ]:
            readouts.nth(slider).click()
            notebook.page.keyboard.press("ControlOrMeta+a")
            notebook.page.keyboard.type(text)
            notebook.page.keyboard.press(key)
            expect(caption).to_contain_text(values)
            expect(readouts.nth(slider)).to_have_text(shown)
        expect(other.locator(".live-caption")).to_contain_text("0.01, 500, 10]")
