// The table's few sounds, synthesised so that the page carries no recordings.

import { preferences } from "./preferences.js";

const NOTES_HZ = { turn: [660, 880], card: [196], win: [523, 659, 784, 1047], chat: [988] };
const NOTE_SECONDS = 0.11;

/** @type {AudioContext | undefined} */
let audio;

// Browsers stay silent until the page has been touched, and again after a phone was locked.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(gesture, () => {
    audio ??= new AudioContext();
    audio.resume();
  });
}

/** @param {keyof typeof NOTES_HZ} name */
export function play(name) {
  if (!preferences.sound || audio?.state !== "running") return;
  for (const [index, frequency] of NOTES_HZ[name].entries()) {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const end = start + NOTE_SECONDS * (name === "card" ? 0.7 : 3);
    const tone = new OscillatorNode(audio, { type: "triangle", frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0.14, start).exponentialRampToValueAtTime(0.001, end);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(end);
  }
  if (name === "turn") navigator.vibrate?.(60);
}
