// Each key presses the control that shows it, inside the question that has the focus.

const TYPING = "textarea, select, input:not([type=checkbox], [type=radio])";

function press(control) {
  if (!control) return false;
  if (control.matches("summary, [type=checkbox], [type=radio], button, a")) {
    // In a list the focus says which row is meant; on the desk it must not jump the panel about.
    control.focus({ preventScroll: !control.closest(".listed") });
    control.click();
    // But an answer must never change out of sight.
    if (control.closest(".answers")) control.closest(".option").scrollIntoView({ block: "nearest" });
  } else {
    control.closest("details")?.setAttribute("open", "");
    control.focus();
  }
  return true;
}

export function listen(commands) {
  document.addEventListener("keydown", (event) => {
    const form = document.querySelector("form[data-answers]");
    if (event.isComposing || document.querySelector("dialog[open]")) return;
    const typing = event.target.matches(TYPING);
    const command = event.ctrlKey || event.metaKey;

    if (event.key === "Enter" && form && command) {
      event.preventDefault();
      if (!event.repeat) form.requestSubmit(form.querySelector(".primary"));
    } else if (event.key === "Enter" && form?.contains(event.target) && event.target.matches("input")) {
      event.preventDefault(); // a lock is for good, so a stray Enter must not send the form
    } else if (event.key === "Escape" && typing) {
      event.preventDefault();
      (event.target.closest("[tabindex]") ?? event.target).focus();
      if (document.activeElement === event.target) event.target.blur();
    } else if (!typing && !command && !event.altKey) {
      // By position, so that digits work with Shift and on layouts that shift them.
      const digit = event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1];
      const key = digit ? (event.shiftKey ? `Shift+${digit}` : digit) : event.key.toUpperCase();
      const question = event.target.closest("[data-question]") ?? form?.closest("[data-question]") ?? form;
      const selector = `[aria-keyshortcuts="${CSS.escape(key)}"]`;
      if (event.repeat && !commands[key]) return; // a held key must not run on into the next question
      if (commands[key]) commands[key]();
      else if (!press(question?.querySelector(selector) ?? document.querySelector(selector))) return;
      event.preventDefault();
    }
  });
}
