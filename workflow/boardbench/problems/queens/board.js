// Draws queens for the report's explorer.js. A solution is each column's row.
"use strict";

const board = {
  steps: (instance, solution) => solution.length,

  draw(shape, instance, solution, step) {
    const queen = (row, col, fill) =>
      shape("text", { x: col + 0.5, y: row + 0.82, "font-size": 0.9, "text-anchor": "middle", fill }, "♛");
    const given = (instance.queens ?? "").split(" ").filter(Boolean);
    shape.chequerboard();
    solution.slice(0, step).forEach((row, col) => queen(row, col, "#1f3b57"));
    given.forEach((square) => queen(...square.split(",").map(Number), "#d55e00"));
    if (step) return `Column ${step - 1} has its queen in row ${solution[step - 1]}.`;
    return given.length ? "The orange queens are given." : "The board starts empty.";
  },
};
