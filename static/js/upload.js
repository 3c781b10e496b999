// Sends the chosen or dropped files one request each, so that there is no limit on their number.

const AT_ONCE = 3;
const byId = (id) => document.getElementById(id);
const [form, drop, problem] = ["upload", "drop", "problem"].map(byId);
const bar = byId("sending").querySelector("progress");
const limits = JSON.parse(byId("upload-limits").textContent);
const megabytes = (bytes) => `${Math.ceil(bytes / 1e6).toLocaleString("en")} MB`;
const totalSize = () => chosen.reduce((sum, { file }) => sum + file.size, 0);

let chosen = [];
let sending = null;

function say(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

function choose(files) {
  chosen = files;
  const what = files.length === 1 ? files[0].path : `${files.length.toLocaleString("en")} files`;
  byId("chosen").textContent = files.length ? `Chosen: ${what}` : "";
  say(objection());
}

function objection() {
  const isStreamed = (path) => limits.streamed.some((end) => path.toLowerCase().endsWith(end));
  const large = chosen.find(({ file, path }) => file.size > limits.file && !isStreamed(path));
  if (!chosen.length) return "Choose or drop at least one file.";
  if (large) return `${large.path} is larger than the limit of ${megabytes(limits.file)}. Split it.`;
  if (chosen.length > limits.files || totalSize() > limits.all) {
    const most = `${limits.files.toLocaleString("en")} files or ${megabytes(limits.all)}`;
    return `That is more than ${most}. Import it in parts.`;
  }
  return "";
}

async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => entry.file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const [reader, found] = [entry.createReader(), []];
  for (;;) {
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(filesUnder))));
  }
}

/** Not `fetch`, which cannot tell how much of a body has been sent. */
function request(method, url, body, signal, { headers = {}, onSent } = {}) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const xhr = new XMLHttpRequest();
    const abort = () => xhr.abort();
    const lost = "The files could not be sent. Check that you are signed in, and try again.";
    xhr.open(method, url);
    xhr.responseType = "json";
    xhr.setRequestHeader("X-CSRFToken", form.elements.csrfmiddlewaretoken.value);
    for (const [name, value] of Object.entries(headers)) xhr.setRequestHeader(name, value);
    xhr.upload.onprogress = ({ loaded }) => onSent?.(loaded);
    xhr.onloadend = () => {
      signal.removeEventListener("abort", abort);
      if (xhr.status === 200 && xhr.response) resolve(xhr.response);
      else reject(signal.reason ?? new Error(xhr.response?.problem ?? lost));
    };
    signal.addEventListener("abort", abort);
    xhr.send(body);
  });
}

async function send(files, signal) {
  const { files: url } = await request("POST", form.action, new FormData(form), signal);
  const queue = files.entries();
  const lane = async () => {
    for (const [number, { file, path }] of queue) {
      let sent = 0;
      await request("PUT", `${url}?number=${number}`, file, signal, {
        headers: { "X-File-Path": encodeURIComponent(path) },
        onSent: (loaded) => ([bar.value, sent] = [bar.value + loaded - sent, loaded]),
      });
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, lane));
  return (await request("POST", url, new URLSearchParams({ count: files.length }), signal)).next;
}

function showSending(isSending) {
  byId("sending").hidden = !isSending;
  byId("send").disabled = isSending;
  [bar.max, bar.value] = [totalSize() || 1, 0];
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  say(objection());
  if (!problem.hidden) return;
  sending = new AbortController();
  showSending(true);
  try {
    location.assign(await send(chosen, sending.signal));
  } catch (error) {
    sending.abort();
    say(error.message);
    showSending(false);
  }
});

byId("stop").addEventListener("click", () => sending.abort(new Error("Cancelled. Nothing was imported.")));

drop.addEventListener("change", ({ target }) => {
  choose([...target.files].map((file) => ({ file, path: file.webkitRelativePath || file.name })));
});

// On the whole page, since a file that misses the box would replace the page.
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  drop.classList.add("over");
});
document.addEventListener("dragleave", () => drop.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  drop.classList.remove("over");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry());
  choose((await Promise.all(entries.filter(Boolean).map(filesUnder))).flat());
});
