// The server renders whole pages, and these modules add comforts to them.
import "./tags.js";
import "./dialogs.js";
import "./forms.js";
import "./failures.js";
import "./menus.js";
import "./chart.js";
import "./link-form.js";
import "./list.js";
import "./selection.js";
import { announce, on } from "./dom.js";

// The server shows times in this zone. It takes the offset if it does not know the name.
function tellZone() {
  const { app, signedIn, zoneKnown, posted } = document.body.dataset;
  const format = new Intl.DateTimeFormat("en", { timeZoneName: "longOffset" });
  const offset = format.formatToParts().find((part) => part.type === "timeZoneName").value;
  const cookie = `terse_zone=${format.resolvedOptions().timeZone}|${offset}`;
  if (document.cookie.split("; ").includes(cookie)) return;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP.
  document.cookie = `${cookie}; path=${app.slice(0, -1)}; max-age=31536000; samesite=lax`;
  if (signedIn === "true" && zoneKnown === "false" && posted === "false" && document.cookie.includes(cookie))
    location.reload();
}
tellZone();

on("click", "[data-copy]", async (button) => {
  const text = button.dataset.copy;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Browsers keep the clipboard from pages served over plain HTTP.
    prompt("Copy this:", text);
    return;
  }
  const show = (copied) => {
    button.classList.toggle("copied", copied);
    button.querySelector("span")?.replaceChildren(copied ? "Copied" : "Copy");
  };
  show(true);
  announce(`Copied ${text}`);
  setTimeout(show, 1500, false);
});

on("click", "[data-print]", () => print());
