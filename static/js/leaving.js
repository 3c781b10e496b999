// What a tab holds belongs to one person. It outlasts a session that timed out, so that they lose
// nothing, and goes when they sign out or someone else signs in.

const LEFT = "nobody";
const otherTabs = new BroadcastChannel("signed out");
const [now, before] = [document.body.dataset.person, sessionStorage.getItem("person")];

if (before === LEFT) otherTabs.postMessage("");
if (before === LEFT || (now && before && now !== before)) sessionStorage.clear();
if (now) sessionStorage.setItem("person", now);

document.querySelector("[data-sign-out]")?.addEventListener("submit", () => {
  sessionStorage.clear();
  sessionStorage.setItem("person", LEFT);
});

otherTabs.addEventListener("message", () => {
  sessionStorage.clear();
  if (now) location.replace(location.pathname + location.search);
});
