// The dialog of the instance that the address names: its board, its results and its runs.
"use strict";

function hasSolution(run) {
  return run.solution?.length > 0;
}

// A table whose last columns are the metrics. Each heading before them is [text, class].
function metricsTable(id, title, headings, rows) {
  const all = [...headings, ...experiment.metrics.map((metric) => [metric.title, ""])];
  const cells = all.map(([text, className]) => element("th", { scope: "col", className }, text));
  const head = element("thead", {}, element("tr", {}, cells));
  return framed(element("table", { id }, head, element("tbody", {}, rows)), title);
}

// Each solver's values over all its repetitions, which are those of the list and the comparison.
function repetitionsSummary(instance) {
  const statistic = chosenStatistic();
  const { name, title, meaning } = experiment.statistics[statistic];
  if (name === "run") return [];
  const rows = instance.results.flatMap((result, solver) => {
    if (!result) return [];
    const texts = result.costs[statistic]?.texts ?? experiment.metrics.map(() => "no answer");
    const solved = `${integer(result.solved)} of ${integer(result.runs)}`;
    const label = element("th", { scope: "row", className: "labels" }, experiment.solvers[solver].name);
    return element("tr", {}, label, [solved, ...texts].map((text) => element("td", {}, text)));
  });
  const heading = `All repetitions: ${title}`;
  const total = instance.results.reduce((sum, result) => sum + (result?.runs ?? 0), 0);
  const listed = `${integer(instance.runs.length)} of the ${integer(total)} runs, chosen to show every status`;
  return [
    element("h3", {}, heading),
    metricsTable("results", heading, [["Solver", "labels"], ["Solved", ""]], rows),
    caption(meaning),
    element("h3", {}, instance.runs.length < total ? listed : "Each run"),
  ];
}

function runsTable(instance, player) {
  function load(run) {
    rows.forEach((row, index) => row.setAttribute("aria-current", instance.runs[index] === run));
    player.load(run);
  }

  function rowOf(run) {
    function onclick() {
      load(run);
      player.play();
      player.root.scrollIntoView({ block: "nearest" });
    }
    const button = element("button", { onclick }, board.steps ? "Watch" : "Show");
    return element(
      "tr",
      {},
      element("th", { scope: "row", className: "labels" }, runName(run)),
      element("td", { className: isAnswer(run) ? "" : "failed" }, words(run.status)),
      element("td", { className: "text" }, run.note, " ", hasSolution(run) ? button : []),
      run.texts.map((text) => element("td", {}, text)),
    );
  }

  const rows = instance.runs.map(rowOf);
  const shown = instance.runs.filter(hasSolution);
  load(shown.find((run) => !FAULTY.includes(run.status)) ?? shown[0]);
  const headings = [["Solver", "labels"], ["Status", ""], ["Reason or solution", "text"]];
  return metricsTable("runs", "Runs", headings, rows);
}

function instanceParts(instance, player) {
  const known = facts
    .filter(([name]) => Object.hasOwn(instance.stored, name))
    .map(([name, heading]) => `${heading}: ${factText(instance.stored[name])}`);
  const parts = [
    caption([`Size: ${instance.size}`, ...known].join(" · ")),
    player.root,
    ...repetitionsSummary(instance),
    runsTable(instance, player),
  ];
  if (!instance.runs.every(isAnswer)) {
    parts.push(caption("The costs of a run without an answer are those when it ended."));
  }
  const absent = experiment.solvers.filter((_, solver) => !instance.results[solver]);
  if (absent.length) {
    parts.push(caption(`Left out, for lack of support: ${absent.map(({ name }) => name).join("; ")}.`));
  }
  return parts;
}

function unlistedNote() {
  if (!isSample) return element("p", {}, "This experiment has no instance of that name.");
  const listed = `${integer(experiment.instances.length)} of the experiment's ${integer(experiment.total)} instances`;
  const file = element("a", { href: "runs.parquet" }, "runs.parquet");
  return element("p", {}, `This page lists ${listed}, and this is not one of them. `, file, " has every run.");
}

// Opens the dialog, and returns the function that closes it.
function openInstance(name) {
  const instance = instancesByName.get(name);
  const player = instance && newPlayer(instance);
  const dialog = element("dialog", { ariaLabel: name });
  const close = element("button", { id: "close", onclick: () => choose({ instance: "" }) }, "Close");
  dialog.append(element("header", {}, element("h2", {}, name), close));
  dialog.append(...(instance ? instanceParts(instance, player) : [unlistedNote()]));
  dialog.onclose = () => choose({ instance: "" }); // by the Escape key
  document.body.append(dialog);
  dialog.showModal();
  watchTables(dialog);
  return () => {
    player?.stop();
    dialog.onclose = null;
    dialog.close();
    dialog.remove();
  };
}

function showChosenInstances() {
  let close = null;
  whenChosen(["instance", "statistic"], () => {
    close?.();
    close = choices.instance ? openInstance(choices.instance) : null;
  });
}
