// Keeps forms safe from Back, from a reload and from leaving, and brings their errors into view.
import { all, enhance, make, on } from "./dom.js";
import { isUnsaved } from "./unsaved.js";

// Some browsers keep a whole page for Back. Its forms would then act on what is no longer so.
let stale = false;
addEventListener("pageshow", ({ persisted }) => {
  stale = persisted;
  if (stale) location.reload();
});

// A reload must not send a refused form again, open its dialog again, or repeat "Saved".
const refused = document.body.dataset.posted === "true" && document.referrer.startsWith(`${location.origin}/`);
const address = new URL(refused ? document.referrer : location);
for (const name of ["done", "open", "new"]) address.searchParams.delete(name);
if (address.href !== location.href) history.replaceState(null, "", address);

let sent;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "dialog") sent = event.target;
});
addEventListener("beforeunload", (event) => {
  const unsaved = all("[data-guard]").filter(
    (form) => form !== sent && !form.closest("dialog:not([open])") && isUnsaved(form),
  );
  sent = undefined;
  // The person has left a stale page once already, and must not be asked whether to keep it.
  if (unsaved.length > 0 && !stale) event.preventDefault();
});
on("input", "[data-guard]", (form) =>
  form.querySelector(".unsaved-note")?.replaceChildren(isUnsaved(form) ? "You have unsaved changes." : ""),
);

// The field in error gets the focus. Its error goes once it is typed into.
enhance("[aria-invalid=true], [data-fault]", (element) => {
  element.focus({ preventScroll: true });
  (element.closest(".field") ?? element).scrollIntoView({ block: "nearest" });
});
on("input", ".field", (field) => {
  for (const control of all("[aria-invalid]", field)) control.removeAttribute("aria-invalid");
  for (const error of all(":scope > .error", field)) error.remove();
});

// A preview that was refused arrives without its form's fields, so its error is moved beside the one that it names.
let moved;
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (moved && detail.requestConfig.elt.closest("form")?.contains(moved)) moved.remove();
});
enhance("[data-beside]", (error) => {
  const field = error.closest("form").elements[error.dataset.beside]?.closest?.(".field");
  if (!field?.checkVisibility()) return;
  moved = field.appendChild(error);
  if (document.activeElement.matches("button")) field.querySelector("input:not([hidden]), select").focus();
});

// The browser's own check would point at a field that is folded away, in words that name no cause.
document.addEventListener(
  "invalid",
  (event) => {
    const control = event.target;
    if (!control.validity.badInput) return;
    event.preventDefault();
    const option = control.closest("[data-option]")?.dataset.option;
    if (option) control.form.querySelector(`[data-shows=${option}]`).checked = true;
    const words = { "datetime-local": "Fill in both the date and the time.", date: "Fill in the whole date." };
    control.closest(".field").querySelector(".error")?.remove();
    control.after(
      make("p", { className: "error", role: "alert", textContent: words[control.type] ?? "Enter a number." }),
    );
    control.setAttribute("aria-invalid", "true");
    control.focus();
  },
  true,
);
