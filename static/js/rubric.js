// The rubric form. The draft is one object, and inputs are made for a field only when it is opened.

const store = document.getElementById("rubric-draft");
const editor = document.getElementById("rubric");
const setup = JSON.parse(document.getElementById("rubric-setup").textContent);
const draft = JSON.parse(store.value);
const ROOM_FOR_OTHER_INPUTS = 50_000;
let unsaved = "unsaved" in store.dataset;
let serial = Date.now();

const copyOf = (name) => document.getElementById(`rubric-${name}`).content.firstElementChild.cloneNode(true);
const nameOf = (part) => part.title || (part.key.startsWith("+") ? "Not named yet" : part.key);
const hasErrors = (part) =>
  Object.keys(part.errors ?? {}).length > 0 || [...(part.labels ?? []), ...(part.examples ?? [])].some(hasErrors);

function explain(control, message) {
  if (!message) return;
  const note = Object.assign(document.createElement("p"), { className: "errorlist", id: `error-${serial++}`, textContent: message });
  control.after(note);
  control.setAttribute("aria-describedby", note.id);
  if (control.dataset.name) control.setAttribute("aria-invalid", "true");
}

function drawTicks(box, part) {
  const name = box.dataset.ticks;
  const choices = name === "tags"
    ? setup.tags.map((tag) => [tag, tag])
    : draft.fields.filter((field) => field !== part).map((field) => [field.key, nameOf(field)]);
  box.replaceChildren(...choices.map(([key, text]) => {
    const tick = copyOf("tick");
    const input = tick.firstElementChild;
    tick.lastElementChild.textContent = text;
    input.checked = part[name].includes(key);
    input.addEventListener("change", () => {
      part[name] = input.checked ? [...part[name], key] : part[name].filter((other) => other !== key);
    });
    return tick;
  }));
}

function showWhatApplies(root, part) {
  for (const each of root.querySelectorAll("[data-for]")) each.hidden = !each.dataset.for.split(" ").includes(part.type);
  for (const each of root.querySelectorAll("[data-until-fixed]")) each.hidden = part.fixed;
}

function bind(root, part, remove) {
  const all = (selector) => root.querySelectorAll(selector);
  root.querySelector("[data-remove]")?.addEventListener("click", remove);
  for (const input of all("[data-name]")) {
    const { name } = input.dataset;
    const property = input.type === "checkbox" ? "checked" : "value";
    input[property] = part[name] ?? "";
    explain(input, part.errors?.[name]);
    input.addEventListener("input", () => {
      part[name] = property === "value" ? input.value.toWellFormed() : input.checked;
      if (name === "type") showWhatApplies(root, part);
    });
  }
  for (const box of all("[data-ticks]")) {
    drawTicks(box, part);
    explain(box, part.errors?.[box.dataset.ticks]);
    editor.addEventListener("renamed", () => drawTicks(box, part));
  }
  showWhatApplies(root, part);
  for (const list of all("[data-list]")) bindList(list, part, root.querySelector(`[data-add=${list.dataset.list}]`));
  return root;
}

function fold(name, part, remove, open) {
  const details = copyOf("fold");
  const [title, gist] = details.firstElementChild.children;
  const summarize = () => {
    title.textContent = nameOf(part);
    gist.textContent = part.text ?? ((part.type === "claim" ? part.claim : part.question) || setup.types[part.type]);
  };
  const fill = () => details.children.length > 1 || details.append(bind(copyOf(name), part, remove));
  summarize();
  details.addEventListener("input", summarize);
  details.firstElementChild.addEventListener("click", fill);
  details.open = open || hasErrors(part);
  if (details.open) fill();
  return details;
}

function bindList(list, owner, add) {
  const name = list.dataset.list;
  const rows = owner[name];
  const blank = setup.blanks[name];
  const draw = (part, open) => {
    const remove = () => {
      if (blank && part.title && !confirm(`Remove “${part.title}”?`)) return;
      rows.splice(rows.indexOf(part), 1);
      row.remove();
      add.focus();
      rowsChanged();
    };
    const row = blank ? fold(name, part, remove, open) : bind(copyOf(name), part, remove);
    return list.appendChild(row);
  };
  const rowsChanged = () => {
    editor.dispatchEvent(new Event("input", { bubbles: true }));
    if (name === "fields") editor.dispatchEvent(new Event("renamed"));
  };
  for (const part of rows) draw(part, name === "fields" && rows.length === 1);
  explain(list, owner.errors?.[name]);
  add.addEventListener("click", () => {
    rows.push(blank ? { ...structuredClone(blank), key: `+${serial++}` } : {});
    draw(rows.at(-1), true).querySelector("input").focus();
    rowsChanged();
  });
}

bind(editor, draft);
editor.querySelector("[aria-invalid]")?.focus();

editor.addEventListener("input", ({ target }) => {
  if (target.id === "rubric-find") {
    const wanted = target.value.toLowerCase();
    for (const each of editor.querySelectorAll(".fold")) each.hidden = !each.firstElementChild.textContent.toLowerCase().includes(wanted);
    return;
  }
  unsaved = true;
  if (target.dataset.name === "title") editor.dispatchEvent(new Event("renamed"));
});

// Enter in one of many small inputs should not send the whole form.
editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});

store.form.addEventListener("submit", (event) => {
  store.value = JSON.stringify(draft);
  unsaved = new URLSearchParams({ draft: store.value }).toString().length > setup.largest - ROOM_FOR_OTHER_INPUTS;
  if (unsaved) {
    event.preventDefault();
    alert("The rubric is too long to send. Shorten its examples or definitions.");
  }
});

window.addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
