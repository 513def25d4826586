"""Solve an exercise in a copy of an earlier edition, save, update, and start the course again."""

import contextlib
import os
import secrets
import subprocess
import sys

from playwright.sync_api import expect

from pool_ring.copy.folder import Copy
from pool_ring.copy.shipped import course_files
from tests.support.copies import built, cell, cells_of, sources
from tools.browser import PATIENCE_MS, OpenNotebook, Server, _address, stop
from tools.lessons import NOTEBOOKS, exercise_in, read_source, tags

LESSON = "04_coin_uncertainty"
POOL_RING = [sys.executable, "-m", "pool_ring"]
CELLS = f"{OpenNotebook.PANEL}.content.widgets"


@contextlib.contextmanager
def started(folder, home):
    """Run `pool-ring` inside the folder, with settings of its own."""
    settings = home / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text('{"fetchNews": "false"}')
    token = secrets.token_hex(16)
    places = {f"JUPYTER_{kind}_DIR": home / kind.lower() for kind in ("CONFIG", "RUNTIME", "DATA")}
    environment = os.environ | places | {"JUPYTER_TOKEN": token, "IPYTHONDIR": home / "ipython"}
    options = [
        *("--no-browser", "--port=0", "--ServerApp.ip=127.0.0.1", "--notebook-dir=."),
        *("--expose-app-in-browser", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            [*POOL_RING, *options], cwd=folder, env=environment, stdout=log, stderr=log
        )
    try:
        yield Server(_address(home, process), token, folder)
    finally:
        stop(process)


class WhereItOpens(OpenNotebook):
    """Follows the server's own address, and waits until that notebook is the one in front."""

    def __init__(self, browser, server, path):
        self.page = browser.new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.page.goto(f"{server.url}/?token={server.token}")
        # JupyterLab first restores the tabs of the last visit.
        self.page.wait_for_function(f"path => {self.PANEL}?.context?.path === path", arg=path)
        self.wait_for_kernel()


def go_to(notebook, cell_id):
    notebook.page.evaluate(
        f"""async id => {{
            const cells = {notebook.PANEL}.content;
            cells.activeCellIndex = {CELLS}.findIndex(cell => cell.model.id === id);
            await cells.scrollToItem(cells.activeCellIndex);
        }}""",
        cell_id,
    )


def test_solve_save_update_and_reopen(browser, tmp_path):
    folder = tmp_path / "course"
    path = folder / f"{LESSON}.ipynb"
    home = tmp_path / "home"
    earlier = [
        cell(each["id"], each["source"], each["cell_type"], each["metadata"].get("tags", []))
        for each in cells_of(NOTEBOOKS / path.name)
    ]
    earlier[0]["source"] = "# An earlier title"
    Copy(folder).add_missing(course_files() | {path.name: built(earlier)})
    today = next(cell for cell in read_source(LESSON).cells if "exercise" in tags(cell))
    opening = today.source.partition("(")[0] + "("
    stub = next(cell for cell in cells_of(path) if "".join(cell["source"]).startswith(opening))
    answer = exercise_in(LESSON, today).answer_source.strip() + "  # my own"

    with started(folder, home) as server:
        assert "An update exists" in (home / "log").read_text()
        with WhereItOpens(browser, server, "00_welcome.ipynb") as notebook:
            expect(notebook.page.locator(".jp-Dialog")).to_have_count(0)
        with OpenNotebook(browser, server, LESSON) as notebook:
            go_to(notebook, stub["id"])
            notebook.page.locator(".jp-Cell.jp-mod-active .cm-content").fill(answer)
            notebook.command("notebook:insert-cell-below")
            notebook.page.locator(".jp-Cell.jp-mod-active .cm-content").fill("my_note = 42")
            notebook.command("docmanager:save")
    assert answer in sources(path)

    report = subprocess.check_output([*POOL_RING, "--update"], cwd=folder, text=True)
    assert f"Updated {path.name}, and kept 2 cells of yours" in report
    assert not (folder / "pool-ring-course").exists()

    with started(folder, home) as server, WhereItOpens(browser, server, path.name) as notebook:
        assert "An update exists" not in (home / "log").read_text()
        expect(notebook.page.locator(".jp-Dialog")).to_have_count(0)
        shown = notebook.page.evaluate(f"{CELLS}.map(cell => cell.model.sharedModel.getSource())")
        assert shown[shown.index(answer) + 1] == "my_note = 42"
        assert set(sources(NOTEBOOKS / path.name)) - set(shown) == {today.source}
        go_to(notebook, cells_of(path)[shown.index("my_note = 42") + 1]["id"])
        notebook.command("notebook:run-all-above")
        name = opening.removeprefix("def ").removesuffix("(")
        assert notebook.evaluate(f"exercises.{name}.check({name}).status") == "'right'"
