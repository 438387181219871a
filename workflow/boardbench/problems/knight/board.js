// Draws a knight's tour for the report's player.js. A solution is the squares, as row * cols + col.
"use strict";

const board = {
  steps: (instance, solution) => solution.length - (instance.closed ? 0 : 1),

  draw(shape, instance, solution, step) {
    const [row, col] = instance.start.split(",").map(Number);
    const tour = solution.length ? [...solution, solution[0]] : [row * instance.cols + col];
    const centres = tour
      .slice(0, step + 1)
      .map((square) => [(square % instance.cols) + 0.5, Math.floor(square / instance.cols) + 0.5]);
    const [x, y] = centres.at(-1);
    shape.chequerboard();
    const pen = { fill: "none", "stroke-width": instance.cols > 20 ? 0.16 : 0.06, "stroke-linejoin": "round" };
    shape("polyline", { points: centres.join(" "), stroke: "#1f3b57", ...pen });
    shape("circle", { cx: col + 0.5, cy: row + 0.5, r: 0.42, stroke: "#d55e00", ...pen });
    shape("text", { x, y: y + 0.3, "font-size": 0.85, "text-anchor": "middle", fill: "#1b2430" }, "♞");
    return `The knight ${step ? "is" : "starts"} on ${y - 0.5},${x - 0.5}.`;
  },
};
