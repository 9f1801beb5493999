// Keeps the bar and the dialog for changing many links in step with what is ticked.
import { all, enhance, on } from "./dom.js";

const form = document.getElementById("selection");
const boxes = () => all("[name=link][form=selection]");

function show() {
  const bar = document.querySelector(".selection-bar");
  if (!bar) return;
  const count = boxes().filter((box) => box.checked).length;
  const whole = count > 0 && count === boxes().length;
  const beyond = bar.querySelector("[data-beyond]");
  if (beyond) {
    beyond.hidden = !whole;
    beyond.control.checked &&= whole;
  }
  bar.hidden = count === 0;
  bar.querySelector("[data-select-all]").hidden = whole;
  bar.querySelector("[data-selected]").textContent = beyond?.control.checked ? "All selected" : `${count} selected`;
  for (const part of all("[data-for]", form)) {
    part.hidden = !part.dataset.for.split(" ").includes(form.querySelector("#action").value);
    for (const control of all("input, select", part)) control.disabled = part.hidden;
  }
}

// A preview holds only until something changes.
function changed() {
  htmx.trigger("#show-preview", "htmx:abort");
  const preview = document.getElementById("preview");
  preview.replaceChildren(...all("[name=previewed]", preview));
  show();
}

function tickAll(checked) {
  for (const box of boxes()) box.checked = checked;
  changed();
  (checked ? document.querySelector("[data-opens=change]") : boxes()[0])?.focus();
}

if (form) {
  // The button that confirms a preview says what it does.
  enhance("[data-apply]", (button) => {
    const [action] = form.querySelector("#action").selectedOptions;
    if ("verb" in action.dataset) button.textContent = `${action.text} ${button.dataset.links}`;
    button.classList.toggle("danger", action.value === "delete");
    // The focus goes to the result, and not to the button, so that a second Enter confirms nothing.
    const result = document.getElementById("previewed");
    if (document.activeElement.matches("#show-preview, body"))
      Object.assign(result, { tabIndex: -1 }).focus({ preventScroll: true });
  });
  // Enter in a field previews. It never confirms.
  on("keydown", "#selection input", (_, event) => {
    if (event.key !== "Enter" || event.defaultPrevented) return;
    event.preventDefault();
    document.getElementById("show-preview").click();
  });
  document.addEventListener("input", ({ target }) => target.form === form && changed());
  on("click", "[data-select-all]", () => tickAll(true));
  on("click", "[data-select-none]", () => tickAll(false));
  // A filter that was typed meanwhile has other links than the last preview.
  form.closest("dialog").addEventListener("close", changed);
  // Links that "Show more" adds belong to a selection of all that match.
  document.addEventListener("htmx:afterSettle", () => {
    if (form.elements.all?.checked) for (const box of boxes()) box.checked = true;
    show();
  });
}
