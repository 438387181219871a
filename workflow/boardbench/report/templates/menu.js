// Closes a narrow screen's menu when a link is chosen, as the link may lead within this page.
"use strict";

document.querySelector("nav .narrow").addEventListener("click", (event) => {
  if (event.target.closest("a")) event.currentTarget.open = false;
});
