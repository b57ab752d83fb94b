// This screen as the table in the middle of the room: it stays lit, and calls out whose turn it is.

import { preferences } from "./preferences.js";
import { play } from "./sound.js";

/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let lock;
let isWanted = false;

// The browser gives the lock up whenever the page is hidden.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) lock = undefined;
  else stayAwake(isWanted);
});

// WebKit grants it only after a gesture, so a refusal is asked about again at the next.
for (const gesture of ["pointerup", "keydown"])
  addEventListener(gesture, () => stayAwake(isWanted));

/** If this computer slept, so would every phone on it. @param {boolean} wanted */
export function stayAwake(wanted) {
  isWanted = wanted;
  if (wanted && !document.hidden) {
    lock ??= navigator.wakeLock?.request("screen").catch(() => (lock = undefined));
  } else {
    lock?.then((held) => held?.release());
    lock = undefined;
  }
}

/** @param {TablePicture | undefined} old @param {TablePicture} table */
export function callOut(old, { board, prompt }) {
  const isNew = board.turn !== old?.board.turn || board.deal !== old?.board.deal;
  if (!isNew || board.turn === null || board.seats[board.turn].kind === "bot") return;
  play("turn");
  // Another voice would send the players' names to its maker's server.
  const voice = window.speechSynthesis
    ?.getVoices()
    .find(
      ({ lang, localService }) => localService && lang.startsWith(document.documentElement.lang),
    );
  if (voice && preferences.sound) {
    speechSynthesis.cancel();
    speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(prompt), { voice }));
  }
}
