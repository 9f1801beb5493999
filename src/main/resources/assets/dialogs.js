// Without a script, whatever opens a dialog is a link to a page that shows the same form.
import { all, enhance, on } from "./dom.js";
import { isUnsaved } from "./unsaved.js";

const remote = document.getElementById("dialog");
const question = document.getElementById("confirm");
const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey);

function focusFirst(dialog) {
  const first = "input:not([type=hidden], [hidden]), textarea";
  (
    dialog.querySelector("[aria-invalid=true], [data-fault]") ??
    dialog.querySelector("[autofocus]") ??
    dialog.querySelector(first) ??
    dialog.querySelector("select")
  )?.focus();
}

function show(dialog) {
  if (!dialog.open) dialog.showModal();
  focusFirst(dialog);
}

// Shows the panel of another page in the dialog.
async function load(method, address, source) {
  const before = remote.firstElementChild;
  await htmx.ajax(method, address, { source, target: remote, select: "#panel", swap: "innerHTML" }).catch(() => {});
  if (remote.querySelector("#panel") && remote.firstElementChild !== before) show(remote);
}

export const openPanel = (address) => load("GET", address, remote);

function ask(text, action) {
  question.querySelector("#question").textContent = text;
  question.querySelector("[value=yes]").textContent = action;
  question.returnValue = "";
  question.showModal();
  return new Promise((answer) =>
    question.addEventListener("close", () => answer(question.returnValue === "yes"), { once: true }),
  );
}

async function close(dialog) {
  if (all("[data-guard]", dialog).some(isUnsaved) && !(await ask("Discard what you typed?", "Discard"))) return;
  dialog.close();
  for (const form of all("[data-guard]", dialog)) form.reset();
  // A form that was refused would go back to what was typed, and not to what is stored.
  if (dialog !== remote && dialog.querySelector("[data-unsaved=true]")) location.reload();
}

enhance("dialog", (dialog) => {
  dialog.addEventListener("cancel", (event) => {
    if (dialog === question || event.target !== dialog) return;
    event.preventDefault();
    close(dialog);
  });
  if (!dialog.open) return;
  dialog.removeAttribute("open");
  show(dialog);
});
remote.addEventListener("close", () => remote.replaceChildren());

on("click", "[data-close]", (button) => close(button.closest("dialog")));

on("click", "[data-opens]", (opener, event) => {
  event.preventDefault();
  show(document.getElementById(opener.dataset.opens));
});

on("click", "[data-dialog]", (link, event) => {
  // A page that is a panel itself leads on to the next page.
  if (!isPlainClick(event) || document.querySelector("main > #panel")) return;
  event.preventDefault();
  openPanel(link.href);
});

on("submit", "#dialog form[method=post]", (form, event) => {
  event.preventDefault();
  load("POST", form.action, form);
});

on("click", "[data-confirm]", async (button, event) => {
  event.preventDefault();
  if (await ask(button.dataset.confirm, button.textContent.trim())) button.form.requestSubmit(button);
});
