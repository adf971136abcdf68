// Adds and removes the forms of a Django formset. A <template> holds the empty one.

for (const formset of document.querySelectorAll("[data-formset]")) {
  const total = document.querySelector(`[name="${formset.dataset.formset}-TOTAL_FORMS"]`);
  const template = formset.querySelector(":scope > template");
  const forms = () => formset.querySelectorAll("[data-form]");
  const add = () => template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__prefix__", total.value++));

  document.addEventListener("restoring", ({ detail: values }) => {
    for (const form of forms()) form.remove();
    total.value = 0;
    while (Number(total.value) < Number(values[total.name])) add();
  });
  document.addEventListener("restored", () => {
    for (const form of forms()) form.hidden = Boolean(form.querySelector('[name$="-DELETE"]').value);
  });

  formset.addEventListener("click", ({ target }) => {
    if (target.matches("[data-add]")) {
      add();
      template.previousElementSibling.querySelector("input[type=text]").focus();
      formset.dispatchEvent(new Event("formadded", { bubbles: true }));
    } else if (target.matches("[data-remove]")) {
      const form = target.closest("[data-form]");
      form.querySelector('[name$="-DELETE"]').value = "on";
      form.hidden = true;
      formset.querySelector("[data-add]").focus();
    }
  });
}
