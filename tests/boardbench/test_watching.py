import io

import pytest
from PIL import Image, ImageColor

from tests.running import command, json_lines

PLUGIN = """
from boardsearch import queens

@queens.algorithm()
def recited(instance):
    return [1, 3, 0, 2]
"""


DRAWN = """
from boardsearch import search

@search.colour_key({"#0072b2": "<u>a counter</u>"})
def draw(state, goal):
    return [search.Shape(state[0], 0, colour="#0072b2", label="</script>")]

def zero(size):
    return [0]

def moves(state):
    return range(min(state[0], 1))

def count_down(state, move):
    state[0] -= 1

search.problem(
    "countdown", goal=zero, moves=moves, apply=count_down, largest=lambda size: size, draw=draw
)
"""
BOARD = "4 1 3 7 2 6 5 8 0"
TILES = "tiles", BOARD, "--heuristic", "misplaced"
GRID = "grid", "0 0", "--goal", "5 3", "--size", "6", "--neighbours", "4"


def frames_of(path):
    with Image.open(path) as image:
        return image.n_frames


@pytest.mark.parametrize(
    ("arguments", "shown", "more"),
    [
        (["tiles", "1 2 3 4 0 6 7 5 8"], {"step"}, 0),
        (["queens", "6", "--algorithm", "backtracking"], {"place", "undo"}, 1),
        (
            ["queens", "6", "--algorithm", "hill_climbing", "--param", "restarts=50"],
            {"progress"},
            1,
        ),
        (["queens", "7", "--task", "count"], {"progress"}, 0),
        (["knight", "3x4", "--algorithm", "backtracking"], {"place", "undo"}, 1),
        (["knight", "3x14", "--closed", "--task", "count"], {"progress"}, 0),
        ([*TILES, "--watch", "search"], {"expand"}, 1),
        ([*GRID, "--watch", "search", "--algorithm", "idastar"], {"expand"}, 1),
        (["queens", "5", "--algorithm", "backtracking", "--watch", "search"], {"place", "undo"}, 1),
        (["pancake", "2 0 3 1", "--plugin", "examples/pancake.py"], {"step"}, 0),
    ],
)
def test_a_gif_has_a_frame_for_each_step_and_the_answer(tmp_path, arguments, shown, more):
    *events, _ = json_lines("solve", *arguments, "--trace", "--animate", tmp_path / "a.gif")
    steps = sum(event["event"] in shown for event in events)
    assert steps > 2
    assert frames_of(tmp_path / "a.gif") == steps + more


def test_a_page_plays_by_itself_and_says_that_it_was_cut(tmp_path, browser):
    path = tmp_path / "a.html"
    arguments = "8", "--algorithm", "backtracking", "--trace-limit", "6", "--animate", path
    assert "cut after 6 events" in command("solve", "queens", *arguments).stderr
    with browser.new_page() as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(path.as_uri())
        page.get_by_text("No queen attacks another").wait_for()
        page.get_by_text("Back", exact=True).click()
        assert page.inner_text(".caption") == "Taken back from 3,4"
        assert page.inner_text("#number") == "Frame 6"
        assert "just removed" in page.inner_text("#key")
        assert "Result" not in page.inner_text("body")
        page.get_by_text("Next", exact=True).click()
        assert page.inner_text(".ending") == (
            "Cut after 6 events. Result: solved, after 113 iterations."
        )
    assert requests == [path.as_uri()]


def test_a_plugin_that_gives_nothing_to_trace_is_named(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    mine = "--plugin", tmp_path / "mine.py", "--algorithm", "recited"
    done = command("solve", "queens", "4", *mine, "--trace", "--animate", tmp_path / "a.gif")
    assert "recited is a plug-in that reports only its answer" in done.stderr
    assert frames_of(tmp_path / "a.gif") == 1


def test_a_search_that_hides_its_steps_is_not_said_to_have_taken_none():
    done = command("solve", "queens", "8", "--task", "count", "--param", "join=true", "--trace")
    assert "fast_count(join=true) does not report its steps" in done.stderr


@pytest.mark.parametrize(
    ("size", "name", "complaint"),
    [("8", "a.mp4", ".gif or .html"), ("8", "no/a.gif", "folder"), ("65", "a.gif", "up to 64")],
)
def test_what_cannot_be_animated_is_refused_before_the_search(tmp_path, size, name, complaint):
    done = command("solve", "queens", size, "--animate", tmp_path / name, status=2)
    assert complaint in done.stderr
    assert not done.stdout


def test_a_watched_search_prints_its_expansions_and_then_the_usual_result():
    *events, result = json_lines("solve", "tiles", BOARD, "--watch", "search", "--trace")
    assert result["solver"] == "astar+manhattan"
    assert len(events) == result["expanded"]
    assert events[0]["state"] == [4, 1, 3, 7, 2, 6, 5, 8, 0]
    assert [events[0][name] for name in ("event", "g", "h", "f")] == ["expand", 0, 6, 6]
    arguments = "--watch", "search", "--trace", "--trace-limit", "2", "--param", "weight=2"
    lines = command("solve", "tiles", BOARD, *arguments).stdout.splitlines()
    assert lines[0] == f"   1 expand  g = 0, h = 6, f = 6, key = 12: {BOARD}"
    assert lines[2] == "The trace stops after 2 events; --trace-limit sets that."


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--watch", "search"], "needs --trace"),
        (["--watch", "tree", "--trace"], "write --watch search"),
        (["--watch", "search", "--trace", "--algorithm", "wide_beam"], "choose from anytime_astar"),
        (["--versus", "manhatan"], "--versus: "),
        (["--versus", "zero", "--algorithm", "bfs"], "takes no heuristic"),
        (["--versus", "zero", "--param", "wieght=2"], "wieght"),
    ],
)
def test_what_cannot_be_watched_is_refused_with_its_mend(arguments, complaint):
    done = command("solve", "tiles", BOARD, *arguments, status=2)
    assert complaint in done.stderr
    assert not done.stdout


def test_versus_gives_each_solver_the_parameters_that_it_has():
    given = "--param", "partition=4-4", "--param", "weight=2"
    rows = json_lines("solve", "tiles", BOARD, "--versus", "pdb", *given)
    assert rows[0]["solver"] == "astar+manhattan(weight=2)"
    assert rows[1]["heuristic"] == "pdb"
    assert '"partition": "4-4"' in rows[1]["params"]
    assert '"weight": 2' in rows[1]["params"]


def test_a_gif_of_two_heuristics_lasts_as_long_as_the_longer_search(tmp_path):
    path = tmp_path / "a.gif"
    both = "--versus", "manhattan", "--watch", "search", "--animate", path
    weak, strong = json_lines("solve", *TILES, *both)
    assert weak["expanded"] > strong["expanded"]
    assert frames_of(path) == weak["expanded"] + 1


def colour_of_cell(page, cell):
    """The colour near a corner of a cell of GRID, where no line or letter is."""
    picture = Image.open(io.BytesIO(page.locator(".picture").screenshot())).convert("RGB")
    x, y = cell
    return picture.getpixel(((x + 0.12) * picture.width / 6, (y + 0.12) * picture.height / 6))


def colour_in_key(page, meaning):
    style = page.locator("#key li", has_text=meaning).first.locator("b").get_attribute("style")
    return ImageColor.getrgb(style.removeprefix("color: "))


@pytest.mark.parametrize("instance", [TILES, GRID], ids=["tiles", "grid"])
@pytest.mark.parametrize(
    ("algorithm", "table", "closed"),
    [
        ("astar", "Open list", "closed"),
        ("idastar", "Thresholds", "expanded"),
        ("mm", "Open from the goal", "closed from the start"),
    ],
)
def test_a_page_steps_through_a_search(tmp_path, browser, instance, algorithm, table, closed):
    path = tmp_path / "a.html"
    watch = "--algorithm", algorithm, "--watch", "search", "--trace", "--animate", path
    *events, result = json_lines("solve", *instance, *watch)
    with browser.new_page(reduced_motion="reduce", viewport={"width": 360, "height": 700}) as page:
        errors = []
        page.on("pageerror", errors.append)
        page.goto(path.as_uri())
        for number, event in enumerate(events, start=1):
            text = page.inner_text("body")
            assert f"Frame {number}\n" in text
            assert "g = {g}, h = {h}, f = {f}".format(**event) in text
            assert table in text
            assert "Result" not in text
            if algorithm != "idastar":
                state = " ".join(map(str, event["state"]))
                assert page.inner_text(".marked td:last-child") == state
            page.keyboard.press("ArrowRight")
        assert f"after {result['expanded']} expansions" in page.inner_text(".ending")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        if instance is GRID:
            assert colour_of_cell(page, (0, 0)) == colour_in_key(page, closed)
    assert not errors


def test_a_users_key_and_labels_stay_text_on_the_page(tmp_path, browser):
    (tmp_path / "mine.py").write_text(DRAWN)
    path = tmp_path / "a.html"
    watch = "--plugin", tmp_path / "mine.py", "--watch", "search", "--animate", path
    command("solve", "countdown", "3", "--size", "4", *watch)
    with browser.new_page(reduced_motion="reduce") as page:
        page.goto(path.as_uri())
        assert "<u>a counter</u>" in page.inner_text("#key")
        assert page.inner_text(".marked td:last-child") == "3"
