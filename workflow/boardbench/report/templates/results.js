// Reads `experiment`, the data that report/explorer.py writes.
"use strict";

const ANSWERED = ["solved", "unsolvable"];
const FAULTY = ["invalid", "error"];
const MISSING = "–";

const instancesByName = new Map(experiment.instances.map((instance) => [instance.name, instance]));
const isSample = experiment.instances.length < experiment.total;

// The [column, heading] of each fact that tells something about some instance.
const facts = Object.entries(experiment.facts).filter(([name]) =>
  experiment.instances.some((instance) => instance.stored[name]),
);

function words(name) {
  return name.replaceAll("_", " ");
}

function isAnswer(run) {
  return ANSWERED.includes(run.status);
}

function factText(value) {
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value ?? MISSING);
}

function positionOf(items, name) {
  return items.findIndex((item) => item.name === name);
}

// A solver's result on an instance, over all its repetitions. The last three arguments are positions
// in the experiment's lists. It is null if the solver was left out, and otherwise it has:
//   value: a number; Infinity if there is no answer; null if the solver does not report the metric
//   text: the value as the tables write it, or how the runs ended
//   share: how many repetitions gave an answer, if only some did
function outcome(instance, solver, metric, statistic) {
  const result = instance.results[solver];
  if (!result) return null;
  const isMixed = result.solved > 0 && result.solved < result.runs;
  const share = isMixed ? `${integer(result.solved)} of ${integer(result.runs)} solved` : "";
  const runs = instance.runs.filter((run) => run.solver === solver);
  const costs = result.costs[statistic];
  if (!costs) {
    const failures = new Set(runs.filter((run) => !isAnswer(run)).map((run) => words(run.status)));
    return { value: Infinity, text: [...failures].join(" or "), share };
  }
  const isUnsolvable = runs.some((run) => run.status === "unsolvable");
  return { value: costs.values[metric], text: costs.texts[metric], share, isUnsolvable };
}

// An outcome as a table's cell.
function outcomeCell(found) {
  if (!found) return element("td", {}, "left out");
  const notes = [found.isUnsolvable ? "unsolvable" : "", found.share].filter(Boolean);
  const className = found.value === Infinity ? "failed" : "";
  return element("td", { className }, found.text, notes.map((note) => element("small", {}, note)));
}
