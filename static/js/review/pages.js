// A PDF's own page, laid over its text. It follows the reader from passage to passage.

import { markedSpans, text } from "./reader.js";

const view = () => document.getElementById("page-view");
const pageOf = (range) => Number(range.startContainer.parentElement.dataset.page);

let lastVisited = null;

function show(wanted) {
  const { url, pages } = view().dataset;
  const number = Math.min(Math.max(wanted, 1), Number(pages));
  if (number !== Number(view().dataset.number)) view().scrollTop = 0;
  view().dataset.number = number;
  view().querySelector("[role=status]").textContent = `Page ${number} of ${pages}`;
  view().querySelector("img").src = `${url}?${new URLSearchParams({ number, marks: markedSpans() })}`;
}

/** That of the last passage or match if it is still in sight, or else of the first line that is. */
function pageInSight() {
  const frame = text().parentElement.getBoundingClientRect();
  const inSight = (part) => {
    const { top, bottom } = part.getBoundingClientRect();
    return bottom > frame.top + 40 && top < frame.bottom;
  };
  if (lastVisited && inSight(lastVisited)) return pageOf(lastVisited);
  return Number(([...text().children].find(inSight) ?? text().lastElementChild).dataset.page);
}

document.addEventListener("reader:moved", ({ detail: range }) => {
  lastVisited = range;
  if (view()?.hidden === false) show(pageOf(range));
});

document.addEventListener("click", ({ target }) => {
  const [toggle, turn] = [target.closest("#view-page"), target.closest("[data-turn]")];
  if (turn) show(Number(view().dataset.number) + Number(turn.dataset.turn));
  if (!toggle) return;
  view().hidden = !view().hidden;
  toggle.ariaPressed = !view().hidden;
  if (view().hidden) return;
  show(pageInSight());
  view().focus();
});
