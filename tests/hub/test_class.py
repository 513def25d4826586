"""Each learner on the hub has their own copy, live sliders and their own progress."""

import subprocess

import nbformat
from playwright.sync_api import expect
from traitlets.config import PyFileConfigLoader

from helpers.exercises import read_progress
from pool_ring.lessons.welcome.exercises import ill_after_negative as exercise
from tools.browser import PATIENCE_MS
from tools.lessons import NOTEBOOKS, ROOT

WELCOME = "00_welcome"


def answer_and_save(learner):
    learner.page.evaluate(
        f"""([start, answer]) => [...{learner.PANEL}.model.cells]
            .find(cell => cell.type === 'code' && cell.sharedModel.source.includes(start))
            .sharedModel.setSource(answer)""",
        [f"def {exercise.name}(", exercise.answer_source],
    )
    learner.run_all()
    learner.command("docmanager:save")


def saved_answer(learner):
    cells = nbformat.read(learner.copy / f"{WELCOME}.ipynb", as_version=4).cells
    return next(cell.source for cell in cells if f"def {exercise.name}(" in cell.source)


def drag_the_first_slider(learner, to):
    """Returns what the figure then says. Only the kernel can change its caption."""
    figure = learner.figures[0]
    slider = figure.locator("[type=range]").first
    caption = figure.locator(".live-caption")
    before = caption.text_content()
    learner.centre(slider)
    learner.drag(slider, to)
    expect(caption).not_to_have_text(before, timeout=PATIENCE_MS)
    learner.wait_until_sharp(figure)
    return caption.text_content()


def test_two_learners_work_side_by_side(log_in, hub, tmp_path):
    with log_in("first") as first, log_in("second") as second:
        for learner in (first, second):
            lessons = {path.name for path in learner.copy.glob("*.ipynb")}
            assert lessons == {path.name for path in NOTEBOOKS.glob("*.ipynb")}
            learner.open(WELCOME)
        answer_and_save(first)
        second.run_all()
        second.command("docmanager:save")
        assert saved_answer(first) == exercise.answer_source != saved_answer(second)

        for learner, solved, status in ((first, 1, "right"), (second, 0, "untried")):
            overview = learner.page.locator(".course-progress")
            expect(overview).to_contain_text(f"whole course: {solved} of", timeout=PATIENCE_MS)
            assert read_progress(learner.copy)["welcome"][exercise.name] == status

        said_to_first = drag_the_first_slider(first, 1.0)
        assert drag_the_first_slider(second, 0.0) != said_to_first
        assert first.figures[0].locator(".live-caption").text_content() == said_to_first
        first.page.screenshot(path=tmp_path / "first.png")

        assert first.evaluate("__import__('os').environ['OPENBLAS_NUM_THREADS']") == "'1'"
        assert "Culling kernels with idle durations > 3600 seconds" in hub.log


def test_a_returning_learner_keeps_their_work_and_gets_what_is_missing(log_in):
    with log_in("returning") as learner:
        learner.open(WELCOME)
        answer_and_save(learner)
    (learner.copy / "04_coin_uncertainty.ipynb").unlink()
    with log_in("returning") as learner:
        expect(learner.listed("04_coin_uncertainty.ipynb")).to_be_visible()
        assert saved_answer(learner) == exercise.answer_source
        assert read_progress(learner.copy)["welcome"][exercise.name] == "right"


def test_a_new_learners_notebook_opens_trusted(log_in):
    with log_in("new") as learner:
        address = f"{learner.url}/api/contents/pool-ring-course/{WELCOME}.ipynb"
        cells = learner.page.evaluate(
            """async address => {
                const {token} = JSON.parse(document.getElementById('jupyter-config-data').text);
                const reply = await fetch(address, {headers: {Authorization: `token ${token}`}});
                return (await reply.json()).content.cells;
            }""",
            address,
        )
    assert {cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code"} == {True}


def test_git_ignores_whatever_the_hub_writes_where_it_is_started(hub):
    written = {path.name for path in hub.folder.iterdir()} - {"log", "homes"}
    assert "jupyterhub_cookie_secret" in written
    ignored = subprocess.check_output(["git", "check-ignore", *written], cwd=ROOT, text=True)
    assert set(ignored.split()) == written


def test_the_shipped_configuration_uses_real_accounts_and_stays_on_loopback():
    config = PyFileConfigLoader("jupyterhub_config.py", str(ROOT / "hub")).load_config()
    assert config.JupyterHub.authenticator_class == "pam"
    assert config.PAMAuthenticator == {"allowed_groups": {"pool-ring"}}
    assert "Authenticator" not in config
    assert "spawner_class" not in config.JupyterHub  # the default runs each learner as themselves
    assert config.JupyterHub.bind_url.startswith("http://127.0.0.1:")
