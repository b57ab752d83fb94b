// Drawing cards. What a card may do is never decided here.

import { h } from "./dom.js";
import { listing, say } from "./words.js";

export const JOKER = "JK";
const SUITS = /** @type {Record<string, string>} */ ({ "♠": "S", "♥": "H", "♦": "D", "♣": "C" });
const WRITTEN_CARD = "(?:(?:10|[2-9AJQK])[♠♥♦♣]|★)";
const WRITTEN_CARDS = new RegExp(`(${WRITTEN_CARD}(?: ${WRITTEN_CARD})*)`);

/** Where the pips of each number sit, as a column (0 to 2) and a row (0 to 6) each. */
const PIPS = /** @type {Record<string, string>} */ ({
  2: "10 16",
  3: "10 13 16",
  4: "00 20 06 26",
  5: "00 20 13 06 26",
  6: "00 20 03 23 06 26",
  7: "00 20 03 23 06 26 11",
  8: "00 20 03 23 06 26 11 15",
  9: "00 20 02 22 04 24 06 26 13",
  10: "00 20 02 22 04 24 06 26 11 15",
});

/** @param {Card} card */
export function cardName(card) {
  if (card === JOKER) return say("card_joker");
  const [rank, suit] = split(card);
  return say("card_name", {
    rank: rank in PIPS ? rank : say(`rank_${rank}`),
    suit: say(`suit_${suit}`),
  });
}

/**
 * A card with its picture, as held in a hand. null is a card face down.
 * @param {Card | null} card
 * @param {Record<string, any>} [props]
 * @param {Card[]} [standsFor]
 */
export function bigCard(card, props = {}, standsFor = []) {
  if (card === null) return h("span.card.back", props);
  const [rank, suit] = split(card);
  const index =
    card === JOKER ? sprite("star", 5, 6, 24) : [label(rank, 17, 30), sprite(suit, 6, 37, 22)];
  const meaning = standsFor.slice(0, 1).map((meant) => {
    const [rank, suit] = split(meant);
    return [label(rank, 17, 58, "held-for"), standsFor.length === 1 && suitOf(suit, 8, 62, 18)];
  });
  return face(card, props, index, meaning, picture(rank, suit));
}

/**
 * A card that stays readable at thumbnail size. A joker shows what it stands for.
 * @param {Card | null} card
 * @param {Record<string, any>} [props]
 * @param {Card[]} [standsFor]
 */
export function smallCard(card, props = {}, standsFor = []) {
  if (card === null) return h("span.card.back", props);
  if (card !== JOKER) {
    const [rank, suit] = split(card);
    return face(card, props, label(rank, 33, 56, "large"), sprite(suit, 7, 72, 52));
  }
  const [rank] = split(standsFor[0] ?? JOKER);
  const size = standsFor.length > 1 ? 50 / standsFor.length + 4 : 36;
  const suits = standsFor.map((meant, place) =>
    suitOf(split(meant)[1], standsFor.length > 1 ? 4 + place * size : 15, 98, size),
  );
  const meaning = standsFor.length
    ? [label(rank, 33, 92, "meant"), suits]
    : sprite(JOKER, 6, 56, 54, 80);
  return face(card, props, sprite("star", 10, 6, 46), meaning);
}

/**
 * Overlapping small cards, read out as one picture.
 * @param {(Card | null)[]} cards
 */
export function cardRow(cards) {
  const names = cards.map((card) => (card ? cardName(card) : say("browser_face_down")));
  return h(
    "span.cards",
    { role: "img", "aria-label": listing(names) },
    cards.map((card) => smallCard(card)),
  );
}

/**
 * A sentence from the node, with each "7♥" or "★" in it drawn as a little card.
 * @param {string} text
 */
export function withCards(text) {
  return text.split(WRITTEN_CARDS).map((part, index) => {
    if (index % 2 === 0) return part;
    return h("span.chips", {}, part.split(" ").map(chip));
  });
}

/** @param {string} written */
function chip(written) {
  const card = written === "★" ? JOKER : written.slice(0, -1) + SUITS[written.slice(-1)];
  const [rank, suit] = split(card);
  return h(
    "span.chip",
    { "data-suit": suit, role: "img", "aria-label": cardName(card) },
    card !== JOKER && rank,
    h("svg", { viewBox: "0 0 20 20" }, sprite(card === JOKER ? "star" : suit, 0, 0, 20)),
  );
}

/**
 * Names that tell the two copies of a card apart, as "7H.0" and "7H.1".
 * @param {Card[]} cards
 */
export function copyIds(cards) {
  return cards.map((card, place) => {
    return `${card}.${cards.slice(0, place).filter((earlier) => earlier === card).length}`;
  });
}

/** @param {string} id @returns {Card} */
export const cardOf = (id) => id.split(".")[0];

/** @param {Card} card */
const split = (card) => (card === JOKER ? [JOKER, JOKER] : [card.slice(0, -1), card.slice(-1)]);

/** @param {Card} card @param {Record<string, any>} props @param {import("./dom.js").Children} art */
function face(card, props, ...art) {
  return h(
    "span.card",
    { "data-card": card, "data-suit": split(card)[1], ...props },
    h("svg", { viewBox: "0 0 100 140", "aria-hidden": true }, art),
  );
}

/** @param {string} rank @param {string} suit */
function picture(rank, suit) {
  if (rank === "A") return [sprite("A", 25, 51, 72), sprite(suit, 45, 70.5, 32)];
  if (!(rank in PIPS)) return sprite(rank, 32, 22, 63, 112);
  return PIPS[rank]
    .split(" ")
    .map(([column, row]) => sprite(suit, 36 + 17.5 * Number(column), 20 + 15 * Number(row), 21));
}

/** @param {string} rank @param {number} x @param {number} y @param {string} [size] */
function label(rank, x, y, size = "index") {
  return h(`text.${size}`, { x, y, class: { narrow: rank.length > 1 } }, rank);
}

/** A suit in its own colour. @param {string} suit @param {number} x @param {number} y @param {number} size */
const suitOf = (suit, x, y, size) => h("g", { "data-suit": suit }, sprite(suit, x, y, size));

/** @param {string} name @param {number} x @param {number} y @param {number} width */
function sprite(name, x, y, width, height = width) {
  return h("use", { href: `#art-${name}`, x, y, width, height });
}
