// The record beside a panel: the review screen, and the pages of a record and of a case.

import { askWhyIfChanged } from "./answers.js";
import "./clock.js";
import { restore } from "./drafts.js";
import { markSelection } from "./evidence.js";
import { find } from "./find.js";
import { listen } from "./keys.js";
import "./pages.js";
import * as reader from "./reader.js";

let shown;

function arrive() {
  const panel = document.querySelector(".panel");
  // The reveal of the same question keeps the reader where they were.
  const question = `${document.querySelector(".reader").dataset.record} ${panel.dataset.question}`;
  restore();
  if (question === shown) reader.paint();
  else reader.openAtFirstPassage();
  shown = question;
  find({ scroll: false });
  askWhyIfChanged(panel);
  panel.focus({ preventScroll: true });
  const reason = panel.querySelector(":not([hidden]) > [name=change_reason]");
  if (panel.querySelector("footer [role=alert]") && reason?.value === "") reason.focus();
  panel.dataset.ready = "";
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!detail.target.matches(".text")) return;
  const putBack = reader.keepPlaceDuringSwap();
  document.addEventListener("htmx:afterSwap", () => (putBack(), find({ scroll: false })), { once: true });
});

document.addEventListener("htmx:afterSwap", ({ target }) => target.matches(".panel") && arrive());

for (const edit of ["input", "change"]) {
  document.addEventListener(edit, ({ target }) => target.form && askWhyIfChanged(target.form));
}

document.addEventListener("change", ({ target }) => {
  target.form?.querySelector("footer [role=alert]")?.remove();
});

// The next screen can arrive between the two clicks of a double click, under the same pointer.
document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest(".panel footer")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);

// Going back must never bring up a screen that the server would no longer send.
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const showKeys = () => document.getElementById("keys")?.showModal();
document.addEventListener("click", ({ target }) => target.closest("[data-keys]") && showKeys());

listen({ J: () => reader.step(1), K: () => reader.step(-1), S: markSelection, "?": showKeys });
arrive();
