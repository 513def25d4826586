"""Let a slider's readout accept what it shows, such as 10%, 4,000, 1/9 or a listed label."""

import re
from typing import Any

import ipywidgets as widgets

from helpers.figures._controls import nearest, positions, reading_at

GROUPED = r"[1-9]\d{0,2}(?:[, ]\d{3})+(?!\d)(?:\.\d+)?"
NUMBER = re.compile(rf"(-?)(?:({GROUPED})|(\d*[.,]?\d+(?:e[-+]?\d+)?))(k\b)?")
DIVIDED = re.compile(r"\d\s*(?:[/:÷]|in|out of|to)\s*[\d.]")
SPAN = re.compile(r"(?<=\d)\s*(?:to|[-–])\s*(?=[-−]?\d)")


def _numbers(text: str) -> list[float]:
    numbers = []
    for sign, grouped, plain, thousands in NUMBER.findall(text.lower().replace("−", "-")):
        number = float(sign + (re.sub("[, ]", "", grouped) or plain.replace(",", ".")))
        numbers.append(1000 * number if thousands else number)
    return numbers


def _amount(text: str, *, in_percent: bool = False, spans: bool = False) -> float | None:
    """The one number that `text` stands for, if there is one.

    Among `spans`, "10 to 14" stands for its middle. Elsewhere "3 to 1" is a ratio.
    """
    numbers = _numbers(SPAN.sub(" to ", text) if spans else text)
    if len(numbers) == 2 and spans:
        return sum(numbers) / 2
    if len(numbers) == 2 and DIVIDED.search(text.lower()) and numbers[1] != 0:
        return numbers[0] / numbers[1]
    if len(numbers) == 1:
        return numbers[0] / 100 if in_percent or "%" in text else numbers[0]
    return None


def _nearest_label(labels: list[str], text: str) -> str | None:
    words = text.casefold().split()
    for label in labels:
        if label.casefold().split() == words:
            return label
    numbered = [label for label in labels if _numbers(label)]
    spans = all(SPAN.search(label) for label in numbered)
    typed = _amount(text, in_percent=all("%" in label for label in numbered), spans=spans)
    amounts = {
        label: amount for label in numbered if (amount := _amount(label, spans=spans)) is not None
    }
    if typed is None or not amounts:
        started = [label for label in labels if label.casefold().split()[: len(words)] == words]
        return started[0] if len(started) == 1 else None  # "all", for "all 219"
    if typed > 1 and all(label.startswith("1 in ") for label in numbered):
        typed = 1 / typed  # "20", for "1 in 20"
    within = min(max(typed, min(amounts.values())), max(amounts.values()))
    return min(amounts, key=lambda label: abs(amounts[label] - within))


def value_typed(control: widgets.ValueWidget, text: str) -> Any:
    """The slider's position that `text` names, or else the nearest one in meaning."""
    if hasattr(control, "options"):
        labels = [reading_at(control, value) for value in positions(control)]
        if (label := _nearest_label(labels, text)) is not None:
            return positions(control)[labels.index(label)]
    elif (typed := _amount(text, in_percent=control.readout_format.endswith("%"))) is not None:
        return nearest(control, typed)
    shown = reading_at(control, control.value)
    raise ValueError(f"{text!r} is not a value of this slider. Type one like {shown}.")
