// "Select all", and the count of what is selected.

const form = document.querySelector("form.bulk:has([data-tick-all])");

function update({ target }) {
  const all = form.querySelector("[data-tick-all]");
  const boxes = [...form.querySelectorAll("[name=ids]")];
  if (target === all) for (const box of boxes) box.checked = all.checked;
  const count = boxes.filter((box) => box.checked).length;
  all.checked = count === boxes.length;
  all.indeterminate = count > 0 && !all.checked;
  form.querySelector("[data-ticked]").textContent = `${count} selected`;
}

form?.addEventListener("change", update);
