"""Stock ipywidgets controls, laid out alike and wide enough for labels in words."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import ipywidgets as widgets
from IPython.display import display

NUMBER_SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider)
LISTS = {
    widgets.SelectionSlider: "slider",
    widgets.ToggleButtons: "choice",
    widgets.Dropdown: "menu",
}
NOTHING_CHOSEN = -1


def _labelled(label: str) -> dict[str, Any]:
    return {
        "description": label,
        "style": {"description_width": "230px"},
        "layout": {"width": "99%"},
    }


def _pairs(options: Sequence[Any] | Mapping[str, Any]) -> list[tuple[str, Any]]:
    if isinstance(options, Mapping):
        return list(options.items())
    return [
        (option if isinstance(option, str) else f"{option:,.10g}", option) for option in options
    ]


def slider(
    label: str, low: float, high: float, value: float, step: float = 1, readout: str | None = None
) -> widgets.ValueWidget:
    """Evenly spaced values: whole numbers if all four are. `readout` is a format such as ".0%"."""
    if not low <= value <= high or low == high or step <= 0:
        raise ValueError(
            f"The slider {label!r} needs low <= value <= high, low < high and step > 0; "
            f"got low={low}, high={high}, value={value}, step={step}."
        )
    whole = all(isinstance(number, int) for number in (low, high, value, step))
    decimals = len(f"{step:f}".rstrip("0").partition(".")[2])
    kind = widgets.IntSlider if whole else widgets.FloatSlider
    readout = readout or (",d" if whole else f".{decimals}f")
    return kind(value, min=low, max=high, step=step, readout_format=readout, **_labelled(label))


def steps(
    label: str, options: Sequence[Any] | Mapping[str, Any], value: Any
) -> widgets.ValueWidget:
    """A slider over listed values, such as 1, 10, 100. A mapping gives each value its own text."""
    return widgets.SelectionSlider(options=_pairs(options), value=value, **_labelled(label))


def choice(
    label: str, options: Sequence[Any] | Mapping[str, Any], value: Any = None
) -> widgets.ValueWidget:
    """A row of buttons with one pressed: `value`, or else the first."""
    pairs = _pairs(options)
    looks = _labelled(label)
    looks["style"]["button_width"] = "auto"
    return widgets.ToggleButtons(
        options=pairs, value=pairs[0][1] if value is None else value, **looks
    )


def is_slider(control: widgets.Widget) -> bool:
    return hasattr(control, "readout")


def kind_of(control: widgets.Widget) -> str | None:
    """How the viewer draws this control. It leaves the other kinds to ipywidgets."""
    if isinstance(control, NUMBER_SLIDERS):
        return "slider" if control.step else None
    return next((kind for widget, kind in LISTS.items() if isinstance(control, widget)), None)


def _options(control: widgets.ValueWidget) -> list[tuple[Any, Any]]:
    """The text and value of each option, in whichever form ipywidgets was given them."""
    if isinstance(control.options, Mapping):
        return list(control.options.items())
    return [option if isinstance(option, tuple) else (option, option) for option in control.options]


def size_of(control: widgets.ValueWidget) -> int:
    """How many positions a slider or a list has."""
    if hasattr(control, "options"):
        return len(control.options)
    return round((control.max - control.min) / control.step) + 1


def positions(control: widgets.ValueWidget) -> list[Any]:
    """Every value that the control can take, in order."""
    if hasattr(control, "options"):
        return [value for _, value in _options(control)]
    if isinstance(control.value, bool):
        return [False, True]
    if not hasattr(control, "step"):
        return [control.value]
    return [value_at(control, index) for index in range(size_of(control))]


def value_at(control: widgets.ValueWidget, position: float) -> Any:
    if hasattr(control, "options"):
        return positions(control)[int(position)] if position != NOTHING_CHOSEN else None
    place = min(round(control.min + position * control.step, 10), control.max)
    if hasattr(control, "base"):  # a log slider
        return control.base**place
    return round(place) if isinstance(control, widgets.IntSlider) else place


def position_of(control: widgets.ValueWidget, value: Any) -> float:
    """Counted from 0. A value between two steps of a slider has a fraction."""
    if hasattr(control, "options"):
        listed = positions(control)
        same = (i for i, option in enumerate(listed) if option is value)  # arrays have no plain ==
        found = next(same, None)
        if found is None:
            return listed.index(value) if value in listed else NOTHING_CHOSEN
        return found
    place = math.log(max(value, 1e-300), control.base) if hasattr(control, "base") else value
    position = (min(max(place, control.min), control.max) - control.min) / control.step
    return round(position) if abs(position - round(position)) < 1e-6 else round(position, 12)


def nearest(control: widgets.ValueWidget, value: Any) -> Any:
    """The value of the control's position that is closest to `value`."""
    if hasattr(control, "options"):
        listed = positions(control)
        if value in listed:
            return listed[listed.index(value)]
        return min(listed, key=lambda option: abs(option - value))
    return value_at(control, round(position_of(control, value)))


def reading_at(control: widgets.ValueWidget, value: Any) -> str:
    """What the reader would see if the control stood at `value`."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if hasattr(control, "options"):  # `label` is blank on a slider that opens at its first option
        position = int(position_of(control, value))
        return str(value if position == NOTHING_CHOSEN else _options(control)[position][0])
    try:
        return format(value, getattr(control, "readout_format", ""))
    except (TypeError, ValueError):  # a range's pair of values, or a format that only d3 knows
        return str(value)


def display_widget(widget: widgets.Widget) -> None:
    """Show a widget without the repr that `display` would save in the notebook."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({"application/vnd.jupyter.widget-view+json": view}, raw=True)
