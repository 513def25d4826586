"""Imports run one way, and lessons use public names only."""

import ast
import importlib
import re
import subprocess
import sys

import pytest

from tools.lessons import LESSONS, ROOT, folder_name, lesson_names, read_source

LAYERS = [
    {"_checks", "_labels", "_progress", "_text", "_wording"},
    {"coin", "tables", "decisions", "datasets", "inference"},
    {"models"},
    {"workflow"},
    {"figures", "exercises"},
]
HELPERS = sorted((ROOT / "helpers").rglob("*.py"))


def imports(source):
    """The full name of all that `source` takes from this project, however it is spelled."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            assert not getattr(node, "level", 0), "write the module's full name"
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = (f"{package}{alias.name}" for alias in node.names)
            yield from (name for name in names if re.match(r"(helpers|pool_ring|tools)\b", name))


def may_import(part, name):
    package, used, *_ = f"{name}.".split(".")
    layer = {each: i for i, parts in enumerate(LAYERS) for each in parts}
    return package == "helpers" and (used == part or layer[used] < layer.get(part, 1))


def lesson_may_import(folder, name):
    if name.startswith("pool_ring."):
        return bool(re.match(rf"pool_ring\.(course|lessons\.({folder}|common))\b", name))
    return name.startswith("helpers.") and is_public(name)


@pytest.mark.parametrize(
    "line",
    [
        "import helpers.figures",
        "import numpy, helpers.workflow as w",
        "from helpers import coin, figures",
        "def later():\n    from helpers.figures import panels",
        "import pool_ring.lessons",
    ],
)
def test_every_spelling_of_a_backward_import_is_seen(line):
    assert not all(may_import("models", name) for name in imports(line))


def test_imports_run_one_way():
    for path in HELPERS:
        part = path.relative_to(ROOT / "helpers").parts[0].removesuffix(".py")
        for name in imports(path.read_text(encoding="utf-8")):
            assert may_import(part, name), f"{path} imports {name}"


def is_public(name):
    module, _, last = name.rpartition(".")
    if "._" in name:
        return False
    return module == "helpers" or last in importlib.import_module(module).__all__


def test_the_course_uses_only_public_names_of_helpers():
    for path in (ROOT / "pool_ring").rglob("*.py"):
        for name in imports(path.read_text(encoding="utf-8")):
            assert name.startswith("pool_ring.") or is_public(name), f"{path} imports {name}"


@pytest.mark.parametrize("name", [*lesson_names(), "common"])
def test_a_lesson_uses_only_public_names(name):
    folder = folder_name(name) or name
    sources = [path.read_text(encoding="utf-8") for path in (LESSONS / folder).rglob("*.py")]
    if name != "common":
        sources += [cell.source for cell in read_source(name).cells if cell.cell_type == "code"]
    for source in sources:
        assert [used for used in imports(source) if not lesson_may_import(folder, used)] == []
        attributes = (
            node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Attribute)
        )
        reached = (ast.unparse(node) for node in attributes if re.match("_[a-z]", node.attr))
        assert [each for each in reached if not re.fullmatch(r"self\.\w+", each)] == []


def loads(*modules):
    code = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_the_mathematics_and_the_checker_draw_nothing():
    parts = [*(part for parts in LAYERS[:-1] for part in parts), "exercises"]
    assert not loads(*(f"helpers.{part}" for part in parts)) & {"matplotlib", "ipywidgets"}


def test_helpers_loads_nothing_of_the_course():
    assert "pool_ring" not in loads(*(f"helpers.{part}" for parts in LAYERS for part in parts))


def test_the_command_starts_without_helpers():
    assert "helpers" not in loads("pool_ring.__main__", "pool_ring.server")
