// Reads the site's documents, styles and scripts. Runs in an empty page at its address.
import { hash } from "../core/text.js";

const MOST_MS = 5000; // for one file, so that it does not cost the others their answer

/** Hashes of what the site serves now at each address. 0 for one that it does not. @param {string[]} urls */
export const fileDigests = (urls) =>
  Promise.all(
    urls.map((url) =>
      fetch(url, { cache: "no-cache" })
        .then(async (answer) => hash(await answer.text(), answer.status))
        .catch(() => 0),
    ),
  );

/** @param {string} url */
async function sourceAt(url) {
  try {
    const answer = await fetch(url, { signal: AbortSignal.timeout(MOST_MS) });
    const [text, kind] = [await answer.text(), answer.headers.get("content-type") ?? ""];
    if (!kind.includes("html")) return { text, script: kind.includes("css") ? "" : text };
    const parts = new DOMParser().parseFromString(text, "text/html").querySelectorAll("script,template");
    return { text, script: [...parts].map((part) => part.innerHTML).join("\n") };
  } catch {
    return { text: "", script: "" }; // another site's may not be read
  }
}

/**
 * Those of `.class` and `#id` that a script writes out. Any word may turn up in a script, so a class must be styled too.
 * @param {{ urls: string[], names: string[] }} question
 */
export async function namesInScripts({ urls, names }) {
  const sources = await Promise.all(urls.map(sourceAt));
  return names.filter((name) => {
    if (name.startsWith("#")) {
      const given = new RegExp(`\\bid[\\s=:,\\\\"'\`]{1,8}${name.slice(1)}(?![\\w-])`);
      return sources.some(({ script }) => given.test(script));
    }
    const written = new RegExp(`["'\`][\\w -]{0,200}?(?<![\\w-])${name.slice(1)}[ \\\\"'\`]`);
    const styled = new RegExp(`\\${name}(?![\\w-])[^;(){}=]{0,200}\\{`);
    return sources.some(({ text }) => styled.test(text)) && sources.some(({ script }) => written.test(script));
  });
}
