"""Keep each lesson's frames under a digest of what they depend on, and draw those missing."""

import ast
import hashlib
import json
import shutil
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import version
from multiprocessing import get_context
from pathlib import Path

from nbformat import NotebookNode

from tools.lessons import ROOT, parts_of, tags
from tools.site.frames import Recording, record
from tools.site.namespaces import run_and_save
from tools.site.places import WORK, megabytes

CACHE = WORK / "frames"
INDEX = "figures.json"
NAMES = "names.pickle"
LIBRARIES = ("ipywidgets", "matplotlib", "numpy", "pandas", "pillow", "scikit-learn", "scipy")


def frame_folders(notebooks: Mapping[str, NotebookNode]) -> dict[str, Path]:
    folders = {name: CACHE / f"{name}-{digest(notebook)}" for name, notebook in notebooks.items()}
    missing = [name for name, folder in folders.items() if not (folder / INDEX).exists()]
    missing.sort(key=lambda name: -sum("live" in tags(cell) for cell in notebooks[name].cells))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        jobs = [pool.submit(_draw, name, notebooks[name], folders[name]) for name in missing]
        for job in jobs:
            print(job.result(), flush=True)
    return folders


def recordings(folder: Path) -> list[Recording]:
    return json.loads((folder / INDEX).read_text())


def digest(notebook: NotebookNode) -> str:
    """Of the code cells, all that they and the recorder import from here, data and libraries."""
    code = [cell.source for cell in notebook.cells if cell.cell_type == "code"]
    files = {path for path in (ROOT / "helpers").rglob("*.csv")}
    unread = [*code, "import tools.site.frames, tools.site.namespaces"]
    while unread:
        for path in set(_imported(unread.pop())) - files:
            files.add(path)
            unread.append(path.read_text(encoding="utf-8"))
    total = hashlib.sha256(json.dumps([code, *map(version, LIBRARIES)]).encode())
    for path in sorted(files):
        total.update(path.read_bytes())
    return total.hexdigest()[:12]


def _imported(source: str) -> Iterator[Path]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for alias in node.names:
                place = ROOT
                for part in f"{package}{alias.name}".split("."):
                    place /= part
                    yield from filter(Path.is_file, (place / "__init__.py", Path(f"{place}.py")))


def _draw(name: str, notebook: NotebookNode, folder: Path) -> str:
    started = time.process_time()
    for stale in CACHE.glob(f"{name}-*"):
        shutil.rmtree(stale)
    folder.mkdir(parents=True)
    try:
        live = run_and_save(name, notebook, folder / NAMES)
        in_core = sum("live" in tags(cell) for cell in parts_of(notebook)[0])
        figures = [
            record(each, folder / str(number), number <= in_core)
            for number, each in enumerate(live, start=1)
        ]
    except Exception as error:
        error.add_note(f"While drawing the frames of {name}.ipynb")
        raise
    # Last, and in one step, so that an interrupted build leaves nothing that looks finished.
    (folder / "unfinished").write_text(json.dumps(figures))
    (folder / "unfinished").rename(folder / INDEX)
    frames, seconds = sum(f["frames"] for f in figures), time.process_time() - started
    return f"{name}: {frames} frames, {megabytes(folder):.1f} MB, {seconds:.0f} s of processor time"
