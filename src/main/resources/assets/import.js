// Sends the chosen file as the request's body, as the API takes it, and then shows its report.
// Choosing a file or changing how it is read starts a new preview, so what is imported is what was last shown.
import { on } from "./dom.js";
import { askToSignIn, signedInHeader } from "./failures.js";

const uploadForm = document.getElementById("upload");
const [importButton, previewButton] = uploadForm.querySelectorAll("button");
const headers = { ...signedInHeader, "X-XSRF-TOKEN": uploadForm.elements._csrf.value };
const chosenFile = () => uploadForm.elements.file.files[0];

// The column number that the person gave each field. An empty one means that the field is not read.
const mapping = new Map();
// The number of the workbook's tab that the mapping is for.
let tab;
let upload;
let previewId;

function send(dryRun) {
  const options = new URLSearchParams(new FormData(uploadForm));
  for (const { name } of uploadForm.querySelectorAll("[type=hidden]")) options.delete(name);
  options.set("dryRun", dryRun);
  if (tab) options.set("tab", tab);
  for (const [field, number] of mapping) options.set(`column.${field}`, number);
  // Import stays off from its click until something changes, so a double click sends once.
  importButton.disabled = !dryRun;

  // Nobody reads the earlier preview any more, and it would hold up this one.
  upload?.abort();
  if (previewId) {
    const body = new URLSearchParams({ id: previewId });
    fetch(`${uploadForm.dataset.page}/cancel`, { method: "POST", headers, body, redirect: "manual" });
    previewId = undefined;
  }

  const status = Object.assign(document.createElement("p"), {
    id: "report",
    className: "notice",
    textContent: "Uploading…",
  });
  document.getElementById("report").replaceWith(status);
  const fail = (cause) => {
    importButton.disabled = false;
    Object.assign(status, {
      className: "notice bad",
      textContent: cause ?? "The upload failed. Choose the file again.",
    });
  };
  if (chosenFile().size > 2 ** 30) return fail("The file is larger than 1 GiB. Split it.");

  upload = Object.assign(new XMLHttpRequest(), { responseType: "json" });
  upload.open("POST", `${uploadForm.action}?${options}`);
  for (const [name, value] of Object.entries(headers)) upload.setRequestHeader(name, value);
  upload.upload.onprogress = ({ loaded, total }) =>
    (status.textContent = `Uploading… ${Math.round((100 * loaded) / total)}%`);
  upload.onerror = () => fail();
  upload.onload = ({ target: { status: code, response } }) => {
    if (code === 401) askToSignIn();
    if (code !== 202) return fail(code === 401 ? "Nothing was uploaded." : response?.detail);
    if (dryRun) previewId = response.id;
    history.replaceState(null, "", `?id=${response.id}`);
    htmx.ajax("GET", `${uploadForm.dataset.page}/report?id=${response.id}`, { target: status, swap: "outerHTML" });
  };
  upload.send(chosenFile());
}

uploadForm.addEventListener("submit", (event) => {
  event.preventDefault();
  send(event.submitter === previewButton);
});

// Enter in a text field would press the first button, which imports.
uploadForm.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("input:not([type=file])")) return;
  event.preventDefault();
  uploadForm.requestSubmit(previewButton);
});

uploadForm.addEventListener("change", ({ target }) => {
  if (target.type === "file") {
    mapping.clear();
    tab = undefined;
  }
  if (chosenFile()) send(true);
});

on("dragover", ".drop", (_, event) => event.preventDefault());
on("drop", ".drop", (_, event) => {
  event.preventDefault();
  uploadForm.elements.file.files = event.dataTransfer.files;
  uploadForm.elements.file.dispatchEvent(new Event("change", { bubbles: true }));
});

// The next preview replaces the menu that was changed, and then gives it the focus back.
let changedMenu;
function previewAfter(menu) {
  changedMenu = menu.id;
  tab = document.getElementById("tab")?.value;
  uploadForm.requestSubmit(previewButton);
}

on("change", "#tab", (target) => {
  mapping.clear();
  previewAfter(target);
});

on("change", "#columns select", (target) => {
  const { field, number } = target.dataset;
  if (field) mapping.set(field, "");
  if (target.value) mapping.set(target.value, number);
  previewAfter(target);
});

// A failure that an option settles opens the fold which holds that option.
document.addEventListener("htmx:afterSettle", () => {
  if (document.activeElement === document.body) document.getElementById(changedMenu)?.focus();
  if (uploadForm.elements[document.getElementById("report").dataset.parameter])
    document.getElementById("options").open = true;
});

async function downloadSheet(address, file) {
  const format = /\.xlsx$/i.test(file.name) ? "xlsx" : "csv";
  const error = document.getElementById("sheet-error");
  error.hidden = true;
  try {
    const answer = await fetch(`${address}?format=${format}`, { method: "POST", headers, body: file });
    if (!answer.ok) throw new Error((await answer.json()).detail);
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), {
      href,
      download: `${file.name.replace(/\.\w+$/, "")}-short-links.${format}`,
    }).click();
  } catch (failure) {
    Object.assign(error, { hidden: false, textContent: failure.message });
  }
}

// The server keeps no file, so the sheet of an earlier import needs that file to be chosen again.
document.addEventListener("click", ({ target }) => {
  const address = target.dataset.sheet;
  if (!address) return;
  if (chosenFile()) return downloadSheet(address, chosenFile());
  const picker = Object.assign(document.getElementById("same-file"), { value: "" });
  picker.onchange = () => downloadSheet(address, picker.files[0]);
  picker.click();
});
