"""A script with the reader's choices written in, which gives the notebook's numbers."""

from typing import Any

from helpers.workflow import RegressionFit
from pool_ring.lessons.your_own_numbers.figures._chosen import tell_the_form

SCRIPT = """\
from helpers.datasets import read_table
from helpers.models import Regression
from helpers.workflow import RegressionData, RegressionFit, save_csv
{loading}

features = {features!r}
data = RegressionData(table, {outcome!r}, features, {choices})
formula = {formula!r}
fit = RegressionFit(data, Regression({settings}))
print(data)
print(fit.diagnosis)
print(fit.effects().to_string())

new_file = None  # such as "next_month.csv"; until then, the table's own rows are predicted
rows = read_table(new_file, like=data.table) if new_file else None
print("Saved to", save_csv(fit.report(rows), "script_predictions.csv", overwrite=False))"""


def _arguments(values: dict[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in values.items())


def script(fit: RegressionFit) -> str:
    data = fit.data
    tell_the_form(data, "the script")
    choices = {
        "kind": data.kind,
        "trials" if data.kind == "successes" else "exposure": data.exposure_column,
        "groups": data.group_columns if len(data.group_columns) > 1 else data.group_column,
        "date": data.date_column,
        "day_first": data.day_first,
    }
    usual = type(fit.model)().get_params()
    changed = {
        name: value
        for name, value in fit.model.get_params().items()
        if name not in ("family", "formula") and value not in (usual[name], data.priors())
    }
    settings = [repr(fit.model.family), "formula=formula", _arguments(changed)]
    return SCRIPT.format(
        loading=getattr(data, "loading", "\n# First, give your DataFrame the name table."),
        features=data.features,
        outcome=data.outcome,
        choices=_arguments({name: value for name, value in choices.items() if value is not None}),
        formula=fit.model.formula,
        settings=", ".join(filter(None, settings)),
    )
