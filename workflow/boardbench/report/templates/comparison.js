// Compares two solvers that the reader picks, instance by instance: in a sentence and in a scatter plot.
"use strict";

const COMPARISON_CHOICES = ["x", "y", "compare", "statistic"];

// The two solvers' outcomes on each instance that can be compared, and how many cannot, by reason.
function pairsOf(xSolver, ySolver, metric) {
  const pairs = [];
  const skipped = new Map();
  for (const instance of experiment.instances) {
    const x = outcome(instance, xSolver, metric, chosenStatistic());
    const y = outcome(instance, ySolver, metric, chosenStatistic());
    const reason = reasonToSkip(instance, x, y);
    if (reason) skipped.set(reason, (skipped.get(reason) ?? 0) + 1);
    else pairs.push({ instance, x, y });
  }
  return { pairs, skipped };
}

function reasonToSkip(instance, x, y) {
  if (instance.repeats) return "equal to an earlier one";
  if (instance.trivial) return "with nothing to search";
  if (!x || !y) return "that one of the solvers does not support";
  if (x.value === null || y.value === null) return "with an answer but no value of this metric";
  return null;
}

// "x" or "y" for the winner; otherwise "tie", "unanswered" or "unmeasured".
function verdictOn({ x, y }, metric) {
  if (x.value === Infinity && y.value === Infinity) return "unanswered";
  if (x.value === Infinity) return "y";
  if (y.value === Infinity) return "x";
  const larger = Math.max(Math.abs(x.value), Math.abs(y.value));
  if (larger < metric.resolution) return "unmeasured";
  // Sums of the same fractional costs differ by rounding. Integers are exact.
  const rounding = Number.isInteger(x.value) && Number.isInteger(y.value) ? 0 : 1e-9 * larger;
  if (Math.abs(x.value - y.value) <= rounding) return "tie";
  return x.value < y.value === metric.lessIsBetter ? "x" : "y";
}

function winsSentence(pairs, names, metric, title) {
  function having(verdict) {
    return pairs.filter((pair) => verdictOn(pair, metric) === verdict);
  }

  function wins(axis) {
    const won = having(axis);
    const alone = won.filter(({ x, y }) => x.value === Infinity || y.value === Infinity).length;
    const how = alone ? ` (${integer(alone)} where only it has an answer)` : "";
    return [element("b", { className: "name" }, names[axis]), ` wins ${integer(won.length)}${how}`];
  }
  const over = `${isSample ? "a sample of " : ""}${counted(pairs.length, "instance")}`;
  const parts = [`${title}, on ${over}: `, ...wins("x"), ", and ", ...wins("y"), "."];
  const others = {
    tie: "They tie",
    unmeasured: `Both are under ${metric.resolutionText}, which is too little to compare,`,
    unanswered: "Neither has an answer",
  };
  for (const [verdict, text] of Object.entries(others)) {
    const count = having(verdict).length;
    if (count) parts.push(` ${text} on ${integer(count)}.`);
  }
  return element("p", { id: "wins" }, parts);
}

function comparisonNotes(skipped, metric) {
  const notes = [experiment.statistics[chosenStatistic()].meaning];
  if (isSample) {
    notes.push(
      `This page lists ${integer(experiment.instances.length)} of the ${integer(experiment.total)} instances ` +
        "and prefers those with unanswered runs, so the counts need not be in proportion to those of all.",
    );
  }
  if (skipped.size) {
    const clauses = [...skipped].map(([reason, count]) => `${counted(count, "instance")} ${reason}`);
    notes.push(`Not compared: ${clauses.join("; ")}.`);
  }
  if (metric.resolution) notes.push("Measurements vary from run to run, so a narrow win may be chance.");
  return notes.join(" ").trim();
}

function comparisonParts() {
  const solvers = ["x", "y"].map((axis) => experiment.solvers.findIndex(({ key }) => key === choices[axis]));
  if (solvers[0] === solvers[1]) return [element("p", { id: "wins" }, "Choose two different solvers.")];
  const names = { x: experiment.solvers[solvers[0]].name, y: experiment.solvers[solvers[1]].name };
  const position = positionOf(experiment.metrics, choices.compare);
  const metric = experiment.metrics[position];
  const title = measureTitle(position);
  const { pairs, skipped } = pairsOf(...solvers, position);
  const notes = caption(comparisonNotes(skipped, metric));
  if (!pairs.length) return [element("p", { id: "wins" }, `${title}: no instance can be compared.`), notes];
  const help = "Point at a marker for its values, or choose it to open its instance. The arrow keys move between markers.";
  return [
    winsSentence(pairs, names, metric, title),
    scatterPlot(pairs, names, metric, title),
    notes,
    element("p", { className: "caption screen-only" }, help),
  ];
}

function addComparison(root) {
  const result = element("div");
  const choosers = [chooser("x", "Compare"), chooser("y", "with"), chooser("compare", "by")];
  root.append(element("div", { className: "controls" }, choosers, statisticChooser("compare-statistic")), result);
  whenChosen(COMPARISON_CHOICES, () => result.replaceChildren(...comparisonParts()));
}
