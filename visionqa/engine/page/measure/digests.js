// Numbers that change when something does.
import { descendants } from "../core/dom.js";
import { hash } from "../core/text.js";

/** Of the places of all elements. */
export function layoutDigest() {
  let digest = 0;
  for (const element of descendants()) {
    const { x, y, width, height } = element.getBoundingClientRect();
    digest = hash(`${x} ${y} ${width} ${height}`, digest);
  }
  return digest;
}

/** Of what the site serves now at each address. 0 for one that it does not. @param {string[]} urls */
export const fileDigests = (urls) =>
  Promise.all(
    urls.map((url) =>
      fetch(url, { cache: "no-cache" })
        .then(async (answer) => hash(await answer.text(), answer.status))
        .catch(() => 0),
    ),
  );
