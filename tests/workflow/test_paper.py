"""examples/paper: pivot tables, numbers.tex and the article, against the runs themselves."""

import re
import shutil
import subprocess

import pandas as pd
import pytest
import yaml

import boardbench
from boardsearch import InputError
from tests.known import ROOT
from tests.running import QuickStudy, command

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("paper"),
    pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex"),
]
EXAMPLE = ROOT / "examples" / "paper"


@pytest.fixture(scope="module")
def paper(tmp_path_factory):
    """A folder with the article and its report, which is drawn from the Parquet files alone."""
    source = tmp_path_factory.mktemp("study") / "paper"
    shutil.copytree(EXAMPLE, source, ignore=shutil.ignore_patterns("results", ".snakemake"))
    subprocess.run(["make", "pancake_ida"], cwd=source, check=True)
    study = QuickStudy(source, yaml.safe_load((EXAMPLE / "config.yaml").read_text()))
    study.run()
    folder = tmp_path_factory.mktemp("paper")
    (folder / "results").mkdir()
    for path in study.results.glob("*.parquet"):
        shutil.copy(path, folder / "results")
    for name in ("paper.tex", "config.yaml"):
        shutil.copy(EXAMPLE / name, folder)
    command("report", "config.yaml", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def runs(paper):
    runs = pd.read_parquet(paper / "results" / "runs.parquet")
    return runs.assign(weight=runs.params.str.extract(r'"weight": ([\d.]+)')[0].astype(float))


def latex(folder, name):
    arguments = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", name]
    done = subprocess.run(arguments, cwd=folder, capture_output=True, check=False)
    return done.returncode, done.stdout.decode(errors="replace")


def text_of(pdf):
    return " ".join(subprocess.check_output(["pdftotext", pdf, "-"], text=True).split())


def test_the_article_builds_and_quotes_the_runs(paper, runs):
    latex(paper, "paper")
    status, log = latex(paper, "paper")
    assert status == 0, log
    assert not re.findall("Overfull.*|.*undefined.*", log)
    assert "(1 page," in log
    own = runs[runs.solver == "partial+gap(weight=1.5)"]
    text = text_of(paper / "paper.pdf")
    assert f"peaks at {own.largest_open.median():g}." in text
    assert f"paths have {own.path_length.mean():.3g} flips" in text
    assert "IDA* in C [unverified]" in text
    assert "Python" not in text


def test_an_unknown_result_is_an_error(paper):
    (paper / "typo.tex").write_text(
        r"\documentclass{article}\input{results/tables/numbers.tex}\begin{document}"
        r"\result{bounded}{nobody}{tiles}{mean expanded}\end{document}"
    )
    status, log = latex(paper, "typo")
    assert status != 0
    assert "There is no result {bounded}{nobody}{tiles}" in log


def test_the_c_program_searches_as_our_idastar_does(runs):
    optimal = runs[runs.experiment == "optimal"]
    columns = ["path_cost", "iterations", "expanded", "generated", "thresholds"]
    ours, theirs = (part[columns].to_numpy() for _, part in optimal.groupby("algorithm"))
    assert (ours == theirs).all()
    assert optimal.compiled.all()


def test_each_cell_is_the_mean_of_its_runs(paper, runs):
    cells = pd.read_csv(paper / "results" / "tables" / "bounded--main.csv")
    assert len(cells) == 3 * 3 * 3
    for cell in cells.itertuples():
        own = runs[(runs.solver == cell.solver) & (runs.problem == cell.problem)]
        assert set(own.weight) == {cell.weight}
        assert cell.solved == (own.status == "solved").sum()
        value = cell.expanded if cell.solved == cell.runs else cell.least_expanded
        assert value == pytest.approx(own.expanded.mean())
    assert (cells.solved < cells.runs).any()
    for _, column in cells.groupby(["problem", "weight"]):
        assert column.best_expanded.tolist() == (column.expanded == column.expanded.min()).tolist()


def test_the_table_shows_its_layout_its_best_and_its_failures(paper):
    source = (paper / "results" / "tables" / "bounded--main.tabular.tex").read_text()
    cells = pd.read_csv(paper / "results" / "tables" / "bounded--main.csv")
    assert re.findall(r"multicolumn\{3\}\{c\}\{(\w+)\}", source) == ["Tiles", "Pancake", "Grid"]
    assert source.count("weight 1.25 & weight 1.5 & weight 2") == 3
    assert source.count(r"\textbf") == cells.best_expanded.sum()
    assert source.count("/30)") == (cells.solved < cells.runs).sum()
    assert r"\begin{table}" not in source
    caption = (paper / "results" / "tables" / "bounded--counters.caption.tex").read_text()
    assert "Throughout: Partial expansion." in caption
    assert "Manhattan on tiles, GAP on pancake and octile on grid" in caption


def test_any_keys_may_go_down_or_across(paper, runs):
    results = boardbench.load(paper / "results")
    table = results.table(
        "bounded", rows=["problem", "size"], columns="solver", metrics=["path_cost", "success"]
    )
    cell = table[(table.problem == "grid") & (table.solver == "dps+octile(weight=2)")].iloc[0]
    own = runs[runs.solver == "dps+octile(weight=2)"]
    assert cell.path_cost == pytest.approx(own.path_cost.median())
    assert cell.success == 1
    assert len(results.table("bounded (grid)", rows="weight", columns="algorithm")) == 9
    figure = results.figure("bounded", "sweep")
    assert [axes.get_title() for axes in figure.axes] == ["Tiles", "Pancake", "Grid"]
    [legend] = figure.legends
    names = [text.get_text() for text in legend.texts]
    assert names == ["A*", "Dynamic potential", "Partial expansion"]
    with pytest.raises(InputError, match="has several problems"):
        results.table("bounded", metrics="expanded")


@pytest.mark.parametrize("width", [1280, 390])
def test_a_page_has_the_joint_table_and_the_counters(paper, runs, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    path = paper / "results" / "report" / "experiment-bounded-pancake.html"
    page.goto(f"{path.as_uri()}#metric=largest_open&instance=stacks%201")
    spanning = page.locator("table", has_text="Algorithm").first.locator("th[colspan='3']")
    assert spanning.all_text_contents() == ["Tiles", "Pancake", "Grid"]
    own = runs[(runs.solver == "partial+gap(weight=2)") & (runs.instance == "1")]
    row = page.locator("dialog tr", has_text="Partial expansion, GAP, weight 2")
    assert row.locator("td").last.text_content() == f"{own.largest_open.item():,.0f}"
    page.close()
