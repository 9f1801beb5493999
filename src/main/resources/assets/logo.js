// Sends a domain's logo as the request's body, as the API takes it.
import { make } from "./dom.js";
import { askToSignIn, signedInHeader } from "./failures.js";

const form = document.getElementById("logo");

async function send(method, body) {
  const headers = { ...signedInHeader, "X-XSRF-TOKEN": form.elements._csrf.value };
  const answer = await fetch(form.action, { method, body, headers });
  if (answer.ok) location.reload();
  else if (answer.status === 401) askToSignIn();
  else
    form
      .querySelector(".field")
      .append(make("p", { className: "error", role: "alert", textContent: (await answer.json()).detail }));
}

form.addEventListener("change", ({ target }) => target.files[0] && send("PUT", target.files[0]));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  send("DELETE");
});
