"""Deeper sections are folded until the reader, or a link, opens them."""

import json

from playwright.sync_api import expect

COIN = "04_coin_uncertainty.html"


def test_the_core_is_in_view_and_a_heading_opens_its_own_section(visit):
    page = visit(COIN).page
    expect(page.locator("#what-to-remember")).to_be_visible()
    first, second, *_ = page.locator("details.deeper").all()
    expect(first.locator(".live")).to_be_hidden()
    first.locator("h2").click(position={"x": 5, "y": 10})
    expect(first.locator(".live")).to_be_visible()
    expect(second.locator("p").first).to_be_hidden()


def test_the_table_of_contents_opens_a_section_each_time(visit):
    page = visit(COIN).page
    section = page.locator("details.deeper").last
    anchor = section.locator("h2").get_attribute("id")
    link = page.locator(f".bd-sidebar-secondary a[href='#{anchor}']")
    for _ in range(2):
        link.click()
        expect(section.locator("p").first).to_be_in_viewport()
        section.evaluate("e => e.open = false")


def test_an_address_opens_the_section_of_its_heading_figure_or_preset(visit):
    section = visit(COIN).page.locator("details.deeper").last
    for target in ("h2", ".live-figure", "a[id^=set-]"):
        anchor = section.locator(target).first.get_attribute("id")
        page = visit(f"{COIN}#{anchor}").page
        expect(page.locator(f"#{anchor}:not(a), .live-figure:has(> #{anchor})")).to_be_in_viewport()
        expect(page.locator("details.deeper[open]")).to_have_count(1)
    state = json.loads(page.locator(f":has(> #{anchor})").get_attribute("data-files"))["presets"][0]
    figure = page.locator("details.deeper[open] .live")
    expect(figure).to_have_attribute("data-shown", ",".join(map(str, state)))


def test_a_questions_options_look_unlike_other_folds(visit):
    page = visit("00_welcome.html").page
    marker = "e => [getComputedStyle(e).display, getComputedStyle(e, '::before').content]"
    option = page.locator("details:has(> blockquote) > summary").first
    assert page.locator("details.help > summary").first.evaluate(marker) == ["list-item", "none"]
    assert "○" in option.evaluate(marker)[1]
    option.click()
    assert "●" in option.evaluate(marker)[1]
