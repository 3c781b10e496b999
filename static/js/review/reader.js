// The record pane: passages, evidence and the outline.

import { rangeOf } from "./offsets.js";

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

let current = null;

export const text = () => one(".reader .text");
const passages = () => all("[data-passage]").map((each) => each.dataset.passage);
const evidence = () => all("[name=span]:checked").map((box) => box.value);

export function highlight(name, ranges, priority) {
  const marks = new Highlight(...ranges);
  marks.priority = priority;
  CSS.highlights.set(name, marks);
}

export function scrollTo(range) {
  const scroller = one(".scroller");
  const [box, frame] = [range.getBoundingClientRect(), scroller.getBoundingClientRect()];
  if (box.top < frame.top + 20 || box.bottom > frame.bottom - 20) {
    scroller.scrollTop += box.top - frame.top - frame.height / 4;
  }
  document.dispatchEvent(new CustomEvent("reader:moved", { detail: range }));
}

/** Where in the scrolling pane a rectangle of the window lies. */
export function inPane({ top, left }) {
  const scroller = one(".scroller");
  const frame = scroller.getBoundingClientRect();
  return { top: top - frame.top + scroller.scrollTop, left: left - frame.left };
}

export function paint() {
  const ranges = (spans) => spans.map((span) => rangeOf(text(), span));
  highlight("passage", ranges(passages()), 1);
  highlight("current", ranges(current ? [current] : []), 2);
  highlight("evidence", ranges(evidence()), 3);

  const at = passages().indexOf(current);
  const count = passages().length;
  one(".passage-steps").hidden = !count;
  one("#passage-count").textContent = at < 0 ? `${count} passages` : `Passage ${at + 1} of ${count}`;
  drawMarginKeys();
}

function drawMarginKeys() {
  const margin = inPane(text().getBoundingClientRect()).left;
  let lastTop = -Infinity;
  const keys = all("[data-passage][data-key]").flatMap(({ dataset }) => {
    const range = rangeOf(text(), dataset.passage);
    if (range.collapsed) return [];
    const key = Object.assign(document.createElement("kbd"), { className: "margin-key" });
    lastTop = Math.max(inPane(range.getClientRects()[0]).top, lastTop + 24);
    key.textContent = dataset.key;
    Object.assign(key.style, { top: `${lastTop}px`, left: `${margin - 36}px` });
    return [key];
  });
  one("#margin").replaceChildren(...keys);
}

export function goTo(span) {
  current = span ?? null;
  paint();
  if (span) scrollTo(rangeOf(text(), span));
}

/** The passages and the evidence, each once. */
export const markedSpans = () => [...new Set([current, ...passages(), ...evidence()].filter(Boolean))];

export function step(by) {
  const spans = passages();
  goTo(spans.at((spans.indexOf(current) + by) % spans.length));
}

export const openAtFirstPassage = () => goTo(passages()[0]);

/** A long record arrives in two parts. When the whole replaces the first, the eye keeps its place. */
export function keepPlaceDuringSwap() {
  const first = text().lastElementChild;
  const [span, top] = [`${first.dataset.start}-${first.dataset.start}`, topOf(first.firstChild)];
  return () => {
    const range = rangeOf(text(), span);
    one(".scroller").scrollTop += topOf(range.startContainer, range.startOffset) - top;
    paint();
  };
}

function topOf(node, offset = 0) {
  const range = new Range();
  range.setStart(node, offset);
  range.setEnd(node, Math.min(offset + 1, node.length));
  return range.getBoundingClientRect().top;
}

document.addEventListener("click", ({ target }) => {
  const quote = target.closest("[data-show]");
  const stepper = target.closest("[data-step]");
  if (quote) goTo(quote.dataset.show);
  if (stepper) step(Number(stepper.dataset.step));
});

document.addEventListener("change", ({ target }) => {
  if (target.name === "span" && text()) goTo(target.value);
  if (target.id === "outline" && target.value) {
    scrollTo(rangeOf(text(), `${target.value}-${Number(target.value) + 1}`));
    target.value = "";
  }
});

window.addEventListener("resize", () => text() && paint());
