// Shows a tag field's text as chips. The field stays in the form, so the server reads the same text with or without this.
import { enhance, make } from "./dom.js";

const TAG = /\s*"((?:[^"]|"")*)"\s*(?=,|$)|([^,]+)/g;

const parse = (text) =>
  [...text.matchAll(TAG)].map(([, quoted, plain]) => (plain ?? quoted.replaceAll('""', '"')).trim()).filter(Boolean);

const format = (tags) => tags.map((tag) => (/,|^"/.test(tag) ? `"${tag.replaceAll('"', '""')}"` : tag)).join(", ");

enhance("[data-tags]", (field) => {
  const entry = make("input", { id: field.id, autocapitalize: "none", enterKeyHint: "enter" });
  for (const name of ["list", "aria-invalid", "aria-describedby"].filter((each) => field.hasAttribute(each))) {
    entry.setAttribute(name, field.getAttribute(name));
    field.removeAttribute(name);
  }
  const box = make("div", { className: "tag-input" });
  box.append(entry);
  field.removeAttribute("id");
  field.hidden = true;
  field.after(box);

  const known = () => [...(entry.list?.options ?? [])].map((option) => option.value);

  // A tag takes the spelling that other links have.
  function spell(typed) {
    const bare = typed.replace(/^#+\s*(?=\S)/, "");
    const tags = [...known(), ...parse(field.value)];
    return (
      [typed, bare].find((tag) => tags.includes(tag)) ??
      tags.find((tag) => tag.toLowerCase() === bare.toLowerCase()) ??
      bare
    );
  }

  function chip(tag) {
    const remove = make("button", { type: "button", textContent: "×", ariaLabel: `Remove ${tag}` });
    remove.onclick = () => {
      entry.focus();
      store(parse(field.value).filter((other) => other !== tag));
    };
    const badge = make("span", { className: "badge" });
    badge.append(tag, remove);
    return badge;
  }

  function draw() {
    while (entry.previousSibling) entry.previousSibling.remove();
    entry.before(...parse(field.value).map(chip));
  }

  function store(tags) {
    field.value = format([...new Set(tags)]);
    draw();
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function commit() {
    const typed = known().includes(entry.value) ? [entry.value] : parse(entry.value);
    entry.value = "";
    if (typed.length > 0) store([...parse(field.value), ...typed.map(spell)]);
  }

  entry.addEventListener("input", (event) => {
    // Half a tag is no value of the form yet.
    event.stopPropagation();
    const picked = !event.inputType || event.inputType === "insertReplacementText";
    if (picked || /^[^"]*,/.test(entry.value)) commit();
  });
  entry.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && entry.value && !event.isComposing) {
      event.preventDefault();
      commit();
    } else if (event.key === "Backspace" && !entry.value && field.value) store(parse(field.value).slice(0, -1));
  });
  entry.addEventListener("blur", commit);
  draw();
});
