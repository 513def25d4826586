"""Drive a private JupyterLab in Chromium, as a reader would."""

import contextlib
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

PATIENCE_MS = 180_000
THUMB = 16  # the width of a slider's handle, in pixels
QUIET_CHROMIUM = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@dataclass
class Server:
    url: str
    token: str
    folder: Path


def stop(server: subprocess.Popen[Any]) -> None:
    """Jupyter sometimes stops its kernels and then waits for ever on an idle thread."""
    server.terminate()
    with contextlib.suppress(subprocess.TimeoutExpired):
        server.wait(timeout=30)
    server.kill()
    server.wait()


@contextlib.contextmanager
def jupyter(windowing: str = "none", theme: str = "JupyterLab Light") -> Iterator[Server]:
    """A server on loopback, as a newcomer has it: a fresh copy and an empty Jupyter data folder.

    Readers have the "default" windowing; with "none" every cell is always laid out.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home = Path(scratch)
        folder = home / "course"
        settings: dict[str, dict[str, Any]] = {
            "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
            "apputils-extension/themes": {"theme": theme},
            "notebook-extension/tracker": {}
            if windowing == "default"
            else {"windowingMode": windowing},
        }
        for plugin, values in settings.items():
            path = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        token = secrets.token_hex(16)
        command = [
            *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"),
            *("--ip=127.0.0.1", "--port=0", f"--ServerApp.root_dir={folder}"),
            "--LabApp.expose_app_in_browser=True",
            "--JupyterNotebookApp.expose_app_in_browser=True",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ]
        places = {
            f"JUPYTER_{kind}_DIR": str(home / kind.lower())
            for kind in ("CONFIG", "RUNTIME", "DATA")
        }
        environment = {
            **os.environ,
            **places,
            "JUPYTER_TOKEN": token,
            "IPYTHONDIR": str(home / "ipython"),
        }
        copy = [sys.executable, "-m", "pool_ring", str(folder), "--no-launch"]
        subprocess.run(copy, env=environment, check=True, capture_output=True)
        with (home / "log").open("w") as log:
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
        try:
            yield Server(_address(home, process), token, folder)
        finally:
            stop(process)


def _address(home: Path, process: subprocess.Popen[bytes]) -> str:
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log").read_text():
            # The server may still be writing the file that names its port.
            with contextlib.suppress(StopIteration, json.JSONDecodeError):
                about = json.loads(next((home / "runtime").glob("jpserver-*.json")).read_text())
                return f"http://127.0.0.1:{about['port']}"
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")


@contextlib.contextmanager
def chromium(*flags: str) -> Iterator[Browser]:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        raise SystemExit("Chromium is not on PATH. Install it, or set CHROMIUM to its location.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[*QUIET_CHROMIUM, *flags])


def middle(element: Locator) -> tuple[float, float]:
    box = element.bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class OpenNotebook:
    """A notebook in a browser tab. Leaving the `with` block stops its kernel."""

    PANEL = "window.jupyterapp?.shell.currentWidget"

    def __init__(
        self,
        browser: Browser,
        server: Server,
        name: str,
        *,
        width: int = 1280,
        height: int = 900,
        density: int = 1,
        touch: bool = False,
        app: str = "lab",
    ) -> None:
        self.page: Page = browser.new_page(
            viewport={"width": width, "height": height},
            device_scale_factor=density,
            has_touch=touch,
        )
        self.page.set_default_timeout(PATIENCE_MS)
        route = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
        self.page.goto(f"{server.url}/{route}/{name}.ipynb?token={server.token}")
        self.wait_for_kernel()

    def __enter__(self) -> "OpenNotebook":
        return self

    def __exit__(self, *_: object) -> None:
        self.page.evaluate(f"{self.PANEL}.sessionContext.shutdown()")
        self.page.context.close()

    def wait_for_kernel(self) -> None:
        self.page.wait_for_function(
            f"{self.PANEL}?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")

    def command(self, name: str) -> None:
        self.page.evaluate("async name => { await window.jupyterapp.commands.execute(name) }", name)

    def evaluate(self, expression: str) -> str:
        """The repr of a Python expression, once the kernel has finished what it was given."""
        ask = f"""async value => (await {self.PANEL}.sessionContext.session.kernel.requestExecute(
            {{code: '', silent: true, user_expressions: {{value}}}}
        ).done).content.user_expressions.value"""
        reply = self.page.evaluate(ask, expression)
        if reply["status"] != "ok":
            raise RuntimeError(f"{expression} raised {reply['ename']}: {reply['evalue']}")
        return reply["data"]["text/plain"]

    def open_deeper_sections(self) -> None:
        self.command("notebook:expand-all-headings")

    def run_all(self) -> None:
        """With the deeper sections open, so that every figure can be reached."""
        self.open_deeper_sections()
        self.command("notebook:run-all-cells")
        self.wait_for_kernel()
        self.page.wait_for_function("!document.body.textContent.includes('Loading widget...')")

    @property
    def figures(self) -> list[Locator]:
        return self.page.locator(".live-figure").all()

    def centre(self, element: Locator) -> None:
        for _ in range(2):  # cells that come into view can change height
            element.evaluate("e => e.scrollIntoView({block: 'center'})")
            self.page.wait_for_timeout(150)

    def drag(self, slider: Locator, to: float, moves: int = 4) -> None:
        """Take a slider's handle with the mouse and carry it to a share of its track."""
        rail = slider.bounding_box()
        assert rail
        share = slider.evaluate("e => e.value / e.max")
        y = rail["y"] + rail["height"] / 2
        left, length = rail["x"] + THUMB / 2, rail["width"] - THUMB
        self.page.mouse.move(left + share * length, y)
        self.page.mouse.down()
        self.page.mouse.move(left + to * length, y, steps=moves)
        self.page.mouse.up()

    def wait_until_sharp(self, figure: Locator) -> None:
        """Until it shows the kernel's own frame of the controls' setting."""
        self.page.wait_for_timeout(100)
        self.wait_for_kernel()
        figure.locator(".live[data-rests]:not(.live-behind)").wait_for(state="attached")
