// Applies the variation's CSS, and afterwards reports what its code did.
const STATES = /:(hover|active|focus-visible|focus-within|focus|visited|target|checked|indeterminate|disabled|invalid|valid|user-invalid|user-valid|placeholder-shown|autofill|popover-open|open|modal|empty)(?![\w-])/g;
const PSEUDO_ELEMENTS = /::[\w-]+(\([^)]*\))?|:(before|after|first-letter|first-line)(?![\w-])/g;
const STATE_MARKS = /\.(?:(?:is|has)-[\w-]+|(?:[\w-]+-)?(?:open|opened|active|show|shown|visible|hidden|expanded|collapsed|selected|scrolled|stuck|sticky|disabled|loading|error))(?![\w-])|\[(?:aria-[\w-]+|open|hidden|disabled|data-state)[^\]]*\]/g;
const INVISIBLE_PROPERTIES = /^(transition|animation|cursor|outline|will-change|user-select|scroll-|caret|content$|--)/;

const variationSheet = new CSSStyleSheet();

api.applyCss = ({ css, imports, js, holdFromMs }) => {
  holdOwnFromMs = holdFromMs ?? Infinity;
  for (const href of imports) document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  variationSheet.replaceSync(css); // which leaves @import out
  adopt(variationSheet);
  if (js) watchQueries(js);
  noteMatches();
};

function* styleRules(rules = variationSheet.cssRules, outer = { selector: "", media: [], active: true }) {
  for (const rule of rules) {
    let inner = outer;
    if (rule instanceof CSSStyleRule) inner = { ...outer, selector: outer.selector ? rule.selectorText.replaceAll("&", `:is(${outer.selector})`) : rule.selectorText };
    else if (rule instanceof CSSMediaRule) inner = { ...outer, media: [...outer.media, rule.conditionText], active: outer.active && matchMedia(rule.conditionText).matches };
    else if (rule instanceof CSSSupportsRule && !CSS.supports(rule.conditionText)) continue;
    else if (rule instanceof CSSKeyframesRule) continue;
    if (rule.style?.length && inner.selector && (inner !== outer || !rule.cssRules)) yield { ...inner, style: rule.style };
    if (rule.cssRules) yield* styleRules(rule.cssRules, inner);
  }
}

function matching(selector) {
  try {
    return [...document.querySelectorAll(selector)];
  } catch {
    return []; // taking a part out can leave a selector that no longer parses
  }
}

const without = (selector, parts) => selector.replace(parts, ":where(*)").replaceAll(":not(:where(*))", "");

/** The elements that a rule would style in some state, such as on hover or with a class that a script toggles. */
function matchingInAnyState(selector) {
  const toggled = new RegExp(`\\.(?:${[...variationSource.matchAll(/(?:classList\.\w+|Class)\(\s*['"`]([\w-]+)/g)].map((match) => match[1]).join("|") || "\\0"})(?![\\w-])`, "g");
  const stateless = without(without(selector, PSEUDO_ELEMENTS), STATES);
  const unmarked = without(without(stateless, STATE_MARKS), toggled);
  // A selector made of nothing but state names is no evidence that its element exists.
  return matching(/[.#[]|(^|[\s>+~,])[a-z]/.test(unmarked) ? unmarked : stateless);
}

const computed = (element, property) => String(element.computedStyleMap().get(property));

/** Compares each declaration's result with what it would be if the variation's sheet outranked the page's. */
function lostDeclarations(rules) {
  const probes = rules.flatMap((rule) =>
    [...rule.style]
      .filter((property) => !INVISIBLE_PROPERTIES.test(property) && rule.shown.length)
      .map((property) => ({ rule, property, actual: rule.shown.map((element) => computed(element, property)) })),
  );
  if (!probes.length) return;
  const boosted = (priority) =>
    rules.map((rule) => {
      const draft = new CSSStyleSheet();
      draft.replaceSync(`x{${rule.style.cssText}}`);
      const { style } = draft.cssRules[0];
      for (const property of [...style]) if (style.getPropertyPriority(property) !== priority) style.removeProperty(property);
      const declarations = style.cssText.replace(/( !important)?;(?= [\w-]+: |$)/g, " !important;");
      return `${rule.selector}{${declarations}}`;
    });
  // Among important declarations an earlier layer wins, so the variation's own order of rank is kept.
  const undo = adopt(`@layer visionqa-first{${boosted("important").join("")}}@layer visionqa-second{${boosted("").join("")}}`);
  for (const { rule, property, actual } of probes) {
    const wanted = rule.shown.map((element) => computed(element, property));
    const isOwn = (element) => (watched.made.has(element) || watched.edited.has(element)) && element.style.getPropertyValue(property) && variationSource.includes("style");
    const unseen = /^border.*color$/.test(property) && getComputedStyle(rule.shown[0]).getPropertyValue(property.replace("color", "width")) === "0px";
    if (unseen || rule.shown.some(isOwn) || wanted.some((value, i) => value === actual[i])) continue;
    rule.lost.push({ property, wanted: wanted[0], actual: actual[0] });
  }
  undo();
}

function winningSelector(element, property) {
  const rivals = [];
  const search = (rules) => {
    for (const rule of rules) {
      if (rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches) continue;
      if (rule instanceof CSSStyleRule && [...rule.style].includes(property) && matching(rule.selectorText).includes(element)) rivals.push(rule);
      if (rule.cssRules) search(rule.cssRules);
    }
  };
  for (const sheet of document.styleSheets) {
    try {
      search(sheet.cssRules);
    } catch {} // a sheet from another origin cannot be read
  }
  const important = rivals.findLast((rule) => rule.style.getPropertyPriority(property));
  if (important) return `${important.selectorText} (!important)`;
  if (element.style.getPropertyValue(property)) return "the element's style attribute";
  const weight = (rule) => Math.max(...rule.selectorText.split(",").filter((part) => matching(part).includes(element)).map((part) => 100 * part.split("#").length + 10 * part.split(/[.[:]/).length + part.trim().split(" ").length));
  return rivals.sort((a, b) => weight(a) - weight(b)).at(-1)?.selectorText ?? "";
}

const indexesOf = (found) => [...found].filter((element) => indexes.has(element)).map((element) => indexes.get(element));
const everMatched = new Set();

/** Called before and after the script, since it may remove or re-render what a rule was written for. */
function noteMatches() {
  for (const { selector } of styleRules()) if (matchingInAnyState(selector).length) everMatched.add(selector);
}

/** Runs after `snapshot`, and names elements by their index in it. */
api.execution = (claims) => {
  noteMatches();
  const rules = [...styleRules()].map((rule) => {
    const direct = rule.active ? matching(rule.selector) : [];
    const styled = rule.active ? matching(without(rule.selector, PSEUDO_ELEMENTS)) : [];
    return { ...rule, styled, shown: direct.filter(isVisible).slice(0, 30), lost: [] };
  });
  lostDeclarations(rules.filter((rule) => rule.active));
  const touched = [...rules.flatMap((rule) => rule.styled), ...[...queries.values()].flatMap((found) => [...found])];
  return {
    rules: rules.map((rule) => ({
      selector: rule.selector, media: rule.media.join(" and "), active: rule.active, properties: [...rule.style],
      matched: everMatched.has(rule.selector), nodes: indexesOf(rule.styled), lost: rule.lost,
      in_a_state: indexesOf(matchingInAnyState(rule.selector).filter((element) => !matching(rule.selector).length && !rule.styled.includes(element))),
      awaits_user: rule.selector.search(STATES) >= 0 || /\s/.test(rule.selector),
      winner: rule.lost.length ? winningSelector(rule.shown[0], rule.lost[0].property) : "",
    })),
    queries: [...queries].map(([selector, found]) => ({ selector, found: found.size > 0, matched: found.size > 0 || matching(selector).length > 0, nodes: indexesOf(found), late: indexesOf(matching(selector)) })),
    runaway: runaway && { node: nearestIndex(runaway.target), calls: runaway.calls },
    interactive: ownListeners > 0 || watched.ownHandlers.has(document) || /\bon[a-z]+\s*=|popover|data-(bs-)?toggle/.test(variationSource),
    delegates: watched.ownHandlers.has(document) || watched.ownHandlers.has(window),
    touches_consent: touched.some((element) => [...hiddenConsent].some((dialog) => isWithin(element, dialog))),
    undone: undoneWrites(),
    flicker: flicker && { node: nearestIndex(flicker.element), ms: flicker.ms },
    vanished_at_ms: vanishedAtMs,
    claims: measureClaims(claims),
  };
};

/** For each [property, value] or [selector]: whether the browser understands it. */
api.supports = (items) =>
  items.map(([name, value]) => {
    if (value !== undefined) return CSS.supports(name, value);
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`${name}{}`);
    return sheet.cssRules.length > 0;
  });
