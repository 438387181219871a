// Tables that scroll: says so, covers any column that an edge would cut, and keeps focus in view.
"use strict";

const SHADOW_WIDTH = 6; // pixels; less than a cell's padding

function columnHeadings(table) {
  return [...table.tHead.lastElementChild.cells];
}

// The edges of the part of a box where the columns after the row labels can be seen.
function visibleEdges(box) {
  const labels = columnHeadings(box.firstElementChild)[0];
  return {
    left: labels.getBoundingClientRect().right,
    right: box.getBoundingClientRect().right - (box.offsetWidth - box.clientWidth),
  };
}

// A part of a number reads as another number, so a column is shown whole or not at all. A column
// that is too wide ever to be seen whole is not covered.
function cutColumn(box, edge) {
  const { left, right } = visibleEdges(box);
  return columnHeadings(box.firstElementChild)
    .slice(1)
    .map((heading) => heading.getBoundingClientRect())
    .find((column) => column.width <= right - left && column.left + 1 < edge && edge < column.right - 1);
}

function cover(box, side, from, to) {
  const made = element("div", { className: `cover ${side} screen-only` });
  made.style.left = `${from - box.getBoundingClientRect().left}px`;
  made.style.width = `${Math.ceil(to - from)}px`;
  made.style.top = `${box.offsetTop}px`;
  made.style.height = `${box.clientHeight}px`;
  return made;
}

function markEdges(box) {
  const frame = box.parentElement;
  const moreLeft = box.scrollLeft > 1;
  const moreRight = box.scrollLeft + box.clientWidth < box.scrollWidth - 1;
  frame.classList.toggle("more-left", moreLeft);
  frame.classList.toggle("more-right", moreRight);
  frame.querySelectorAll(".cover").forEach((old) => old.remove());
  if (!moreLeft && !moreRight) return;
  const { left, right } = visibleEdges(box);
  if (moreLeft) {
    const column = cutColumn(box, left + SHADOW_WIDTH);
    const isCut = column && column.left < left - SHADOW_WIDTH;
    frame.append(cover(box, "left", left, isCut ? column.right : left + SHADOW_WIDTH));
  }
  if (moreRight) {
    const column = cutColumn(box, right - SHADOW_WIDTH);
    const isCut = column && column.right > right + 1;
    frame.append(cover(box, "right", isCut ? column.left : right - SHADOW_WIDTH, right));
  }
}

// A browser takes a cell under the sticky heading or the sticky row labels to be in view already.
function revealFocus(box, target) {
  const cell = target.closest("th, td");
  if (!cell || !target.matches(":focus-visible")) return;
  const table = box.firstElementChild;
  const headingHeight = table.tHead.contains(cell) ? 0 : table.tHead.offsetHeight;
  const labelsWidth = cell.matches(".labels") ? 0 : columnHeadings(table)[0].offsetWidth;
  cell.style.scrollMargin = `${headingHeight}px 0 0 ${labelsWidth}px`;
  cell.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// Looks after every table within `root`.
function watchTables(root) {
  for (const box of root.querySelectorAll(".scroll")) {
    // The marks change the frame's size, which is not allowed while sizes are being reported.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => markEdges(box)));
    observer.observe(box);
    observer.observe(box.firstElementChild);
    box.addEventListener("scroll", () => markEdges(box));
    box.addEventListener("focusin", (event) => revealFocus(box, event.target));
  }
}

watchTables(document);
