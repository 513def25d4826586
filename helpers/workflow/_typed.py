"""Find a table's rows in the file that it was read from, and their cells as they were typed."""

import copy
from collections.abc import Sequence

import numpy as np
import pandas as pd

from helpers._checks import Array
from helpers.datasets._reader._cells import Cells

READ_ALIKE = "Read the new rows with read_table(path, like=data.table), or convert the column."


def _equal(now: pd.DataFrame, then: pd.DataFrame) -> Array:
    """Cell by cell, with a gap equal to a gap."""
    first, second = (frame.astype(object).where(frame.notna(), None) for frame in (now, then))
    return first.to_numpy() == second.to_numpy()


def _places(table: pd.DataFrame, parsed: pd.DataFrame) -> Array:
    """Each row's position in `parsed`, which has the same columns, or -1 if that is in doubt."""
    by_index = parsed.index.get_indexer(table.index.to_flat_index())
    if (found := by_index >= 0).any():
        intact = np.asarray(_equal(table[found], parsed.iloc[by_index[found]]).all(axis=0))
        varying = (parsed.nunique(dropna=False) > 1).to_numpy()
        if intact.all() or 2 * intact[varying].sum() > varying.sum():
            return by_index
    # The rows may have been renumbered, so only their contents can identify them.
    now, then = (pd.util.hash_pandas_object(f.astype(str), index=False) for f in (table, parsed))
    unique = pd.Series(range(len(then)), then)[~then.duplicated(keep=False).to_numpy()]
    return unique.reindex(now, fill_value=-1).to_numpy()


def cells_of(table: pd.DataFrame) -> Cells | None:
    """`table.attrs["cells"]` for the table's rows as they now stand, numbered from 0, or None.

    Text is NaN where a cell has changed since it was read, and so is an unknown row's number.
    """
    cells = copy.copy(table.attrs.get("cells"))
    names = table.columns.drop_duplicates(keep=False)
    if not isinstance(cells, Cells) or (shared := names.intersection(cells.parsed.columns)).empty:
        return None
    if table.equals(cells.parsed):
        return cells
    now = table[shared].reset_index(drop=True)
    then = cells.parsed[shared].reset_index(drop=True)
    places = _places(table[shared], cells.parsed[shared])
    text, rows = (
        part.reset_index(drop=True).reindex(places).reset_index(drop=True)
        for part in (cells.text[shared], cells.rows.astype("Int64"))
    )
    unchanged = _equal(now, then.iloc[places])
    cells.parsed = now
    cells.text = text.where(unchanged)
    cells.rows = rows
    return cells


def file_conventions(
    cells: Cells | None, separator: str | None, decimal: str | None
) -> tuple[str, str]:
    """The separator and decimal mark to save with: those asked for, or else the source file's."""
    own_mark = cells.rules.decimal if cells else None
    # A spreadsheet opens a .csv by commas, or by semicolons where the comma is the decimal mark.
    semicolons = cells and (cells.rules.separator == ";" or own_mark == ",")
    own_separator = ";" if semicolons else ","
    if separator is not None and separator != own_separator:
        return separator, decimal or "."
    return own_separator, decimal or own_mark or "."


def check_gaps_alike(old: pd.DataFrame, new: pd.DataFrame, names: Sequence[str]) -> None:
    then, now = old.attrs.get("cells"), new.attrs.get("cells")
    for name in names:
        if then and now and name in then.text and name in now.text:
            gaps = then.text[name][then.parsed[name].isna()].dropna()
            values = now.text[name][now.parsed[name].notna()]
            if len(clashes := values[values.isin(gaps)]):
                raise ValueError(
                    f"{clashes.iloc[0]!r} in {name!r} was a gap when the model learnt, but is "
                    f"a value here. {READ_ALIKE}"
                )


def beside(table: pd.DataFrame, results: pd.DataFrame) -> pd.DataFrame:
    """The table, then its results, renamed wherever a name is taken, then each row's number."""
    if cells := table.attrs.get("cells"):
        results = results.assign(**{"row in file": cells.rows})
    names = []
    for name in results:
        while name in table:
            name += " (model)"
        names.append(name)
    report = pd.concat([table, results.set_axis(names, axis=1)], axis=1)
    report.attrs = {"cells": cells} if cells else {}
    return report
