// The list of an experiment's instances, which a reader can filter and sort.
"use strict";

const PAGE_ROWS = 50;
const LIST_CHOICES = ["find", "ending", "metric", "statistic", "sort", "order", "rows"];

// Text as it is searched: without case, accents or odd spaces, and with "4 × 4" as "4x4".
function searchable(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .replace(/(?<=\d)(\s*[×✕✖*]\s*|\s+x\s+)(?=\d)/g, "x")
    .replace(/[×✕✖]/g, "x")
    .replace(/[\s_]+/g, " ")
    .trim();
}

// Each word must occur, and a number or a size in full: "4x4" does not find 14x4.
function hasWords(instance, wanted) {
  const known = facts.map(([name]) => factText(instance.stored[name]));
  const statuses = instance.runs.map((run) => run.status);
  const text = [instance.name, instance.size, ...known, ...statuses].map(searchable).join(" ");
  const whole = text.split(/[^\p{L}\p{N}.,]+/u);
  return wanted.split(" ").every((word) => (/^\d+(x\d+)?$/.test(word) ? whole : text).includes(word));
}

function hasChosenEnding(instance) {
  if (choices.ending === "any") return true;
  if (choices.ending === "unanswered") return !instance.runs.every(isAnswer);
  return instance.runs.some((run) => run.status === choices.ending);
}

// A whole name finds just that instance.
function matchingInstances() {
  const wanted = searchable(choices.find);
  const named = experiment.instances.filter((instance) => searchable(instance.name) === wanted);
  const found = named.length ? named : experiment.instances.filter((instance) => hasWords(instance, wanted));
  return found.filter(hasChosenEnding);
}

// Each column has an `id` for the address, a `heading`, and for an instance a sort `key` and a `cell`.
function listColumns() {
  const metric = positionOf(experiment.metrics, choices.metric);
  const statistic = chosenStatistic();
  const positions = new Map(experiment.instances.map((instance, index) => [instance, index]));

  function nameCell({ name }) {
    const button = element("button", { onclick: () => choose({ instance: name }) }, name);
    return element("th", { scope: "row", className: "labels" }, button);
  }
  return [
    { id: "", heading: "Instance", key: (one) => positions.get(one), cell: nameCell },
    { id: "size", heading: "Size", key: (one) => one.sizeRank, cell: (one) => element("td", {}, one.size) },
    ...facts.map(([name, heading]) => ({
      id: name,
      heading,
      key: (one) => one.stored[name],
      cell: (one) => element("td", {}, factText(one.stored[name])),
    })),
    ...experiment.solvers.map(({ key, name }, solver) => ({
      id: `solver:${key}`,
      heading: name,
      key: (one) => outcome(one, solver, metric, statistic)?.value,
      cell: (one) => outcomeCell(outcome(one, solver, metric, statistic)),
    })),
  ];
}

// Instances without a key come last, in either order.
function sortedBy(column, instances) {
  const direction = choices.order === "ascending" ? 1 : -1;
  const collator = new Intl.Collator("en", { numeric: true });

  function compare({ key: first }, { key: second }) {
    if (first === null || second === null) return (first === null) - (second === null);
    if (typeof first === "string") return direction * collator.compare(first, second);
    return direction * ((first > second) - (first < second));
  }
  const keyed = instances.map((instance) => ({ instance, key: column.key(instance) ?? null }));
  return keyed.sort(compare).map(({ instance }) => instance);
}

// What the list shows, in words: the metric and the filter.
function listTitle(found) {
  const filters = [];
  if (choices.find.trim()) filters.push(`“${choices.find.trim()}”`);
  if (choices.ending !== "any") filters.push(new Map(OPTIONS.ending).get(choices.ending));
  const measure = measureTitle(positionOf(experiment.metrics, choices.metric));
  const among = counted(experiment.instances.length, isSample ? "listed instance" : "instance");
  return `${measure} on ${integer(found)} of ${among}. Filter: ${filters.join("; ") || "none"}.`;
}

function searchBox() {
  const input = element("input", { id: "search", type: "search", placeholder: "name, size or status" });
  // Back undoes a whole search, and not each letter of it.
  let typed = null;
  input.oninput = () => {
    const replace = typed === location.href;
    choose({ find: input.value }, { replace });
    typed = location.href;
  };
  whenChosen(["find"], () => {
    if (input.value !== choices.find) input.value = choices.find;
  });
  return element("label", {}, "Find ", input);
}

function addList(root) {
  const table = element("table", { id: "list" });
  const title = element("p", { id: "listed", className: "screen-only" });
  const meaning = caption();
  const tally = element("span", { id: "tally", role: "status" });
  const more = element("button", { id: "more" }, "Show more");

  function chosenRows() {
    return Math.max(PAGE_ROWS, Number(choices.rows) || 0);
  }

  function headingCell(column, index, isSorted) {
    function onclick() {
      const order = isSorted && choices.order === "ascending" ? "descending" : "ascending";
      choose({ sort: column.id, order });
      table.querySelectorAll("thead button")[index].focus();
    }
    const button = element("button", { onclick }, column.heading);
    const cell = element("th", { scope: "col", className: index ? "" : "labels" }, button);
    if (isSorted) cell.ariaSort = choices.order;
    return cell;
  }

  function draw(mostRows = chosenRows()) {
    const columns = listColumns();
    const sorted = columns.find((column) => column.id === choices.sort) ?? columns[0];
    const found = sortedBy(sorted, matchingInstances());
    const headings = columns.map((column, index) => headingCell(column, index, column === sorted));
    const rows = found
      .slice(0, mostRows)
      .map((instance) => element("tr", {}, columns.map((column) => column.cell(instance))));
    table.replaceChildren(element("thead", {}, element("tr", {}, headings)), element("tbody", {}, rows));
    title.textContent = listTitle(found.length);
    table.dataset.title = title.textContent;
    if (sorted.id) table.dataset.title += ` Sorted by ${sorted.heading}, ${choices.order}.`;
    meaning.textContent = experiment.statistics[chosenStatistic()].meaning;
    tally.textContent = `Showing ${integer(rows.length)} of ${integer(found.length)}`;
    more.hidden = rows.length === found.length;
  }

  more.onclick = () => choose({ rows: String(chosenRows() * 4) }, { replace: true });
  whenChosen(LIST_CHOICES, draw);
  printHooks.before.push(() => draw(Infinity));
  printHooks.after.push(draw);
  const choosers = [searchBox(), chooser("ending", "List"), chooser("metric", "Show")];
  const help = "Choose a heading to sort by it, and an instance to see its board and solutions.";
  root.append(
    element("div", { className: "controls" }, choosers, statisticChooser("statistic")),
    title,
    framed(table, "Instances"),
    element("div", { className: "controls" }, tally, more),
    meaning,
    element("p", { className: "caption screen-only" }, help),
  );
  watchTables(root);
}
