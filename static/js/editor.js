// Puts the Ace editor over each <textarea data-language>, which stays in the form and holds the text.
// django-ace's own widget is not used, since it cannot serve forms that are added later.

ace.config.set("useStrictCSP", true);
ace.config.set("loadWorkerFromBlob", false);
ace.config.set("basePath", new URL(".", document.getElementById("ace").src).href);

/** Marks what the last run blamed. A mark moves with its text, and goes when that is edited. */
function markCauses(textarea, { session }) {
  const file = textarea.name.split("-").pop();
  for (const note of textarea.closest("[data-form]")?.querySelectorAll(`[data-cause="${file}"]`) ?? []) {
    const { line, column, text } = note.dataset;
    const before = [...session.getLine(line - 1)].slice(0, column - 1).join("");
    const start = session.doc.positionToIndex({ row: line - 1, column: before.length });
    const range = new ace.Range();
    [range.start, range.end] = [start, start + text.length].map((index) =>
      session.doc.createAnchor(session.doc.indexToPosition(index)),
    );
    range.start.$insertRight = false;
    range.end.$insertRight = true;
    const marker = session.addMarker(range, "cause-mark", "text");
    const dropIfEdited = () => {
      if (session.getTextRange(range) === text) return;
      session.removeMarker(marker);
      note.remove();
    };
    dropIfEdited();
    session.on("change", () => queueMicrotask(dropIfEdited)); // once the anchors have moved
  }
}

function mount(textarea) {
  const holder = document.createElement("div");
  textarea.after(holder);
  textarea.hidden = true;
  const { language } = textarea.dataset;
  const editor = ace.edit(holder, {
    value: textarea.value,
    mode: `ace/mode/${language}`,
    theme: { cssClass: "ace-visionqa" },
    minLines: textarea.rows,
    maxLines: 30,
    tabSize: 2,
    wrap: true,
    showPrintMargin: false,
    showFoldWidgets: false,
    highlightActiveLine: false,
    textInputAriaLabel: textarea.labels[0].textContent, // before the next option, which reads it
    enableKeyboardAccessibility: true,
    useWorker: language === "javascript", // Ace's CSS checker takes today's CSS for errors
  });
  editor.renderer.setScrollMargin(6, 6);
  markCauses(textarea, editor);
  editor.session.on("change", () => {
    textarea.value = editor.getValue();
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  });
  // What is shown is what Save sends, also when a draft or the browser has filled the form.
  for (const type of ["restored", "pageshow"]) {
    addEventListener(type, () => textarea.value !== editor.getValue() && editor.session.setValue(textarea.value));
  }
  // The label now belongs to the editor.
  editor.textInput.getElement().id = textarea.id;
  textarea.removeAttribute("id");
}

const mountAll = () => document.querySelectorAll("textarea[data-language]:not([hidden])").forEach(mount);

mountAll();
for (const type of ["formadded", "restored"]) document.addEventListener(type, mountAll);
