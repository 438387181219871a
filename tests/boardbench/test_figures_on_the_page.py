"""Figures in a real browser: on a desktop, on a phone, in print, and without JavaScript."""

import shutil
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from boardbench.config.figure_settings import FigureSettings
from boardbench.figures.figure import PAGE, render
from boardbench.figures.panels import panel_figure
from tests.known import ROOT
from tests.made_up_figures import figure_of, styles_of, three_sizes

ODD = '<img src=x onerror=alert(1)> "&amp;'
SET = "my set/é#"
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
TEMPLATES = ROOT / "workflow" / "boardbench" / "report" / "templates"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A page with the report's own style and script, and some figures."""
    folder = tmp_path_factory.mktemp("figures")
    for name in ("style.css", "figures.css", "figures.js"):
        shutil.copy(TEMPLATES / name, folder)
    section = three_sizes(("a", "b", ODD), set=SET)
    styles = styles_of(section)
    figures = {
        "line": figure_of(section, y="expanded", title=ODD),
        "scatter": figure_of(section, "scatter", metric="expanded", y="b"),
        "cactus": figure_of(section, "cactus"),
    }
    figures["panels"] = panel_figure(dict.fromkeys("pq", (figures["scatter"], styles)))
    parts = [
        f'<figure id="{name}">{render(figure, styles, FigureSettings(), [PAGE])[PAGE].decode()}'
        f'<figcaption><a href="#{name}">after</a></figcaption></figure>'
        for name, figure in figures.items()
    ]
    (folder / "index.html").write_text(
        '<!doctype html><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<link rel="stylesheet" href="style.css"><link rel="stylesheet" href="figures.css">'
        f'<script defer src="figures.js"></script><main>{"".join(parts)}</main>',
        encoding="utf-8",
    )
    return folder


@pytest.fixture
def visit(browser, site):
    """Opens the page. An error, a pop-up or a request that leaves the folder fails the test."""
    opened = []
    faults = []

    def open_page(**options):
        opened.append(page := browser.new_page(**options))
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda r: r.url.startswith(site.as_uri()) or faults.append(r.url))
        page.goto((site / "index.html").as_uri())
        return page

    yield open_page
    for page in opened:
        page.close()
    assert faults == []


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drawn_marker(page, figure, series):
    """The last marker of a series in Matplotlib's own drawing, which the script does not place."""
    return page.locator(f'#{figure} [data-series="{series}"] use').last


def link_to(instance):
    return "#instance=" + quote(f"{SET} {instance}", safe="")


def shown_parts(page, figure, series):
    return page.locator(f'#{figure} [data-series="{series}"]:visible').count()


def test_pointing_at_a_marker_shows_its_value(visit):
    page = visit()
    page.mouse.move(*centre(drawn_marker(page, "line", 2)))
    tip = page.locator("#line .tip")
    rows = three_sizes().runs.query("solver == 'c' and size == '5x5'")
    assert tip.inner_text().splitlines()[:3] == [
        ODD,
        "Board size (squares a side): 5",
        f"Expanded: {rows.expanded.median():,.0f}",
    ]
    assert page.locator("img").count() == 0
    page.mouse.move(0, 0)
    expect(tip).to_be_hidden()


def test_a_step_curve_shows_its_values(visit):
    page = visit()
    page.mouse.move(*centre(drawn_marker(page, "cactus", 0)))
    expect(page.locator("#cactus .tip")).to_contain_text(" of 36")


def test_a_click_in_a_scatter_opens_the_instance(visit):
    page = visit()
    page.mouse.click(*centre(drawn_marker(page, "scatter", 2)))
    assert page.evaluate("location.hash") == link_to(511)
    assert page.locator("#panels svg a").count() == 0


def test_the_keyboard_reaches_every_point_but_needs_one_tab_to_pass_them(visit):
    page = visit()
    page.locator("#line figcaption a").focus()
    for _ in range(3 + 1):  # the legend's entries, and then the points
        page.keyboard.press("Tab")
    tip = page.locator("#scatter .tip")
    expect(tip).to_contain_text(f"Instance {SET} 300")
    for key, instance in (("ArrowRight", 301), ("End", 311), ("ArrowDown", 410), ("Home", 400)):
        page.keyboard.press(key)
        expect(tip).to_contain_text(f"Instance {SET} {instance}")
    page.keyboard.press("Escape")
    expect(tip).to_be_hidden()
    page.keyboard.press("Tab")
    expect(page.locator("#scatter figcaption a")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("location.hash") == link_to(400)


def test_the_legend_hides_a_solver_and_its_values(visit):
    page = visit()
    place = centre(drawn_marker(page, "line", 2))
    page.mouse.click(*centre(page.locator('#line [data-key="2"]').last))
    key = page.locator("#line").get_by_role("button", name=ODD)
    expect(key).to_have_attribute("aria-pressed", "false")
    assert shown_parts(page, "line", 2) == 0
    assert shown_parts(page, "line", 1) > 0
    assert shown_parts(page, "cactus", 2) > 0
    page.mouse.move(*place)
    expect(page.locator("#line .tip")).to_be_hidden()
    key.press("Space")
    assert shown_parts(page, "line", 2) > 0


def test_the_legend_of_panels_hides_a_series_in_all(visit):
    page = visit()
    page.locator("#panels").get_by_role("button", name="4×4").click()
    assert shown_parts(page, "panels", 1) == 0
    assert shown_parts(page, "panels", 0) >= 2


@pytest.mark.parametrize("second_tap", ["marker", "link"])
def test_on_a_phone_one_tap_shows_the_value_and_another_opens_the_instance(visit, second_tap):
    page = visit(**PHONE)
    place = centre(drawn_marker(page, "scatter", 2))
    page.touchscreen.tap(*place)
    tip = page.locator("#scatter .tip")
    expect(tip).to_contain_text(f"Instance {SET} 511")
    assert page.evaluate("location.hash") == ""
    box = tip.bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 390
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.touchscreen.tap(*(place if second_tap == "marker" else centre(tip.get_by_role("link"))))
    page.wait_for_url(lambda url: url.endswith(link_to(511)))


def test_on_a_phone_a_tap_hides_a_solver_or_a_tip(visit):
    page = visit(**PHONE)
    page.touchscreen.tap(*centre(drawn_marker(page, "line", 2)))
    expect(page.locator("#line .tip")).to_contain_text(ODD)
    page.touchscreen.tap(2, 400)
    expect(page.locator("#line .tip")).to_be_hidden()
    page.locator("#line").get_by_role("button", name="b", exact=True).tap()
    assert shown_parts(page, "line", 1) == 0


def test_a_printed_figure_is_whole_and_has_no_tip(visit):
    page = visit()
    page.emulate_media(media="print")
    untouched = page.locator("#line svg").screenshot()
    page.emulate_media(media="screen")
    page.locator("#line").get_by_role("button", name="b", exact=True).click()
    page.locator("#line .point").first.focus()
    expect(page.locator("#line .tip")).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator("#line .tip")).to_be_hidden()
    assert page.locator("#line svg").screenshot() == untouched


@pytest.mark.parametrize("options", [{}, PHONE], ids=["desktop", "phone"])
def test_without_javascript_the_picture_is_the_same(visit, options):
    plain = visit(java_script_enabled=False, **options)
    expect(plain.get_by_role("img", name=ODD)).to_be_visible()
    scripted = visit(**options)
    for name in ("line", "scatter"):
        pictures = [page.locator(f"#{name} svg").screenshot() for page in (plain, scripted)]
        assert pictures[0] == pictures[1]


def test_figures_keep_their_ids_and_styles_to_themselves(visit):
    page = visit()
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(one => one.id)")
    assert len(ids) == len(set(ids))
    assert page.locator("svg style, svg title").count() == 0
    assert page.evaluate(
        """[...document.querySelectorAll('use')].every(
            use => use.ownerSVGElement.querySelector(use.href.baseVal))"""
    )
