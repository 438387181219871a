// Draws sliding tiles for the report's player.js. A solution is the tiles that move.
"use strict";

const board = {
  steps: (instance, solution) => solution.length,

  draw(shape, instance, solution, step) {
    const cells = [...instance.board];
    const place = (cell) => [cell % instance.cols, Math.floor(cell / instance.cols)];
    let moved, illegal;
    for (moved of solution.slice(0, step)) {
      const [from, to] = [cells.indexOf(moved), cells.indexOf(0)];
      const [[x, y], [blankX, blankY]] = [place(from), place(to)];
      illegal = from < 0 || Math.abs(x - blankX) + Math.abs(y - blankY) !== 1;
      if (illegal) break;
      [cells[to], cells[from]] = [moved, 0];
    }
    cells.forEach((tile, cell) => {
      if (!tile) return;
      const [x, y] = place(cell);
      const resting = tile === instance.goal[cell] ? "#cfe5d8" : "#dce4ec";
      const fill = tile !== moved ? resting : illegal ? "#b3400b" : "#1f3b57";
      shape("rect", { x: x + 0.04, y: y + 0.04, width: 0.92, height: 0.92, rx: 0.07, fill });
      const ink = tile === moved ? "white" : "#1b2430";
      shape("text", { x: x + 0.5, y: y + 0.65, "font-size": 0.42, "text-anchor": "middle", fill: ink }, tile);
    });
    if (illegal) return `Tile ${moved} cannot move: it is not beside the blank.`;
    if (cells.every((tile, cell) => tile === instance.goal[cell])) return "This is the goal.";
    return step ? `Tile ${moved} has moved.` : "Green tiles are in their goal cells.";
  },
};
