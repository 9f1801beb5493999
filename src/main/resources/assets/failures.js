// Says so when a part of a page could not be loaded, and leaves the page as it is.
import { make } from "./dom.js";

const { app, signedIn } = document.body.dataset;
const banner = make("p", { id: "failure", className: "notice bad first", role: "alert" });

function show(...message) {
  banner.replaceChildren(...message);
  (document.querySelector(":modal") ?? document.querySelector("main")).prepend(banner);
  banner.scrollIntoView({ block: "nearest" });
}

export function askToSignIn() {
  const href = `${app}sign-in?next=${encodeURIComponent("/app/new?done=again")}`;
  show(
    "Your sign-in has ended. What you typed is still here. ",
    make("a", { href, target: "_blank", textContent: "Sign in, in a new tab" }),
    ", and then try again.",
  );
}

// With this header, the server answers 401 once the login has ended.
export const signedInHeader = signedIn === "true" ? { "Terse-Signed-In": "true" } : {};

document.addEventListener("htmx:configRequest", ({ detail }) => {
  Object.assign(detail.headers, signedInHeader, { Accept: "text/html" });
});

// A refused form comes back as its page or a part of it, which gives the cause. Any other refusal is a problem's page.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  banner.remove();
  if (!detail.isError) return;
  if (detail.xhr.status === 401) return askToSignIn();
  const answer = new DOMParser().parseFromString(detail.serverResponse, "text/html");
  if (answer.querySelector(".error, .notice.bad")) Object.assign(detail, { shouldSwap: true, isError: false });
  else show(answer.querySelector("main.card p")?.textContent ?? "Terse could not do that. Try again in a moment.");
});

document.addEventListener("htmx:sendError", () => show("Terse did not answer. Try again in a moment."));
