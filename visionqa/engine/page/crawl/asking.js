// Requests of the crawl's own. They are made from the page, so that they have its cookies and pass its guards.
const AT_ONCE = 4;
const SOURCE_MS = 3000;

/** @typedef {{ urls: string[], headers: Record<string, string> }} Asking */

/** What the server answers for the address that is shown. @param {string} header marks the request as ours */
export async function statusOfAddress(header) {
  return (await fetch(location.href, { headers: { accept: "text/html", [header]: "1" } })).status;
}

/** The text of each file that can be read. @param {Asking} asking */
export async function sources({ urls, headers }) {
  /** @param {string} url */
  const read = (url) =>
    fetch(url, { headers, mode: "same-origin", cache: "force-cache", signal: AbortSignal.timeout(SOURCE_MS) })
      .then((reply) => (reply.ok ? reply.text() : ""))
      .catch(() => "");
  return Object.fromEntries(await Promise.all(urls.map(async (url) => [url, await read(url)])));
}

/** The status and last address of each, or 0. @param {Asking & { seconds: number }} asking */
export async function answers({ urls, headers, seconds }) {
  const found = urls.map((url) => [0, url]);
  let [next, isUnwelcome] = [0, false];
  async function ask() {
    while (next < urls.length && !isUnwelcome) {
      const index = next++;
      const reply = await fetch(urls[index], {
        headers: { accept: "text/html,*/*", ...headers },
        mode: "same-origin",
        cache: "no-store",
        signal: AbortSignal.timeout(seconds * 1000),
      }).catch(() => null);
      if (reply) found[index] = [reply.status, reply.url];
      isUnwelcome ||= reply?.status === 429;
      await reply?.body?.cancel();
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, ask));
  return found;
}
