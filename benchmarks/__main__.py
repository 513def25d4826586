"""Measure Pool Ring beside its peers, and print the results as Markdown."""

import argparse
import os
import platform
from collections.abc import Callable, Iterable
from functools import partial
from importlib.metadata import version
from typing import Any

import pandas as pd

from benchmarks import (
    figures,
    fitting,
    many_groups,
    notebooks,
    regression_peers,
    renderer,
    samplers,
)
from benchmarks.engines import OURS
from tools.lessons import lesson_names

LIBRARIES = (
    "numpy",
    "scikit-learn",
    "matplotlib",
    "jupyterlab",
    "emcee",
    "pymc",
    "nutpie",
    "numpyro",
    "bambi",
)


def table(rows: Iterable[dict[str, Any]]) -> pd.DataFrame:
    seen: list[dict[str, Any]] = []
    for row in rows:
        if not seen:
            print("| " + " | ".join(row) + " |\n" + "|---" * len(row) + "|")
        cells = (
            f"{value:.{3 if 'R-hat' in key else 2 if value < 1 else 1}f}"
            if isinstance(value, float)
            else str(value)
            for key, value in row.items()
        )
        print("| " + " | ".join(cells) + " |", flush=True)
        seen.append(row)
    return pd.DataFrame(seen)


def live_figures(names: list[str], repeats: int) -> None:
    for way, rows in table(figures.measure(names, repeats)).groupby("way"):
        ratios = {
            "times interact's frames": rows["fps ratio"],
            "share of interact's delay": rows["first picture, ms"] / rows["interact's, ms"],
            "share of its frames kept far away": rows["far away: fps"] / rows["fps"],
        }
        print(f"\n### {len(rows)} {way}s\n")
        columns = rows.select_dtypes("number").assign(**ratios)
        table(
            {"": name, "median": column.median(), "least": column.min(), "most": column.max()}
            for name, column in columns.items()
        )


def compare(rows: Iterable[dict[str, Any]]) -> None:
    results = table(rows).set_index("sampler")
    rates = results[["per second, first fit", "per second, compiled"]]
    rates = rates.apply(pd.to_numeric, errors="coerce")
    print()
    for peer in rates.index.drop(OURS):
        first, compiled = (
            "unknown" if pd.isna(ratio) else f"{ratio:.1f}x"
            for ratio in rates.loc[OURS] / rates.loc[peer]
        )
        print(f"Against {peer}: {first} on a first fit, {compiled} once compiled.")


def regression(problems: list[str]) -> None:
    for problem in problems:
        print(f"### {problem}\n")
        compare(samplers.measure(problem, repeats=2))
        print()


def regression_rows(seconds: float) -> None:
    """A peer that runs out of `seconds` before its second fit ends is not given more rows."""
    for problem in ("radon", "bikes"):
        fit_twice = partial(samplers.in_fresh_process, problem=problem, repeats=1)
        ours = {times: fit_twice(OURS, times=times) for times in (1, 10, 100)}
        print(f"### {problem}, {OURS} alone\n")
        table(samplers.growth(ours))
        peers = running = samplers.peers_of(problem)
        for times in (10, 100):
            print(f"\n### {problem}, {times} times the rows\n")
            theirs = {peer: fit_twice(peer, times=times, seconds=seconds) for peer in running}
            running = [peer for peer in running if len(theirs[peer].runs) == 2]
            skipped = samplers.Fits([], why_missing="too slow on fewer rows")
            rows = [theirs.get(peer, skipped).row(peer) for peer in peers]
            compare([*rows, ours[times].row(OURS)])
        print()


def main() -> None:
    parts: dict[str, Callable[[list[str]], Any]] = {
        "figures": lambda names: live_figures(names, arguments.drags),
        "rings": lambda names: table(figures.rings(names)),
        "play": lambda names: table(figures.play(names)),
        "frame-memory": lambda _: table(figures.memory(lesson_names("09")[0])),
        "renderer": lambda _: table(renderer.profile(*lesson_names("02"))),
        "penguins": lambda _: compare(samplers.measure("penguins")),
        "digits": lambda _: compare(samplers.measure("digits", ["NumPyro"], repeats=1)),
        "regression": lambda _: regression(arguments.problems),
        "many-groups": lambda _: table(many_groups.growth()),
        "regression-rows": lambda _: regression_rows(arguments.peer_seconds),
        "map": lambda _: table(fitting.optimum()),
        "waits": lambda _: table(fitting.waits()),
        "scaling": lambda _: table(fitting.scaling()),
        "notebooks": lambda names: table(notebooks.run_all(names)),
        "memory": lambda _: table(notebooks.long_use()),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--lessons", nargs="+", default=[], help="prefixes such as 04")
    problems = list(regression_peers.PROBLEMS)
    parser.add_argument("--problems", nargs="+", choices=problems, default=problems)
    parser.add_argument("--drags", type=int, default=3, help="how often each figure is dragged")
    parser.add_argument(
        "--peer-seconds", type=float, default=35, help="a peer's time limit in regression-rows"
    )
    arguments = parser.parse_args()
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(", ".join(f"{library} {version(library)}" for library in LIBRARIES))
    for part in arguments.parts:
        print(f"\n## {part}\n")
        parts[part](lesson_names(*arguments.lessons))


if __name__ == "__main__":
    main()
