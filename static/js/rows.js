// Adds, removes and reorders the rows of claims and steps. They are sent in the order in which they stand.

const TARGETS = {
  click: ["Element", ".add-to-cart"],
  type: ["Field", "#search"],
  hover: ["Element", ".menu"],
  scroll: ["Element, pixels, top or bottom", "bottom"],
  wait: ["Element or time", "2s"],
  goto: ["Path or address", "/cart"],
  press: ["Key", "Escape"],
  leave: ["Edge of the window", "top"],
  checkpoint: ["Call it", "Cart open"],
};

/** Says what each step's target means, and offers the checkpoints' names to claims. */
function describeSteps() {
  const names = [];
  for (const step of document.querySelectorAll(".step")) {
    const action = step.querySelector("select").value;
    const input = step.querySelector(".target [name]");
    [step.querySelector(".target span").textContent, input.placeholder] = TARGETS[action];
    if (action === "checkpoint") names.push(input.value);
  }
  document.getElementById("checkpoints").replaceChildren(...names.map((name) => new Option(name)));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-rows] button");
  if (!button) return;
  const [list, row] = [button.closest("[data-rows]"), button.closest("[data-row]")];
  if (button.matches("[data-add-row]")) {
    const blank = list.querySelector("template");
    blank.before(blank.content.cloneNode(true));
    blank.previousElementSibling.querySelector("input, select").focus();
  } else if (button.matches("[data-remove-row]")) {
    list.querySelector("[data-add-row]").focus();
    row.remove();
  } else {
    // The neighbour is what moves, so that the button keeps the focus.
    const isUp = button.dataset.move === "up";
    const neighbour = isUp ? row.previousElementSibling : row.nextElementSibling;
    if (neighbour.matches("[data-row]")) row[isUp ? "after" : "before"](neighbour);
  }
  describeSteps();
});
document.addEventListener("restoring", ({ detail: values }) => {
  for (const list of document.querySelectorAll("[data-rows]")) {
    const blank = list.querySelector("template");
    for (const row of list.querySelectorAll("[data-row]")) row.remove();
    const rows = values[blank.content.querySelector("[name]").name] ?? [];
    blank.before(...rows.map(() => blank.content.cloneNode(true)));
  }
});
for (const type of ["change", "restored"]) document.addEventListener(type, describeSteps);
describeSteps();
