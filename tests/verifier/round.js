/** A round: whose turn it is, and where each card goes. Melds and totals are not judged. */
import { asFace, JOKER } from "./cards.js";
import { asArray, asBoolean, asBytes, asInteger, asOneOf, same, unpack } from "./encoding.js";
import { need } from "./refusal.js";
import { nextOpenSeat, openSeats, shufflers } from "./seating.js";

/** @import { Deck } from "./deck.js" */
/** @import { Holder, Terms } from "./seating.js" */

const MOST_TURNS = 1000;

const jokersIn = (faces) => faces.filter((face) => face === JOKER).length;

export class Round {
  /** @type {string[]} */
  fire = [];
  /** @type {{kind: string, jokers: number}[]} Enough to tell what a swap frees. */
  melds = [];
  turns = 0;
  /** The first turn neither draws nor takes. */
  first = true;
  renewals = 0;
  ended = false;
  /** Whether the player has drawn in this turn. */
  drew = false;
  /** @type {number | null} The serial of that card, once it is shared. */
  drawn = null;
  /** @type {{seat: number, serial: number | null}[]} The draw of each whole turn that had one. */
  draws = [];
  /** @type {{seat: number, serials: number[]}[]} The deal, then the hands of new holders. */
  hands = [];
  opened = new Set();
  /** What each seat held as the round ended: known cards, and face-down ones. */
  left = [];

  /**
   * @param {{roster: Holder[], terms: Terms}} table
   * @param {Deck} deck Shuffled and proved.
   * @param {number} dealer
   */
  constructor(table, deck, dealer) {
    this.table = table;
    this.deck = deck;
    this.dealer = dealer;
    this.player = nextOpenSeat(table.roster, dealer);
    /** @type {string[][]} Each seat's known cards. */
    this.known = table.roster.map(() => []);
    /** How many cards each seat is owed. */
    this.owed = table.roster.map(() => 0);
    for (const seat of this.seats) this.owed[seat] = seat === this.player ? 15 : 14;
  }

  get seats() {
    return openSeats(this.table.roster);
  }

  /** `shares`, for all the cards that are owed. */
  *deal() {
    const owed = this.owed.flatMap((count, seat) => Array(count).fill(seat));
    if (owed.length === 0) return;
    const dealt = yield* this.deck.share(this.seats, owed);
    this.owed.fill(0);
    if (this.drew && this.drawn === null) {
      const last = dealt.findLastIndex(({ seat }) => seat === this.player);
      this.drawn = dealt.splice(last, 1)[0].serial;
    }
    for (const seat of new Set(dealt.map((held) => held.seat))) {
      const serials = dealt.filter((held) => held.seat === seat).map((held) => held.serial);
      this.hands.push({ seat, serials });
    }
  }

  /** The turns that are left, then `open`. */
  *finish() {
    while (!this.ended) {
      if (this.deck.stock.length === 0 && !this.drew) {
        this.renewals += 1;
        yield* this.deck.shuffle(
          shufflers(this.table),
          this.deck.turnDown(this.fire.splice(0, this.fire.length - 1)),
        );
      }
      const kinds = { play: (entry) => this.#play(entry) };
      if (!this.first && !this.drew) kinds.draw = (entry) => this.#draw(entry);
      yield { seats: [this.player], kinds };
      yield* this.deal();
    }
    yield* this.deck.open(this.seats);
  }

  /** Goes on without these seats' holders. The table already has its new roster. */
  *replace(leavers) {
    for (const seat of leavers) {
      const count = this.#count(seat) + this.owed[seat];
      this.deck.remove(seat);
      this.deck.turnDown(this.known[seat].splice(0));
      const open = this.seats.includes(seat);
      this.owed[seat] = open ? count : 0;
      if (seat !== this.player) continue;
      if (open) this.drawn = null;
      else this.#passTurn();
    }
    if (this.ended) return;
    yield* this.deck.rebuild(this.seats, shufflers(this.table));
    yield* this.deal();
  }

  /** The dealer and the cards, with null for each that the log does not show. */
  report() {
    const face = (serial) => this.deck.faces[serial];
    const hands = this.hands.map(({ seat, serials }) => ({ seat, cards: serials.map(face) }));
    return {
      dealer: this.dealer,
      hands,
      draws: this.draws.map(({ seat, serial }) => ({ seat, card: face(serial) })),
    };
  }

  nextDealer() {
    const { roster, terms } = this.table;
    let [seat, dealer] = [this.dealer, nextOpenSeat(roster, this.dealer)];
    for (const _ of terms.nextDealer === "loser" ? this.seats : []) {
      seat = nextOpenSeat(roster, seat);
      if (this.#penalty(seat) > this.#penalty(dealer)) dealer = seat;
    }
    return dealer;
  }

  #penalty(seat) {
    const fine = seat === this.feeder ? this.table.terms.feederPenalty : 0;
    return this.factor * this.#plainPenalty(seat) + fine;
  }

  /** What the Hand that this turn makes multiplies by, or 1 if it makes none. */
  #factorOf(actions, discard) {
    const { variant, house } = this.table.terms;
    const isMeldsAlone = actions.every(([name]) => name === "meld");
    const isHand = !this.opened.has(this.player) && (isMeldsAlone || !house.hand_without_lay_offs);
    if (!isHand || variant === "hareega") return 1;
    const laid = actions.flatMap((action) => (action[0] === "meld" ? action[2] : action[1]));
    const cards = [...laid, house.bonus_counts_discard ? discard : JOKER];
    const suits = [...new Set(cards.filter((card) => card !== JOKER).map((card) => card.at(-1)))];
    const isOneColour = ["HD", "SC"].some((pair) => suits.every((suit) => pair.includes(suit)));
    const colour = isOneColour ? (house.one_colour_factor ?? 1) : 1;
    const suit = suits.length === 1 ? (house.one_suit_factor ?? 1) : 1;
    return 2 * Math.max(colour, suit) * (discard === JOKER ? (house.joker_finish_factor ?? 1) : 1);
  }

  #plainPenalty(seat) {
    const { variant, winPoints, jokerInHand, unopenedPenalty } = this.table.terms;
    const winner = this.left.findIndex((held) => held?.length === 0);
    if (seat === winner) return -winPoints;
    if (variant === "partners" && winner >= 0 && seat === (winner + 2) % 4) return 0;
    if (unopenedPenalty && !this.opened.has(seat)) return unopenedPenalty;
    const cards = this.left[seat].map((held) =>
      typeof held === "string" ? held : this.deck.faces[held.serial],
    );
    if (cards.some((card) => !card)) return cards.length * Math.max(11, jokerInHand);
    const cost = (card) =>
      card === "JK" ? jokerInHand : card[0] === "A" ? 11 : Number(card.slice(0, -1)) || 10;
    return cards.reduce((sum, card) => sum + cost(card), 0);
  }

  #count(seat) {
    return this.deck.handOf(seat).length + this.known[seat].length;
  }

  #draw({ payload }) {
    asBytes(payload, 0);
    this.drew = true;
    this.owed[this.player] += 1;
  }

  #play(entry) {
    const [move, showing] = asArray(unpack(entry.payload), 2);
    const needed = this.#move(...asArray(move, 3));
    const shown = this.deck.show(entry, showing);
    need(same(shown.toSorted(), needed.toSorted()), "the cards shown are not the cards played");

    if (this.drew) this.draws.push({ seat: this.player, serial: this.drawn });
    this.turns += 1;
    const spent = this.deck.stock.length === 0 && this.renewals === this.table.terms.reshuffles;
    this.ended = this.#count(this.player) === 0 || this.turns === MOST_TURNS || spent;
    const isOut = this.#count(this.player) === 0;
    this.factor = isOut ? this.#factorOf(move[1], move[2]) : 1;
    this.feeder = isOut && move[0] ? this.thrower : null;
    this.thrower = this.player;
    if (move[1].length > 0) this.opened.add(this.player);
    for (const seat of this.ended ? this.seats : [])
      this.left[seat] = [...this.known[seat], ...this.deck.handOf(seat)];
    this.#passTurn();
  }

  #passTurn() {
    this.player = nextOpenSeat(this.table.roster, this.player);
    this.first = false;
    this.drew = false;
    this.drawn = null;
  }

  /** Moves the faces, and returns those that must come from the face-down cards. */
  #move(take, actions, discard) {
    const known = this.known[this.player];
    const needed = [];
    const give = (face) => {
      if (known.includes(asFace(face))) known.splice(known.indexOf(face), 1);
      else needed.push(face);
    };
    const mustTake = !this.first && !this.drew;
    need(asBoolean(take) === mustTake, "each turn but the first either draws or takes");
    if (take) known.push(this.fire.pop());
    for (const action of asArray(actions)) {
      const { given, freed } = this.#act(asArray(action));
      given.forEach(give);
      known.push(...Array(freed).fill(JOKER));
    }
    give(discard);
    this.fire.push(discard);
    return needed;
  }

  /** @returns {{given: string[], freed: number}} What leaves the hand, and the jokers won. */
  #act(action) {
    const name = asOneOf(action[0], ["meld", "add", "swap"]);
    asArray(action, name === "add" ? 4 : 3);
    if (name === "meld") {
      const given = asArray(action[2]);
      this.melds.push({ kind: asOneOf(action[1], ["run", "set"]), jokers: jokersIn(given) });
      return { given, freed: 0 };
    }
    const meld = this.melds[asInteger(action[2], 0, this.melds.length - 1)];
    if (name === "add") {
      asOneOf(action[3], ["low", "high", null]);
      meld.jokers += jokersIn([action[1]]);
      return { given: [action[1]], freed: 0 };
    }
    need(meld.jokers > 0, "that meld has no joker");
    const freed = meld.kind === "run" ? 1 : meld.jokers;
    meld.jokers -= freed;
    return { given: asArray(action[1]), freed };
  }
}
