// Like questions down one page.

import "./answers.js";
import "./clock.js";
import { restore } from "./drafts.js";
import { listen } from "./keys.js";

const rows = [...document.querySelectorAll(".listed")];

function move(by) {
  const at = rows.indexOf(document.activeElement.closest(".listed"));
  const row = rows[Math.min(Math.max(at + by, 0), rows.length - 1)];
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "center" });
}

restore();
listen({ J: () => move(1), K: () => move(-1) });
rows[0].focus({ preventScroll: true });
