"""Figures for 22_what_you_cannot_see."""

from pool_ring.lessons.common.returns import guard_figures
from pool_ring.lessons.what_you_cannot_see.figures._blanks import more_blanks, why_blank
from pool_ring.lessons.what_you_cannot_see.figures._em import a_few_labels, play_em
from pool_ring.lessons.what_you_cannot_see.figures._ovals import plausible_ovals

__all__ = ["a_few_labels", "more_blanks", "plausible_ovals", "play_em", "why_blank"]

guard_figures(__name__)
