"""Turn a committed notebook into the one that Sphinx reads."""

import base64
import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from PIL import Image

from tools.lessons import asks_the_checker, exercise_in, folder_name, tags
from tools.site import exercise_markup, images, markup
from tools.site.cache import recordings
from tools.site.exercises import runs_in_the_page

PROGRESS = re.compile(r"\w+\.progress\(\)")
FOR_THE_WEB = re.compile(r"<!-- web: (.*?) -->", re.DOTALL)
FORM_NOTE = re.compile(r"<p><small>This is a saved view of the form.*?</p>")
EDITION = (
    '<p class="edition">Here you can move the figures{exercises}. To change and run all the '
    'code, <a href="{url}" download>download this notebook</a> and '
    '<a href="index.html#the-notebooks">install the course</a>.</p>'
)


def page(
    name: str, notebook: NotebookNode, frames: Path, pictures: Path, adapt: Callable[[str], str]
) -> NotebookNode:
    """`frames` holds the lesson's recorded figures. Its still pictures are saved in `pictures`."""
    figures = enumerate(recordings(frames), start=1)
    download, cells = f"downloads/{name}.ipynb", []
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cells.append(new_markdown_cell(adapt(_for_the_web(cell))))
        elif PROGRESS.fullmatch(cell.source):
            cells += [_html('<p class="page-progress"></p>')] * bool(runs_in_the_page(name))
        elif cell.cell_type != "code" or asks_the_checker(cell):
            continue
        elif "exercise" in tags(cell):
            exercise = exercise_in(name, cell)
            if exercise.name in runs_in_the_page(name):
                box = exercise_markup.page_exercise(folder_name(name), exercise, cell.source)
            else:
                cells += _code(cell.source, [], pictures)
                box = exercise_markup.NEEDS_THE_NOTEBOOK.format(url=download)
            cells.append(_html(box + exercise_markup.exercise_help(exercise)))
        elif "live" in tags(cell):
            number, figure = next(figures)
            stand_ins = 2 if figure["background"] else 1
            cells += _code(cell.source, cell.outputs[:-stand_ins], pictures)
            url = f"frames/{frames.name}/{number}"
            cells.append(_html(markup.live_figure(figure, url, f"figure-{number}")))
        else:
            cells += _code(cell.source, cell.outputs, pictures)
    title, _, rest = cells[0].source.partition("\n")
    exercises = " and answer exercises" if runs_in_the_page(name) else ""
    cells[:1] = [
        new_markdown_cell(title),
        _html(EDITION.format(exercises=exercises, url=download)),
        new_markdown_cell(rest),
    ]
    return new_notebook(cells=cells, metadata=notebook.metadata)


def _for_the_web(cell: NotebookNode) -> str:
    """Text that is true only in Jupyter gives way to the cell's `<!-- web: ... -->`, if any."""
    if "jupyter-only" not in tags(cell):
        return cell.source
    return "\n\n".join(FOR_THE_WEB.findall(cell.source))


def _noise(output: NotebookNode) -> bool:
    widget = any("jupyter.widget" in kind for kind in output.get("data", {}))
    return widget or output.get("name") == "stderr"


def _code(source: str, outputs: list[NotebookNode], pictures: Path) -> Iterator[NotebookNode]:
    """The cell, and after it its pictures, which get the full width of the page."""
    kept = [output for output in outputs if not _noise(output)]
    for data in (output.get("data", {}) for output in kept):
        if "text/html" in data:
            data["text/html"] = FORM_NOTE.sub("", data["text/html"])
    drawn = [output for output in kept if "image/png" in output.get("data", {})]
    yield new_code_cell(source, outputs=[output for output in kept if output not in drawn])
    for output in drawn:
        image = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"])))
        url = f"{pictures.name}/{images.save(image, pictures)}"
        yield _html(markup.picture(url, image.size, output.data.get("text/plain", "")))


def _html(html: str) -> NotebookNode:
    return new_markdown_cell(f"``````{{raw}} html\n{html}\n``````")
