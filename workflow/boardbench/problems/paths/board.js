// Shows an instance of a problem that `search.problem` defines, for the report's player.js. Only
// the problem's own code knows what a move does, so the pictures were drawn beforehand. Where there
// are none, the moves are listed.
"use strict";

const LAST_MOVES = 30;

function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return 0.3 * red + 0.59 * green + 0.11 * blue < 140 ? "white" : "#1b2430";
}

function drawShape(shape, [x, y, width, height, fill, label, round]) {
  const side = Math.min(width, height);
  shape("rect", { x, y, width, height, fill, rx: round ? side / 2 : 0 });
  if (!label) return;
  const size = Math.min(0.65 * height, (1.2 * width) / (label.length + 1));
  const place = { x: x + width / 2, y: y + height / 2 + 0.35 * size };
  shape("text", { ...place, "font-size": size, "text-anchor": "middle", fill: inkOn(fill) }, label);
}

// The frames are those of the path so far. Of the earlier ones, only the shapes that stay are drawn.
function drawFrames(shape, world, frames) {
  if (world in experiment.backdrops) {
    const [width, height, png] = experiment.backdrops[world];
    shape("image", { width, height, href: `data:image/png;base64,${png}`, "image-rendering": "pixelated" });
  }
  const shapesOf = (frame) => frame.map((number) => experiment.shapes[number]);
  const staying = frames.slice(0, -1).flatMap(shapesOf).filter((one) => one.at(-1));
  [...staying, ...shapesOf(frames.at(-1))].forEach((one) => drawShape(shape, one));
}

const board = {
  steps: (instance, solution) => solution.length,
  box: (instance) => instance.drawing?.box,

  draw(shape, instance, solution, step) {
    const { drawing } = instance;
    const path = drawing?.paths[solution.join(" ")];
    if (drawing) drawFrames(shape, drawing.world, [drawing.start, ...(path?.frames ?? []).slice(0, step)]);
    const ends = `From ${instance.state.join(" ")} to ${instance.goal.join(" ")}.`;
    if (!step) return ends;
    if (path) return `The last move was ${path.moves[step - 1]}.`;
    const moves = solution.slice(Math.max(0, step - LAST_MOVES), step).join(" ");
    const note = drawing ? "The picture shows the start, as this path was not drawn." : ends;
    return `${note} Moves so far: ${step > LAST_MOVES ? "… " : ""}${moves}.`;
  },
};
