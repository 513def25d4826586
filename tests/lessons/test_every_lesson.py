"""What must hold of every notebook and every live figure."""

import itertools
import re

import nbformat
import numpy as np
import pytest
from matplotlib.collections import Collection
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from helpers.figures._controls import is_slider, positions
from helpers.figures._handle import data_at, ring
from helpers.figures._side_effects import Surroundings
from tests.support.lessons import folder_of_tests
from tests.support.seeing import COLOURS, Seen
from tools.build_notebooks import WIDGET_VIEW, edited_by_hand, fingerprint
from tools.lessons import (
    NOTEBOOKS,
    lesson_module,
    lesson_names,
    read_source,
    source_path,
    tags,
)

TEST_FILES = (
    "test_claims.py",
    "test_figures.py",
    "other_answers.py",
    "planted.toml",
)

pytestmark = pytest.mark.parametrize("name", lesson_names())


def committed(name):
    return nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)


def test_lesson_has_its_files(name):
    lacking = [file for file in TEST_FILES if not (folder_of_tests(name) / file).exists()]
    assert not lacking, f"{folder_of_tests(name)} needs these; see docs/authoring.md"
    assert (source_path(name).parent / "__init__.py").exists()
    assert lesson_module(name, "figures").__all__ and lesson_module(name, "exercises").__all__
    assert [other[:2] for other in lesson_names()].count(name[:2]) == 1, "its number is taken"


def test_notebook_is_built_from_its_source(name):
    notebook = committed(name)
    assert fingerprint(notebook) == fingerprint(read_source(name)), "run `make notebooks`"
    assert not edited_by_hand(notebook)


def test_notebook_reads_without_a_kernel(name):
    notebook = committed(name)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert "widgets" not in notebook.metadata
    for cell in code:
        kinds = {kind for output in cell.outputs for kind in output.get("data", {})}
        assert WIDGET_VIEW not in kinds
        assert "text/html" in kinds or "live" not in tags(cell)
        assert all(output.get("name") != "stderr" for output in cell.outputs)
        assert not re.search(r"site-packages|ipykernel_\d|\bat 0x[0-9a-f]{6}", str(cell.outputs))


def plotted_numbers(figure):
    for artist in figure.findobj(lambda artist: artist.get_visible()):
        if isinstance(artist, Line2D):
            yield artist.get_xydata()
        elif isinstance(artist, Patch):
            yield artist.get_path().vertices
        elif isinstance(artist, AxesImage):
            yield np.ma.getdata(artist.get_array())
        elif isinstance(artist, Collection):
            yield np.ma.getdata(artist.get_offsets())
            yield from (path.vertices for path in artist.get_paths())


def extremes(control):
    values = positions(control)
    return [values[0], values[-1]] if is_slider(control) else values


def appearance(live):
    """Draw the present state and check it. Returns a digest of what the reader sees."""
    assert not re.search(r"\b(nan|inf)\b", live.caption), (live.values, live.caption)
    if live.figure is None:
        return hash(live.caption)
    for numbers in plotted_numbers(live.figure):
        assert np.isfinite(numbers).all(), (live.alt, live.values)
    return hash(live._scene.canvas.frame(1).tobytes())


@pytest.mark.slow
def test_every_control_at_its_ends_in_every_combination(name, lesson):
    assert lesson.live
    for live in lesson.live:
        names = list(live.controls)
        seen = {}
        for values in itertools.product(*map(extremes, live.controls.values())):
            live._session.move(dict(zip(names, values, strict=True)), draft=True)
            if live.error:
                raise live.error
            seen[values] = appearance(live)
        for i, control in enumerate(names):
            pictures = {}
            for values, digest in seen.items():
                pictures.setdefault(values[:i] + values[i + 1 :], set()).add(digest)
            assert any(len(found) > 1 for found in pictures.values()), f"{control} does nothing"


@pytest.mark.slow
def test_picture_depends_only_on_the_controls_and_equals_a_full_redraw(name, lesson):
    rng = np.random.default_rng(0)
    for live in lesson.live:
        opening = live.values
        before = appearance(live.set()), live.caption
        anywhere = {
            key: positions(control)[rng.integers(len(positions(control)))]
            for key, control in live.controls.items()
        }
        if live.figure:
            live._scene.canvas.frame(2)  # the background that a drag would reuse
        for values in (*live.presets.values(), anywhere):
            appearance(live.set(**values))
        if live.figure:
            quick = np.array(live._scene.canvas.frame(2).convert("RGB"))
            assert np.array_equal(quick, live.image()), live.alt
        assert (appearance(live.set(**opening)), live.caption) == before, live.alt


@pytest.mark.slow
def test_stand_ins_can_be_drawn_and_leave_the_figure_as_it_was(name, lesson):
    for live in lesson.live:
        before = appearance(live.set()), live.caption
        live._still_frame()
        assert (appearance(live.set()), live.caption) == before, live.alt


def test_every_figure_can_be_drawn_ahead(name, lesson):
    for live in lesson.live:
        Surroundings(live._scene).repeat()


@pytest.mark.slow
def test_the_frame_whose_ring_is_nearest_is_the_one_that_the_drag_sets(name, lesson):
    """During a drag, and always on the web, the page goes by where the rings are."""
    for live in lesson.live:
        scene = live._scene
        names = list(scene.in_viewer)
        for handle, about in zip(live.handles, live._layout()["handles"], strict=True):
            for control in (names[i] for i in about["controls"]):
                for value in positions(live.controls[control])[::3]:
                    values = live.values | {control: value}
                    scene.pose(values)
                    drawn = ring(handle, values)
                    if not drawn or any(map(list.__contains__, drawn["within"], drawn["at"])):
                        continue  # hidden, or waiting at the edge
                    place = data_at(handle, *drawn["at"])
                    moved = live.values | scene.dragged(handle, *place, live.values)
                    reached = np.array(ring(handle, moved)["at"])
                    missed = (reached - drawn["at"])[about["axes"]]
                    assert np.abs(missed).max() < 0.01, (live.alt, values, moved)
        live.set()


def test_a_role_named_in_a_legend_has_its_colour(name, lesson):
    for figure in [*lesson.live, *lesson.pictures]:
        for label, colour in Seen(figure).legend().items() if figure.figure else ():
            if role := re.fullmatch(r"(prior|likelihood|posterior)( \(.*\))?", label.lower()):
                assert colour == COLOURS[role[1]], (figure.alt, label)


def test_figures_are_described(name, lesson):
    for figure in [*lesson.live, *lesson.pictures]:
        assert len(figure.alt.split()) >= 6
    for live in lesson.live:
        assert live.caption
        assert all(control.description for control in live.controls.values())
