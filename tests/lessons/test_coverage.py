"""A lesson's own tests, which run before these, have looked at all that a learner sees."""

import pytest

from helpers.figures._markup import anchor
from tests.support.prose import prose
from tools.lessons import lesson_names, source_path

pytestmark = pytest.mark.parametrize("name", lesson_names())


def test_every_number_and_right_answer_of_the_text_was_read(name, looked_at):
    assert not prose(name).unread(), "hold each to the computation with `says`"


def test_every_figure_was_looked_at(name, lesson, looked_at):
    assert set(lesson.drawn_by) <= looked_at.keys()


def test_every_setting_that_the_text_links_to_was_replayed(name, lesson, looked_at):
    text = source_path(name).read_text(encoding="utf-8")
    for function, figures in lesson.drawn_by.items():
        for live in figures:
            for title, preset in getattr(live, "presets", {}).items():
                if f"({anchor(title)})" in text:
                    assert any(preset.items() <= seen.items() for seen in looked_at[function]), (
                        title
                    )
