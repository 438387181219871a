"""Whole studies, through Snakemake, down to the page."""

import csv
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from urllib.parse import unquote

import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml

import boardbench
from boardbench.store.runs import batch_info, save_batch
from boardsearch import InputError
from tests.known import ROOT
from tests.running import BIN, Study, command, json_lines
from tests.workflow.conftest import ODD

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("report")]


class Page(HTMLParser):
    def __init__(self, study, name="index.html"):
        super().__init__()
        self.tags = set()
        self.scripts = []  # the source of each that can run
        self.links = []
        self.ids = set()
        self.text = ""
        self.feed((study.results / "report" / name).read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "script" and dict(attributes).get("type") != "application/json":
            self.scripts.append(dict(attributes).get("src"))
        self.links += [
            value for name, value in attributes if name in ("href", "src") and value != "data:,"
        ]
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += data


def pages(study):
    return {path.name: Page(study, path.name) for path in study.results.glob("report/*.html")}


def test_every_smoke_run_is_verified(smoke):
    runs = smoke.runs()
    assert len(runs) == 83
    assert set(runs.problem) == {"tiles", "queens", "knight"}
    assert set(runs.status) == {"solved", "unsolvable"}
    assert runs.verified.all()
    optimal = runs[runs.claims_optimal.eq(True)]
    assert (optimal.path_length == optimal.optimal_length).all()
    instances = pd.read_parquet(smoke.results / "instances.parquet")
    assert len(runs.merge(instances, on=["instance_set", "instance"], validate="many_to_one")) == 83


def test_the_terminal_gets_the_findings_and_the_log_gets_the_detail(smoke):
    lines = smoke.output.splitlines()
    assert len(lines) < 90
    assert "Ahead: 83 runs in 11 jobs." in lines
    assert "Finished jobid" not in smoke.output
    assert "Finished jobid" in min(smoke.folder.glob(".snakemake/log/*")).read_text()
    [finding] = (line.removeprefix("knight: ") for line in lines if line.startswith("knight: "))
    assert finding in " ".join(Page(smoke).text.split())
    assert "Report: results/smoke/report/index.html" in lines[-3:]


def test_the_terminal_and_the_page_have_the_ranking(smoke):
    ranking = pd.read_csv(smoke.results / "tables" / "tiles--ranking.csv")
    assert ranking[["solved", "instances"]].to_numpy().tolist() == [[11, 11]] * 3 + [[12, 12]] * 3
    assert len(re.findall(r"^  [34]x[34] .* 1[12] of 1[12] ", smoke.output, re.MULTILINE)) == 6
    assert Page(smoke).text.count("12 of 12") >= 3
    assert "rounds of timing in turns" in Page(smoke).text


def test_a_second_run_has_nothing_to_do_even_after_a_refused_one(smoke):
    smoke.run("--dry-run", "--config", "sead=1", status=2)
    assert "out of date" not in Page(smoke).text
    smoke.run("--config", "sead=1", status=2)
    smoke.run("--dry-run")
    assert "out of date" in Page(smoke).text
    assert all("out of date" in page.text for page in pages(smoke).values())
    assert re.search("Nothing to be done.*knight: .*Report: ", smoke.run(report=True), re.DOTALL)
    assert not any("out of date" in page.text for page in pages(smoke).values())
    twice = smoke.folder / "twice.yaml"
    twice.write_text((smoke.folder / "config.yaml").read_text() + "title: A\ntitle: B\n")
    assert "twice" in smoke.run("--configfile", twice, status=2).replace("twice.yaml", "")
    assert "out of date" in Page(smoke).text
    assert "Nothing to be done" in smoke.run(report=True)


def test_figures_come_in_every_format(smoke):
    for metric in ("iterations", "path-length", "time"):
        files = {
            path.suffix: path.read_bytes()
            for path in smoke.results.glob(f"figures/tiles--{metric}-by-size.*")
        }
        assert files.keys() == {".png", ".svg", ".pdf", ".csv", ".txt", ".tex"}
        assert b"/FontFile2" in files[".pdf"]
        assert b"/Type3" not in files[".pdf"]


@pytest.mark.parametrize("name", ["smoke", "awkward"])
def test_the_report_folder_is_complete(request, name):
    study = request.getfixturevalue(name)
    site = pages(study)
    folder = study.results / "report"
    links = [(own, link) for own, page in site.items() for link in page.links]
    assert len(links) > 200
    instances = set(study.instances().instance_set + " " + study.instances().instance)
    for own, link in links:
        file, _, anchor = link.partition("#")
        assert (folder / unquote(file or own)).is_file()
        if anchor.startswith("instance="):
            assert unquote(anchor.removeprefix("instance=")) in instances
        else:
            assert not anchor or anchor in site[file or own].ids
        assert ".." not in link
    assert (folder / "runs.parquet").read_bytes() == (study.results / "runs.parquet").read_bytes()
    assert yaml.safe_load((folder / "config.yaml").read_text()) == {"timing": 0} | study.config


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_tables_compile_and_fit_an_article(smoke, awkward, twelve, tmp_path):
    paths = [
        path
        for study in (smoke, awkward, twelve)
        for path in sorted(study.results.glob("*/*.tex"))
        if not path.name.endswith(".tabular.tex")  # which is not cut to fit a page
    ]
    body = ""
    for path in paths:
        source = path.read_text()
        if path.parent.name == "figures" or path.name.endswith(".caption.tex"):
            source = f"\\begin{{figure}}\\sloppy\\caption{{{source}}}\\end{{figure}}"
        elif path.name == "numbers.tex":  # each study defines the command anew
            source = f"{{{source}}}"
        body += f"\\typeout{{{path.stem[-30:]}}}{source}\\clearpage\n"
    (tmp_path / "t.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{body}\\end{{document}}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t"],
        cwd=tmp_path,
        capture_output=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout[-2000:]
    assert re.findall(rb".*\n.*(?:Overfull|too large).*", done.stdout) == []


def test_names_stay_text(awkward):
    page = Page(awkward)
    assert ODD in page.text
    assert all(source and source.endswith(".js") for source in page.scripts)
    assert not any("<script>" in path.read_text() for path in awkward.results.glob("report/*.html"))
    assert ODD in set(awkward.runs().solver)
    for path in [*awkward.results.glob("tables/*.csv"), *awkward.results.glob("figures/*.csv")]:
        assert not any(
            cell.startswith("=")
            for row in csv.reader(path.read_text().splitlines())
            for cell in row
        )
    for path in awkward.results.glob("tables/*.md"):
        rows = [line for line in path.read_text().splitlines() if line.startswith("|")]
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in rows}) == 1
        assert "<script" not in path.read_text()


def test_thin_experiments_get_a_truthful_page(awkward):
    text = Page(awkward).text
    assert "No solver gave an answer." in text
    assert "Backtracking solves 1 of 1, with " in text
    assert any("not enough data" in page.text for page in pages(awkward).values())
    assert "12 reached a node limit" in text


def test_a_count_experiment_shows_its_counts(awkward):
    assert "The number of solutions is 4 at 6x6." in Page(awkward).text
    table = pd.read_csv(awkward.results / "tables" / "mixed-queens--counts.csv")
    assert table[["size", "solution_count", "verified"]].to_numpy().tolist() == [["6x6", 4, True]]


def test_the_glossary_and_provenance(smoke):
    glossary = Page(smoke, "glossary.html").text
    front = Page(smoke).text
    for words in (
        "IDA*, Manhattan",
        "idastar+manhattan",
        "Depth-first search within",
        "unsolvable",
    ):
        assert words in glossary
    assert "time limit." not in glossary.partition("Statuses")[2]
    assert re.search(
        r"Date\d{4}-\d\d-\d\d\s*SystemLinux.*Cores\d+\s*Memory[\d.]+ .B", front, re.DOTALL
    )
    assert "Set-up time is left out" in Page(smoke, "experiment-tiles.html").text


def test_all_solutions_are_saved(awkward):
    [name] = awkward.runs().solutions_file.dropna()
    assert (
        awkward.results / name
    ).read_text() == "1 3 5 0 2 4\n2 5 1 4 0 3\n3 0 4 1 5 2\n4 2 0 5 3 1\n"


def test_the_same_data_gives_the_same_bytes_and_a_users_file_stays(smoke):
    (smoke.results / "figures" / "mine.txt").write_text("mine")

    def published():
        return {
            path: path.read_bytes()
            for name in ("figures", "tables", "report")
            for path in (smoke.results / name).rglob("*.*")
        }

    before = published()
    cache = smoke.folder / "cache"
    fresh = {"report": True, "env": os.environ | {"BOARDBENCH_CACHE": str(cache)}}
    assert "write_report" in smoke.run("--forcerun", "write_report", **fresh)
    assert published() == before

    # A figure is drawn again only if it is damaged in the cache, or has changed.
    kept = set(cache.glob("report/*"))
    (largest := max(kept, key=lambda path: path.stat().st_size)).write_bytes(b"junk")
    smoke.run("--forcerun", "write_report", **fresh)
    assert published() == before
    assert set(cache.glob("report/*")) == kept
    assert largest.read_bytes() != b"junk"


def test_snakemakes_own_report_has_the_captions(smoke):
    smoke.run("--report", "snakemake.html", report=True)
    assert "Limits per run" in (smoke.folder / "snakemake.html").read_text()


def test_compare(smoke, tmp_path):
    assert "Changes: 0" in command("compare", smoke.results, smoke.results).stdout
    runs = smoke.runs()
    runs.loc[5, ["path_length", "path_cost"]] += 2
    runs.to_parquet(tmp_path / "runs.parquet")
    [found] = json_lines("compare", smoke.results, tmp_path, status=1)
    assert [(change["column"], change["new"] - change["old"]) for change in found["changes"]] == [
        ("path_length", 2)
    ]
    assert "does not exist" in command("compare", smoke.results, tmp_path / "no", status=2).stderr


def test_times_from_two_cpus_get_a_warning(awkward):
    path = next(awkward.results.glob("work/runs/tiles-4x4-astar*/*.parquet"))
    table = pq.read_table(path)
    label = batch_info(path)
    table = table.set_column(table.column_names.index("cpu"), "cpu", [["Another"] * len(table)])
    save_batch(path.parent, table, replace(label, made=label.made + 1))
    awkward.run(report=True)
    assert "The times of nothing come from different CPUs" in Page(awkward).text


def test_the_report_is_redrawn_from_the_result_files_and_the_config(awkward, tmp_path):
    """The plug-in is not copied, so no solver could run."""
    (results := tmp_path / "my results").mkdir()
    for name in ("runs.parquet", "instances.parquet", "timings.parquet", "report/config.yaml"):
        shutil.copy(awkward.results / name, tmp_path if name.endswith("yaml") else results)
    assert "nothing: No solver gave an answer" in command("report", cwd=tmp_path).stdout
    drawn = [
        path
        for name in ("figures", "tables", "report")
        for path in (awkward.results / name).rglob("*.*")
    ]
    assert [
        path
        for path in drawn
        if (results / path.relative_to(awkward.results)).read_bytes() != path.read_bytes()
    ] == []
    assert not (results / "work").exists()

    config = awkward.config | {"only": "nothing", "limits": {"time": 77}, "seed": 5}
    config["experiments"] = {
        "nothing": config["experiments"]["nothing"] | {"figures": [], "tables": {"name": "t"}}
    }
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    assert "The config of nothing has changed" in command("report", cwd=tmp_path).stderr
    assert {path.name.partition(".")[0] for path in results.glob("[ft]*/*")} == {
        "numbers",
        "nothing--t",
        "nothing--ranking",
        "summary",
        "faults",
        "plugins",
    }
    assert "<dd>2020103732</dd>" in (results / "report" / "index.html").read_text()
    assert "\\label{tab:nothing--t}" in (results / "tables" / "nothing--t.tex").read_text()
    assert "10 s of CPU time" in (results / "tables" / "nothing--t.md").read_text()

    config["experiments"]["nothing"]["figures"] = {"name": "f", "kind": "line", "x": "colour"}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    assert "figures[0].x: unknown" in command("report", cwd=tmp_path, status=2).stderr
    config["figures"] = {"labels": {"astar+manhattan": "X", "idastar+manhattan": "X"}}
    (tmp_path / "config.yaml").write_text(yaml.safe_dump(config))
    assert "under one label" in command("report", cwd=tmp_path, status=2).stderr
    assert (results / "tables" / "nothing--t.md").exists()


def test_the_publishing_page_on_two_machines_and_a_rule_of_ones_own(tmp_path):
    config = {
        "figures": {"formats": "svg"},
        "instance_sets": {"s": {"problem": "queens", "sizes": 6}},
        "experiments": {
            name: {"instances": "s", "solvers": {"algorithm": name}, "figures": [], "tables": []}
            for name in ("backtracking", "bitmask")
        },
    }
    here = Study(tmp_path / "here", config)
    there = Study(tmp_path / "there", config)
    assert here.jobs_run("--config", "only=bitmask") == ["queens-6x6-bitmask"]
    assert there.jobs_run("--config", "only=backtracking") == ["queens-6x6-backtracking"]
    runs = "work", "runs"
    shutil.copytree(there.results.joinpath(*runs), here.results.joinpath(*runs), dirs_exist_ok=True)
    assert here.jobs_run() == []
    assert here.runs().experiment.tolist() == ["backtracking", "bitmask"]

    [rule] = re.findall(
        r"```python\n(rule .*?)```", (ROOT / "docs" / "publishing.md").read_text(), re.DOTALL
    )
    starter = (ROOT / "workflow" / "boardbench" / "starter" / "Snakefile").read_text()
    (here.folder / "Snakefile").write_text(f"{starter}\n\n{rule}")
    subprocess.run([BIN / "snakemake", "--cores", "1", "hardest"], cwd=here.folder, check=True)
    assert pd.read_csv(here.folder / "hardest.csv").iterations.tolist() == [31, 31]


LIAR = """
@tiles.heuristic(consistent=True, any_goal=True)
def jumpy(board, home, cols, costs):
    return 2 * costs[board[0]] * (home[board[0]] > 3)
"""


def test_costs_and_anytime_runs_reach_the_report_and_compare(tmp_path):
    (tmp_path / "liar.py").write_text(f"from boardsearch import tiles{LIAR}")
    first_board = {"problem": "tiles", "file": "b.csv", "goal": "blank_last", "first": 1}
    (tmp_path / "b.csv").write_text(
        "tiles,optimal_length\n8 6 7 2 5 4 3 0 1,31\n1 2 3 4 5 6 7 0 8,1\n"
    )
    walks = {"problem": "tiles", "generator": "exact_depth", "sizes": 3, "depths": 22, "count": 8}
    config = {
        "plugins": "liar.py",
        "figures": {"formats": "svg"},
        "instance_sets": {
            "s": walks | {"cost": "inverse"},
            "f": {**first_board, "cost": "inverse"},
            "g": {**first_board, "cost": "heavy"},
            "h": {**first_board, "cost": "sqrt"},
        },
        "experiments": {
            "e": {
                "instances": ["s", "f"],
                "solvers": [
                    {"algorithm": "astar"},
                    {"algorithm": "astar", "heuristic": "jumpy", "reopen": [True, False]},
                ],
                "figures": [],
            },
            "no optimum": {"instances": "h", "solvers": {"algorithm": "greedy"}, "figures": []},
            "mixed": {
                "instances": ["f", "g"],
                "solvers": {"algorithm": ["astar", "anytime_astar"]},
                "figures": [],
            },
            "any": {
                "instances": "s",
                "solvers": {"algorithm": "anytime_astar", "weight": 9},
                "limits": {"nodes": 3000},
                "figures": [{"name": "q", "kind": "anytime", "metric": "iterations"}],
            },
        },
    }
    study = Study(tmp_path, config)
    output = " ".join(study.run(report=True).split())
    assert "jumpy is declared consistent, but is not" in output
    assert "optimal_length" not in output
    runs = study.runs()
    exact = runs[runs.experiment == "e"]
    assert len(exact) == 27
    assert set(exact.status) == {"solved"}
    assert set(exact.optimal_length) == {22, 31}
    assert exact.groupby("solver", sort=False).claims_optimal.all().tolist() == [True, True, False]
    assert (exact.path_length > exact.optimal_length)[exact.claims_optimal].any()
    # The file's fewest moves say nothing of the least cost.
    with pytest.raises(InputError, match="no instance's optimum is known"):
        boardbench.load(study.results).table("no optimum", kind="quality")
    anytime = runs[(runs.experiment == "any") & (runs.status == "solved")]
    assert anytime.detail.notna().tolist() == anytime.bound.isna().tolist()
    curve = pd.read_csv(study.results / "figures" / "any--q.csv")
    assert curve.quality.is_monotonic_increasing
    assert curve.quality.iloc[-1] == pytest.approx(
        (anytime.optimal_cost / anytime.path_cost).sum() / 8
    )
    summary = pd.read_csv(study.results / "tables" / "summary.csv").query("experiment == 'mixed'")
    assert set(summary.instances_with) == {"size 3x3, cost heavy", "size 3x3, cost inverse"}
    assert "Path cost" in (study.results / "tables" / "summary.md").read_text()
    assert "equal in path cost" not in output
    shutil.copytree(study.results, worse := tmp_path / "worse")
    table = pq.read_table(worse / "runs.parquet")
    costs = [cost and cost + (row == 0) for row, cost in enumerate(table["path_cost"].to_pylist())]
    pq.write_table(
        table.set_column(table.column_names.index("path_cost"), "path_cost", [costs]),
        worse / "runs.parquet",
    )
    assert (
        "Changes: 1, of which worse: 1" in command("compare", study.results, worse, status=1).stdout
    )


def test_instances_from_tables_local_search_and_a_missing_distinct_count(tmp_path):
    (tmp_path / "q.csv").write_text('id,size,placed\nempty,8,\ngiven,7,"0,0 2,1"\nleft out,9,\n')
    (tmp_path / "k.csv").write_text('size,start,closed\n3x10,,true\n3x7,"0,0",false\n')
    (tmp_path / "mine.py").write_text(
        "from boardsearch import Found, queens\n"
        "@queens.algorithm(tasks=('count',))\n"
        "def hasty(instance): return Found(count=4)\n"
    )
    config = {
        "plugins": "mine.py",
        "instance_sets": {
            "q": {"problem": "queens", "file": "q.csv", "first": 2},
            "k": {"problem": "knight", "file": "k.csv", "task": "count"},
            "d": {"problem": "queens", "sizes": 6, "task": "count", "distinct": True},
        },
        "experiments": {
            name: {"instances": name, "solvers": {"algorithm": algorithm}, "figures": []} | more
            for name, algorithm, more in (
                ("q", "hill_climbing", {"repetitions": 200}),
                ("k", "frontier_count", {"tables": []}),
                ("d", ["hasty", "dancing_links"], {"tables": []}),
            )
        },
    }
    study = Study(tmp_path, config)
    output = " ".join(study.run(report=True).split())
    assert "hasty [Python] did less than was asked" in output
    runs = study.runs()
    assert runs[runs.experiment == "d"].verified.fillna(False).tolist() == [False, True]
    assert runs[runs.experiment == "k"].solution_count.tolist() == [16, 8]
    climbs = runs[runs.experiment == "q"]
    assert set(climbs.instance) == {"empty", "given"}
    row = pd.read_csv(study.results / "tables" / "q--steps.csv").set_index("size").loc["8x8"]
    climbs = climbs[climbs.instance == "empty"]
    stuck = climbs.iterations[climbs.status == "gave_up"]
    assert (row.success, row.steps_gave_up) == pytest.approx((1 - len(stuck) / 200, stuck.mean()))
    assert row.steps_gave_up_high - stuck.mean() == pytest.approx(1.974 * stuck.sem(), rel=0.01)
    assert row.low < 0.1403 < row.high
