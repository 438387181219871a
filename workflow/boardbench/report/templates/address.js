// The reader's choices. They are kept only in the address, as in "#find=4x4&instance=walks%203", so
// a link, a reload, Back and Forward all show what was chosen.
"use strict";

// By key in the address: the [value, text] of each option. The first is the default.
const OPTIONS = (() => {
  function withFirst(options, value) {
    return options.toSorted((a, b) => (b[0] === value) - (a[0] === value));
  }
  const statuses = Object.keys(experiment.meanings).filter((status) =>
    experiment.instances.some((instance) => instance.runs.some((run) => run.status === status)),
  );
  const metrics = experiment.metrics.map(({ name, title }) => [name, title]);
  const solvers = experiment.solvers.map(({ key, name }) => [key, name]);
  const rival = solvers.find(([key]) => key !== experiment.baseline);
  return {
    ending: [
      ["any", "all instances"],
      ["unanswered", "some run gave no answer"],
      ...statuses.map((status) => [status, `some run: ${words(status)}`]),
    ],
    metric: withFirst(metrics, experiment.rankBy),
    statistic: experiment.statistics.map(({ name, title }) => [name, title]),
    order: [
      ["ascending", "ascending"],
      ["descending", "descending"],
    ],
    x: withFirst(solvers, experiment.baseline),
    y: withFirst(solvers, rival?.[0]),
    compare: withFirst(metrics, experiment.rankBy),
  };
})();

const DEFAULTS = {
  find: "",
  sort: "",
  rows: "",
  ...Object.fromEntries(Object.entries(OPTIONS).map(([key, options]) => [key, options[0]?.[0] ?? ""])),
  instance: "",
};

// Marks the entries of the history that this script has seen, as against a link just followed.
const SEEN = "seen";

// The choices that the address names. One that this page does not offer is ignored.
function choicesInAddress() {
  const given = [...new URLSearchParams(location.hash.slice(1))];
  const isOffered = ([key, value]) =>
    Object.hasOwn(DEFAULTS, key) && (OPTIONS[key]?.some(([option]) => option === value) ?? true);
  return Object.fromEntries(given.filter(isOffered));
}

let choices = { ...DEFAULTS, ...choicesInAddress() };

function address() {
  const pairs = Object.entries(choices)
    .filter(([key, value]) => value !== DEFAULTS[key])
    .map(([key, value]) => `${key}=${encodeURIComponent(value.toWellFormed())}`);
  return location.href.split("#")[0] + (pairs.length ? `#${pairs.join("&")}` : "");
}

const views = [];

// Calls `draw` now, and again whenever one of these choices changes.
function whenChosen(keys, draw) {
  let drawn;
  function update() {
    const wanted = JSON.stringify(keys.map((key) => choices[key]));
    if (wanted === drawn) return;
    drawn = wanted;
    draw();
  }
  views.push(update);
  update();
}

// Makes a choice. With `replace`, Back does not return to the state before it.
function choose(changes, { replace = false } = {}) {
  choices = { ...choices, ...changes };
  if (replace) history.replaceState(SEEN, "", address());
  else history.pushState(SEEN, "", address());
  views.forEach((update) => update());
}

addEventListener("popstate", () => {
  const named = choicesInAddress();
  // A figure's link names only an instance, and must leave the other choices as they are.
  const isInstanceLink = history.state !== SEEN && Object.keys(named).join() === "instance";
  choices = isInstanceLink ? choices : DEFAULTS;
  choose(named, { replace: true });
});

// A labelled menu for one of the choices.
function chooser(key, label, id = key) {
  const options = OPTIONS[key].map(([value, text]) => element("option", { value }, text));
  const select = element("select", { id }, options);
  select.onchange = () => choose({ [key]: select.value });
  whenChosen([key], () => {
    select.value = choices[key];
  });
  return element("label", {}, `${label} `, select);
}

function statisticChooser(id) {
  return experiment.statistics.length > 1 ? chooser("statistic", "Over repetitions", id) : [];
}

function chosenStatistic() {
  return positionOf(experiment.statistics, choices.statistic);
}

// A metric's title, with the chosen statistic if there are repetitions.
function measureTitle(metric) {
  const title = experiment.metrics[metric]?.title ?? "Status";
  const statistic = experiment.statistics[chosenStatistic()];
  return statistic.name === "run" ? title : `${title} (${statistic.title})`;
}
