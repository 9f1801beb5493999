// A menu is a details element, which opens without a script. This closes it, and adds the arrow keys.
import { all, on } from "./dom.js";

function closeOthers({ target }) {
  for (const menu of all(".menu[open]")) if (target.isConnected && !menu.contains(target)) menu.open = false;
}
document.addEventListener("click", closeOthers);
document.addEventListener("focusin", closeOthers);

function close(menu) {
  menu.open = false;
  menu.querySelector("summary").focus();
}

// It closes first, so that a dialog which the item opens gives the focus back to the menu's button.
document.addEventListener(
  "click",
  ({ target }) => {
    const item = target.closest(".menu > :not(summary) > :is(a, button)");
    if (item) close(item.closest(".menu"));
  },
  true,
);

on("keydown", ".menu", (menu, event) => {
  if (event.key === "Escape") close(menu);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const items = all(":scope > :not(summary) > :is(a, button)", menu);
  if (!step || items.length === 0) return;
  event.preventDefault();
  menu.open = true;
  const at = items.indexOf(event.target);
  items.at((at < 0 ? Math.min(step, 0) : at + step) % items.length).focus();
});
