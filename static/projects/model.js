// Shows a provider's defaults in the fields that are left empty, and that a test is under way.

const presets = JSON.parse(document.getElementById("presets").textContent);
const provider = document.querySelector("[name=provider]");
const fields = ["base_url", "model", "crawl_model"].map((name) => provider.form.elements[name]);
const typed = new Map(); // by provider, so that looking at another loses nothing
let shown = provider.value;

function showDefaults() {
  const preset = presets[provider.value] ?? { base_url: "http://localhost:8080/v1" };
  for (const field of fields) field.placeholder = preset[field.name] ?? "";
}

provider.addEventListener("change", () => {
  typed.set(shown, fields.map((field) => field.value));
  shown = provider.value;
  for (const [index, field] of fields.entries()) field.value = typed.get(shown)?.[index] ?? "";
  showDefaults();
});
addEventListener("restored", () => {
  shown = provider.value;
  showDefaults();
});
showDefaults();

addEventListener("submit", ({ submitter }) => {
  if (!submitter?.matches("[data-tests]")) return;
  const notice = document.getElementById("testing");
  submitter.closest(".card").append(notice);
  notice.hidden = false;
});
