/** Card numbers, their faces and their points. */
import { hex } from "./encoding.js";
import { CARD_POINTS, encoded, O } from "./group.js";
import { range } from "./hashing.js";
import { need } from "./refusal.js";

/** @import { Card, Point } from "./group.js" */

export const JOKER = "JK";
export const NUMBERS = range(106);

const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
const FACES = [...[..."SHDC"].flatMap((suit) => RANKS.map((rank) => rank + suit)), JOKER];
const NUMBER_OF = new Map(NUMBERS.map((n) => [hex(encoded(CARD_POINTS[n])), n]));

/** @param {number} n */
export const faceOf = (n) => FACES[n % FACES.length];

/** @returns {string} */
export function asFace(value) {
  need(FACES.includes(value), "not the face of a card");
  return value;
}

/**
 * @param {number} n
 * @returns {Card} The card as it enters a stock, before any shuffle.
 */
export const unmasked = (n) => [O, CARD_POINTS[n]];

/** @param {Point} point */
export function numberOf(point) {
  const n = NUMBER_OF.get(hex(encoded(point)));
  need(n !== undefined, "a point is no card");
  return n;
}
