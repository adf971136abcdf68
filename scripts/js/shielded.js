// Rewrites code so that it reads globals and properties through visionqa/engine/page/shield.js, which says why.
import { parse } from "acorn";
import { ancestor, simple } from "acorn-walk";
import { analyze } from "eslint-scope";
import MagicString from "magic-string";

const UNFORGEABLE = new Set(["window", "document", "location", "top", "undefined", "Infinity", "NaN"]);

function isWritten(node, parent) {
  if (parent.type === "UpdateExpression" || parent.operator === "delete") return true;
  return parent.type === "AssignmentExpression" && parent.left === node;
}

/** `new Map()` becomes `new ($$Map())()`, and `form.children` becomes `form[$children]`. */
export function shielded(source) {
  const tree = parse(source, { ecmaVersion: "latest", sourceType: "module", ranges: true });
  const code = new MagicString(source);
  const declarations = new Set();
  const shorthands = new Set();
  const member = (name) => {
    declarations.add(`const $${name} = $.builtInMember("${name}");\n`);
    return `[$${name}]`;
  };

  // The walker calls what is assigned to in a pattern a "MemberPattern", but visits it as an expression too.
  const targets = new Set();
  simple(tree, { Pattern: (node) => targets.add(node) });
  ancestor(tree, {
    MemberExpression(node, _, ancestors) {
      const { object, property, computed, optional } = node;
      if (computed || property.type !== "Identifier" || property.name === "length") return;
      if (targets.has(node) || isWritten(node, ancestors.at(-2))) return;
      if (object.type === "Super" || object.property?.name === "groups") return; // a match's groups have no prototype
      code.update(optional ? property.start : property.start - 1, property.end, member(property.name));
    },
    ObjectPattern({ properties }) {
      if (properties.some(({ type }) => type === "RestElement")) return;
      for (const { key, computed, shorthand } of properties) {
        if (computed || key.type !== "Identifier") continue;
        code.update(key.start, key.end, member(key.name) + (shorthand ? `: ${key.name}` : ""));
      }
    },
    Property: ({ shorthand, key }) => shorthand && shorthands.add(key.start),
  });

  for (const { identifier } of analyze(tree, { ecmaVersion: 2024, sourceType: "module" }).globalScope.through) {
    const { name, start, end } = identifier;
    if (UNFORGEABLE.has(name)) continue;
    declarations.add(`const $$${name} = $.builtInGlobal("${name}");\n`);
    code.update(start, end, `${shorthands.has(start) ? `${name}: ` : ""}($$${name}())`);
  }
  return [...declarations].sort().join("") + code.toString();
}
