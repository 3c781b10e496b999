// allauth's script reports a passkey that was cancelled or refused only to the console.

document.addEventListener("allauth.error", (event) => {
  event.preventDefault();
  document.getElementById("passkey-failed").hidden = false;
});
