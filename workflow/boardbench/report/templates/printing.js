// Paper cannot unfold or scroll. So every section is opened, and every table is printed from a copy,
// which is split into parts by column if it is wider than the page.
"use strict";

const PAPER_WIDTH = 670; // pixels: A4, less the margins in style.css

// Functions that other scripts want called before the tables are copied, and after printing.
const printHooks = { before: [], after: [] };

// A browser breaks a line after a hyphen, as in "6-6-3". Only a word of over 40 letters may break.
function keepWordsWhole(table) {
  const walker = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
  const hyphenated = [];
  while (walker.nextNode()) {
    if (/\S[-–]\S/.test(walker.currentNode.data)) hyphenated.push(walker.currentNode);
  }
  const unbroken = (piece) => element("span", { className: "word" }, piece);
  for (const text of hyphenated) {
    const pieces = text.data.split(/(\s+)/);
    text.replaceWith(...pieces.map((piece) => (/^\S{1,40}$/.test(piece) ? unbroken(piece) : piece)));
  }
}

// A copy of a table with its row labels and the columns from `first` up to, but not including, `end`.
function copyOfColumns(table, first, end) {
  const copy = table.cloneNode(true);
  copy.removeAttribute("id");
  copy.className = "paper";
  for (const row of copy.rows) {
    let column = 1;
    for (const cell of [...row.cells].slice(1)) {
      const next = column + cell.colSpan;
      const span = Math.min(next, end) - Math.max(column, first);
      column = next;
      if (span < 1) cell.remove();
      else if (span !== cell.colSpan) cell.colSpan = span;
    }
  }
  // A button cannot be repeated on each page as a heading is, and on paper it is only its text.
  copy.querySelectorAll("th button").forEach((button) => button.replaceWith(button.textContent));
  keepWordsWhole(copy);
  return copy;
}

// The width of each column on paper, with every line broken that can be.
function leastWidths(frame, table) {
  const copy = copyOfColumns(table, 1, Infinity);
  copy.style.width = "min-content";
  frame.append(copy);
  const widths = columnHeadings(copy).map((heading) => heading.getBoundingClientRect().width);
  copy.remove();
  return widths;
}

// Ranges of columns that each fit the page beside the row labels.
function columnRanges(widths) {
  const room = PAPER_WIDTH - Math.max(widths[0], PAPER_WIDTH / 6);
  const ranges = [{ first: 1, end: 1 }];
  let used = 0;
  for (const width of widths.slice(1)) {
    if (used > 0 && used + width > room) {
      const first = ranges.at(-1).end;
      ranges.push({ first, end: first });
      used = 0;
    }
    ranges.at(-1).end += 1;
    used += width;
  }
  return ranges;
}

// A table's `data-title` is printed with its headings, on every page.
function paperCopies(frame) {
  const table = frame.querySelector(".scroll table");
  const ranges = columnRanges(leastWidths(frame, table));
  return ranges.map(({ first, end }, index) => {
    const copy = copyOfColumns(table, first, end);
    const part = ranges.length > 1 ? `Columns, part ${index + 1} of ${ranges.length}.` : "";
    const title = `${table.dataset.title ?? ""} ${part}`.trim();
    if (title) {
      const cell = element("td", { colSpan: end - first + 1 }, title);
      copy.tHead.prepend(element("tr", { className: "title" }, cell));
    }
    return copy;
  });
}

function prepareForPaper() {
  const scrolled = scrollY;
  const folded = [...document.querySelectorAll("main details:not([open])")];
  folded.forEach((details) => details.toggleAttribute("open", true));
  printHooks.before.forEach((hook) => hook());
  const copies = [];
  for (const frame of document.querySelectorAll(".table")) {
    const own = paperCopies(frame);
    frame.append(...own);
    copies.push(...own);
  }

  function restore() {
    copies.forEach((copy) => copy.remove());
    folded.forEach((details) => details.removeAttribute("open"));
    printHooks.after.forEach((hook) => hook());
    scrollTo(0, scrolled);
    addEventListener("beforeprint", prepareForPaper, { once: true });
  }
  addEventListener("afterprint", restore, { once: true });
}

addEventListener("beforeprint", prepareForPaper, { once: true });
