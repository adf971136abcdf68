// A click on the preview's screenshot gives the selector of the element there.

const output = document.getElementById("preview");

const parentOf = (box) => box && document.getElementById(box.dataset.parent);

function pick(box) {
  output.querySelector(".picked")?.classList.remove("picked");
  box.classList.add("picked");
  document.getElementById("picked-selector").textContent = box.dataset.selector;
  output.querySelector("[data-copy]").disabled = false;
  output.querySelector("[data-pick-parent]").disabled = !parentOf(box);
}

output.addEventListener("click", ({ target }) => {
  const isWidening = target.closest("[data-pick-parent]");
  const box = isWidening ? parentOf(output.querySelector(".picked")) : target.closest("[data-selector]");
  if (box) pick(box);
});
