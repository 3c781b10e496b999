// Find in record. A comma separates alternatives, so a field's search terms are one search.

import { highlight, scrollTo, text } from "./reader.js";

const MOST_MATCHES = 2000;

let matches = [];
let at = 0;

const box = () => document.getElementById("find");
const literal = (term) => term.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");

export function find({ scroll = true } = {}) {
  const terms = box().value.split(",").map((term) => term.trim()).filter(Boolean);
  const pattern = new RegExp(terms.map(literal).join("|"), "giu");
  matches = [];
  for (const { firstChild: node } of terms.length ? text().children : []) {
    for (const match of node.data.matchAll(pattern)) {
      if (matches.length === MOST_MATCHES) break;
      const range = new Range();
      range.setStart(node, match.index);
      range.setEnd(node, match.index + match[0].length);
      matches.push(range);
    }
  }
  highlight("found", matches, 4);
  show(0, scroll);
}

function show(index, scroll = true) {
  at = (index + matches.length) % matches.length || 0;
  const total = matches.length === MOST_MATCHES ? `${MOST_MATCHES}+` : matches.length;
  const count = matches.length ? `${at + 1} of ${total}` : "Not in the record";
  document.getElementById("find-count").textContent = box().value.trim() ? count : "";
  highlight("found-here", matches.slice(at, at + 1), 5);
  if (matches.length && scroll) scrollTo(matches[at]);
}

document.addEventListener("input", ({ target }) => target === box() && find());

document.addEventListener("keydown", (event) => {
  if (event.target === box() && event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
    show(at + (event.shiftKey ? -1 : 1));
  }
});

document.addEventListener("click", ({ target }) => {
  const terms = target.closest("[data-find]");
  if (!terms) return;
  box().value = terms.dataset.find;
  box().focus();
  find();
});
