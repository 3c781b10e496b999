// Any selected text can be evidence.

import { selectedIn } from "./offsets.js";
import { inPane, text } from "./reader.js";

const button = () => document.querySelector(".mark-selection");

/** Ticks the span in the form, adding a row for it if it is none of the passages. */
export function addEvidence(span, quote) {
  const list = document.getElementById("passages");
  let box = [...list.querySelectorAll("[name=span]")].find((each) => each.value === span);
  if (!box) {
    const row = document.getElementById("own-evidence").content.cloneNode(true);
    box = Object.assign(row.querySelector("input"), { value: span });
    row.querySelector(".excerpt").textContent = quote;
    list.append(row);
  }
  box.checked = true;
  return box;
}

export function markSelection() {
  const selected = selectedIn(text(), getSelection());
  if (!selected) return;
  addEvidence(selected.span, selected.quote).dispatchEvent(new Event("change", { bubbles: true }));
  getSelection().removeAllRanges();
}

document.addEventListener("selectionchange", () => {
  if (!button()) return;
  const selection = getSelection();
  button().hidden = selection.isCollapsed || !text().contains(selection.anchorNode);
  if (button().hidden) return;
  const box = selection.getRangeAt(0).getBoundingClientRect();
  const { top, left } = inPane({ top: box.bottom + 6, left: box.left });
  Object.assign(button().style, { top: `${top}px`, left: `${left}px` });
});

// On pointerdown, because on a tablet the selection is gone by the click.
document.addEventListener("pointerdown", (event) => {
  if (!event.target.closest(".mark-selection")) return;
  event.preventDefault();
  markSelection();
});
