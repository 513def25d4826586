"""Which frames are drawn, that they are the live figure's own, and when they are drawn again."""

import json
from itertools import product

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from helpers.figures import LiveFigure, choice, panels, slider
from tools.lessons import NOTEBOOKS
from tools.site import cache
from tools.site.frames import SCALE, record
from tools.site.namespaces import run_and_save
from tools.site.plan import Axis, plan
from tools.site.prose import adapted


@pytest.mark.parametrize("seed", range(30))
def test_a_plan_has_fine_lines_through_every_preset_and_every_combination_of_stops(seed):
    rng = np.random.default_rng(seed)
    axes = [Axis(int(size), size > 3) for size in rng.choice([2, 3, 9, 40, 301], 3)]
    opening, *presets = (tuple(int(rng.integers(axis.size)) for axis in axes) for _ in range(4))
    chosen = plan(axes, opening, presets, None, 300)
    assert {opening, *presets, *product(*chosen.stops)} <= set(chosen.states)
    assert len(set(product(*chosen.stops))) <= 300
    for i, (axis, stops) in enumerate(zip(axes, chosen.stops, strict=True)):
        assert {0, axis.size - 1} <= set(stops) and len(stops) >= min(axis.size, 5)
        for start in (opening, *presets):
            line = [s for s in chosen.states if s[:i] + s[i + 1 :] == start[:i] + start[i + 1 :]]
            assert len(line) >= min(axis.size, 25)


def test_a_preset_that_wins_a_challenge_can_be_reached_with_the_sliders():
    chosen = plan([Axis(101, True), Axis(61, True)], (50, 30), [(67, 13)], None, 400)
    assert 67 in chosen.stops[0] and 13 in chosen.stops[1]
    assert max(np.diff(chosen.stops[0])) <= 15


def test_step_skips_nothing_from_the_opening_state():
    chosen = plan([Axis(60, True, 3), Axis(50, True)], (0, 7), [], 0, 300)
    assert len(chosen.stops[0]) < 60
    assert {(step, 7) for step in range(60)} <= set(chosen.states)


def test_frames_show_what_the_live_figure_shows(tmp_path):
    def made():
        figure, ax = panels()
        ax.set(xlim=(0, 1), ylim=(-3, 3))
        (line,) = ax.plot([], [], color="black")

        def update(slope, sign):
            line.set_data([0, 1], [0, sign * slope])
            return f"**{sign * slope}** < 4"

        controls = {"slope": slider("Slope", 1, 3, 1, 1.0), "sign": choice("Sign", [1, -1])}
        return LiveFigure(figure, update, controls, presets={"Between": {"slope": 2.5}})

    recording = record(made(), tmp_path)
    assert recording["presets"] == [(1.5, 0)]
    frames = json.loads((tmp_path / "frames.json").read_text())
    (frame,) = [frame for frame in frames if frame["state"] == [2, 1]]
    assert (frame["caption"], frame["readings"]) == ("<b>-3.0</b> &lt; 4", ["3", "-1"])
    opening = tmp_path / recording["background"]
    with Image.open(opening) as base, Image.open(tmp_path / frame["file"]) as patch:
        shown = Image.alpha_composite(base.convert("RGBA"), patch.convert("RGBA"))
    wanted = made().set(slope=3, sign=-1)._scene.canvas.full_redraw(SCALE)
    assert np.abs(np.asarray(shown.convert("L"), int) - np.asarray(wanted.convert("L"))).max() < 80


def test_play_moves_the_named_slider_though_an_earlier_one_is_as_long(tmp_path):
    controls = {name: slider(name, 0, 3, 0) for name in ("seed", "step")}
    live = LiveFigure(None, lambda seed, step: "", controls, play="step", play_interval=350)
    assert record(live, tmp_path)["layout"]["play"] == {"control": 1, "interval": 350}


def test_frames_come_from_the_notebook_given_and_not_from_the_lessons_source(tmp_path):
    code = (
        "from helpers.figures import LiveFigure, slider\n"
        "LiveFigure(None, lambda n: f'{n} flips', {'n': slider('Flips', 0, 2, 1)})"
    )
    notebook = new_notebook(cells=[new_code_cell(code, metadata={"tags": ["live"]})])
    (live,) = run_and_save("00_welcome", notebook, tmp_path / "names")
    recording = record(live, tmp_path / "1")
    assert (recording["opening"]["caption"], recording["layout"]["play"]) == ("1 flips", None)


def test_the_digest_follows_code_and_what_it_imports(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "ROOT", tmp_path)
    (tmp_path / "helpers").mkdir()
    (tmp_path / "helpers/direct.py").write_text("from helpers.indirect import x")

    def digest(prose="", code="", indirect="", unused=""):
        (tmp_path / "helpers/indirect.py").write_text(indirect)
        (tmp_path / "helpers/unused.py").write_text(unused)
        cells = [new_markdown_cell(prose), new_code_cell(f"from helpers import direct\n{code}")]
        return cache.digest(new_notebook(cells=cells))

    assert digest() == digest(prose="new") == digest(unused="x = 1")
    assert len({digest(), digest(code="x = 1"), digest(indirect="x = 1")}) == 3


def test_links_are_adapted_and_a_broken_one_stops_the_build():
    origin = NOTEBOOKS / "00_welcome.ipynb"
    pages = {origin: origin.name}
    assert adapted("[a](#The-map) `f[0](x)`", origin, pages) == (
        "[a](00_welcome.ipynb#the-map) `f[0](x)`"
    )
    assert adapted("[a](../LICENSE)", origin, pages) == "a (`LICENSE` in the repository)"
    with pytest.raises(SystemExit, match="does not exist"):
        adapted("[a](nowhere.ipynb)", origin, pages)
