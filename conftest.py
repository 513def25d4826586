"""Settings for the whole test run, the notebooks included."""

import os
import re
import tempfile
from functools import cache, partial

import pytest

# Two workers share two cores, and a progress bar's timings would upset nbval.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", TQDM_DISABLE="1")
os.environ["POOL_RING_PROGRESS"] = ""  # no test reads or writes a learner's progress by accident
pytest.register_assert_rewrite("tests.support")


def pytest_configure(config):
    """Copying the course signs it. No test may do that in the user's own Jupyter data folder."""
    folder = tempfile.TemporaryDirectory(prefix="jupyter-data-")
    config.add_cleanup(folder.cleanup)
    os.environ["JUPYTER_DATA_DIR"] = folder.name


def pytest_addoption(parser):
    parser.addoption("--lessons", help='leave out the tests of other lessons: "00 04"')


@cache
def _names_by_folder():
    from tools.lessons import folder_name, lesson_names  # numpy must load after the settings above

    return {folder_name(name): name for name in lesson_names()}


def _lesson_of(test):
    """The lesson that a test's folder, notebook or parameter names, if any."""
    found = re.search(r"tests/lessons/(\w+)/|\d\d_([a-z_]+)", test.nodeid)
    return found and _names_by_folder().get(found[1] or found[2])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    """Keep a notebook's cells on one worker, and the tests that share a lesson's run on one too."""
    if wanted := config.getoption("lessons"):
        prefixes = tuple(wanted.split())
        items[:] = [i for i in items if not _lesson_of(i) or _lesson_of(i).startswith(prefixes)]
    for item in items:
        if lesson := _lesson_of(item):
            kind = "nbval" if item.path.suffix == ".ipynb" else "lesson"
            item.add_marker(pytest.mark.xdist_group(f"{kind}-{lesson}"))
            item.extra_keyword_matches.add(lesson)  # so that `-k 04_` finds all of a lesson's tests
        if "edited" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.slow)
        if _is_lessons_own(item) and not item.get_closest_marker("slow"):
            _not_yet_run.setdefault(lesson, set()).add(item)
    items.sort(key=lambda item: "looked_at" in getattr(item, "fixturenames", ()))


_not_yet_run = {}


def _is_lessons_own(test):
    return test.path.parent.parent.name == "lessons"


@pytest.fixture(autouse=True)
def _watched(request, monkeypatch):
    if _is_lessons_own(request.node):
        from tests.support.watching import watch

        lesson = _lesson_of(request.node)
        watch(monkeypatch, lesson)
        _not_yet_run.get(lesson, set()).discard(request.node)


@pytest.fixture
def looked_at(request):
    """The settings at which the lesson's own tests saw each figure, once they have all run."""
    from tests.support.watching import SETTINGS

    lesson = _lesson_of(request.node)
    if _not_yet_run.get(lesson, True):
        pytest.skip("this needs all of the lesson's own tests in the same run")
    return SETTINGS[lesson]


@cache
def _run_once(name):
    from tools.lessons import run_lesson

    return run_lesson(name)


@pytest.fixture
def unpainted(monkeypatch):
    """Most of a lesson's time goes on frames for a browser. `image()` still draws the picture."""
    from helpers.figures._scene import Scene

    monkeypatch.setattr(Scene, "_picture", lambda *_: None)


@pytest.fixture
def lesson(request, unpainted):
    """The test's lesson, already run. Controls are put back afterwards."""
    ran = _run_once(_lesson_of(request.node))
    openings = [live.values for live in ran.live]
    yield ran
    for live, opening in zip(ran.live, openings, strict=True):
        if live.values != opening:
            live.set(**opening)


@pytest.fixture
def says(request):
    """`says(template, *values)` holds numbers in the prose of the test's lesson."""
    from tests.support.prose import prose

    return prose(_lesson_of(request.node)).says


@pytest.fixture
def edited(request, unpainted):
    """`edited("heads = 1", "figure", ...)` runs the test's lesson as a reader might change it."""
    from tests.support.lessons import run_edited

    return partial(run_edited, _lesson_of(request.node))
