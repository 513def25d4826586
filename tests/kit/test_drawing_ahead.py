"""Frames that nobody has chosen yet: they are true, they leave no trace, and they give way."""

import asyncio
import sys
import time
import warnings

import ipywidgets as widgets
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

from helpers.figures import Handle, LiveFigure, _ahead, _cells, panels, slider
from tests.kit.page import Page, ask, picture_of, shown

EVERYWHERE = [(at,) for at in range(6)]


def dot(extra=lambda n: None, **options):
    figure, ax = panels(height=120)
    ax.set(xlim=(0, 5), ylim=(0, 1))
    (mark,) = ax.plot([], [], "o")

    def update(n):
        mark.set_data([n], [0.5])
        extra(n)
        return f"at {n}"

    controls = {"n": slider("N", 0, 5, 2)}
    return LiveFigure(figure, update, controls, drag=[Handle(ax, "n", 0.5)], **options)


def words(extra, **options):
    return LiveFigure(None, lambda n: f"{extra(n)}", {"n": slider("N", 0, 5, 2)}, **options)


def test_a_frame_drawn_ahead_is_the_one_that_a_move_there_gives():
    frames = Page(dot()).planned(*EVERYWHERE)
    moved = dot()
    for n in range(6):
        moved._session.move({"n": n}, draft=True)
        assert frames[n,] | {"ticket": 0} == shown(moved) | {"serial": frames[n,]["serial"]}
        assert (frames[n,]["caption"], frames[n,]["readings"]) == (f"at {n}", [str(n)])
    assert len({frame["picture"] for frame in frames.values()}) == 6


def test_it_leaves_no_trace(capsys):
    def noisy(n):
        if n != 2:
            print("ahead")
            warnings.warn("ahead", stacklevel=1)
        return 1 / (n - 4)

    live = dot(noisy)
    before = live.values, live.caption, live._session.view.get_state()
    changes = []
    live.controls["n"].observe(changes.append)
    frames = Page(live).planned(*EVERYWHERE)
    assert sorted(frames) == [(0,), (1,), (2,), (3,), (5,)]
    assert (live.values, live.caption, live._session.view.get_state()) == before
    assert list(live.figure.axes[0].lines[0].get_xdata()) == [2]
    assert (live.error, changes, capsys.readouterr().out) == (None, [], "")

    with pytest.warns(UserWarning, match="ahead"):
        ask(live, "settle", wish={"state": [4], "free": [0]})
    assert "ZeroDivisionError" in shown(live)["caption"] and shown(live)["readings"] == ["4"]
    assert capsys.readouterr().out == "ahead\n"


def test_what_the_page_has_or_is_about_to_get_is_not_drawn_again():
    page = Page(words(lambda n: n))
    serial = page.planned((0,), (1,))[1,]["serial"]
    del page.frames[1,]
    assert sorted(page.planned(*EVERYWHERE[:3], received=serial - 1)) == [(0,), (2,)]
    assert sorted(page.planned(*EVERYWHERE[:3], received=serial)) == EVERYWHERE[:3]


def test_it_stops_when_the_pointer_leaves():
    async def leave():
        page = Page(words(lambda n: n))
        page.plan(*EVERYWHERE)
        await asyncio.sleep(0)
        ask(page.live, "stop")
        await page.finished()
        return page.frames

    assert list(asyncio.run(leave())) == [(0,)]


def log():
    seen = []
    return lambda n: seen.append(n) or len(seen)


def counter():
    calls = 0

    def count(n):
        nonlocal calls
        calls += 1

    return count


def luck():
    rng = np.random.default_rng(0)
    return lambda n: rng.random()


@pytest.mark.parametrize("effect", [log, counter, luck])
def test_an_update_that_remembers_is_called_only_where_the_hand_goes(effect):
    page = Page(words(effect()))
    assert not page.planned(*EVERYWHERE)
    assert not page.planned(*EVERYWHERE, hand=(4,))
    assert page.live.values == {"n": 4} and shown(page.live)["state"] == (4,)


def test_a_log_holds_only_chosen_settings():
    seen = []
    Page(words(lambda n: seen.append(n))).planned(*EVERYWHERE, hand=(4,))
    assert set(seen) == {2, 4}


def test_an_update_that_piles_up_artists_is_not_run_ahead():
    figure, ax = panels(height=120)
    live = LiveFigure(figure, lambda n: ax.axvline(n) and "", {"n": slider("N", 0, 5, 2)})
    assert not Page(live).planned(*EVERYWHERE)


def test_a_cache_is_no_side_effect():
    squares = {}
    assert len(Page(words(lambda n: squares.setdefault(n, n**2))).planned(*EVERYWHERE)) == 6


def test_an_update_may_read_its_own_controls():
    controls = {"n": slider("N", 0, 5, 2)}
    live = LiveFigure(None, lambda n: f"{n} of {controls['n'].max}", controls)
    assert Page(live).planned(*EVERYWHERE)[4,]["caption"] == "4 of 5"


def test_another_widget_that_update_writes_to_keeps_its_value():
    label = widgets.Label()
    page = Page(words(lambda n: setattr(label, "value", f"n = {n}")))
    assert not page.planned(*EVERYWHERE) and label.value == "n = 2"
    page.planned(*EVERYWHERE, hand=(5,))
    assert label.value == "n = 5"


def test_a_slow_update_and_one_that_asks_not_to_be_are_not_run_ahead(monkeypatch):
    assert not Page(words(str, ahead=False)).planned(*EVERYWHERE)
    monkeypatch.setattr(_ahead, "SLOWEST_UPDATE", 0.001)
    page = Page(dot(lambda n: time.sleep(0.002)))
    assert not page.planned(*EVERYWHERE, hand=(3,))
    assert shown(page.live)["caption"] == "at 3" and picture_of(shown(page.live)).width == 720


def test_a_control_that_ipywidgets_draws_drops_the_frames():
    controls = {"n": slider("N", 0, 5, 2), "twice": widgets.Checkbox(False)}
    page = Page(LiveFigure(None, lambda n, twice: str(n * (1 + twice)), controls))
    assert page.planned((3,))[3,]["caption"] == "3"
    controls["twice"].value = True
    assert not page.frames
    assert page.planned((3,))[3,]["caption"] == "6"


def test_a_new_range_drops_the_frames_and_reaches_the_page():
    page = Page(words(lambda n: n))
    page.planned((3,))
    page.live.controls["n"].min = -4
    assert not page.frames and shown(page.live)["state"] == (6,)
    assert 'max="9"' in page.live._session.view.markup


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs a cell in a real IPython, and returns its names."""
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setattr(_cells, "_made_in", {})
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # IPython takes it
    shell = InteractiveShell()
    for module in ("_cells", "_redefined"):
        monkeypatch.setattr(f"helpers.figures.{module}.get_ipython", lambda: shell)

    def cell(source):
        shell.run_cell(source, store_history=True).raise_error()
        return shell.user_ns

    cell("from helpers.figures import LiveFigure, slider\nscale = 1")
    cell("def inner(n):\n    return scale * n\ndef outer(n):\n    return inner(n)")
    yield cell
    shell.history_manager.end_session()


OWN = "live = LiveFigure(None, lambda n: str(outer(n)), {'n': slider('N', 0, 5, 2)})"
HANDED = "from tests.kit.handed import figure_of\nlive = figure_of(outer)"


def test_any_cell_drops_the_frames_and_no_frame_starts_while_it_runs(run):
    page = run("page = None")["page"] = Page(run(OWN)["live"])
    page.planned((3,))
    run("scale = 10")
    assert not page.frames
    assert page.planned((3,))[3,]["caption"] == "30"
    run("page.planned((4,)); during = dict(page.frames)")
    assert (4,) not in run("pass")["during"]


def test_a_function_that_update_looks_up_takes_effect_at_once(run):
    live = run(OWN)["live"]
    run("def inner(n):\n    return -n")
    assert (shown(live)["caption"], live._session.view.notice) == ("-2", "")


@pytest.mark.parametrize("name", ["outer", "inner"])
def test_a_figure_that_was_handed_a_function_says_when_it_is_rewritten(run, name):
    view = run(HANDED)["live"]._session.view
    run("# again\n\ndef inner(n):\n    return scale * n\ndef outer(n):\n    return inner(n)")
    assert not view.notice
    run(f"def {name}(n):\n    return -n")
    assert name in view.notice
    run("def inner(n):\n    return scale * n\ndef outer(n):\n    return inner(n)")
    assert not view.notice


def test_a_second_figure_may_reuse_the_name_update(run):
    code = "def update(n):\n    return 'first'\n" + OWN.replace("lambda n: str(outer(n))", "update")
    first = run(code)["live"]
    run(code.replace("first", "second"))
    assert (first.caption, first._session.view.notice) == ("first", "")


def test_a_list_of_the_notebook_that_update_appends_to_is_noticed(run):
    live = run("seen = []\n" + OWN.replace("str(outer(n))", "seen.append(n)"))["live"]
    assert not Page(live).planned(*EVERYWHERE)
