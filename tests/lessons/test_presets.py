"""A setting that the text links to exists, in just one figure."""

import re

import pytest

from helpers.figures._markup import anchor
from tools.lessons import lesson_names, source_path

pytestmark = pytest.mark.parametrize("name", lesson_names())


def linked(name):
    return set(re.findall(r"\]\((#set-[^)]*)\)", source_path(name).read_text(encoding="utf-8")))


def test_each_link_leads_to_one_preset(name, lesson):
    anchors = [anchor(text) for live in lesson.live for text in live.presets]
    assert {link: anchors.count(link) for link in linked(name)} == dict.fromkeys(linked(name), 1)
