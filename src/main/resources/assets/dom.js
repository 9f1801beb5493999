export const all = (selector, root = document) => [...root.querySelectorAll(selector)];

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

// Listens on the document, so that it also serves the parts of a page that arrive later.
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) listener(element, event);
  });
}

// Calls a function once for each element that matches, now and whenever a part of the page arrives.
export function enhance(selector, setUp) {
  const done = new WeakSet();
  const run = () => {
    for (const element of all(selector).filter((each) => !done.has(each))) {
      done.add(element);
      setUp(element);
    }
  };
  document.addEventListener("htmx:afterSettle", run);
  run();
}

export function announce(text) {
  document.getElementById("announcer").textContent = text;
}

// Whether a key or a paste belongs to a field or a dialog, and so is no shortcut.
export const isBusy = ({ target }) =>
  Boolean(target.closest?.("input:not([type=checkbox]), select, textarea") || document.querySelector(":modal"));
