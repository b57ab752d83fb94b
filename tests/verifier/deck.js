/**
 * The secret deal. Each generator yields the steps that are due, and is sent back what the checks
 * of their entries gave, in seat order.
 */
import { faceOf, NUMBERS, numberOf, unmasked } from "./cards.js";
import { asArray, asBytes, asInteger, hex, same, unpack } from "./encoding.js";
import { asCard, asPoint, asScalar, combine, encoded, G, sum } from "./group.js";
import { H } from "./hashing.js";
import { checkMultiples } from "./multiples.js";
import { need } from "./refusal.js";
import { checkShuffle } from "./shuffle.js";

/** @import { Card, Point } from "./group.js" */
/** @import { Entry } from "./chain.js" */
/** @typedef {{serial: number, seat: number, card: Card}} Held A face-down card in a hand. */

/** One round's cards. */
export class Deck {
  /** @type {Map<number, Point>} Each seat's deck key. */
  keys = new Map();
  /** @type {Card[]} From the top down. */
  stock = [];
  /** @type {Held[]} By serial. */
  held = [];
  /** @type {Set<number>} */
  faceUp = new Set();
  /** @type {(string | null)[]} The face of each serial, once the log has shown it. */
  faces = [];

  /** `commit` and `reveal`. Returns the nonces. */
  *makeKeys(seats) {
    const commit = ({ place, payload }) => ({ place, commitment: asBytes(payload, 32) });
    const commits = yield { seats, kinds: { commit } };
    const reveal = ({ seat, place, payload }) => {
      const [nonce, key, proof] = asArray(unpack(payload), 3);
      const earlier = commits[seats.indexOf(seat)];
      const opened = H("commit", earlier.place, asBytes(nonce, 32), key);
      need(same(opened, earlier.commitment), "the reveal does not match its commitment");
      const X = asPoint(key);
      checkMultiples(proof, { purpose: "reveal", place, X, bases: [] });
      this.keys.set(seat, X);
      return nonce;
    };
    return yield { seats, kinds: { reveal } };
  }

  /** `shuffle` and `prove` by these seats, which make a stock of these card numbers. */
  *shuffle(seats, numbers) {
    const stocks = [numbers.map(unmasked)];
    const shuffle = ({ payload }) => asArray(unpack(payload), numbers.length).map(asCard);
    for (const seat of seats) stocks.push(...(yield { seats: [seat], kinds: { shuffle } }));
    const Y = sum([...this.keys.values()]);
    const prove = ({ seat, place, payload }) => {
      const [before, after] = stocks.slice(seats.indexOf(seat));
      checkShuffle(unpack(payload), { place, Y, before, after });
    };
    yield { seats, kinds: { prove } };
    this.stock = stocks.at(-1);
  }

  /**
   * `shares`. Returns the cards dealt.
   * @param {number[]} seats
   * @param {number[]} owed The seat that each of the top cards goes to.
   */
  *share(seats, owed) {
    const dealt = owed.map((seat, i) => {
      return { serial: this.faces.length + i, seat, card: [...this.stock[i]] };
    });
    const shares = (entry) => {
      const theirs = dealt.filter(({ seat }) => seat !== entry.seat).map(({ card }) => card);
      this.#unmask("shares", entry, unpack(entry.payload), theirs);
    };
    yield { seats: seats.filter((seat) => owed.some((to) => to !== seat)), kinds: { shares } };
    this.stock = this.stock.slice(dealt.length);
    this.held.push(...dealt);
    this.faces.push(...dealt.map(() => null));
    return dealt;
  }

  /**
   * Turns up the cards that a `play` names, and returns their faces.
   * @param {Entry} entry
   */
  show(entry, showing) {
    const [serials, proof] = asArray(showing, 2);
    const shown = asArray(serials).map((serial) => {
      asInteger(serial, 0, this.faces.length - 1);
      const at = this.held.findIndex((held) => held.serial === serial && held.seat === entry.seat);
      need(at >= 0, `serial ${serial} is not in that hand`);
      return this.held.splice(at, 1)[0];
    });
    const cards = shown.map(({ card }) => card);
    this.#unmask("show", entry, proof, cards);
    return shown.map(({ serial, card }) => this.#turnUp(serial, card[1]));
  }

  /** `open`. */
  *open(seats) {
    const open = ({ seat, payload }) => {
      const x = asScalar(payload);
      need(combine([x], [G]).equals(this.keys.get(seat)), "the key opened is not the deck key");
      for (const { serial, card } of this.handOf(seat)) {
        this.#turnUp(serial, card[1].subtract(combine([x], [card[0]])));
      }
    };
    const signers = seats.filter((seat) => this.keys.has(seat));
    if (signers.length > 0) yield { seats: signers, kinds: { open } };
  }

  /** Steps 1 to 5 of rebuilding the stock without the leavers' keys. */
  *rebuild(seats, shufflers) {
    const keyless = seats.filter((seat) => !this.keys.has(seat));
    if (keyless.length > 0) yield* this.makeKeys(keyless);
    const unseen = NUMBERS.filter((n) => !this.faceUp.has(n));
    yield* this.shuffle(shufflers, unseen);

    const held = seats.flatMap((seat) => this.handOf(seat));
    const copy = yield* blinded(shufflers, [...this.stock, ...held.map(({ card }) => card)]);
    const [inStock, inHands] = [copy.slice(0, unseen.length), copy.slice(unseen.length)];
    const tags = (entry) => {
      const own = inHands.filter((_, i) => held[i].seat === entry.seat);
      this.#unmask("tags", entry, unpack(entry.payload), [...inStock, ...own]);
    };
    yield { seats, kinds: { tags } };

    const tagOf = (card) => hex(encoded(card[1]));
    const taken = new Set(inHands.map(tagOf));
    this.stock = this.stock.filter((_, i) => !taken.has(tagOf(inStock[i])));
    need(this.stock.length + held.length === unseen.length, "a hand card has no tag in the stock");
  }

  /** Forgets a leaver's key and its face-down cards. */
  remove(seat) {
    this.keys.delete(seat);
    this.held = this.held.filter((held) => held.seat !== seat);
  }

  /** Takes cards of these faces out of those face up, and returns their numbers, rising. */
  turnDown(faces) {
    const numbers = faces.map((face) => {
      const lower = NUMBERS.find((n) => faceOf(n) === face && this.faceUp.has(n));
      this.faceUp.delete(lower);
      return lower;
    });
    return numbers.sort((a, b) => a - b);
  }

  handOf(seat) {
    return this.held.filter((held) => held.seat === seat);
  }

  /** Checks a seat's shares of these cards, and takes each from its card's B, in place. */
  #unmask(purpose, { seat, place }, proof, cards) {
    const bases = cards.map(([A]) => A);
    const shares = checkMultiples(proof, { purpose, place, X: this.keys.get(seat), bases });
    for (const [i, card] of cards.entries()) card[1] = card[1].subtract(shares[i]);
  }

  #turnUp(serial, point) {
    const n = numberOf(point);
    need(!this.faceUp.has(n), "a card is shown twice");
    this.faceUp.add(n);
    this.faces[serial] = faceOf(n);
    return faceOf(n);
  }
}

/** `blind`, by each seat in turn. Returns the copy of the cards. */
function* blinded(seats, cards) {
  let bases = cards.flat();
  const blind = ({ place, payload }) => {
    const [key, proof] = asArray(unpack(payload), 2);
    return checkMultiples(proof, { purpose: "blind", place, X: asPoint(key), bases });
  };
  for (const seat of seats) [bases] = yield { seats: [seat], kinds: { blind } };
  return cards.map((_, i) => bases.slice(2 * i, 2 * i + 2));
}
