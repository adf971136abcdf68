// VWO: `vwo_$` with what its visual editor writes, and the `VWO` queue.
import { schedule } from "../clock/timers.js";
import { isText } from "../core/dom.js";
import { adopt, sheetOf } from "../core/sheets.js";
import { squash } from "../core/text.js";
import { answerIfOwn, scheduleCode } from "../experiment/running.js";
import { reportGoal } from "../experiment/tracking.js";
import { commandQueue, defineLazily, globals, ignoring, isLoading, jQuery } from "./common.js";

/** @import { Foreign } from "./common.js" */

const IMPORTANT = /\s*!\s*important\s*;?\s*$/i;

/**
 * VWO applies the editor's `vwo_$("selector")` lines once their elements are there, and hides the page meanwhile.
 * @param {() => void} run @param {string} source
 */
function behindVeil(run, source) {
  if (!isLoading() || !/vwo_\$\(\s*['"`]/.test(source)) return run();
  const veil = sheetOf("body { opacity: 0 !important }");
  adopt(veil);
  const reveal = () => {
    run();
    schedule(() => veil.replaceSync(""));
  };
  document.addEventListener("readystatechange", reveal, { once: true });
}

/** @type {Record<string, (this: Foreign, ...values: Foreign[]) => unknown>} */
const editorMethods = {
  vwoCss(name, value) {
    if (typeof name === "string" && value === undefined) return this.css(name);
    for (const [property, setting] of Object.entries(typeof name === "string" ? { [name]: value } : name)) {
      const dashed = property.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      if (IMPORTANT.test(setting))
        for (const element of this.toArray())
          element.style.setProperty(dashed, setting.replace(IMPORTANT, ""), "important");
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
    this.filter((/** @type {number} */ _, /** @type {Element} */ element) => !jQuery().data(element, mark))
      .data(mark, true)
      [position](html);
    return this;
  },
  nonEmptyContents() {
    return this.contents().filter(
      (/** @type {number} */ _, /** @type {Node} */ node) => !isText(node) || node.data.trim(),
    );
  },
};

/**
 * The editor's selectors may climb with `:nth-parent(n)`, which no filter can do.
 * @param {Foreign} query @param {unknown} selector @param {unknown} context
 */
function climbingQuery(query, selector, context) {
  if (typeof selector !== "string" || selector.trim().startsWith("<")) return query(selector, context);
  const [start, ...rest] = selector.split(/:nth-parent\((\d+)\)/);
  let found = query(start, context);
  while (rest.length) {
    const [levels, below] = rest.splice(0, 2);
    for (let level = 0; level < +levels; level++) found = found.parent();
    if (below.trim()) found = found.find(below);
  }
  return found;
}

function editorQuery() {
  const query = jQuery();
  /** @type {(text: string) => (element: Element) => boolean} */
  const withText = (text) => (element) => squash(element.textContent) === squash(text);
  query.fn.extend(editorMethods);
  query.expr.pseudos.tm = query.expr.createPseudo(withText);
  return new Proxy(query, { apply: (_query, _this, [selector, context]) => climbingQuery(query, selector, context) });
}

export function imitateVwo() {
  scheduleCode(behindVeil);
  defineLazily(window, "vwo_$", editorQuery);
  globals.VWO = Object.assign(
    commandQueue((command) => command[0] === "onVWOLoaded" && answerIfOwn(command[1], [{}, []])),
    ignoring(["visitor"]),
    { event: reportGoal },
  );
  globals._vis_opt_queue = commandQueue(answerIfOwn);
  globals._vwo_exp ??= {};
  globals._vwo_exp_ids ??= [];
  Object.assign(window, ignoring(["_vis_opt_revenue_conversion"]), { _vis_opt_goal_conversion: reportGoal });
}
