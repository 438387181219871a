// The list of an experiment's instances: sorts and filters it, and opens one to play its solutions.
// Two scripts run before this one. The data file sets `experiment`. The problem's sets `board`, with
//   steps(instance, solution): how many steps the solution has;
//   draw(shape, instance, solution, step): draws through `shape`, and returns the step in words;
//   box(instance), unless the picture is the instance's board: its x, y, width and height, if any.
// All text from the data goes in as text nodes, never as markup.
"use strict";

const PAGE_ROWS = 50;
const LARGEST_SIDE = 200;
const ANSWERED = ["solved", "unsolvable"];
const FAULTY = ["invalid", "error"];

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat());
  return made;
}

const words = (name) => name.replaceAll("_", " ");
const isAnswer = (run) => ANSWERED.includes(run.status);
const nameOf = (instance) => `${instance.instance_set} ${instance.instance}`;
const sizeOf = (instance) => (instance.rows ? `${instance.rows}x${instance.cols}` : String(instance.size));
const plain = (value) => (typeof value === "boolean" ? (value ? "yes" : "no") : String(value ?? "–"));

function amount(value, metric) {
  if (value === undefined) return "–";
  const units = {
    time: [["s", 1], ["ms", 1e-3], ["µs", 1e-6]],
    memory: [["GB", 1e9], ["MB", 1e6], ["kB", 1e3], ["B", 1]],
  }[metric];
  if (!units) return value.toLocaleString("en-US");
  const [unit, size] = units.find(([, least]) => value >= least) ?? units.at(-1);
  return `${Number((value / size).toPrecision(3)).toLocaleString("en-US")} ${unit}`;
}

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

// A solver's cell: its value, or how it failed. Failures sort after every answer.
function outcome(instance, solver, metric) {
  const runs = instance.runs.filter((run) => run.solver === solver);
  if (!runs.length) return { text: "left out" };
  const answers = runs.filter(isAnswer);
  if (!answers.length) return { text: words(runs[0].status), key: Infinity, failed: true };
  const values = answers.map((run) => run[metric]).filter((value) => value !== undefined);
  const key = values.length ? median(values) : undefined;
  const text = answers[0].status === "unsolvable" ? "unsolvable" : amount(key, metric);
  const failed = answers.length < runs.length;
  return { text: failed ? `${text}, some failed` : text, key, failed };
}

const facts = Object.entries(experiment.facts).filter(([name]) =>
  experiment.instances.some((instance) => instance[name]),
);
const state = { column: 0, direction: 1, shown: PAGE_ROWS };

function columns(metric) {
  const position = new Map(experiment.instances.map((instance, index) => [instance, index]));
  return [
    { heading: "Instance", cell: (one) => ({ text: nameOf(one), key: position.get(one) }) },
    { heading: "Size", cell: (one) => ({ text: sizeOf(one), key: one.size ?? one.rows * one.cols }) },
    ...facts.map(([name, heading]) => ({
      heading,
      cell: (one) => ({ text: plain(one[name]), key: one[name] }),
    })),
    ...experiment.solvers.map((heading, solver) => ({
      heading,
      cell: (one) => outcome(one, solver, metric),
    })),
  ];
}

function compare(first, second) {
  if (first === undefined || second === undefined) return (first === undefined) - (second === undefined);
  if (typeof first === "string") return state.direction * first.localeCompare(second, "en", { numeric: true });
  return state.direction * ((first > second) - (first < second));
}

function select(id, options, value = options[0][0]) {
  const made = element("select", { id }, options.map(([key, text]) => element("option", { value: key }, text)));
  made.value = value;
  return made;
}

const statuses = Object.keys(experiment.meanings).filter((status) =>
  experiment.instances.some((instance) => instance.runs.some((run) => run.status === status)),
);
const search = element("input", { id: "search", type: "search", placeholder: "name, size or status" });
const ending = select("ending", [
  ["any", "all instances"],
  ["unanswered", "some run gave no answer"],
  ...statuses.map((status) => [status, `some run: ${words(status)}`]),
]);
const metricNames = experiment.metrics.map((metric) => metric.name);
const shownMetric = select(
  "metric",
  experiment.metrics.map((metric) => [metric.name, metric.title]),
  metricNames.includes(experiment.rankBy) ? experiment.rankBy : metricNames[0],
);
const names = new Set(experiment.instances.map((instance) => nameOf(instance).toLowerCase()));
const list = element("table", { id: "list" });
const tally = element("span", { id: "tally", role: "status" });
const more = element("button", { id: "more" }, "Show more");

// A whole name finds just that instance. Otherwise each word must occur, and a number in full.
function matches(instance, cells) {
  const fits = (run) => (ending.value === "unanswered" ? !isAnswer(run) : run.status === ending.value);
  if (ending.value !== "any" && !instance.runs.some(fits)) return false;
  const wanted = search.value.trim().toLowerCase();
  if (names.has(wanted)) return nameOf(instance).toLowerCase() === wanted;
  const named = cells.slice(0, 2 + facts.length).map((cell) => cell.text);
  const text = ` ${[...named, ...instance.runs.map((run) => words(run.status))].join(" ")} `.toLowerCase();
  return wanted.split(/\s+/).every((word) => text.includes(/^\d+$/.test(word) ? ` ${word} ` : word));
}

function showList() {
  const all = columns(shownMetric.value);
  const rows = experiment.instances
    .map((instance) => ({ instance, cells: all.map((column) => column.cell(instance)) }))
    .filter(({ instance, cells }) => matches(instance, cells))
    .sort((a, b) => compare(a.cells[state.column].key, b.cells[state.column].key));
  const headings = all.map(({ heading }, index) => {
    const onclick = () => {
      state.direction = state.column === index ? -state.direction : 1;
      state.column = index;
      showList();
      list.querySelectorAll("thead button")[index].focus();
    };
    const cell = element("th", { scope: "col", className: index ? "" : "labels" }, element("button", { onclick }, heading));
    if (index === state.column) cell.setAttribute("aria-sort", state.direction > 0 ? "ascending" : "descending");
    return cell;
  });
  const body = rows.slice(0, state.shown).map(({ instance, cells: [name, ...rest] }) =>
    element(
      "tr",
      {},
      element("th", { scope: "row", className: "labels" }, element("button", { onclick: () => showInstance(instance) }, name.text)),
      rest.map((cell) => element("td", { className: cell.failed ? "failed" : "" }, cell.text)),
    ),
  );
  list.replaceChildren(element("thead", {}, element("tr", {}, headings)), element("tbody", {}, body));
  tally.textContent = `Showing ${amount(body.length)} of ${amount(rows.length)}`;
  more.hidden = body.length === rows.length;
}

// The board, with the controls that step through one run's solution.
function newPlayer(instance) {
  const namespace = "http://www.w3.org/2000/svg";
  const picture = document.createElementNS(namespace, "svg");
  const drawable = board.box || Math.max(instance.rows, instance.cols) <= LARGEST_SIDE;
  const box = board.box ? board.box(instance) : drawable && [0, 0, instance.cols, instance.rows];
  if (box) picture.setAttribute("viewBox", box.join(" "));
  picture.setAttribute("role", "img");
  const says = element("p", { id: "step" });
  const slider = element("input", { type: "range", min: 0, ariaLabel: "Step", oninput: () => pauseAt(Number(slider.value)) });
  const toggle = element("button", { id: "play", onclick: () => (timer ? pauseAt(step) : play()) });
  const controls = element(
    "div",
    { className: "controls" },
    slider,
    element("button", { id: "back", onclick: () => pauseAt(step - 1) }, "Back"),
    toggle,
    element("button", { id: "next", onclick: () => pauseAt(step + 1) }, "Next"),
  );
  let run, step = 0, steps = 0, timer = null;

  function shape(tag, attributes, text = "") {
    const made = document.createElementNS(namespace, tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.textContent = text;
    picture.append(made);
  }
  shape.chequerboard = () => {
    shape("rect", { width: instance.cols, height: instance.rows, fill: "#f4f1ea" });
    for (let row = 0; row < instance.rows; row++) {
      const line = { x1: 1 - (row % 2), x2: instance.cols, y1: row + 0.5, y2: row + 0.5 };
      shape("line", { ...line, stroke: "#d3cdbf", "stroke-dasharray": 1 });
    }
  };

  function goTo(wanted) {
    slider.value = step = Math.max(0, Math.min(wanted, steps));
    picture.replaceChildren();
    const text = drawable ? board.draw(shape, instance, run?.solution ?? [], step) : "The board is too large to draw.";
    says.textContent = steps ? `${experiment.solvers[run.solver]}. Step ${amount(step)} of ${amount(steps)}. ${text}` : text;
    picture.setAttribute("aria-label", says.textContent);
    toggle.textContent = timer ? "Pause" : "Play";
  }

  function pauseAt(wanted) {
    timer = clearInterval(timer);
    goTo(wanted);
  }

  // However long a solution is, it plays within about 20 seconds.
  function play() {
    const stride = Math.ceil(steps / 400);
    const advance = () => (step + stride < steps ? goTo(step + stride) : pauseAt(steps));
    timer = setInterval(advance, Math.min(400, (20000 * stride) / steps));
    goTo(step < steps ? step : 0);
  }

  const canPlay = (one) => drawable && one.solution?.length > 0;
  function load(chosen) {
    run = chosen;
    slider.max = steps = run ? board.steps(instance, run.solution) : 0;
    controls.style.display = steps ? "" : "none";
    pauseAt(0);
  }
  const root = element("div", { className: "player" }, box ? picture : [], says, controls);
  return { root, canPlay, load, play, stop: () => clearInterval(timer) };
}

function reasonFor(run, player) {
  if (run.solution_count) {
    return `${run.solution_count} solutions${run.distinct_count ? `, ${run.distinct_count} up to symmetry` : ""}`;
  }
  if (run.reason) return run.reason;
  if (run.status !== "solved") return experiment.meanings[run.status];
  return player.canPlay(run) || run.path_length === 0 ? "" : "its solution is too long for this page";
}

function showInstance(instance) {
  const player = newPlayer(instance);
  const repeated = instance.runs.some((run) => run.repetition > 1);
  function choose(run) {
    rows.forEach((row, index) => row.setAttribute("aria-current", instance.runs[index] === run));
    player.load(run);
  }
  const rows = instance.runs.map((run) => {
    const name = experiment.solvers[run.solver] + (repeated ? `, repetition ${run.repetition}` : "");
    const onclick = () => {
      choose(run);
      player.play();
      player.root.scrollIntoView({ block: "nearest" });
    };
    return element(
      "tr",
      {},
      element("th", { scope: "row", className: "labels" }, name),
      element("td", { className: isAnswer(run) ? "" : "failed" }, words(run.status)),
      element("td", { className: "text" }, reasonFor(run, player), " ", player.canPlay(run) ? element("button", { onclick }, "Watch") : []),
      metricNames.map((metric) => element("td", {}, amount(run[metric], metric))),
    );
  });
  const headings = [["Solver", "labels"], ["Status", ""], ["Reason or solution", "text"], ...experiment.metrics.map(({ title }) => [title, ""])];
  const known = facts.filter(([name]) => name in instance).map(([name, heading]) => `${heading}: ${plain(instance[name])}`);
  const absent = experiment.solvers.filter((_, solver) => !instance.runs.some((run) => run.solver === solver));
  const dialog = element(
    "dialog",
    { onclose: () => (player.stop(), dialog.remove()) },
    element("header", {}, element("h2", {}, nameOf(instance)), element("button", { id: "close", onclick: () => dialog.close() }, "Close")),
    element("p", { className: "caption" }, [sizeOf(instance), ...known].join(" · ")),
    player.root,
    element(
      "div",
      { className: "scroll", tabIndex: 0 },
      element(
        "table",
        {},
        element("thead", {}, element("tr", {}, headings.map(([text, className]) => element("th", { scope: "col", className }, text)))),
        element("tbody", {}, rows),
      ),
    ),
    absent.length ? element("p", { className: "caption" }, `Left out, for lack of support: ${absent.join("; ")}.`) : [],
  );
  const playable = instance.runs.filter(player.canPlay);
  choose(playable.find((run) => !FAULTY.includes(run.status)) ?? playable[0]);
  document.body.append(dialog);
  dialog.showModal();
}

function showRows(count) {
  state.shown = count;
  showList();
}

search.oninput = ending.onchange = () => showRows(PAGE_ROWS);
shownMetric.onchange = showList;
more.onclick = () => showRows(state.shown * 4);
document.getElementById("explorer").append(
  element(
    "div",
    { className: "controls" },
    element("label", {}, "Find ", search),
    element("label", {}, "List ", ending),
    element("label", {}, "Show ", shownMetric),
  ),
  element("div", { className: "scroll", tabIndex: 0 }, list),
  element("div", { className: "controls" }, tally, more),
  element("p", { className: "caption" }, "Choose a heading to sort by it, and an instance to see its board and solutions."),
);
showList();

// Paper cannot unfold or scroll, so it gets every section and every row.
let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("main details:not([open])")];
  unfolded.forEach((details) => (details.open = true));
  showRows(Infinity);
});
addEventListener("afterprint", () => {
  unfolded.forEach((details) => (details.open = false));
  showRows(PAGE_ROWS);
});
