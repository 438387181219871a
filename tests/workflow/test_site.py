"""The report in a real browser, opened from a folder."""

import io
import re
import shutil
import subprocess
from urllib.parse import quote, unquote

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml
from PIL import Image
from playwright.sync_api import expect

from boardbench.config.source import read_source
from boardbench.presentation.reading import StoredStudy
from boardbench.report import playable, sampling
from boardbench.report.writing import write_report
from boardbench.store.layout import Layout
from tests.known import ROOT
from tests.running import Study
from tests.workflow.conftest import ODD

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]

PHONE = {"viewport": {"width": 390, "height": 800}}
RELEASED = ROOT / "tests" / "data" / "released" / "0.2.0"
ONLY_A_COST = "the program printed a cost but no path"

on_each_screen = pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
with_and_without_scripts = pytest.mark.parametrize("javascript", [True, False])
needs_pdftotext = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


@pytest.fixture(scope="module")
def cut_down(tmp_path_factory):
    """Stored results, drawn with so little room that pages leave out instances and solutions.

    In the experiment `costs`, the three runs on the first instance have no stored solution.
    """
    config = yaml.safe_load((RELEASED / "config.yaml").read_text())
    for experiment in config["experiments"].values():
        experiment["figures"] = []
    config["experiments"]["own"]["figures"] = {"name": "duel", "kind": "scatter", "size": 4}
    config["experiments"]["local"]["tables"] = {"name": "each", "kind": "instances"}
    study = Study(tmp_path_factory.mktemp("cut_down"), config)
    shutil.copytree(RELEASED / "results", study.results)
    table = pq.read_table(study.results / "runs.parquet")
    runs = table.to_pylist()
    first = [run for run in runs if run["experiment"] == "costs" and run["instance"] == "1"]
    first[0].update(solution=None, verified=None, detail=ONLY_A_COST)
    for run in first[1:]:
        run.update(solution=None, path_length=10_001)
    pq.write_table(pa.Table.from_pylist(runs, table.schema), study.results / "runs.parquet")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BOARDBENCH_CACHE", str(study.folder / "cache"))
        patch.setattr(sampling, "MOST_INSTANCES", 8)
        patch.setattr(playable, "MOST_STEPS", 200)
        source = read_source([study.write_config()])
        write_report(StoredStudy(Layout(study.results), source), 1, lambda _: None)
    return study


@pytest.fixture
def visit(browser):
    """Opens a page. An error, a pop-up or a request that leaves the folder fails the test."""
    opened = []
    faults = []

    def open_page(study, pattern, address="", **options):
        [path] = (study.results / "report").glob(pattern)
        opened.append(page := browser.new_page(**options))
        for event in ("pageerror", "dialog", "requestfailed"):
            page.on(event, lambda fault: faults.append(fault))
        page.on("request", lambda r: r.url.startswith(path.parent.as_uri()) or faults.append(r.url))
        page.goto(path.as_uri() + address)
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


def printed_pages(page):
    pdf = page.pdf(format="A4")
    text = subprocess.check_output(["pdftotext", "-layout", "-", "-"], input=pdf).decode()
    return text.split("\f")


@on_each_screen
def test_sorting_and_filtering(visit, twelve, screen):
    page = listing(visit, twelve, "experiment-e.html", **screen)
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
    expect(page.locator(".finding svg")).to_have_count(1)
    answer = page.locator(".answer").inner_text()
    page.get_by_role("link", name="What does a weight trade?").click()
    assert page.locator(".answer").inner_text() == answer
    expect(page.locator("figure svg:visible")).to_have_count(2)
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


@needs_pdftotext
@with_and_without_scripts
def test_printing_drops_no_rows(visit, twelve, javascript):
    text = "".join(
        printed_pages(visit(twelve, "experiment-e.html", java_script_enabled=javascript))
    )
    listed, _, tables = text.partition("Table: Each instance")
    assert tables.count("3x3") >= 400
    assert (
        listed.partition("Instances and their solutions")[2].partition("Figure:")[0].count("3x3")
        == 60 * javascript
    )


@needs_pdftotext
def test_a_printed_list_has_every_value_and_says_what_it_shows_on_every_page(visit, twelve):
    page = visit(twelve, "experiment-e.html", "#metric=generated&find=3%C3%973")
    pages = printed_pages(page)
    # pdftotext reads "s 1" as "s1".
    with_rows = [text for text in pages if re.search(r"^ *s ?\d+  ", text, re.MULTILINE)]
    assert len(with_rows) > 2
    for text in with_rows:
        assert "Generated on 60 of 60 instances. Filter: “3×3”." in text
        assert re.search("^ *Instance ", text, re.MULTILINE)
    runs = twelve.runs().query("status == 'solved'")
    for instance, own in runs.groupby("instance"):
        lines = re.findall(rf"^ *s ?{instance}  (.*)", "".join(with_rows), re.MULTILINE)
        assert set(own.generated.map("{:,}".format)) <= set(" ".join(lines).split())
    assert "Expanded, on 60 instances:" in "".join(pages)
    expect(page.locator("#tally")).to_have_text("Showing 50 of 60")
    expect(page.locator(".paper")).to_have_count(0)


@needs_pdftotext
@with_and_without_scripts
def test_a_printed_table_repeats_its_headings(visit, twelve, javascript):
    pages = printed_pages(visit(twelve, "experiment-e.html", java_script_enabled=javascript))
    first = next(at for at, text in enumerate(pages) if "Table: Each instance" in text)
    with_rows = [text for text in pages[first + 1 :] if text.count("3x3") > 5]
    assert len(with_rows) > 3
    assert all("Solver" in text and "Status" in text for text in with_rows)


BROKEN_WORDS = """() => {
  const broken = [];
  for (const table of document.querySelectorAll("table")) {
    if (table.getBoundingClientRect().right > innerWidth + 1) broken.push("a table is too wide");
    const walker = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (const word of walker.currentNode.data.matchAll(/[\\w.,]+/g)) {
        const range = new Range();
        range.setStart(walker.currentNode, word.index);
        range.setEnd(walker.currentNode, word.index + word[0].length);
        if (range.getClientRects().length > 1) broken.push(word[0]);
      }
    }
  }
  return broken;
}"""


@with_and_without_scripts
@pytest.mark.parametrize("name", ["index.html", "experiment-e.html"])
def test_printed_tables_fit_the_page_and_break_no_word(visit, twelve, name, javascript):
    a4 = {"width": 680, "height": 1000}
    page = visit(twelve, name, viewport=a4, java_script_enabled=javascript)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    assert page.evaluate(BROKEN_WORDS) == []


@needs_pdftotext
def test_an_open_instance_is_printed_with_all_its_runs(visit, cut_down):
    text = "".join(printed_pages(visit(cut_down, "experiment-local.html", "#instance=queens%201")))
    assert "All repetitions: expected cost" in text
    assert len(re.findall(r"  (solved|gave up)  ", text)) == 20
    assert "How it was run" not in text


@on_each_screen
def test_comparing_two_solvers(visit, twelve, screen):
    page = visit(twelve, "experiment-e.html", **screen)
    page.click("#comparison summary")
    keys = {"x": "astar+misplaced(weight=3)", "y": "astar+misplaced"}
    for axis, key in keys.items():
        page.select_option(f"#{axis}", key)
    page.select_option("#compare", "generated")
    runs = twelve.runs()
    runs["cost"] = runs.generated.where(runs.status == "solved", float("inf"))
    costs = runs.pivot(index="instance", columns="solver", values="cost")
    x, y = (costs[key] for key in keys.values())
    sentence = page.inner_text("#wins")
    assert sentence.startswith("Generated, on 60 instances: ")
    assert re.findall(r"wins (\d+)", sentence) == [str((x < y).sum()), str((y < x).sum())]
    is_unanswered = (x == float("inf")) | (y == float("inf"))
    assert is_unanswered.any()
    expect(page.locator(".duel a")).to_have_count(60)
    expect(page.locator(".duel .unanswered")).to_have_count(int(is_unanswered.sum()))
    expect(page.locator(".duel svg")).to_contain_text("equal")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    # A marker is above the diagonal if the solver on the x axis is the better.
    diagonal = page.locator(".duel .diagonal").get_attribute("d")
    corner = sum(map(float, re.findall(r"[\d.]+", diagonal)[:2]))
    above = page.locator(".duel circle").evaluate_all(
        "(all, corner) => all.filter(one => one.cx.baseVal.value + one.cy.baseVal.value < corner)"
        ".length",
        corner - 1e-3,
    )
    assert above == (x < y).sum()

    page.locator(".duel a[tabindex='0']").focus()
    page.keyboard.press("ArrowRight")
    tip = page.inner_text("#point")
    instance = tip.split()[1]
    assert re.findall(r": ([\d,]+)", tip) == [f"{x[instance]:,.0f}", f"{y[instance]:,.0f}"]
    page.keyboard.press("Enter")
    expect(page.locator("dialog h2")).to_have_text(f"s {instance}")
    page.keyboard.press("Escape")
    expect(page.locator(".duel a:focus")).to_have_count(1)
    page.reload()
    assert page.inner_text("#wins") == sentence
    last = page.locator(".duel a").last
    last.hover()
    name = page.inner_text("#point").partition(" (")[0]
    last.click()
    expect(page.locator("dialog h2")).to_have_text(name)
    page.click("#close")
    page.select_option("#y", keys["x"])
    expect(page.locator("#wins")).to_have_text("Choose two different solvers.")


def test_a_comparison_says_what_it_leaves_out(visit, awkward, cut_down):
    page = visit(awkward, "experiment-nothing.html", "#compare=iterations")
    expect(page.locator("#wins")).to_contain_text("wins 0. Neither has an answer on 6.")
    page = visit(awkward, "experiment-*script*.html", "#compare=time")
    expect(page.locator("#comparison")).to_contain_text("2 instances with nothing to search")
    page = visit(cut_down, "experiment-flips.html", "#compare=expanded")
    expect(page.locator("#wins")).to_contain_text("on a sample of 8 instances")


@on_each_screen
def test_the_filter_and_the_open_instance_survive_back_and_a_reload(visit, twelve, screen):
    page = listing(visit, twelve, "experiment-e.html", **screen)
    page.select_option("#ending", "node_limit")
    page.locator("#search").press_sequentially("3x3 24")
    page.select_option("#metric", "generated")
    page.locator("#list thead button").nth(4).click()
    rows = page.inner_text("#list")
    name = column(page, 1)[0]
    page.locator("#list tbody button").first.click()
    page.reload()
    expect(page.locator("dialog h2")).to_have_text(name)
    page.go_back()
    expect(page.locator("dialog")).to_have_count(0)
    assert page.inner_text("#list") == rows
    page.go_forward()
    page.click("#close")
    assert "instance=" not in page.url
    page.goto(page.url.partition("experiment-e")[0] + "glossary.html")
    page.go_back()
    expect(page.locator("#search")).to_have_value("3x3 24")
    assert page.inner_text("#list") == rows
    for _ in range(5):  # closing, opening, sorting, the metric, and the whole of the search
        page.go_back()
    expect(page.locator("#search")).to_have_value("")
    expect(page.locator("#ending")).to_have_value("node_limit")


def test_a_link_to_an_instance_keeps_the_filter(visit, twelve):
    page = visit(twelve, "experiment-e.html", "#instance=s%205")
    page.click("#close")
    page.fill("#search", "24")
    page.evaluate("location.hash = 'instance=s%207'")
    expect(page.locator("dialog h2")).to_have_text("s 7")
    assert page.url.endswith("#find=24&instance=s%207")
    page.evaluate("history.go(-3)")
    expect(page.locator("dialog h2")).to_have_text("s 5")
    expect(page.locator("#search")).to_have_value("")


def test_odd_and_wrong_addresses(visit, awkward, cut_down):
    name = f"{ODD} 1"
    page = visit(awkward, "experiment-*script*.html", f"#instance={quote(name, safe='')}")
    expect(page.locator("dialog h2")).to_have_text(name)
    expect(page.locator("#runs")).to_be_visible()
    page = visit(cut_down, "experiment-costs.html", "#metric=no&x=%&sort=no&rows=no&instance=no")
    expect(page.locator("dialog")).to_contain_text("This experiment has no instance of that name.")
    expect(page.locator("#tally")).to_have_text("Showing 8 of 8")


@on_each_screen
def test_a_figures_marker_opens_its_instance(visit, cut_down, screen):
    page = visit(cut_down, "experiment-own.html", **screen)
    marker = page.locator("figure svg a[href^='#instance=']").first
    name = unquote(marker.get_attribute("href").removeprefix("#instance="))
    marker.focus()
    page.keyboard.press("Enter")
    expect(page.locator("dialog h2")).to_have_text(name)


def test_a_sample_has_the_figures_instances_and_says_which_it_lacks(visit, cut_down):
    page = visit(cut_down, "experiment-own.html", "#find=")
    markers = pd.read_csv(cut_down.results / "figures" / "own--duel.csv")
    linked = {f"walks {instance}" for instance in markers.instance}
    assert len(linked) == 6
    assert linked < set(column(page, 1))
    page = visit(cut_down, "experiment-flips.html", "#find=")
    lacking = min({f"stacks {number}" for number in range(1, 13)} - set(column(page, 1)))
    page = visit(cut_down, "experiment-flips.html", f"#instance={quote(lacking)}")
    expect(page.locator("dialog")).to_contain_text(
        "This page lists 8 of the experiment's 12 instances, and this is not one of them."
    )


IS_UNCOVERED = """(target) => {
  const { left, right, top, bottom } = target.getBoundingClientRect();
  const corners = [[left + 2, top + 2], [right - 2, bottom - 2]];
  return corners.every(([x, y]) => target.contains(document.elementFromPoint(x, y)));
}"""


@on_each_screen
@with_and_without_scripts
def test_the_menu_leads_to_unsolved_runs_and_provenance(visit, twelve, screen, javascript):
    page = visit(twelve, "experiment-e.html", java_script_enabled=javascript, **screen)
    for title, content in (("Unsolved runs", "#unsolved table"), ("Provenance", "#provenance dl")):
        if screen:
            page.click("nav summary")
        page.get_by_role("navigation").get_by_role("link", name=title).click()
        expect(page.locator(content)).to_be_in_viewport()
        assert page.get_by_role("heading", name=title).evaluate(IS_UNCOVERED)


@on_each_screen
def test_missing_solutions_are_counted_and_explained_truly(visit, cut_down, screen):
    page = visit(cut_down, "experiment-costs.html", "#instance=heavy%201", **screen)
    notes = page.locator("#runs td.text").all_inner_texts()
    assert notes[0].strip() == ONLY_A_COST
    assert all("checked but not stored" in note for note in notes[1:])
    lengths = cut_down.runs().query("experiment == 'costs'").solution.dropna().map(len)
    no_room = (lengths.sort_values().cumsum() > 200).sum()
    assert no_room > 0
    expect(page.locator("#instances")).to_contain_text(
        f"{no_room + 2} of 23 cannot be shown. Not in runs.parquet, which stores none of over "
        f"10,000 entries: 2. In runs.parquet, but with no room on this page: {no_room}."
    )


@on_each_screen
def test_a_cell_is_over_all_repetitions_and_agrees_with_the_tables(visit, cut_down, screen):
    page = visit(cut_down, "experiment-local.html", "#metric=generated", **screen)
    runs = cut_down.runs().query("experiment == 'local'")
    effort = runs.groupby("solver").generated.sum()
    answers = runs[runs.status == "solved"].groupby("solver").generated
    cells = page.locator("#list tbody td:nth-last-child(-n + 2)")
    expected = (effort / answers.size()).map("{:,.0f}".format).tolist()
    expect(cells).to_have_text([f"{expected[0]}7 of 20 solved", expected[1]])
    expect(page.locator("#listed")).to_contain_text("Generated (expected cost)")
    expect(page.locator("#explorer")).to_contain_text("all 20 repetitions ÷ the successes")
    page.select_option("#metric", index=0)
    for text in cells.all_inner_texts():
        expect(page.locator(".ranking")).to_contain_text(f"{text.splitlines()[0]} expected")

    page.select_option("#metric", "generated")
    medians = answers.median().map("{:,.0f}".format).tolist()
    page.select_option("#statistic", "median")
    expect(cells).to_have_text(["gave up7 of 20 solved", medians[1]])
    assert f" {medians[1]} " in (cut_down.results / "tables" / "local--each.md").read_text()
    page.select_option("#statistic", "answered")
    expect(cells).to_have_text([f"{medians[0]}7 of 20 solved", medians[1]])


@on_each_screen
def test_a_placement_is_shown_whole_and_has_no_steps(visit, cut_down, screen):
    page = visit(cut_down, "experiment-local.html", "#instance=queens%201", **screen)
    page.get_by_role("button", name="Show", exact=True).last.click()
    expect(page.locator("dialog svg text")).to_have_count(8)
    expect(page.locator("#step")).to_contain_text("This is its final placement.")
    expect(page.locator("#step")).not_to_contain_text("Step")
    expect(page.locator("#play")).to_be_hidden()


@on_each_screen
def test_a_size_is_found_however_it_is_written(visit, cut_down, screen):
    page = listing(visit, cut_down, "experiment-own.html", **screen)
    large = column(page, 2).count("4x4")
    assert large > 0
    for text in ("4x4", "4×4", "4 × 4", "4X4", "4 x 4", "4*4", " Wálks  4×4 "):
        page.fill("#search", text)
        assert column(page, 2) == ["4x4"] * large, text
    page.fill("#search", "4×44")
    assert column(page, 2) == []


# The visible parts of the numbers in a table's first row that an edge cuts, as rectangles.
CUT_NUMBERS = """(box) => {
  const [label, ...cells] = box.querySelector("tbody tr").cells;
  const from = label.getBoundingClientRect().right;
  const to = box.getBoundingClientRect().right;
  return cells.flatMap((cell) => {
    const range = new Range();
    range.selectNodeContents(cell);
    const { left, right, top, height } = range.getBoundingClientRect();
    const x = Math.max(left, from);
    const width = Math.min(right, to) - x;
    return width >= 2 && width < right - left - 1 ? [{ x, y: top, width, height }] : [];
  });
}"""


@with_and_without_scripts
def test_on_a_phone_a_table_says_that_it_scrolls_and_cuts_no_number(visit, twelve, javascript):
    page = visit(twelve, "experiment-e.html", java_script_enabled=javascript, **PHONE)
    table = page.locator("main > .table")
    expect(table.locator(".sideways")).to_be_visible()
    table.evaluate("table => table.scrollIntoView()")
    box = table.locator(".scroll")
    cut = 0
    for offset in range(0, box.evaluate("box => box.scrollWidth") - 250, 40):
        box.evaluate("(box, offset) => box.scrollTo(offset, 0)", offset)
        page.screenshot()  # waits for the next frame
        for part in box.evaluate(CUT_NUMBERS):
            darkest, _ = (
                Image.open(io.BytesIO(page.screenshot(clip=part))).convert("L").getextrema()
            )
            assert darkest > 190
            cut += 1
    assert cut > 0
    page.set_viewport_size({"width": 1280, "height": 800})
    expect(table.locator(".sideways")).to_be_hidden()


@on_each_screen
def test_keyboard_focus_stays_in_view(visit, twelve, screen):
    page = listing(visit, twelve, "experiment-e.html", **screen)
    page.locator("#list tbody button").last.focus()
    for _ in range(49 + page.locator("#list thead button").count()):
        page.keyboard.press("Shift+Tab")
        focused = page.locator("#list button:focus")
        assert focused.evaluate(IS_UNCOVERED), focused.inner_text()
