"""The web edition's live figures, as a reader moves them."""

import base64
import io
import json
import re
from functools import reduce

import nbformat
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from helpers._text import as_html
from helpers.figures._markup import anchor
from tests.site.conftest import unfold
from tools.lessons import NOTEBOOKS, lesson_names, run_lesson
from tools.site.places import SITE

COIN = "04_coin_uncertainty.html"
PHONE = {"width": 360, "has_touch": True, "is_mobile": True}
every_lesson = pytest.mark.parametrize("name", lesson_names())


def figures(page):
    unfold(page)
    expect(page.locator(".live fieldset[disabled]")).to_have_count(0)
    return page.locator(".live-figure").all()


def settings(figure):
    files = json.loads(figure.get_attribute("data-files"))
    layout = json.loads(figure.locator(".live").get_attribute("data-layout"))
    return {
        **layout,
        **files,
        "rings": files["opening"]["rings"],
        "opening": files["opening"]["state"],
    }


def frames_of(figure):
    frames = json.loads((SITE / settings(figure)["folder"] / "frames.json").read_text())
    return {tuple(frame["state"]): frame for frame in frames}


def settled(figure):
    """The controls' state, once the picture and caption are theirs."""
    shown = figure.page.wait_for_function(
        """e => {
            const state = e.dataset.rests?.split(',').map(Number);
            const position = row => row.querySelector('input')?.value
                ?? row.querySelector('select')?.selectedIndex
                ?? [...row.querySelectorAll('button')].findIndex(b => b.ariaPressed === 'true');
            const rows = [...e.querySelectorAll('.live-control')];
            return state?.every((at, i) => Math.abs(at - position(rows[i])) <= 0.5) && state;
        }""",
        arg=figure.locator(".live").element_handle(),
    )
    return tuple(shown.json_value())


def move_to_an_end(row, position):
    if row.locator("[type=range]").count():
        row.locator("input").press("End" if position else "Home")
    elif row.locator("select").count():
        row.locator("select").select_option(index=position)
    else:
        row.locator("button").nth(position).click()


def assert_shows(figure, frame):
    """The canvas holds the frame's file over the background, and the words are the frame's."""
    about = settings(figure)
    sliding = [i for i, control in enumerate(about["controls"]) if control["kind"] == "slider"]
    expect(figure.locator(".live-reading")).to_have_text([frame["readings"][i] for i in sliding])
    if not about["background"]:
        return
    files = filter(None, (about["background"], frame["file"]))
    layers = (Image.open(SITE / about["folder"] / file).convert("RGBA") for file in files)
    wanted = np.asarray(reduce(Image.alpha_composite, layers), int)
    url = figure.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    drawn = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("RGBA")
    assert np.abs(np.asarray(drawn, int) - wanted).mean() < 0.05  # decoders round differently


def centre(element):
    element.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")
    box = element.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(page, start, end):
    """With a finger, so that the browser itself decides whether this scrolls."""
    session = page.context.new_cdp_session(page)
    for step in range(11):
        x, y = (a + (b - a) * step / 10 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@every_lesson
def test_each_control_moves_and_leaves_the_others_where_they_are(visit, name):
    tab = visit(f"{name}.html")
    assert not [url for url in tab.requests if url.endswith("frames.json")]
    for figure in figures(tab.page):
        frames, state = frames_of(figure), settings(figure)["opening"]
        for i, row in enumerate(figure.locator(".live-control").all()):
            last = settings(figure)["stops"][i][-1]
            if not last:
                continue
            state[i] = 0 if state[i] == last else last
            move_to_an_end(row, state[i])
            assert settled(figure) == tuple(state)
        assert_shows(figure, frames[tuple(state)])


@every_lesson
def test_every_slider_is_fine_from_the_opening_state_and_from_each_preset(visit, name):
    for figure in figures(visit(f"{name}.html").page):
        about, states = settings(figure), np.array(list(frames_of(figure)))
        for start in (about["opening"], *about["presets"]):
            for i, control in enumerate(about["controls"]):
                line = np.delete(states == start, i, axis=1).all(axis=1)
                assert line.sum() >= min(25, control["size"]), (about["alt"], start, i)


@every_lesson
def test_each_preset_shows_the_caption_of_the_notebook(visit, name):
    """The lessons' own tests hold those captions to the text."""
    page = visit(f"{name}.html").page
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    for figure, live in zip(figures(page), run_lesson(name, notebook).live, strict=True):
        opening = live.values
        presets = zip(live.presets.items(), settings(figure)["presets"], strict=True)
        for (text, values), state in presets:
            links = page.locator(f"a[href='{anchor(text)}']:visible")
            button = figure.get_by_role("button", name=text, exact=True)
            (links.first if links.count() else button.last).click()
            assert settled(figure) == tuple(state)
            caption = as_html(live.set(**opening | values).caption)
            words = page.evaluate(
                "html => Object.assign(document.createElement('p'), {innerHTML: html}).textContent",
                caption,
            )
            assert figure.locator(".live-caption").text_content() == words


@every_lesson
def test_each_ring_goes_to_the_frame_under_the_pointer(visit, name):
    page = visit(f"{name}.html").page
    for figure in figures(page):
        frames, about = frames_of(figure), settings(figure)
        for index, handle in enumerate(about["handles"]):
            free = handle["controls"]
            figure.get_by_role("button", name="Reset", exact=True).click()
            opening, ring = settled(figure), about["rings"][index]
            if not ring:
                continue
            places = [
                frame["rings"][index]["at"]
                for state, frame in frames.items()
                if frame["rings"][index]
                and all(
                    at in about["stops"][i] if i in free else at == opening[i]
                    for i, at in enumerate(state)
                )
            ]
            goal = max(places, key=lambda at: sum(map(abs, map(float.__sub__, at, ring["at"]))))
            page.mouse.move(*centre(figure.locator(".live-handle").nth(index)))
            box = figure.locator(".live-picture").bounding_box()
            page.mouse.down()
            page.mouse.move(
                box["x"] + goal[0] * box["width"], box["y"] + goal[1] * box["height"], steps=4
            )
            page.mouse.up()
            expect(figure.locator(".live")).not_to_have_attribute(
                "data-shown", ",".join(map(str, opening))
            )
            reached = frames[settled(figure)]["rings"][index]
            for axis in (axis for axis in (0, 1) if handle["axes"][axis]):
                assert reached["at"][axis] == pytest.approx(goal[axis], abs=0.02)


def test_frames_load_only_when_needed(visit):
    tab = visit(COIN)
    first, *_, last = figures(tab.page)

    def loaded(figure):
        return [url for url in tab.requests if settings(figure)["folder"] + "/" in url]

    assert len(loaded(first)) <= 1 and not loaded(last)
    first.locator("[type=range]").first.press("ArrowRight")
    settled(first)
    control = settings(first)["controls"][0]
    assert len(loaded(first)) <= control["size"] + 3  # the list, the background, and one slider's
    assert not loaded(last)


def test_an_arrow_key_goes_to_the_next_frame_and_a_control_that_must_give_way_is_named(visit):
    figure = figures(visit("00_welcome.html").page)[1]
    about = settings(figure)
    first, second, *_ = figure.locator("[type=range]").all()
    at, *others = about["opening"]
    while at in about["stops"][0]:
        first.press("ArrowRight")
        at += 1
        assert settled(figure) == (at, *others)
    expect(figure.locator(".live-notice")).to_be_empty()
    second.press("ArrowRight")
    state = settled(figure)
    assert state[0] == min(about["stops"][0], key=lambda stop: abs(stop - at))
    assert state[1] == min(
        s[1] for s in frames_of(figure) if s[::2] == state[::2] and s[1] > others[0]
    )
    expect(figure.locator(".live-notice")).to_contain_text(about["controls"][0]["label"])


def test_a_width_ring_widens_when_pulled_up_and_to_the_right(visit):
    page = visit("07_variational_inference.html").page
    figure = figures(page)[0]
    x, y = centre(figure.locator(".live-handle").nth(1))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 60, y - 60, steps=6)
    page.mouse.up()
    mean, sd = settings(figure)["opening"]
    state = settled(figure)
    assert state[0] == mean and state[1] > sd


def test_play_runs_pauses_and_starts_again_from_the_end(visit):
    page = visit(COIN).page
    figure = next(figure for figure in figures(page) if settings(figure)["play"])
    control = settings(figure)["play"]["control"]
    figure.locator(".live-control").nth(control).locator("input").press("End")
    end = settled(figure)[control]
    figure.get_by_role("button", name="Play").click()
    page.wait_for_function(
        "([e, i, end]) => (at => at > 1 && at < end)(Number(e.dataset.shown.split(',')[i]))",
        arg=[figure.locator(".live").element_handle(), control, end],
    )
    figure.get_by_role("button", name="Stop").click()
    paused = settled(figure)[control]
    figure.get_by_role("button", name="Back").click()
    assert settled(figure)[control] < paused


def test_a_slow_frame_is_marked_as_loading(visit):
    page = visit(COIN).page
    figure = figures(page)[0]
    centre(figure)
    held, background = [], settings(figure)["background"]

    def hold(route):
        if route.request.url.endswith(background):
            route.continue_()
        else:
            held.append(route)

    page.route("**/frames/**/*.webp", hold)
    figure.locator("[type=range]").first.press("End")
    expect(figure.locator(".live-caption")).to_have_css("opacity", "0.3")
    expect(figure.get_by_text("Loading…")).to_be_visible()
    page.route("**/frames/**/*.webp", lambda route: route.continue_())
    for route in held:
        route.continue_()
    settled(figure)
    expect(figure.locator(".live-caption")).to_have_css("opacity", "1")


def test_a_failed_request_is_reported_and_tried_again(visit):
    page = visit(COIN).page
    figure = figures(page)[0]
    slider = figure.locator("[type=range]").first
    page.route("**/frames.json", lambda route: route.abort(), times=1)
    slider.press("ArrowRight")
    expect(figure.locator(".live-notice")).to_contain_text("could not be loaded")
    slider.press("ArrowRight")
    settled(figure)
    expect(figure.locator(".live-notice")).to_be_empty()


def test_back_and_a_link_keep_a_setting(visit):
    page = visit(COIN).page
    figure = figures(page)[1]
    figure.locator("[type=range]").first.press("End")
    state = settled(figure)
    page.locator(".bd-docs-nav a[href='00_welcome.html']").click()
    page.wait_for_url("**/00_welcome.html")
    page.go_back()
    assert settled(figures(page)[1]) == state

    linked = figures(visit(page.url[page.url.index(COIN) :]).page)[1]
    assert settled(linked) == state
    expect(linked).to_be_in_viewport()
    linked.get_by_role("button", name="Reset", exact=True).click()
    expect(linked.page).to_have_url(re.compile(rf"{COIN}#figure-2$"))


def test_back_and_forward_within_a_lesson_move_the_figure(visit):
    page = visit(COIN).page
    figure = figures(page)[1]
    page.locator(".bd-sidebar-secondary a[href='#what-to-remember']").click()
    figure.locator("[type=range]").first.press("End")
    moved = settled(figure)
    page.wait_for_url("**figure-2=*")
    for go, state in ((page.go_back, settings(figure)["opening"]), (page.go_forward, moved)):
        go()
        expect(figure.locator(".live")).to_have_attribute("data-shown", ",".join(map(str, state)))
        assert settled(figure) == tuple(state)


def test_a_mistyped_address_leaves_the_figure_working(visit):
    figure = figures(visit(f"{COIN}?figure-1=<b>.x").page)[0]
    figure.locator("[type=range]").first.press("End")
    assert settled(figure) != tuple(settings(figure)["opening"])


def test_a_finger_scrolls_across_a_slider_and_drags_along_it(visit):
    page = visit(COIN, **PHONE).page
    figure = figures(page)[0]
    slider = figure.locator("[type=range]").first
    opening, (x, y) = slider.input_value(), centre(slider)
    top = page.evaluate("scrollY")
    swipe(page, (x + 100, y), (x + 104, y - 150))
    page.wait_for_function("top => scrollY > top", arg=top)
    assert slider.input_value() == opening

    page = visit(COIN, **PHONE).page  # the first may still be gliding
    figure = figures(page)[0]
    slider = figure.locator("[type=range]").first
    x, y = centre(slider)
    swipe(page, (x, y), (355, y + 4))
    expect(slider).to_have_value(slider.get_attribute("max"))


def test_a_finger_drags_a_ring(visit):
    page = visit(COIN, **PHONE).page
    figure = next(figure for figure in figures(page) if settings(figure)["handles"])
    ring = figure.locator(".live-handle").first
    x, y = centre(ring)
    swipe(page, (x, y), (x - 40, y - 30))
    assert settled(figure) != tuple(settings(figure)["opening"])
    box = ring.bounding_box()
    assert box["y"] + box["height"] / 2 < y - 15  # this ring moves up and down


@every_lesson
def test_no_caption_is_cut_off_on_a_phone(visit, name):
    for figure in figures(visit(f"{name}.html", **PHONE).page):
        for part in figure.locator(".live-caption, .live-caption div").all():
            assert part.evaluate("e => e.scrollWidth - e.clientWidth") <= 0
