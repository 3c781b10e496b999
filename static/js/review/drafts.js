// What is typed is saved twice: in this tab at once, and on the server when it can be reached.

import { addEvidence } from "./evidence.js";
import { rangeOf } from "./offsets.js";
import { text } from "./reader.js";

const PAUSE_MS = 500;
const NOT_TYPED = ["csrfmiddlewaretoken", "seconds", "typed_at", "record", "stage", "question"];

let timer;

const form = () => document.querySelector("form[data-draft]");
const key = (each) => `draft ${each.dataset.owner} ${each.dataset.draft} ${each.elements.stage.value}`;

async function send(each) {
  const [name, typedAt] = [key(each), each.elements.typed_at.value];
  try {
    const body = new URLSearchParams(new FormData(each));
    const response = await fetch(each.dataset.draft, { method: "POST", body, keepalive: true });
    if (response.status === 204 && each.elements.typed_at.value === typedAt) {
      each.dataset.saved = typedAt;
      sessionStorage.removeItem(name);
    }
  } catch {
    // It stays in this tab, and is sent when the connection is back or the page is reloaded.
  }
}

function typed({ target }) {
  const each = form();
  if (!each?.contains(target)) return;
  each.elements.typed_at.value = Date.now();
  const entries = [...new FormData(each)].filter(([name]) => !NOT_TYPED.includes(name));
  sessionStorage.setItem(key(each), JSON.stringify(entries));
  clearTimeout(timer);
  timer = setTimeout(send, PAUSE_MS, each);
}

function sendUnsaved() {
  const each = form();
  clearTimeout(timer);
  if (each && sessionStorage.getItem(key(each))) send(each);
}

/** Puts back what this tab typed and the server never acknowledged. */
export function restore() {
  const each = form();
  const entries = each && JSON.parse(sessionStorage.getItem(key(each)));
  if (!entries) return;
  const saved = new URLSearchParams(entries);
  for (const span of saved.getAll("span")) addEvidence(span, rangeOf(text(), span).toString());
  for (const control of each.elements) {
    if (!control.name || NOT_TYPED.includes(control.name)) continue;
    if (["checkbox", "radio"].includes(control.type)) {
      control.checked = saved.getAll(control.name).includes(control.value);
    } else control.value = saved.get(control.name) ?? "";
  }
  typed({ target: each });
}

document.addEventListener("input", typed);
document.addEventListener("change", typed);
window.addEventListener("online", sendUnsaved);
window.addEventListener("pagehide", sendUnsaved);

// The server has the whole form now, whether it accepted it or kept it as a draft.
document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
  const sent = detail.requestConfig.verb === "post" && form()?.contains(detail.elt);
  if (!sent || detail.xhr.status !== 200) return;
  clearTimeout(timer);
  sessionStorage.removeItem(key(form()));
});
