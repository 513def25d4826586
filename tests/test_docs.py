"""The docs' examples run, and their lists match the course."""

import importlib
import re

import pytest

from pool_ring.course import article, lessons, real_work, the_rest
from tools import timetables
from tools.lessons import ROOT, Lesson, source_path

DOCS = ROOT / "docs"
# The authoring guide's examples are files, which test_authoring_guide.py follows.
PAGES = [ROOT / "README.md", *sorted(set(DOCS.glob("*.md")) - {DOCS / "authoring.md"})]
PUBLIC = [
    "coin",
    "tables",
    "decisions",
    "datasets",
    "inference",
    "models",
    "workflow",
    "figures",
    "exercises",
]


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    reader = Lesson(page.name)
    for indent, code in re.findall(
        r"^( *)```python\n(.*?)^\1```", read(page), re.DOTALL | re.MULTILINE
    ):
        reader.run(re.sub(f"(?m)^{indent}", "", code))


@pytest.mark.parametrize("module", PUBLIC)
def test_every_public_name_is_documented(module):
    text = "".join(read(DOCS / f"{page}.md") for page in ("reference", "files", "drawing"))
    for name in importlib.import_module(f"helpers.{module}").__all__:
        assert re.search(rf"\b{name}\b", text), name


def rows_of(page):
    return [int(n) for n in re.findall(r"^\| \[\d+ .+?notebooks/(\d\d)_", read(page), re.M)]


def test_the_readme_lists_every_lesson_by_route():
    listed = [*article().lessons, *real_work().lessons, *the_rest().lessons]
    assert rows_of(ROOT / "README.md") == list(dict.fromkeys(lesson.number for lesson in listed))


def test_the_teaching_guide_lists_every_lesson():
    assert rows_of(DOCS / "teaching.md") == [lesson.number for lesson in lessons()]


@pytest.mark.parametrize("page", timetables.PAGES, ids=lambda page: page.name)
def test_the_times_are_those_of_the_lessons(page):
    assert read(page) == timetables.timed(read(page)), "run `python -m tools.timetables`"


def test_a_time_is_the_sum_of_those_that_its_lessons_state():
    welcome, coin = "00_welcome", "04_coin_uncertainty"
    deeper = sum(map(int, re.findall(r"\((\d+) minutes\)", read(source_path(coin)))))
    cores = lessons()[0].minutes + lessons()[4].minutes
    row = f"| {welcome}.ipynb, {coin}.ipynb | {{}} min | {{}} min |"
    assert timetables.timed(row.format(0, 0)) == row.format(cores, deeper)
    evening = sum(lesson.minutes for lesson in lessons()[3:6])
    assert timetables.timed("**Evening 2: What to keep** 0 min").endswith(f" {evening} min")
    with pytest.raises(SystemExit, match="names no lesson"):
        timetables.timed("| Lunch | 45 min |")


def test_the_article_map_names_headings_of_the_cores():
    rows = re.findall(r"notebooks/(\w+)\.ipynb\) \| (.+) \|", read(DOCS / "article-map.md"))
    assert rows
    for name, headings in rows:
        core = read(source_path(name)).partition("## Going deeper")[0]
        for heading in headings.split("; "):
            assert f"\n## {heading}\n" in core, heading


def test_each_glossary_entry_links_to_lessons_by_their_numbers():
    entries = re.findall(r"^(?:\*\*|\| \$).+", read(ROOT / "notebooks/glossary.md"), re.M)
    assert entries
    for entry in entries:
        links = re.findall(r"\[(\d+)\]\((\w+)\.ipynb\)", entry)
        assert links, entry
        for number, name in links:
            assert name.startswith(f"{int(number):02}_"), entry
            assert (ROOT / "notebooks" / f"{name}.ipynb").exists(), entry
