// The socket to the node. A phone that was locked, or lost the Wi-Fi, finds its own way back.

import { preferences } from "./preferences.js";

const RETRY_MS = 1000;
const PULSE_MS = 4000;
const QUIET_MS = 12_000; // The node sends something every few seconds.

// A fragment is never sent in a request, and it survives a reload.
const token = location.hash.slice(1);
addEventListener("hashchange", () => location.reload());

/** @type {WebSocket | undefined} */
let socket;

/** @param {Ask} request */
export function send(request) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

/** Have the node open a saved game. Resolves to the reason if it will not. @param {File} file */
export async function upload(file) {
  const headers = { Authorization: `Bearer ${token}` };
  const route = `game?name=${encodeURIComponent(file.name)}`;
  return (await fetch(route, { method: "POST", headers, body: file })).text();
}

/**
 * @param {(message: PageMessage) => void} onMessage
 * @param {() => void} onLost
 */
export function connect(onMessage, onLost) {
  const mine = new WebSocket(`ws://${location.host}/socket`);
  let watchdog = setTimeout(retry, QUIET_MS);
  let pulsed = Date.now();
  socket = mine;
  mine.onopen = () =>
    mine.send(JSON.stringify({ token, lang: preferences.lang, setup: preferences.setup }));
  mine.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    const message = JSON.parse(data);
    if (message.ended) mine.onclose = null;
    else watchdog = setTimeout(retry, QUIET_MS);
    // Answered from here because a hidden tab's timers may not run for minutes.
    if (Date.now() - pulsed > PULSE_MS) {
      pulsed = Date.now();
      send({ do: "pulse" });
    }
    onMessage(message);
  };
  mine.onclose = retry;
  // A phone that wakes may hold a socket that died while it slept.
  document.onvisibilitychange = () => {
    if (!document.hidden && mine.onclose && Date.now() - pulsed > QUIET_MS) retry();
  };

  function retry() {
    clearTimeout(watchdog);
    mine.onclose = mine.onmessage = null;
    mine.close();
    onLost();
    setTimeout(connect, RETRY_MS, onMessage, onLost);
  }
}
