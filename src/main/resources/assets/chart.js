// Moves through a chart's values with the keyboard. A pointer needs no script.
import { all, announce, on } from "./dom.js";

function move(canvas, step) {
  const columns = all(".column:has(.tip)", canvas);
  const at = columns.findIndex((column) => column.matches(".current"));
  const next = columns[Math.max(0, Math.min(columns.length - 1, (at < 0 ? columns.length - 1 : at) + step))];
  columns[at]?.classList.remove("current");
  next.classList.add("current");
  announce(next.querySelector(".tip").textContent);
}

on("focusin", ".canvas", (canvas) => move(canvas, 0));
on("keydown", ".canvas", (canvas, event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
  if (!step) return;
  event.preventDefault();
  move(canvas, step);
});
