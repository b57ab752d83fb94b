// How to play, with cards to look at. Enough for a first game.

import { cardRow } from "./cards.js";
import { button, closing, dialog } from "./controls.js";
import { h } from "./dom.js";
import { say } from "./words.js";

/** Rows of cards to go under the node's second lesson, which is about melds. */
const MELDS = ["5H 6H 7H 8H", "QS QD QC", "9C JK JC"];
const GESTURES = ["arrange", "draw", "lay", "add", "discard", "undo"];

const KEYS = {
  move: "← →",
  select: "Space",
  carry: "Shift ← →",
  pick_up: "D / T",
  lay: "M",
  place: "L, Enter",
  discard: "X",
  undo: "U",
  order: "S / A / H",
};

export const lessonButton = (look = "") =>
  button(say("label_lesson"), closing({ do: "lesson" }), { icon: "play", look });

/** @param {Picture} picture */
export function learnDialog(picture) {
  const examples = h(
    "div.row.wraps",
    {},
    MELDS.map((cards) => cardRow(cards.split(" "))),
  );
  const lessons = picture.lessons.map(({ title, paragraphs }, index) =>
    lesson(
      title,
      index === 1 && examples,
      paragraphs.map((text) => h("p", {}, text)),
    ),
  );
  const gestures = GESTURES.map((name) => h("p", {}, say(`browser_how_${name}`)));
  const keys = Object.entries(KEYS).map(([name, key]) => [
    h("dt", {}, h("kbd", { dir: "ltr" }, key)),
    h("dd", {}, say(`browser_key_${name}`)),
  ]);
  return dialog(
    { id: "learn", title: say("browser_learn"), wide: true },
    picture.may_learn && lessonButton("primary"),
    h(
      "div.lessons",
      {},
      lessons,
      lesson(say("browser_how"), gestures),
      lesson(say("browser_keys"), h("dl.keys", {}, keys)),
    ),
  );
}

/** @param {string} title @param {import("./dom.js").Children} content */
const lesson = (title, ...content) => h("section.lesson", {}, h("h3", {}, title), content);
