// Makes elements for the other scripts. A string always goes in as a text node, never as markup.
"use strict";

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.flat());
  return made;
}

function svgElement(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children.flat());
  return made;
}

function caption(...children) {
  return element("p", { className: "caption" }, ...children);
}

// A table in the same frame as parts.html.j2 gives one.
function framed(table, title) {
  const hint = element("p", { className: "sideways", ariaHidden: "true" });
  const box = element("div", { className: "scroll", tabIndex: 0, role: "group", ariaLabel: title }, table);
  return element("div", { className: "table" }, hint, box);
}

function integer(count) {
  return count.toLocaleString("en-US");
}

function counted(count, noun) {
  return `${integer(count)} ${count === 1 ? noun : `${noun}s`}`;
}
