// Reports the names of `dataLayer` events. The array is only read, since tag managers replace its `push`.
let pushesReported = 0;

export function reportPushes() {
  const layer = Array.isArray(window.dataLayer) ? window.dataLayer : [];
  for (const entry of layer.slice(pushesReported)) {
    const name = entry?.event ?? (entry?.[0] === "event" ? entry[1] : null); // gtag() pushes its arguments
    if (name) window.__visionqaPush?.(String(name).slice(0, 80));
  }
  pushesReported = layer.length;
}
