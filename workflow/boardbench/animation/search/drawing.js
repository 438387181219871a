// Draws the scene of a search on the page. scene.py describes the data, and drawing.py draws the
// same for a GIF.
"use strict";

const [INK, PAPER, EDGE] = ["#1F3B57", "#FFFFFF", "#9AA5B1"];
// In pixels.
const WIDEST_STEP = 52;
const LARGEST_RADIUS = 15;
const SMALLEST_RADIUS = 1.2;
const SLIVER = 5;  // half the height of a node in a crowded row, so that its colour still shows
const SMALLEST_LETTERS = 7;

// Gives the canvas the screen's own resolution, and returns a pen that works in CSS pixels.
function penFor(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", imageSmoothingEnabled: false });
  return { pen, width, height };
}

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 140 ? PAPER : INK;
}

function write(pen, text, x, y, size, colour) {
  pen.font = `${size}px system-ui, sans-serif`;
  pen.fillStyle = colour;
  pen.fillText(text, x, y + 0.05 * size);
}

function disc(pen, x, y, radius, colour, halfHeight = radius) {
  pen.beginPath();
  pen.ellipse(x, y, radius, halfHeight, 0, 0, 2 * Math.PI);
  pen.fillStyle = colour;
  pen.fill();
}

function line(pen, points, colour, width) {
  pen.beginPath();
  for (const { x, y } of points) pen.lineTo(x, y);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width });
  pen.stroke();
}

// The nodes that a frame shows, by their numbers.
function treeAt(views, frame) {
  const tree = new Map();
  for (const { clears, changes } of views.slice(0, frame + 1)) {
    if (clears) tree.clear();
    for (const [node, parent, layer, label] of changes) tree.set(node, { parent, layer, label });
  }
  return tree;
}

function ancestors(tree, tip) {
  const path = new Set();
  for (let node = tip; tree.has(node) && !path.has(node); node = tree.get(node).parent) path.add(node);
  return [...path];
}

// A row for each depth, in which no edges cross. A backward tree grows up from the bottom.
function layout(tree, sides, width, height) {
  const children = new Map([null, ...tree.keys()].map((node) => [node, []]));
  for (const node of [...tree.keys()].sort((a, b) => a - b)) children.get(tree.get(node).parent)?.push(node);
  const rowsOfSides = [0, 1].map((side) => {
    const rows = [];
    let row = children.get(null).filter((root) => sides[root] === side);
    while (row.length) {
      rows.push(row);
      row = row.flatMap((node) => children.get(node));
    }
    return rows;
  });
  const down = Math.min(WIDEST_STEP, height / rowsOfSides.flat().length);
  const discs = new Map();
  rowsOfSides.forEach((rows, side) => rows.forEach((row, depth) => {
    const fromEdge = (depth + 0.5) * down;
    const across = Math.min(WIDEST_STEP, width / row.length);
    const radius = Math.max(SMALLEST_RADIUS, Math.min(LARGEST_RADIUS, 0.46 * across, 0.42 * down));
    const halfHeight = Math.max(radius, Math.min(SLIVER, 0.3 * down));
    row.forEach((node, place) => {
      const x = width / 2 + (place + 0.5 - row.length / 2) * across;
      discs.set(node, { x, y: side ? height - fromEdge : fromEdge, radius, halfHeight });
    });
  }));
  return discs;
}

function drawTree(canvas, scene, tree, view) {
  const { pen, width, height } = penFor(canvas);
  const discs = layout(tree, scene.sides, width, height);
  const colourOf = (node) => scene.layers[tree.get(node).layer];
  function drawNode(node, colour, leastRadius = 0) {
    const { x, y, radius, halfHeight } = discs.get(node);
    const { label } = tree.get(node);
    disc(pen, x, y, Math.max(radius, leastRadius), colour, Math.max(halfHeight, leastRadius));
    const size = radius * Math.min(1.15, 3 / label.length);
    if (size >= SMALLEST_LETTERS) write(pen, label, x, y, size, inkOn(colour));
  }
  for (const [node, place] of discs) {
    const { parent } = tree.get(node);
    if (parent !== null) line(pen, [discs.get(parent), place], EDGE, place.radius > 3 ? 1 : 0.4);
  }
  for (const node of discs.keys()) drawNode(node, colourOf(node));
  for (const tip of view.tips.filter((node) => discs.has(node))) {
    const path = ancestors(tree, tip);
    line(pen, path.map((node) => discs.get(node)), view.colour, 2);
    for (const node of path) drawNode(node, view.colour === INK ? colourOf(node) : view.colour);
    drawNode(tip, view.colour, 4);
  }
}

function drawMap(canvas, scene, backdrop, tree, view) {
  const { pen, width, height } = penFor(canvas);
  const side = width / scene.box[2];
  const inset = side >= 6 ? 0.5 : 0;
  const middle = ([x, y]) => ({ x: (x + 0.5) * side, y: (y + 0.5) * side });
  pen.drawImage(backdrop, 0, 0, width, height);
  for (const [node, { layer }] of [...tree].sort((a, b) => a[1].layer - b[1].layer)) {
    const [x, y] = scene.map.cells[node];
    pen.fillStyle = scene.layers[layer];
    pen.fillRect(x * side + inset, y * side + inset, side - 2 * inset, side - 2 * inset);
  }
  const toTips = view.tips.flatMap((tip) => ancestors(tree, tip).reverse().map((node) => scene.map.cells[node]));
  const trail = (view.trail.length ? view.trail : toTips).map(middle);
  line(pen, trail, view.colour, 2.5);
  const radius = Math.max(8, Math.min(0.4 * side, LARGEST_RADIUS));
  for (const [cell, letter] of [[scene.map.start, "S"], [scene.map.goal, "G"]]) {
    const { x, y } = middle(cell);
    disc(pen, x, y, radius, INK);
    disc(pen, x, y, radius - 1, PAPER);
    write(pen, letter, x, y, 1.3 * radius, INK);
  }
  if (view.colour === INK) {
    const { x, y } = trail.at(-1);
    disc(pen, x, y, 0.65 * radius, PAPER);
    disc(pen, x, y, 0.65 * radius - 1, INK);
  }
}

function drawState(canvas, scene, backdrop, view) {
  const { pen, width: room } = penFor(canvas);
  const [left, top, boxWidth] = scene.box;
  const scale = room / boxWidth;
  if (backdrop) pen.drawImage(backdrop, -left * scale, -top * scale, backdrop.naturalWidth * scale, backdrop.naturalHeight * scale);
  for (const shape of view.shapes) {
    const [x, y, across, down, colour, label, round] = scene.shapes[shape];
    const box = [x - left, y - top, across, down].map((length) => length * scale);
    const [, , width, height] = box;
    pen.beginPath();
    pen.roundRect(...box, round ? Math.min(width, height) / 2 : 0);
    pen.fillStyle = colour;
    pen.fill();
    const size = Math.min(0.65 * height, (1.2 * width) / (label.length + 1));
    write(pen, label, box[0] + width / 2, box[1] + height / 2, size, inkOn(colour));
  }
}

function tableOf([title, note, columns, rows, marked]) {
  const element = (name, ...content) => {
    const made = document.createElement(name);
    made.append(...content);
    return made;
  };
  const row = (name, cells) => element("tr", ...cells.map((text) => element(name, text)));
  const body = element("tbody", ...rows.map((cells) => row("td", cells)));
  if (marked !== null) body.rows[marked].className = "marked";
  return element("table", element("caption", element("b", title), note), element("thead", row("th", columns)), body);
}

function showScene(panel, scene, frame) {
  const view = scene.views[frame];
  const tree = treeAt(scene.views, frame);
  const [picture, backdrop] = [panel.querySelector(".picture"), panel.querySelector(".backdrop")];
  panel.querySelector(".tables").replaceChildren(...view.tables.map(tableOf));
  if (scene.map) drawMap(picture, scene, backdrop, tree, view);
  else drawState(picture, scene, backdrop, view);
  drawTree(panel.querySelector(".tree"), scene, tree, view);
}
