// Describes an instance of a user's problem for the report's explorer.js. Only the plug-in knows
// what a move does, so the moves are listed and nothing is drawn.
"use strict";

const board = {
  steps: (instance, solution) => solution.length,

  draw(shape, instance, solution, step) {
    const moves = step ? ` Moves so far: ${solution.slice(0, step).join(" ")}.` : "";
    return `From ${instance.state.join(" ")} to ${instance.goal.join(" ")}.${moves}`;
  },
};
