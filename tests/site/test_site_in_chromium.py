"""The built site, as a reader meets it."""

import json
import re
import zipfile
from functools import cache
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.site.conftest import BUILT, SUB_PATH
from tools.lessons import NOTEBOOKS, lesson_names, tags
from tools.site.places import SITE, megabytes

LESSONS = lesson_names()
REFERENCE = sorted(path.stem for path in NOTEBOOKS.glob("*.md"))
PAGES = ["index", *LESSONS, *REFERENCE]
COIN = "04_coin_uncertainty.html"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def tagged(name, tag):
    cells = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4).cells
    return sum(tag in tags(cell) for cell in cells)


def test_the_site_is_under_150_megabytes(address):
    assert megabytes(SITE) < 150


@pytest.mark.parametrize("name", PAGES)
def test_links_and_frames_exist(name):
    path = SITE / f"{name}.html"
    page = parsed(path)
    for element in page.select("[href], [src]"):
        url = urlsplit(element.get("href", element.get("src")))
        if url.scheme or url.netloc:
            assert element.name == "a", element
            continue
        target = SITE / unquote(url.path) if url.path else path
        assert target.is_file(), element
        assert not url.fragment or parsed(target).find(id=unquote(url.fragment)), element
    for figure in page.select(".live-figure"):
        folder = SITE / json.loads(figure["data-files"])["folder"]
        for frame in json.loads((folder / "frames.json").read_text()):
            assert frame["file"] is None or (folder / frame["file"]).is_file()
    listed = {link["href"] for link in page.select(".bd-docs-nav a")}
    assert {f"{other}.html" for other in ("index", *BUILT, *REFERENCE) if other != name} <= listed


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_whole(visit, name):
    tab = visit(f"{name}.html")
    page = tab.page
    assert not [url for url in tab.requests if url.endswith("frames.json")]
    assert page.locator("mjx-merror, .math:not(:has(mjx-container))").count() == 0
    prose = page.evaluate(
        """() => {
            const copy = document.querySelector('article').cloneNode(true);
            const notProse = 'pre, code, textarea, .math, .cell, .live';
            copy.querySelectorAll(notProse).forEach(e => e.remove());
            return copy.textContent;
        }"""
    )
    assert not re.findall(r".{0,30}(?:\$|\\[a-z]{2}|\*\*|\]\().{0,30}", prose)
    assert not re.findall(r"Make it live|Shift\+Enter|▸|web:", prose)
    assert not re.search(
        "Not tried yet|saved (picture|view)|Make it live",
        "".join(page.locator(".cell_output, .live").all_text_contents()),
    )
    page.evaluate(
        """() => Promise.all([...document.querySelectorAll('article img')].map(image => {
            image.loading = 'eager';
            return image.decode();
        }))"""
    )
    assert (
        page.locator("article img:is(:not([alt]), [alt='']):not([role=img][aria-label] *)").count()
        == 0
    )

    figures = page.locator(".live").all()
    if name in LESSONS:
        assert len(figures) == tagged(name, "live")
        assert page.locator("summary", has_text="One solution").count() == tagged(name, "exercise")
        assert page.locator("details.deeper:not([open])").count() == tagged(name, "deeper")


@pytest.mark.parametrize("name", PAGES)
def test_a_phone_does_not_scroll_sideways(visit, name):
    page = visit(f"{name}.html", width=360).page
    page.evaluate("document.querySelectorAll('article details').forEach(e => e.open = true)")
    for box in ("html", ".bd-article-container"):
        assert page.locator(box).evaluate("e => e.scrollWidth - e.clientWidth") <= 0, box


def test_the_keyboard_reaches_sliders_answers_and_hints(visit):
    page = visit("00_welcome.html").page

    def tab_to(selector):
        for _ in range(200):
            if page.locator(".cm-focused").count():
                page.keyboard.press("Escape")
            page.keyboard.press("Tab")
            if page.evaluate("s => document.activeElement.matches(s)", selector):
                assert (
                    page.evaluate("getComputedStyle(document.activeElement).outlineStyle") != "none"
                )
                return
        pytest.fail(f"Tab never reaches {selector}")

    tab_to(".live [type=range]")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".live").first).to_have_attribute("data-rests", re.compile(r"\d"))
    for fold in ("article details:not(.help)", "details.help"):
        inside = page.locator(f"{fold} > :not(summary)").first
        expect(inside).to_be_hidden()
        tab_to(f"{fold} > summary")
        page.keyboard.press("Enter")
        expect(inside).to_be_visible()


def test_dark_mode_follows_the_system(visit):
    page = visit(COIN, color_scheme="dark").page

    def brightness(selector, part):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{part}")
        return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3

    assert brightness("body", "backgroundColor") < 60
    for text in (
        ".live-caption",
        ".live button",
        "article td",
        "mjx-container",
        "article summary",
    ):
        assert brightness(text, "color") > 150, text


@pytest.mark.parametrize("name", LESSONS)
def test_a_first_view_is_under_two_megabytes(visit, name):
    """As stored, without the compression that most servers add."""
    tab = visit(f"{name}.html", width=360)
    tab.page.wait_for_load_state("networkidle")
    files = {SITE / urlsplit(url).path.removeprefix(SUB_PATH) for url in tab.requests}
    assert sum(file.stat().st_size for file in files) < 2e6
    assert not [file for file in files if "pyodide" in file.name]


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_offers_its_notebook(name):
    link = parsed(SITE / f"{name}.html").select_one(".edition a[download]")
    assert (SITE / link["href"]).read_bytes() == (NOTEBOOKS / f"{name}.ipynb").read_bytes()


def test_the_landing_page_offers_the_package_that_its_command_names():
    page = parsed(SITE / "index.html")
    wheel = SITE / page.select_one("a[href$='.whl']")["href"]
    assert f"pip install {wheel.name}\npool-ring" in page.select_one("pre").text
    with zipfile.ZipFile(wheel) as package:
        assert {f"pool_ring/notebooks/{name}.ipynb" for name in LESSONS} <= set(package.namelist())


def test_the_menus_of_a_phone_close_after_a_choice(visit):
    page = visit("index.html", width=360, has_touch=True).page
    page.locator(".primary-toggle:visible").tap()
    page.locator(f"dialog[open] a[href='{COIN}']").tap()
    page.wait_for_url(f"**/{COIN}")
    page.locator(".secondary-toggle:visible").tap()
    page.locator("dialog[open] a[href='#what-to-remember']").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#what-to-remember")).to_be_in_viewport()


def search(visit, words):
    page = visit("index.html").page
    page.keyboard.press("Control+k")
    page.keyboard.type(words)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?*")
    expect(page.locator(".pagefind-ui__result-excerpt").first).to_be_visible()
    return page


@pytest.mark.parametrize("place", ["section:has(> h2)", "details.deeper"])
def test_search_goes_to_the_section_and_marks_the_words(visit, place):
    article = parsed(SITE / COIN).article
    section = article.select(place)[1]
    prose = " ".join(paragraph.text for paragraph in section.find_all("p", recursive=False))
    word = next(w for w in re.findall(r" ([a-z]{8,}) ", prose) if article.text.count(w[:5]) == 1)
    for link in (f"[href$='#{section.h2['id']}']", ":not([href*='#'])"):
        page = search(visit, word)
        assert not re.search(r"\\[a-z(]|\$", page.locator("#results").inner_text())
        page.locator(f"#results a[href*='{COIN}']{link}").click()
        expect(page.locator("article mark", has_text=word)).to_be_in_viewport()


def test_search_for_r_hat_finds_only_pages_that_say_it(visit):
    page = search(visit, "R-hat")
    saying = [name for name in BUILT + REFERENCE if "R-hat" in parsed(SITE / f"{name}.html").text]
    found = int(page.locator(".pagefind-ui__message").inner_text().split()[0])
    assert 0 < found <= len(saying)


def test_formulas_that_hold_the_word_searched_for_are_still_set(visit):
    page = search(visit, "ELBO")
    page.locator("#results a[href*='07_variational_inference']").first.click()
    expect(page.locator("article mark").first).to_be_attached()
    page.evaluate("async () => { await MathJax.startup.promise }")
    assert page.locator(".math:not(:has(mjx-container)), .math mark").count() == 0


def test_back_returns_to_the_latest_search(visit):
    page = search(visit, "conjugate")
    page.locator("#results input").fill("ELBO")
    expect(page.locator(".pagefind-ui__message")).to_contain_text("ELBO")
    page.locator("#results a[href*='found=elbo' i]").first.click()
    page.wait_for_url("**found=*")
    page.go_back()
    expect(page.locator(".pagefind-ui__message")).to_contain_text("ELBO")


@pytest.mark.parametrize("term", ["Conjugate", "Credible interval"])
@pytest.mark.parametrize("link", [":not([href*='#'])", "[href*='#']:has-text('{term}')"])
def test_a_glossary_result_lands_on_its_term(visit, term, link):
    page = visit(f"search.html?q={term}", width=360).page
    page.locator(f"#results a[href*='glossary.html']{link.format(term=term)}").first.click()
    entry = page.locator("article :is(h4, strong)", has_text=re.compile(f"^{term}")).first
    expect(entry).to_be_in_viewport()
