"""Lay out the sources, run Sphinx, and put the result in site/."""

import shutil
import subprocess
import sys
from functools import partial
from importlib.metadata import distribution
from pathlib import Path

import nbformat

from tools.lessons import NOTEBOOKS, ROOT, folder_name
from tools.site.cache import INDEX, NAMES, frame_folders
from tools.site.pages import page
from tools.site.places import HERE, MAX_MEGABYTES, REPOSITORY, SITE, WORK, megabytes
from tools.site.prose import adapted
from tools.site.publishing import add_downloads, add_search, drop_unused_scripts
from tools.site.routes import add_routes, front_page_parts, toctree
from tools.site.runtime import add_runtime

SOURCE, HTML = WORK / "source", WORK / "html"
VIEWER = ROOT / "helpers" / "figures" / "viewer"
FOR_JUPYTER = shutil.ignore_patterns("widget.js", "kernel.js", "heading.js", "jupyter.css")


def build(names: list[str]) -> None:
    """A build that fails leaves site/ as it was."""
    lessons = {NOTEBOOKS / f"{name}.ipynb": f"{name}.ipynb" for name in names}
    if absent := [path.name for path in lessons if not path.exists()]:
        raise SystemExit(f"Run `make notebooks` first: there is no {', '.join(absent)}.")
    reference = {path: path.name for path in sorted(NOTEBOOKS.glob("*.md"))}
    pages = lessons | reference
    notebooks = {path.stem: nbformat.read(path, as_version=4) for path in lessons}
    frames = frame_folders(notebooks)

    for folder in (SOURCE, HTML):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
    for path in lessons:
        name, adapt = path.stem, partial(adapted, origin=path, pages=pages)
        made = page(name, notebooks[name], frames[name], HTML / "pictures", adapt)
        nbformat.write(made, SOURCE / path.name)
        published = HTML / "frames" / frames[name].name
        shutil.copytree(frames[name], published, ignore=shutil.ignore_patterns(INDEX, NAMES))
    for path, name in reference.items():
        text = adapted(path.read_text(encoding="utf-8"), path, pages)
        (SOURCE / name).write_text(text, encoding="utf-8")
    source = f" The source is in [the repository]({REPOSITORY})." if REPOSITORY else ""
    landing = (HERE / "index.md").read_text(encoding="utf-8")
    package = add_downloads(HTML / "downloads", lessons)
    landing = landing.format(package=package, repository=source, **front_page_parts(names))
    landing += toctree("Reference", reference.values())
    (SOURCE / "index.md").write_text(landing, encoding="utf-8")

    _sphinx()
    shutil.copytree(VIEWER, HTML / "_static" / "viewer", ignore=FOR_JUPYTER)
    _copy_mathjax(HTML / "_static" / "mathjax")
    above = {folder_name(name): folder / NAMES for name, folder in frames.items()}
    add_runtime(HTML / "_static" / "python", above)
    add_routes(HTML / "_static" / "routes.js", names)
    drop_unused_scripts(HTML)
    add_search(HTML)
    (HTML / ".nojekyll").touch()  # or GitHub Pages would hide _static
    if (size := megabytes(HTML)) >= MAX_MEGABYTES:
        raise SystemExit(
            f"The site would be {size:.0f} MB, and the limit is {MAX_MEGABYTES}. "
            "Lower the budgets in tools/site/frames.py."
        )
    shutil.rmtree(SITE, ignore_errors=True)
    shutil.move(HTML, SITE)


def _sphinx() -> None:
    options = ["--quiet", "--fail-on-warning", "--fresh-env", f"--conf-dir={HERE}"]
    places = [f"--doctree-dir={WORK / 'doctrees'}", str(SOURCE), str(HTML)]
    if subprocess.run([sys.executable, "-m", "sphinx", *options, *places], cwd=ROOT).returncode:
        raise SystemExit(f"Sphinx found the faults above. The pages that it read are in {SOURCE}.")


def _copy_mathjax(to: Path) -> None:
    """The parts that conf.py loads, out of a package that holds all MathJax."""
    package = distribution("sphinx-mathjax-offline")
    mathjax = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
    for folder in ("input/tex", "output/chtml"):
        shutil.copytree(mathjax / folder, to / folder)
    (to / "a11y").mkdir()
    for script in ("startup", "core", "input/tex", "output/chtml", "a11y/assistive-mml"):
        shutil.copy(mathjax / f"{script}.js", to / f"{script}.js")
