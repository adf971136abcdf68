// VWO: `vwo_$` with what its visual editor writes, and the `VWO` queue.
const IMPORTANT = /\s*!\s*important\s*;?\s*$/i;

// VWO applies the editor's `vwo_$("selector")` lines once their elements are there, and hides the page meanwhile.
scheduleCode((run) => {
  if (!isLoading() || !/vwo_\$\(\s*['"`]/.test(source)) return run();
  const veil = new CSSStyleSheet();
  veil.replaceSync("body { opacity: 0 !important }");
  document.adoptedStyleSheets.push(veil);
  const reveal = () => {
    run();
    setTimeout(() => veil.replaceSync(""));
  };
  document.addEventListener("readystatechange", reveal, { once: true });
});

const editorMethods = {
  vwoCss(name, value) {
    if (typeof name === "string" && value === undefined) return this.css(name);
    for (const [property, setting] of Object.entries(typeof name === "string" ? { [name]: value } : name)) {
      const dashed = property.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      if (IMPORTANT.test(setting)) this.each((_, element) => element.style.setProperty(dashed, setting.replace(IMPORTANT, ""), "important"));
      else this.css(property, setting);
    }
    return this;
  },
  vwoAttr(...values) {
    if (typeof values[0] === "string") return this.attr(...values);
    const { class: classes, removedAttributes = [], loader, loaderConfig, ...attributes } = values[0];
    this.addClass(classes?.addedClasses).removeClass(classes?.removedClasses ?? []);
    return this.attr(attributes).removeAttr(removedAttributes.join(" "));
  },
  /** VWO marks where it has added an element, so that it is added once however often the code runs. */
  vwoElement({ position, html }) {
    const mark = `vwo ${position} ${html}`;
    this.filter((_, element) => !jQuery().data(element, mark)).data(mark, true)[position](html);
    return this;
  },
  nonEmptyContents() {
    return this.contents().filter((_, node) => node.nodeType !== Node.TEXT_NODE || node.data.trim());
  },
};

/** The editor's selectors may climb with `:nth-parent(n)`, which no filter can do. */
function climbingQuery(query, selector, context) {
  if (typeof selector !== "string" || selector.trim().startsWith("<")) return query(selector, context);
  const [start, ...rest] = selector.split(/:nth-parent\((\d+)\)/);
  let found = query(start, context);
  while (rest.length) {
    const [levels, below] = rest.splice(0, 2);
    for (let level = 0; level < levels; level++) found = found.parent();
    if (below.trim()) found = found.find(below);
  }
  return found;
}

defineLazily(window, "vwo_$", () => {
  const query = jQuery();
  const squash = (text) => text.replace(/\s+/g, " ").trim();
  query.fn.extend(editorMethods);
  query.expr.pseudos.tm = query.expr.createPseudo((text) => (element) => squash(element.textContent) === squash(text));
  return new Proxy(query, { apply: (_query, _this, values) => climbingQuery(query, ...values) });
});

window.VWO = Object.assign(
  commandQueue((command) => command[0] === "onVWOLoaded" && answer(command[1], [{}, []])),
  ignoring(["event", "visitor"]),
);
window._vis_opt_queue = commandQueue(answer);
window._vwo_exp ??= {};
window._vwo_exp_ids ??= [];
Object.assign(window, ignoring(["_vis_opt_goal_conversion", "_vis_opt_revenue_conversion"]));
