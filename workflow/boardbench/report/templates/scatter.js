// The scatter plot of comparison.js. Both axes have one scale, so equal values lie on the diagonal.
"use strict";

// In the picture's units. The margins, for runs without an answer, are above and right of the square.
const PLOT = { left: 62, bottom: 24, side: 300, margin: 26, gap: 6, inset: 10, right: 22, top: 8 };
const MOST_TICKS = 5;

function tickText(value, metric) {
  const units = {
    time: [[" s", 1], [" ms", 1e-3], [" µs", 1e-6]],
    memory: [[" GB", 1e9], [" MB", 1e6], [" kB", 1e3], [" B", 1]],
  };
  const counts = [["T", 1e12], ["G", 1e9], ["M", 1e6], ["", 1]];
  const own = Object.hasOwn(units, metric.name) ? units[metric.name] : counts;
  if (value === 0) return "0";
  const [unit, size] = own.find(([, least]) => Math.abs(value) >= least) ?? own.at(-1);
  return (value / size).toLocaleString("en-US", { maximumSignificantDigits: 8 }) + unit;
}

// A scale has `ticks`, and `share(value)`, which is from 0 to 1 along an axis.
function linearScale(least, most, isInteger) {
  const rough = (most - least || Math.abs(most) || 1) / (MOST_TICKS - 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = [1, 2, 5, 10].map((factor) => factor * power).find((size) => size >= rough);
  const step = isInteger ? Math.max(1, round) : round;
  const first = Math.floor(least / step);
  const steps = Math.max(1, Math.ceil(most / step) - first);
  const ticks = Array.from({ length: steps + 1 }, (_, index) => (first + index) * step);
  return { ticks, share: (value) => (value / step - first) / steps, isLog: false };
}

// A logarithm has no 0, so 0 gets a place of its own, one tick before the first power of ten.
function logScale(leastPositive, most, hasZero) {
  const first = Math.floor(Math.log10(leastPositive));
  const last = Math.ceil(Math.log10(most));
  const stride = Math.ceil((last - first + 1) / MOST_TICKS);
  const start = hasZero ? first - stride : first;
  const ticks = hasZero ? [0] : [];
  for (let power = first; power <= last; power += stride) {
    ticks.push(Number(`1e${power}`));
  }
  const share = (value) => (value > 0 ? (Math.log10(value) - start) / (last - start) : 0);
  return { ticks, share, isLog: true };
}

function scaleFor(values) {
  if (!values.length) return { ticks: [], isLog: false };
  const least = Math.min(...values);
  const most = Math.max(...values);
  const leastPositive = Math.min(...values.filter((value) => value > 0));
  if (least >= 0 && most > 20 * leastPositive) return logScale(leastPositive, most, least === 0);
  return linearScale(least, most, values.every(Number.isInteger));
}

// The size of the picture, and the functions from a value to its coordinate.
function plotLayout(pairs) {
  const scale = scaleFor(pairs.flatMap(({ x, y }) => [x.value, y.value]).filter(Number.isFinite));
  const hasMargin = (axis) => pairs.some((pair) => pair[axis].value === Infinity);
  const beyond = PLOT.gap + PLOT.margin;
  const base = PLOT.top + PLOT.side + (hasMargin("y") ? beyond : 0);

  function along(value) {
    if (value === Infinity) return PLOT.side + PLOT.gap + PLOT.margin / 2;
    return PLOT.inset + scale.share(value) * (PLOT.side - 2 * PLOT.inset);
  }
  return {
    scale,
    hasMargin,
    base,
    width: PLOT.left + PLOT.side + PLOT.right + (hasMargin("x") ? beyond : 0),
    height: base + PLOT.bottom,
    x: (value) => PLOT.left + along(value),
    y: (value) => base - along(value),
  };
}

function plotBackground(layout, metric) {
  const { left, side, margin, gap } = PLOT;
  const { base } = layout;
  const top = base - side;
  const right = left + side;
  const shapes = [svgElement("rect", { class: "grid", x: left, y: top, width: side, height: side, fill: "none" })];

  function label(text, x, y, anchor, angle = 0) {
    const transform = `translate(${x} ${y}) rotate(${angle})`;
    shapes.push(svgElement("text", { transform, "text-anchor": anchor }, text));
  }
  for (const tick of layout.scale.ticks) {
    const x = layout.x(tick);
    const y = layout.y(tick);
    shapes.push(svgElement("path", { class: "grid", d: `M${x} ${top}V${base}M${left} ${y}H${right}` }));
    label(tickText(tick, metric), x, base + 17, "middle");
    label(tickText(tick, metric), left - 5, y + 4, "end");
  }
  if (layout.hasMargin("x")) {
    shapes.push(svgElement("rect", { class: "margin", x: right + gap, y: top, width: margin, height: side }));
    label("no answer", right + gap + margin + 5, top + side / 2, "middle", 90);
  }
  if (layout.hasMargin("y")) {
    shapes.push(svgElement("rect", { class: "margin", x: left, y: PLOT.top, width: side, height: margin }));
    label("no", left - 5, PLOT.top + 10, "end");
    label("answer", left - 5, PLOT.top + 23, "end");
  }
  shapes.push(svgElement("path", { class: "diagonal", d: `M${left} ${base}L${right} ${top}` }));
  label("equal", right - 24, top + 16, "end", -45);
  return shapes;
}

function pointText({ instance, x, y }, names) {
  function line(name, { text, share }) {
    return `${name}: ${text}${share ? ` (${share})` : ""}`;
  }
  return [`${instance.name} (${instance.size})`, line(names.x, x), line(names.y, y)].join("\n");
}

// Shows a tip above or below a marker, within the plot.
function showTip(tip, marker, text) {
  tip.textContent = text;
  tip.hidden = false;
  const plot = tip.parentElement.getBoundingClientRect();
  const point = marker.getBoundingClientRect();
  const left = Math.min(point.left - plot.left - tip.offsetWidth / 2, plot.width - tip.offsetWidth);
  const above = point.top - plot.top - tip.offsetHeight - 8;
  tip.style.left = `${Math.max(0, left)}px`;
  tip.style.top = `${above >= 0 ? above : point.bottom - plot.top + 8}px`;
}

// The markers are one stop for the Tab key, as there may be thousands. The arrow keys move among them.
function moveByArrows(picture, markers) {
  markers[0].tabIndex = 0;
  picture.addEventListener("keydown", (event) => {
    const at = markers.indexOf(event.target);
    const targets = { ArrowRight: at + 1, ArrowUp: at + 1, ArrowLeft: at - 1, ArrowDown: at - 1 };
    const wanted = { ...targets, Home: 0, End: markers.length - 1 }[event.key];
    if (wanted === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (!markers[wanted]) return;
    markers.forEach((marker, index) => marker.setAttribute("tabindex", index === wanted ? 0 : -1));
    markers[wanted].focus();
  });
}

function scatterPlot(pairs, names, metric, title) {
  const layout = plotLayout(pairs);
  const tip = element("div", { id: "point", hidden: true });

  function hideTip() {
    tip.hidden = true;
  }

  function markerOf(pair) {
    const { instance, x, y } = pair;
    const text = pointText(pair, names);
    const radius = pairs.length > 200 ? 2.5 : 4;
    const circle = svgElement("circle", { cx: layout.x(x.value), cy: layout.y(y.value), r: radius });
    const href = `#instance=${encodeURIComponent(instance.name)}`;
    const marker = svgElement("a", { href, tabindex: -1, "aria-label": text }, circle);
    marker.classList.toggle("unanswered", x.value === Infinity || y.value === Infinity);

    function show() {
      const others = pairs.filter((other) => other.x.value === x.value && other.y.value === y.value).length - 1;
      showTip(tip, marker, others ? `${text}\n${counted(others, "other instance")} at this point` : text);
    }
    marker.addEventListener("pointerenter", show);
    marker.addEventListener("focus", show);
    marker.addEventListener("pointerleave", hideTip);
    marker.addEventListener("blur", hideTip);
    return marker;
  }

  const leftToRight = pairs.toSorted(
    (a, b) => layout.x(a.x.value) - layout.x(b.x.value) || layout.y(b.y.value) - layout.y(a.y.value),
  );
  const markers = leftToRight.map(markerOf);
  const attributes = { viewBox: `0 0 ${layout.width} ${layout.height}`, role: "group", "aria-label": title };
  const picture = svgElement("svg", attributes, plotBackground(layout, metric), markers);
  moveByArrows(picture, markers);
  const [above, below] = metric.lessIsBetter ? [names.x, names.y] : [names.y, names.x];
  const axisTitle = layout.scale.isLog ? `${title}, log scale` : title;
  return element(
    "div",
    { className: "duel" },
    element("p", { className: "axis y" }, "↑ ", element("b", {}, names.y), `: ${axisTitle}`),
    picture,
    element("p", { className: "axis x" }, element("b", {}, names.x), `: ${axisTitle} →`),
    caption(`Above the diagonal, ${above} is better. Below it, ${below} is better.`),
    tip,
  );
}
