// The player's cards, and the buttons that play them.

import { bigCard, cardName, cardOf } from "./cards.js";
import { button, icon } from "./controls.js";
import { h } from "./dom.js";
import { dragsCards } from "./drag.js";
import * as moves from "./moves.js";
import { state, update } from "./state.js";
import { say } from "./words.js";

/** @typedef {{ ids: string[], stands_for: Card[][], points: number | null }} Bunch */

const ONE_ROW_CARDS_MAX = 7;
const OVERLAPPED_WIDTH = 0.45; // The least of a covered card that shows, as a part of its width.

// An upright phone holds the hand in two rows, so that each card is wide enough for a thumb.
const upright = matchMedia("(max-width: 43.75em) and (orientation: portrait)");
upright.addEventListener("change", () => update());

/** @param {HandPicture} hand */
export function heldCards(hand) {
  const all = moves.heldIds();
  const cursor = all.includes(state.cursor) ? state.cursor : all[0];
  const drawn = all.findLast((id) => cardOf(id) === hand.drawn);
  const unplaced = [...all];
  const rows = inRows(
    hand.bunches.map((bunch) => ({ ...bunch, ids: unplaced.splice(0, bunch.cards.length) })),
  );
  const fan = (/** @type {Bunch} */ { ids, stands_for, points }) =>
    h(
      "div.bunch",
      { class: { melded: points !== null } },
      ids.map((id, place) => heldCard(id, hand, stands_for[place], id === cursor, id === drawn)),
      points !== null && ribbon(ids, points, hand),
    );
  return h(
    "div.hand",
    {
      role: "group",
      class: { pointed: hand.lit.length || hand.thrown !== null },
      "aria-label": say("label_your_hand"),
      style: `--widths: ${widest(rows)}; --rows: ${rows.length}`,
    },
    rows.map((row) =>
      h("div.rank", { style: `--fans: ${row.length}; --covered: ${covered(row)}` }, row.map(fan)),
    ),
  );
}

/** The evenest rows that break no meld. @param {Bunch[]} bunches */
function inRows(bunches) {
  if (!upright.matches || moves.heldIds().length <= ONE_ROW_CARDS_MAX) return [fans(bunches)];
  const splits = bunches.map((_, at) =>
    [bunches.slice(0, at + 1), bunches.slice(at + 1)].map(fans),
  );
  return splits.sort((one, other) => widest(one) - widest(other))[0];
}

/** Loose cards that are neighbours overlap as one fan. @param {Bunch[]} bunches */
function fans(bunches) {
  /** @type {Bunch[]} */
  const joined = [];
  for (const { ids, stands_for, points } of bunches) {
    if (points !== null || joined.at(-1)?.points !== null)
      joined.push({ ids: [], stands_for, points });
    joined.at(-1)?.ids.push(...ids);
  }
  return joined;
}

/** @param {Bunch[]} row */
const covered = (row) => row.reduce((sum, { ids }) => sum + ids.length - 1, 0);

/** In widths of a card. @param {Bunch[][]} rows */
const widest = (rows) =>
  Math.max(1, ...rows.map((row) => row.length * 1.1 + covered(row) * OVERLAPPED_WIDTH));

/** @param {string} id @param {HandPicture} hand @param {Card[]} standsFor @param {boolean} atCursor @param {boolean} drawn */
function heldCard(id, hand, standsFor, atCursor, drawn) {
  const [card, selected] = [cardOf(id), state.selected.includes(id)];
  const fits = hand.fits.some((fit) => fit.cards.includes(card));
  const place = moves.heldIds().indexOf(id);
  const [meant, thrown] = [hand.lit.includes(place), hand.thrown === place];
  return h(
    "button.held",
    {
      id,
      class: { drawn, fits, cued: meant, thrown, lifted: state.carried.includes(id) },
      tabindex: atCursor ? 0 : -1,
      "aria-label": fits ? say("browser_card_fits", { card: cardName(card) }) : cardName(card),
      "aria-pressed": selected,
      "aria-current": meant || thrown ? "step" : null,
      onclick: () => moves.toggle(id),
      onpointerdown: dragsCards(() => (selected ? moves.chosen() : [id])),
    },
    bigCard(card, { "data-spot": `hand ${id}` }, standsFor),
    thrown && icon("fire"),
  );
}

/** The band under a recognised meld. @param {string[]} ids @param {number} points @param {HandPicture} hand */
function ribbon(ids, points, hand) {
  return h(
    "button.ribbon",
    {
      "aria-label": say("browser_lay_meld", { points }),
      onclick: () => hand.ask === "play" && moves.lay(ids),
      onpointerdown: dragsCards(() => ids),
    },
    points,
  );
}

/** @param {HandPicture} hand */
export function openingTotal({ opening }) {
  if (!opening) return null;
  const { points, minimum } = opening;
  const label = say("browser_opening_total", { ...opening });
  return h(
    "bdi.total",
    {
      class: { enough: points >= minimum },
      style: `--filled: ${(100 * points) / (minimum || 1)}%`,
      dir: "ltr",
      role: "img",
      "aria-label": label,
      title: label,
    },
    `${points} / ${minimum}`,
  );
}

/** @param {HandPicture} hand @param {BoardPicture} board @param {Lit} [meant] */
export function moveButtons(hand, board, meant) {
  const count = moves.chosen().length;
  const melded = hand.bunches.some((bunch) => bunch.points !== null);
  const enough = !hand.opening || hand.opening.points >= hand.opening.minimum;
  /** @param {string} id @param {() => void} move @param {boolean} allowed @param {boolean} likely */
  const offer = (id, move, allowed, likely) =>
    button(say(`browser_${id}`), move, { id, disabled: !allowed, look: likely ? "primary" : "" });
  const lays = hand.can_lay && (count > 2 || (melded && !count));
  const takes = meant?.pile === "fire";
  const gather = offer("gather", moves.gather, count > 1, false);
  const offers = {
    draw: () => [
      offer("draw", moves.draw, true, !takes),
      count > 1 ? gather : offer("take", moves.take, board.fire.length > 0, takes),
    ],
    play: () => [
      count === 2 ? gather : offer("lay", () => moves.lay(), lays, lays && (enough || count > 2)),
      offer("discard", () => moves.discard(), count === 1, count === 1),
    ],
    wait: () => [count > 1 && gather],
  };
  return h("div.moves", {}, offers[hand.ask ?? "wait"]());
}

/** @param {HandPicture} hand */
export function toolButtons(hand) {
  /** @param {string} id @param {() => void} move */
  const tool = (id, move, disabled = false) => {
    const label = say(id === "hint" ? "label_hint" : `browser_${id}`);
    return button(label, move, { id, icon: id, "aria-label": label, title: label, disabled });
  };
  return h(
    "div.tools",
    {},
    tool("undo", moves.undo, !hand.can_undo),
    tool("sort", moves.sort),
    hand.can_arrange && tool("arrange", moves.arrange),
    hand.hints && tool("hint", moves.suggest, !hand.ask),
  );
}
