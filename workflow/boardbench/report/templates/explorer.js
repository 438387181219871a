// Starts the parts of an experiment's page that need a script. It runs after the scripts that define them.
"use strict";

// Opens a section whenever the address names one of its choices.
function openWhenChosen(section, keys) {
  const own = keys.filter((key) => key !== "statistic"); // both sections have that one
  whenChosen(own, () => {
    if (own.some((key) => key in choicesInAddress())) section.open = true;
  });
}

function startExplorer() {
  const instances = document.getElementById("instances");
  const comparison = document.getElementById("comparison");
  addList(document.getElementById("explorer"));
  openWhenChosen(instances, LIST_CHOICES);
  if (comparison && experiment.metrics.length) {
    addComparison(comparison);
    openWhenChosen(comparison, COMPARISON_CHOICES);
  }
  if (choices.instance && !comparison?.open) instances.open = true;
  // After a reload or Back, the browser returns to where the reader was.
  if (history.state !== SEEN) [comparison, instances].find((section) => section?.open)?.scrollIntoView();
  history.replaceState(SEEN, "");
  showChosenInstances();
}

startExplorer();
