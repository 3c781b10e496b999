// Small rules of the answer form.

const tell = (input) => input.dispatchEvent(new Event("change", { bubbles: true }));

/** Asks why as soon as the answer differs from the locked one. The server decides the same. */
export function askWhyIfChanged(form) {
  const reason = form.querySelector("[data-locked]");
  if (!reason) return;
  const data = new FormData(form);
  const answer = data.get("answer");
  const own = answer === ":value" ? data.get("value").split(/\r?\n/) : [answer];
  const also = answer?.startsWith(":") && answer !== ":value" ? [] : data.getAll("also");
  const given = new Set([...own, ...also]);
  const locked = JSON.parse(reason.dataset.locked);
  const same = given.size === locked.length && locked.every((value) => given.has(value));
  reason.hidden = same && !data.get("change_reason");
}

document.addEventListener("change", ({ target }) => {
  const group = target.closest("[data-question]");
  if (!group || !target.checked) return;
  if (target.name.endsWith("found_nothing")) {
    for (const box of group.querySelectorAll("[name$=span]:checked")) {
      box.checked = false;
      tell(box);
    }
  }
  if (target.name.endsWith("span")) group.querySelector("[name$=found_nothing]").checked = false;
  if (target.value === ":value") group.querySelector("[name$=value]").focus();
});

document.addEventListener("input", ({ target }) => {
  if (!target.name?.endsWith("value")) return;
  target.closest("[data-question]").querySelector("[value=':value']").checked = true;
});

document.addEventListener("click", ({ target }) => {
  const step = target.closest("[data-append]");
  if (!step) return;
  const box = step.closest("[data-question]").querySelector("[name$=value]");
  box.value += (box.value.trim() ? " > " : "") + step.dataset.append;
  box.dispatchEvent(new Event("input", { bubbles: true }));
});
