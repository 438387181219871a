// Draws queens for the report's player.js. A solution is each column's row. It is a placement and not
// a sequence of moves, so there are no steps.
"use strict";

const board = {
  draw(shape, instance, solution) {
    const queen = (row, col, fill) =>
      shape("text", { x: col + 0.5, y: row + 0.82, "font-size": 0.9, "text-anchor": "middle", fill }, "♛");
    const given = (instance.queens ?? "").split(" ").filter(Boolean);
    shape.chequerboard();
    solution.forEach((row, col) => queen(row, col, "#1f3b57"));
    given.forEach((square) => queen(...square.split(",").map(Number), "#d55e00"));
    const placement = solution.length ? "This is its final placement. " : "";
    return placement + (given.length ? "The orange queens are given." : "No queens are given.");
  },
};
