import pytest
from PIL import Image

from tests.running import command, json_lines

PLUGIN = """
from boardsearch import queens

@queens.algorithm()
def recited(instance):
    return [1, 3, 0, 2]
"""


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
        assert page.inner_text("#caption") == "Taken back from 3,4"
        assert "Cut after 6 events. Result: solved, after 113 iterations." in page.inner_text(
            "body"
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
