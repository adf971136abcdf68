// Follows an open run. The socket says when something happened and the server draws the result,
// so a page that watched the run and a page opened afterwards are the same.

import { fragmentOf, pause } from "./fetching.js";

const RETRY_MS = 1500;
const REDRAW_GAP_MS = 1000; // many people may watch one busy run
const QUIET_REDRAW_MS = 15000;

/** `draw` takes what the server has drawn at `source`. Without a socket, the run has closed. */
export function follow({ socket: path, after: seen, source }, draw) {
  if (!path) return;
  const offline = document.getElementById("offline");
  let isStale = false;
  let isDrawing = false;

  async function redraw() {
    isStale = true;
    if (isDrawing) return;
    isDrawing = true;
    while (isStale) {
      isStale = false;
      try {
        const response = await fetch(source ?? location.href);
        if (response.redirected || response.status === 404) return location.reload(); // signed out, or removed
        draw(await fragmentOf(response));
        await pause(REDRAW_GAP_MS);
      } catch {
        isStale = true;
        await pause(RETRY_MS);
      }
    }
    isDrawing = false;
  }

  const quiet = setInterval(redraw, QUIET_REDRAW_MS); // a worker that dies sends no news

  function connect() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}?after=${seen}`);
    socket.onopen = () => (offline.hidden = true);
    socket.onmessage = ({ data }) => {
      seen = JSON.parse(data).number;
      redraw();
    };
    socket.onclose = ({ code }) => {
      redraw();
      if (code === 1000) return clearInterval(quiet);
      offline.hidden = false;
      setTimeout(connect, RETRY_MS);
    };
  }
  connect();
}
