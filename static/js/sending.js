// Names each showing of a form, by which the server knows a double click or a reload from a new request.

let showings = new WeakMap();
addEventListener("pageshow", ({ persisted }) => persisted && (showings = new WeakMap())); // a click after Back is meant

export function showingOf(form) {
  if (!showings.has(form)) {
    const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
    showings.set(form, bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return showings.get(form);
}

export const cookie = (name) => document.cookie.match(`(?:^|; )${name}=([^;]*)`)?.[1];

addEventListener("formdata", ({ target, formData }) => {
  if (!formData.has("csrfmiddlewaretoken")) return;
  formData.set("showing", showingOf(target));
  // Signing in again in another tab has changed it.
  if (cookie("visionqa_csrf")) formData.set("csrfmiddlewaretoken", cookie("visionqa_csrf"));
});

// The second half of a double click may land on the next page, where another button now stands.
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button?.form && button.type === "submit") event.preventDefault();
});
