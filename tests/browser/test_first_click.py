"""A newcomer's first click and their next day, in a fresh copy with nothing run."""

import re

import nbformat
import pytest
from playwright.sync_api import expect

from pool_ring.lessons.welcome.exercises import ill_after_negative as exercise
from tools.browser import OpenNotebook, jupyter

WELCOME, COIN = "00_welcome", "04_coin_uncertainty"

expect.set_options(timeout=60_000)


@pytest.fixture
def fresh(monkeypatch):
    monkeypatch.delenv("POOL_RING_PROGRESS")
    with jupyter(windowing="default") as started:
        yield started


def position(server, name, test):
    cells = nbformat.read(server.folder / f"{name}.ipynb", as_version=4).cells
    return [i for i, cell in enumerate(cells) if test(cell)]


def tagged(tag):
    return lambda cell: tag in cell.metadata.get("tags", [])


def go_to(notebook, index):
    notebook.page.evaluate(
        f"""async index => {{
            const content = {notebook.PANEL}.content;
            content.activeCellIndex = index;
            await content.scrollToItem(index, "center");
        }}""",
        index,
    )
    return notebook.page.locator(f'.jp-Cell[data-windowed-list-index="{index}"]')


def write(notebook, index, source):
    notebook.page.evaluate(
        f"([i, text]) => {notebook.PANEL}.model.cells.get(i).sharedModel.setSource(text)",
        [index, source],
    )


def wake(notebook, index):
    cell = go_to(notebook, index)
    cell.get_by_role("button", name="Make it live").click()
    return cell


def assert_live(cell):
    caption = cell.locator(".live-caption")
    expect(caption).to_be_visible()
    before = caption.inner_text()
    slider = cell.get_by_role("slider").first
    slider.press("Home" if slider.input_value() != "0" else "End")
    expect(caption).not_to_have_text(before, use_inner_text=True)


@pytest.mark.parametrize("app", ["lab", "notebook"])
def test_the_first_click_wakes_the_figure_whatever_is_clicked_meanwhile(browser, fresh, app):
    with OpenNotebook(browser, fresh, WELCOME, app=app) as notebook:
        cell = wake(notebook, position(fresh, WELCOME, tagged("live"))[0])
        expect(cell.locator(".pool-ring-working")).to_be_visible()
        notebook.page.locator(".jp-MarkdownOutput p").first.click()
        assert_live(cell)
        expect(notebook.page.locator(".jp-Dialog")).to_have_count(0)


def test_a_deeper_section_starts_collapsed_and_its_figure_wakes_after_the_core_alone(
    browser, fresh
):
    headings = position(fresh, COIN, tagged("deeper"))
    figure = position(fresh, COIN, tagged("live"))[-1]
    code = position(fresh, COIN, lambda cell: cell.cell_type == "code")
    with OpenNotebook(browser, fresh, COIN) as notebook:
        skipped = [index for index in code if headings[0] < index < headings[-1]]
        for index in skipped:
            write(notebook, index, "other_section = True")
        shown = f"{notebook.PANEL}.content.widgets.flatMap((cell, i) => cell.isHidden ? [] : [i])"
        assert notebook.page.evaluate(shown) == [*range(headings[0]), *headings]
        go_to(notebook, headings[-1]).locator(".jp-collapseHeadingButton").click()
        assert figure in notebook.page.evaluate(shown)
        assert_live(wake(notebook, figure))
        assert skipped and notebook.evaluate("'other_section' in globals()") == "False"


def test_a_broken_exercise_is_passed_over_and_nothing_else_is_disturbed(browser, fresh):
    first, *_, last = position(fresh, COIN, tagged("live"))
    stub = position(fresh, COIN, tagged("exercise"))[0]
    with OpenNotebook(browser, fresh, COIN) as notebook:
        page = notebook.page
        write(notebook, stub, "def unfinished(:")
        write(notebook, stub + 1, "asked = True; exercises.any_of_them.hint()")
        earlier = wake(notebook, first)
        assert_live(earlier)
        chosen = earlier.locator(".live-caption").inner_text()

        cell = wake(notebook, last)
        expect(cell.locator(".live-figure")).to_be_in_viewport(ratio=0.3)
        assert_live(cell)
        assert notebook.evaluate("'asked' in globals()") == "False"
        assert page.locator('[data-mime-type="application/vnd.jupyter.stderr"]').count() == 0
        expect(go_to(notebook, first).locator(".live-caption")).to_have_text(
            chosen, use_inner_text=True
        )


def test_a_broken_cell_of_the_lesson_is_named_and_later_outputs_are_kept(browser, fresh):
    last = position(fresh, COIN, tagged("live"))[-1]
    broken = position(fresh, COIN, lambda cell: cell.cell_type == "code")[0]
    with OpenNotebook(browser, fresh, COIN) as notebook:
        write(notebook, broken, "1 / 0")
        cell = wake(notebook, last)
        expect(cell.locator(".pool-ring-notice")).to_contain_text("ZeroDivisionError")
        expect(cell.locator(".jp-RenderedImage img")).to_be_visible()
        cell.get_by_role("button", name="Show me").click()
        expect(notebook.page.locator(".cm-content", has_text="1 / 0")).to_be_in_viewport()


def test_a_link_wakes_its_figure_at_its_setting(browser, fresh):
    index = position(fresh, COIN, lambda cell: "(#set-" in cell.source)[0]
    with OpenNotebook(browser, fresh, COIN) as notebook:
        link = go_to(notebook, index).locator('a[href*="#set-"]').first
        anchor = link.evaluate("link => link.hash")
        link.click()
        figure = notebook.page.locator(".live-figure").last
        words = anchor.removeprefix("#set-").split("-")
        button = figure.get_by_role("button", name=re.compile(r"\W+".join(words), re.IGNORECASE))
        expect(button).to_be_visible()
        notebook.wait_until_sharp(figure)
        linked = figure.locator(".live-caption").inner_text()
        figure.get_by_role("button", name="Reset").click()
        expect(figure.locator(".live-caption")).not_to_have_text(linked, use_inner_text=True)
        button.click()
        expect(figure.locator(".live-caption")).to_have_text(linked, use_inner_text=True)


def test_the_next_day_starts_where_the_reader_stopped(browser, fresh):
    (stub,) = position(fresh, WELCOME, tagged("exercise"))
    (progress,) = position(fresh, WELCOME, lambda cell: cell.source == "exercises.progress()")
    with OpenNotebook(browser, fresh, WELCOME) as notebook:
        assert_live(wake(notebook, position(fresh, WELCOME, tagged("live"))[0]))
        write(notebook, stub, exercise.answer_source)
        go_to(notebook, stub + 1)
        notebook.command("docmanager:save")

    with OpenNotebook(browser, fresh, WELCOME) as notebook:
        check = notebook.page.locator(".jp-Cell.jp-mod-active", has_text=".check(")
        expect(check).to_be_in_viewport()
        notebook.command("notebook:run-cell")
        expect(check.locator(".exercise-message")).to_contain_text("✓")
        notebook.command("docmanager:save")

    with OpenNotebook(browser, fresh, WELCOME) as notebook:
        cell = go_to(notebook, progress)
        expect(cell.locator(".course-progress")).to_be_hidden()
        cell.get_by_role("button", name="Show my progress").click()
        expect(cell.locator(".course-progress")).to_contain_text("whole course: 1 of")
        expect(cell.locator(".course-progress")).to_be_visible()


def test_a_cell_run_too_early_says_what_to_run(browser, fresh):
    index = position(fresh, WELCOME, tagged("live"))[-1]
    with OpenNotebook(browser, fresh, WELCOME) as notebook:
        cell = go_to(notebook, index)
        notebook.command("notebook:run-cell")
        cell.locator(".pool-ring-notice button").click()
        expect(cell.locator(".live-caption")).to_be_visible()


def test_a_kernel_stopped_by_the_server_brings_the_button_back(browser, fresh):
    index = position(fresh, WELCOME, tagged("live"))[0]
    with OpenNotebook(browser, fresh, WELCOME) as notebook:
        cell = wake(notebook, index)
        assert_live(cell)
        kernel = notebook.page.evaluate(f"{notebook.PANEL}.sessionContext.session.kernel.id")
        headers = {"Authorization": f"token {fresh.token}"}
        assert notebook.page.request.delete(f"{fresh.url}/api/kernels/{kernel}", headers=headers).ok
        expect(cell.get_by_role("button", name="Make it live")).to_be_visible(timeout=15_000)
        expect(cell.get_by_role("slider")).to_have_count(0)
        assert_live(wake(notebook, index))


def test_a_notebook_from_elsewhere_runs_nothing_unless_it_is_trusted(browser, fresh):
    theirs = nbformat.read(fresh.folder / f"{WELCOME}.ipynb", as_version=4)
    next(cell for cell in theirs.cells if cell.cell_type == "code").source += "\nsurprise = 1"
    nbformat.write(theirs, fresh.folder / "theirs.ipynb")
    with OpenNotebook(browser, fresh, "theirs") as notebook:
        cell = wake(notebook, position(fresh, "theirs", tagged("live"))[0])
        notebook.page.locator(".jp-Dialog").get_by_role("button", name="Cancel").click()
        expect(cell.locator(".pool-ring-notice")).to_contain_text("not trusted")
        assert notebook.evaluate("'surprise' in globals()") == "False"
