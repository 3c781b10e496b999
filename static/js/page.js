// What every page does: tell the reader when a request got nowhere, print, and copy.

import "./leaving.js";

const offline = document.getElementById("offline");

for (const failure of ["htmx:sendError", "htmx:timeout", "htmx:responseError"]) {
  document.addEventListener(failure, ({ detail }) => {
    const refused = detail.xhr.status >= 400 && detail.xhr.status < 500;
    offline.textContent = refused
      ? "That is no longer open to you. Reload the page."
      : "The server could not be reached. Nothing you typed is lost; try again.";
    offline.hidden = false;
  });
}

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) offline.hidden = true;
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-print]")) window.print();
  if (target.matches("[data-copy]")) {
    const text = document.getElementById(target.dataset.copy).textContent;
    navigator.clipboard.writeText(text).then(() => (target.textContent = "Copied"));
  }
});
