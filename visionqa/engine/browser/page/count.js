// Counts the elements that each rule of a stylesheet, and each further selector, would reach in any state.
api.count = ({ css, selectors }) => {
  const MOST_BOXES = 50;
  const PASSING = /::[\w-]+(\([^)]*\))?|:(before|after|first-letter|first-line|hover|active|focus(-\w+)?|visited)(?![\w-])/g;

  const written = (rules, outer) =>
    [...rules].flatMap((rule) => {
      const own = rule instanceof CSSStyleRule && rule.selectorText.replaceAll("&", outer.includes(",") ? `:is(${outer})` : outer);
      return [...(own ? [own] : []), ...written(rule.cssRules ?? [], own || outer)];
    });

  // `>>` steps into a shadow root.
  const find = (selector) =>
    selector.split(">>").reduce(
      (hosts, step) => hosts.flatMap((host) => [...((host === document ? host : host.shadowRoot)?.querySelectorAll(step) ?? [])]),
      [document],
    );

  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return [...new Set([...written(sheet.cssRules, ":root"), ...selectors])].map((selector) => {
    try {
      const found = find(selector.replace(PASSING, ":where(*)").replaceAll(":not(:where(*))", ""));
      const shown = found.filter((element) => element.checkVisibility({ visibilityProperty: true }));
      const boxes = shown.slice(0, MOST_BOXES).map((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return [x + scrollX, y + scrollY, width, height].map(Math.round);
      });
      return { selector, count: found.length, visible: shown.length, boxes };
    } catch {
      return { selector, count: null, visible: 0, boxes: [] };
    }
  });
};
