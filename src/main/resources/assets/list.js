// The shortcuts of the list of links, and pasting an address to shorten it.
import { openPanel } from "./dialogs.js";
import { enhance, isBusy, on } from "./dom.js";

const byId = (id) => document.getElementById(id);

document.addEventListener("keydown", (event) => {
  if (isBusy(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = byId({ "/": "q", c: "new-link" }[event.key.toLowerCase()]);
  if (!target) return;
  event.preventDefault();
  target.focus();
  if (target.matches("a")) target.click();
});

// The address is put in afterwards, because it may be too long for a request's query.
async function shorten(address) {
  await openPanel(byId("new-link").href);
  if (!byId("url")) return;
  byId("url").value = address;
  byId("url").dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text").trim();
  const tooLongToSearch = event.target.id === "q" && text.length > 300;
  if (!byId("new-link") || !/^https?:\/\/\S+$/i.test(text) || (isBusy(event) && !tooLongToSearch)) return;
  event.preventDefault();
  shorten(text);
});

// Enter takes the offer that the search for this text brings, also if it has not arrived yet.
on("keydown", "#filters #q", (search, { key }) => {
  if (key !== "Enter") return;
  const take = ({ detail }) => {
    if (detail.requestConfig.elt !== search.form) return;
    document.removeEventListener("htmx:afterSettle", take);
    if (!document.querySelector(":modal")) byId("offer")?.click();
  };
  document.addEventListener("htmx:afterSettle", take);
});

// The list behind the dialog gets the new link, and no longer searches for the address that was pasted.
enhance("#dialog [data-made]", () => {
  if (byId("offer")) byId("q").value = "";
  htmx.trigger("#filters", "refresh");
});

// A part of the page that is replaced takes the focus with it.
on("htmx:beforeSwap", ".links > .more", (more) => {
  const last = more.previousElementSibling;
  document.addEventListener("htmx:afterSettle", () => last.nextElementSibling?.querySelector(".name")?.focus(), {
    once: true,
  });
});
byId("dialog").addEventListener("close", () => {
  if (document.activeElement === document.body) byId("new-link")?.focus();
});
