// Asks for a preview of the form as it stands. What comes back is a screenshot and counts, never the page itself.

import { fragmentOf, pause } from "./fetching.js";

const POLL_MS = 600;

const button = document.querySelector("[data-preview]");
const output = document.getElementById("preview");

const notice = (tone, text) => Object.assign(document.createElement("p"), { className: `notice ${tone}`, textContent: text });

async function show(response) {
  const fragment = await fragmentOf(response);
  if (fragment.querySelector("main")) throw new Error("you have been signed out");
  if (fragment.textContent !== output.textContent) output.replaceChildren(fragment);
  if (!output.querySelector("[data-pending]")) return;
  await pause(POLL_MS);
  await show(await fetch(response.url));
}

button.addEventListener("click", async () => {
  button.disabled = true;
  output.hidden = false;
  output.replaceChildren(notice("busy", "Asking for a preview"));
  const body = new FormData(button.form);
  // Asking again is meant, so the request lacks what would make it a repeat.
  const headers = { "X-CSRFToken": body.get("csrfmiddlewaretoken") };
  for (const name of ["csrfmiddlewaretoken", "showing"]) body.delete(name);
  try {
    await show(await fetch(button.dataset.preview, { method: "POST", headers, body }));
  } catch (error) {
    output.replaceChildren(notice("bad", `The preview failed: ${error.message}. What you typed is still here.`));
  }
  button.disabled = false;
});

output.addEventListener("click", ({ target }) => {
  const chosen = target.closest("[data-match]");
  if (!chosen) return;
  for (const match of output.querySelectorAll("[data-match]")) {
    match.ariaPressed = match === chosen;
    document.getElementById(match.dataset.match).classList.toggle("chosen", match === chosen);
  }
  output.querySelector(".chosen rect")?.scrollIntoView({ block: "nearest" });
});
