"""The report in a real browser, opened from a folder."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.workflow.conftest import ODD

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]

PHONE = {"viewport": {"width": 390, "height": 800}}


@pytest.fixture
def visit(browser):
    """Opens a page. An error, a pop-up or a request that leaves the folder fails the test."""
    opened = []
    faults = []

    def open_page(study, pattern, **options):
        [path] = (study.results / "report").glob(pattern)
        opened.append(page := browser.new_page(**options))
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda r: r.url.startswith(path.parent.as_uri()) or faults.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_page
    for page in opened:
        page.close()
    assert faults == []


def listing(visit, study, pattern, **options):
    page = visit(study, pattern, **options)
    page.click("#instances summary")
    return page


def column(page, number):
    return page.locator(f"#list tbody tr > :nth-child({number})").all_inner_texts()


def test_sorting_and_filtering(visit, twelve):
    page = listing(visit, twelve, "experiment-e.html")
    runs = twelve.runs()
    weak = runs[runs.solver == "astar+misplaced"]
    solved = weak.expanded[weak.status == "solved"].sort_values().map("{:,}".format).tolist()
    expect(page.locator("#tally")).to_have_text("Showing 50 of 60")
    page.click("#more")
    heading = page.locator("#list thead button").nth(3)
    heading.click()
    assert column(page, 4) == solved + ["node limit"] * (60 - len(solved))
    heading.click()
    assert column(page, 4)[-len(solved) :] == solved[::-1]
    page.select_option("#ending", "unanswered")
    assert set(column(page, 1)) == {f"s {name}" for name in runs.instance[runs.status != "solved"]}
    page.select_option("#ending", "any")
    page.fill("#search", "s 3")
    assert column(page, 1) == ["s 3"]
    page.fill("#search", "3x3 37")
    page.select_option("#metric", "path_length")
    assert column(page, 1) == ["s 37"]
    assert column(page, 4) == ["20"]


def test_playing_a_tile_solution_to_the_goal(visit, twelve):
    page = listing(visit, twelve, "experiment-e.html")
    page.get_by_role("button", name="s 1", exact=True).click()
    [board] = twelve.instances().query("instance == '1'").board
    tiles = page.locator("dialog svg text")
    assert tiles.all_text_contents() == [str(tile) for tile in board if tile]
    page.click("#next")
    expect(page.locator("#step")).to_contain_text(
        f"Step 1 of 8. Tile {twelve.runs().solution[0][0]} has"
    )
    page.click("#play")
    expect(page.locator("#step")).to_contain_text("Step 8 of 8. This is the goal.", timeout=30_000)
    assert tiles.all_text_contents() == list("12345678")
    page.click("#close")
    expect(page.locator("dialog")).to_have_count(0)


def test_playing_a_tour_and_queens(visit, smoke):
    page = listing(visit, smoke, "experiment-knight.html")
    assert column(page, 3) == ["0,0", "0,1", "1,1", "2,2"]
    assert set(column(page, 4)) == {"12345678"}
    page.get_by_role("button", name="tours 4").click()
    page.locator("dialog input").fill("24")
    assert len(set(page.locator("polyline").get_attribute("points").split())) == 25
    page.click("#close")
    page.get_by_role("button", name="tours 2").click()
    [reason] = smoke.runs().query("instance_set == 'tours' and instance == '2'").detail.unique()
    expect(page.locator("dialog")).to_contain_text(reason)

    page = listing(visit, smoke, "experiment-queens.html")
    page.get_by_role("button", name="boards 3").click()
    page.locator("dialog input").fill("8")
    expect(page.locator("dialog svg text")).to_have_count(8)


def test_faults_and_markup_stay_text(visit, awkward):
    front = visit(awkward, "index.html")
    expect(front.get_by_role("alert")).to_contain_text("boastful is declared admissible")
    front.get_by_role("heading", name=ODD, level=2).get_by_role("link").click()
    front.click("#instances summary")
    headings = front.locator("#list thead button").all_inner_texts()
    assert headings[-3:] == [ODD, "_b [failed audit]", "careless [Python]"]
    front.locator("#list thead button").last.click()
    for status, reason in (("error", "<img src=x onerror=alert(1)>"), ("invalid", "tile 8")):
        front.select_option("#ending", status)
        front.locator("#list tbody button").click()
        expect(front.locator("dialog")).to_contain_text(reason)
        expect(front.locator("dialog img, dialog script")).to_have_count(0)
        if status == "error":
            front.click("#close")
    front.get_by_role("button", name="Watch").last.click()
    expect(front.locator("#step")).to_contain_text("Tile 8 cannot move", timeout=30_000)


def test_without_javascript_the_findings_figures_and_tables_are_there(visit, twelve):
    page = visit(twelve, "index.html", java_script_enabled=False)
    expect(page.locator(".finding img")).to_have_count(1)
    answer = page.locator(".answer").inner_text()
    page.get_by_role("link", name="What does a weight trade?").click()
    assert page.locator(".answer").inner_text() == answer
    expect(page.locator("figure img:visible")).to_have_count(2)
    expect(page.locator(".ranking tbody tr")).to_have_count(4 * 12)
    expect(page.locator("table:visible tbody tr")).to_have_count(2 * 4 * 12)
    page.get_by_text("Table: Each instance").click()
    expect(page.locator("table:visible")).to_have_count(3)


@pytest.mark.parametrize("name", ["smoke", "awkward"])
def test_every_page_fits_a_phone_and_has_its_images(request, visit, name):
    study = request.getfixturevalue(name)
    for path in (study.results / "report").glob("*.html"):
        page = visit(study, path.name, **PHONE)
        page.evaluate("document.querySelectorAll('main details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name
        assert all(page.evaluate("[...document.images].map(image => image.naturalWidth)"))
        page.evaluate("scrollTo(0, 1e6)")
        expect(page.locator("nav summary")).to_be_in_viewport()


def test_row_labels_stay_in_view_on_a_phone(visit, twelve):
    table = visit(twelve, "experiment-e.html", **PHONE).locator(".scroll").first
    assert table.evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 20
    label = table.locator("tbody th").first
    box = label.bounding_box()
    assert "A*, Manhattan" in label.inner_text()
    assert 0 <= box["x"] < box["x"] + box["width"] < 390 * 0.6


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("javascript", [True, False])
def test_printing_drops_no_rows(visit, twelve, javascript):
    pdf = visit(twelve, "experiment-e.html", java_script_enabled=javascript).pdf()
    text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=pdf).decode()
    listed, _, tables = text.partition("Table: Each instance")
    assert tables.count("3x3") >= 400
    assert (
        listed.partition("Instances and their solutions")[2].partition("Figure:")[0].count("3x3")
        == 60 * javascript
    )
