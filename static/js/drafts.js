// Keeps what is typed within [data-draft] until the server has saved it, and asks before the page is left with it.
//
// data-draft    names the draft among those of forms with the same action
// data-unsaved  the server has sent the form back with what was typed
// data-quiet    it comes back without a notice, and may be left for another of our pages without a question
// data-secret   what is within is never kept, nor is a password
// data-secret-if  a pattern: a value within that matches is not kept, unless the server has it already
// data-discard  a link that gives the draft up
//
// Drafts are the tab's own, and end with it. Before one is put back, "restoring" lets scripts add the fields that it needs.

import { cookie, showingOf } from "./sending.js";

const PREFIX = "draft ";
const SECRET_IN_ADDRESS = /\/\/([^/\s]+|[^/\s:]*:\S+)@|[?&#][\w.-]*(pass|pw|token|secret|key)[\w.-]*=(?!\$\{)/i;

const isTicked = (control) => control.matches("[type=checkbox], [type=radio]");
const isKept = (control) => !control.matches("[type=password], [type=file], [data-secret] *");
const mayBeSecret = (control) => {
  const pattern = control.closest("[data-secret-if]")?.dataset.secretIf;
  if (pattern && new RegExp(pattern, "i").test(control.value)) return true;
  return (pattern || control.matches("input, [name=urls]")) && SECRET_IN_ADDRESS.test(control.value);
};
const enteredIn = (control) => (isTicked(control) ? control.checked : control.value);

/** An <input> would drop the line breaks. */
function withLines(input) {
  const textarea = Object.assign(document.createElement("textarea"), { name: input.name, id: input.id, className: input.className });
  input.replaceWith(textarea);
  return textarea;
}

// A browser may refuse storage, or have no room. The question before leaving is then all that is left.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function dropDrafts(isSpent) {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) {
      if (key.startsWith(PREFIX) && isSpent(JSON.parse(storage[key]))) storage.removeItem(key);
    }
  });
}

const dropSaved = () => dropDrafts(({ showing }) => showing === cookie("visionqa_saved"));

class Draft {
  constructor(area) {
    this.area = area;
    this.form = area.closest("form");
    const action = new URL(this.form.getAttribute("action") ?? "", location).pathname;
    this.key = `${PREFIX}${document.body.dataset.user} ${action} ${area.dataset.draft}`;
    this.isQuiet = "quiet" in area.dataset;
    this.saved = "unsaved" in area.dataset ? null : this.state;
    const harmless = this.saved ? this.controls.filter(isKept).map(enteredIn) : Object.values(this.stored?.values ?? {}).flat();
    this.harmless = new Set(["", ...harmless]);
  }

  get controls() {
    return [...this.area.querySelectorAll(":is(input, select, textarea)[name]:not([name=csrfmiddlewaretoken])")];
  }

  get state() {
    return JSON.stringify(this.controls.map((control) => [control.name, enteredIn(control)]));
  }

  get stored() {
    return withStorage((storage) => JSON.parse(storage.getItem(this.key)));
  }

  get isAtRisk() {
    return ![this.saved, this.sent].includes(this.state);
  }

  keep() {
    if (this.state === this.saved) return withStorage((storage) => storage.removeItem(this.key));
    const values = {};
    const isLeftOut = (control) => !isKept(control) || (mayBeSecret(control) && !this.harmless.has(enteredIn(control)));
    for (const control of this.controls.filter(isKept)) (values[control.name] ??= []).push(isLeftOut(control) ? null : enteredIn(control));
    const lacks = this.controls.some((control) => isLeftOut(control) && enteredIn(control));
    const draft = { values, lacks, showing: showingOf(this.form), isSent: this.state === this.sent };
    withStorage((storage) => storage.setItem(this.key, JSON.stringify(draft)));
  }

  send() {
    this.sent = this.state;
    this.keep();
  }

  discard() {
    this.saved = this.state;
    this.keep();
  }

  restore() {
    const draft = this.stored;
    if (!draft) return;
    const isSentBack = this.saved === null && draft.isSent;
    if (!isSentBack) {
      const before = this.state;
      this.#fill(draft.values);
      if ((this.state !== before || draft.lacks) && !this.isQuiet) this.#announce(draft.lacks);
    }
    this.keep();
  }

  #fill(values) {
    this.area.dispatchEvent(new CustomEvent("restoring", { detail: values, bubbles: true }));
    for (let control of this.controls.filter(isKept)) {
      const value = values[control.name]?.shift();
      if (value === undefined || value === null || value === enteredIn(control)) continue;
      if (control.type === "text" && value.includes("\n")) control = withLines(control);
      control[isTicked(control) ? "checked" : "value"] = value;
      control.closest("details")?.setAttribute("open", "");
    }
    this.area.dispatchEvent(new Event("restored", { bubbles: true }));
  }

  #announce(lacks) {
    const notice = document.getElementById("restored").content.firstElementChild.cloneNode(true);
    notice.querySelector("[data-lacks]").hidden = !lacks;
    notice.querySelector("button").addEventListener("click", () => {
      this.discard();
      location.replace(location.pathname + location.search); // a reload could send the form
    });
    this.area.prepend(notice);
    // By then the browser has scrolled to where the page was left.
    addEventListener("pageshow", () => notice.scrollIntoView({ block: "nearest" }), { once: true });
  }
}

function watch(drafts) {
  let staysWithUs = false;
  const around = (target) => drafts.filter(({ area }) => area.contains(target));

  // A click may add, move or remove a row.
  for (const type of ["input", "change", "click"]) {
    addEventListener(type, (event) => {
      for (const draft of drafts) if (event.composedPath().includes(draft.area)) draft.keep();
      const link = event.target.closest?.("a");
      staysWithUs = link?.origin === location.origin && !event.defaultPrevented;
      if (!link?.matches("[data-discard]")) return;
      for (const draft of around(link)) {
        if (!draft.isAtRisk || confirm("Discard what you typed?")) draft.discard();
        else event.preventDefault();
      }
    });
  }
  addEventListener("submit", ({ target }) => {
    staysWithUs = true;
    for (const draft of drafts) if (draft.form === target) draft.send();
    if (target.matches("[data-sign-out]")) addEventListener("pagehide", () => dropDrafts(() => true));
  });
  addEventListener("beforeunload", (event) => {
    if (drafts.some((draft) => draft.isAtRisk && !(draft.isQuiet && staysWithUs))) event.preventDefault();
  });
  // Back may bring the page as it was left, though its draft has since been saved, given up or added to.
  addEventListener("pageshow", ({ persisted }) => {
    if (persisted && drafts.length) location.replace(location.pathname + location.search);
  });
}

dropSaved();
// By then the other modules have run.
document.addEventListener("DOMContentLoaded", () => {
  const drafts = [...document.querySelectorAll("[data-draft]")].map((area) => new Draft(area));
  for (const draft of drafts) draft.restore();
  watch(drafts);
});
