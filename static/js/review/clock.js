// Counts a reviewer's time, and keeps their lease, only while they are active.

const IDLE_MS = 60_000;
const RENEW_MS = 45_000;

let activeAt = Date.now();

const form = () => document.querySelector("form[data-renew]");
const isActive = () => !document.hidden && Date.now() - activeAt < IDLE_MS;

for (const sign of ["keydown", "pointermove", "pointerdown", "scroll"]) {
  document.addEventListener(sign, () => (activeAt = Date.now()), { capture: true, passive: true });
}

setInterval(() => {
  const seconds = form()?.elements.seconds;
  if (seconds && isActive()) seconds.value = Number(seconds.value) + 1;
}, 1000);

setInterval(() => {
  if (!form() || !isActive()) return;
  const headers = { "X-CSRFToken": form().elements.csrfmiddlewaretoken.value };
  fetch(form().dataset.renew, { method: "POST", headers }).catch(() => {});
}, RENEW_MS);
