// Draws an instance and steps through a solution. The problem's board.js sets `board`, which has:
//   steps(instance, solution): how many moves the solution has. A problem whose solutions are not
//     sequences of moves has no `steps`, and its solutions are drawn whole;
//   draw(shape, instance, solution, step): draws through `shape`, and returns the picture in words;
//   box(instance), unless the picture is the instance's board: its x, y, width and height, if any.
// There, `instance` has the stored columns and `drawing`.
"use strict";

// However long a solution is, it plays within about 20 seconds.
const LONGEST_PLAY_MS = 20_000;
const LONGEST_FRAME_MS = 400;
const MOST_FRAMES = 400;

// The function through which a board draws into a picture.
function shapeMaker(picture, { rows, cols }) {
  function shape(tag, attributes, text = "") {
    picture.append(svgElement(tag, attributes, String(text)));
  }
  shape.chequerboard = () => {
    shape("rect", { width: cols, height: rows, fill: "#f4f1ea" });
    for (let row = 0; row < rows; row++) {
      const line = { x1: 1 - (row % 2), x2: cols, y1: row + 0.5, y2: row + 0.5 };
      shape("line", { ...line, stroke: "#d3cdbf", "stroke-dasharray": 1 });
    }
  };
  return shape;
}

function runName(run) {
  const { name } = experiment.solvers[run.solver];
  return experiment.statistics[0].name === "run" ? name : `${name}, repetition ${run.repetition}`;
}

// The board, with the controls that step through one run's solution.
function newPlayer({ stored, drawing }) {
  const instance = { ...stored, drawing };
  const isDrawable = Boolean(board.box) || Math.max(instance.rows, instance.cols) <= experiment.largestSide;
  const box = board.box ? board.box(instance) : isDrawable && [0, 0, instance.cols, instance.rows];
  const picture = svgElement("svg", { role: "img" });
  if (box) picture.setAttribute("viewBox", box.join(" "));
  const shape = shapeMaker(picture, instance);
  const says = element("p", { id: "step" });
  const slider = element("input", { type: "range", min: 0, ariaLabel: "Step" });
  const back = element("button", { id: "back" }, "Back");
  const toggle = element("button", { id: "play" });
  const next = element("button", { id: "next" }, "Next");
  const note = caption("A step is a move of the solution, not a step of the search.");
  const stepping = element("div", {}, element("div", { className: "controls" }, slider, back, toggle, next), note);
  let run = null;
  let step = 0;
  let steps = 0;
  let timer = null;

  function goTo(wanted) {
    step = Math.max(0, Math.min(wanted, steps));
    slider.value = step;
    picture.replaceChildren();
    const sentences = [];
    if (run) sentences.push(`${runName(run)}.`);
    if (run && !isAnswer(run)) sentences.push(experiment.meanings[run.status]);
    if (steps) sentences.push(`Step ${integer(step)} of ${integer(steps)}.`);
    if (isDrawable) sentences.push(board.draw(shape, instance, run?.solution ?? [], step));
    else sentences.push("The board is too large to draw.");
    says.textContent = sentences.join(" ");
    picture.setAttribute("aria-label", says.textContent);
    toggle.textContent = timer ? "Pause" : "Play";
  }

  function stop() {
    clearInterval(timer);
    timer = null;
  }

  function pauseAt(wanted) {
    stop();
    goTo(wanted);
  }

  function play() {
    if (!steps) return;
    const stride = Math.ceil(steps / MOST_FRAMES);
    const advance = () => (step + stride < steps ? goTo(step + stride) : pauseAt(steps));
    timer = setInterval(advance, Math.min(LONGEST_FRAME_MS, (LONGEST_PLAY_MS * stride) / steps));
    goTo(step < steps ? step : 0);
  }

  // Without a run, only the instance is drawn.
  function load(chosen) {
    run = chosen;
    steps = run && board.steps ? board.steps(instance, run.solution) : 0;
    slider.max = steps;
    stepping.hidden = !steps;
    pauseAt(0);
  }

  slider.oninput = () => pauseAt(Number(slider.value));
  back.onclick = () => pauseAt(step - 1);
  toggle.onclick = () => (timer ? pauseAt(step) : play());
  next.onclick = () => pauseAt(step + 1);
  const root = element("div", { className: "player" }, box ? picture : [], says, stepping);
  return { root, load, play, stop };
}
