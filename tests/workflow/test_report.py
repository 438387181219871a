"""Whole studies, through Snakemake, down to the page."""

import csv
import json
import os
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pandas as pd
import pyarrow.parquet as pq
import pytest
import yaml

from tests.known import ROOT
from tests.running import Study, command, json_lines

pytestmark = pytest.mark.xdist_group("report")

ODD = "=<script>x</script> $a_b$ | 100% {c} \\ #&é漢"
FEW = {"formats": ["svg"]}


@pytest.fixture(scope="module")
def smoke(tmp_path_factory):
    study = Study(
        tmp_path_factory.mktemp("smoke"),
        yaml.safe_load((ROOT / "config" / "smoke.yaml").read_text()),
    )
    study.output = study.run(report=True)
    return study


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """Odd names, and experiments with one solver, one instance, or nothing solved."""
    config = {
        "title": ODD,
        "results": "my results",
        "figures": FEW,
        "instance_sets": {
            ODD: {
                "problem": "tiles",
                "boards": ["8 6 7 2 5 4 3 0 1", "1 2 3 4 5 6 7 8 0", "2 1 3 4 5 6 7 8 0"],
            },
            "hard": {"problem": "tiles", "generator": "uniform", "sizes": 4, "count": 6},
            "one": {"problem": "queens", "sizes": 6, "task": "all"},
            "tour": {"problem": "knight", "sizes": 5},
        },
        "experiments": {
            f"../{ODD}": {
                "instances": ODD,
                "solvers": [
                    {"name": ODD, "algorithm": "astar"},
                    {"name": "_b", "algorithm": "idastar"},
                ],
                "group_by": ["set", "depth"],
                "repetitions": 2,
            },
            "nothing": {
                "instances": "hard",
                "solvers": {"algorithm": ["astar", "idastar"]},
                "limits": {"nodes": 5},
            },
            "mixed": {
                "instances": ["one", "tour"],
                "solvers": {"algorithm": "backtracking"},
                "group_by": "start",
            },
        },
    }
    study = Study(tmp_path_factory.mktemp("awkward"), config)
    study.run(report=True)
    return study


class Page(HTMLParser):
    def __init__(self, study):
        super().__init__()
        self.tags, self.links, self.ids, self.text = set(), [], set(), ""
        self.feed((study.results / "report" / "index.html").read_text())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [
            value for name, value in attributes if name in ("href", "src") and value != "data:,"
        ]
        self.ids |= {value for name, value in attributes if name == "id"}

    def handle_data(self, data):
        self.text += data


def test_every_smoke_run_is_verified(smoke):
    runs = smoke.runs()
    assert (len(runs), set(runs.problem), set(runs.status)) == (
        83,
        {"tiles", "queens", "knight"},
        {"solved", "unsolvable"},
    )
    assert runs.verified.all()
    optimal = runs[runs.claims_optimal.eq(True)]
    assert (optimal.path_length == optimal.optimal_length).all()
    instances = pd.read_parquet(smoke.results / "instances.parquet")
    assert len(runs.merge(instances, on=["instance_set", "instance"], validate="many_to_one")) == 83


def test_the_terminal_gets_the_findings_and_the_log_gets_the_detail(smoke):
    lines = smoke.output.splitlines()
    assert len(lines) < 70
    assert "Ahead: 83 runs in 11 jobs." in lines
    assert "Finished jobid" not in smoke.output
    assert "Finished jobid" in min(smoke.folder.glob(".snakemake/log/*")).read_text()
    [finding] = (line.removeprefix("knight: ") for line in lines if line.startswith("knight: "))
    assert finding in Page(smoke).text
    assert "Report: results/smoke/report/index.html" in lines[-3:]


def test_every_run_has_the_machines_speed_beside_it(smoke):
    assert (smoke.runs().reference_seconds > 0).all()
    assert "The machine's speed varied by" in Page(smoke).text


def test_a_second_run_has_nothing_to_do_even_after_a_refused_one(smoke):
    smoke.run("--config", "sead=1", status=2)
    assert "out of date" in Page(smoke).text
    assert "Nothing to be done" in smoke.run(report=True)
    assert "out of date" not in Page(smoke).text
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
        assert files.keys() == {".png", ".svg", ".pdf", ".csv", ".txt"}
        assert b"/FontFile2" in files[".pdf"]
        assert b"/Type3" not in files[".pdf"]


@pytest.mark.parametrize("name", ["smoke", "awkward"])
def test_the_report_folder_is_complete(request, name):
    study = request.getfixturevalue(name)
    page = Page(study)
    assert len(page.links) > 50
    for link in page.links:
        assert (
            link[1:] in page.ids
            if link.startswith("#")
            else (study.results / "report" / link).is_file()
        )
        assert ".." not in link


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")
def test_a_browser_loads_every_image(smoke, tmp_path):
    folder = shutil.copytree(smoke.results / "report", tmp_path / "report")
    probe = """<script>onload = () => document.title = JSON.stringify([
        [...document.images].map(image => image.naturalWidth),
        document.documentElement.scrollWidth - innerWidth])</script>"""
    (folder / "index.html").write_text((folder / "index.html").read_text() + probe)
    flags = (
        "headless disable-gpu disable-quic no-first-run disable-background-networking "
        "disable-component-update disable-sync dump-dom window-size=500,800"
    )
    arguments = [
        f"--{flag}"
        for flag in (
            *flags.split(),
            f"user-data-dir={tmp_path / 'profile'}",
            *["no-sandbox"] * (os.geteuid() == 0),
        )
    ]
    dom = subprocess.run(
        ["chromium", *arguments, (folder / "index.html").as_uri()],
        capture_output=True,
        text=True,
        timeout=120,
        check=True,
    ).stdout
    widths, overflow = json.loads(re.search("<title>(.*?)</title>", dom)[1])
    assert (len(widths) > 8, min(widths) > 0, overflow <= 0) == (True, True, True)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_tables_compile(awkward, tmp_path):
    body = "\\clearpage\n".join(path.read_text() for path in awkward.results.glob("tables/*.tex"))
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


def test_names_stay_text(awkward):
    page = Page(awkward)
    assert ODD in page.text
    assert "script" not in page.tags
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
    assert "No solver answered any of the 6 distinct instances" in text
    assert "backtracking is the only solver: 1 of 1 distinct instance answered" in text
    assert "not enough data" in text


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
    assert "write_report" in smoke.run("--forcerun", "write_report", report=True)
    assert published() == before


def test_snakemakes_own_report_has_the_captions(smoke):
    smoke.run("--report", "snakemake.html", report=True)
    assert "Limits per run" in (smoke.folder / "snakemake.html").read_text()


def test_compare(smoke, tmp_path):
    assert "Changes: 0" in command("compare", smoke.results, smoke.results).stdout
    runs = smoke.runs()
    runs.loc[5, "path_length"] += 2
    runs.to_parquet(tmp_path / "runs.parquet")
    [found] = json_lines("compare", smoke.results, tmp_path, status=1)
    assert [(change["column"], change["new"] - change["old"]) for change in found["changes"]] == [
        ("path_length", 2)
    ]
    assert "does not exist" in command("compare", smoke.results, tmp_path / "no", status=2).stderr


def test_times_from_two_cpus_get_a_warning(awkward):
    path = next(awkward.results.glob("work/runs/tiles-4x4-astar*"))
    table = pq.read_table(path)
    pq.write_table(
        table.set_column(table.column_names.index("cpu"), "cpu", [["Another"] * len(table)]), path
    )
    awkward.run(report=True)
    assert "The times of nothing come from different CPUs" in Page(awkward).text
