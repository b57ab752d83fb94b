// Dragging, by mouse or finger: cards within the hand, onto the table, and off the two piles.

import { find, findAll } from "./dom.js";
import { copyOf, droppedAt, hover } from "./motion.js";
import * as moves from "./moves.js";
import { state, update } from "./state.js";

const SLOP_PX = 7; // A press that moves less is a tap.
const MARKS = ["aimed", "gap-before", "gap-after"];

/** @typedef {{ element: HTMLElement, mark: string, drop: () => void }} Target */

// Left to the browser, a quick drag ends as a fling, and the next tap is spent on stopping that.
addEventListener(
  "touchmove",
  (move) => {
    if (move.target instanceof Element && move.target.closest(".hand, .pile.lit")) {
      move.preventDefault();
    }
  },
  { passive: false },
);

/**
 * A pointerdown handler that drags these cards of the hand.
 * @param {() => string[]} which
 */
export const dragsCards = (which) => (/** @type {PointerEvent} */ press) => {
  const ids = which();
  const cards = ids.flatMap((id) => find(`[data-spot="hand ${id}"]`) ?? []);
  follow(press, cards, (x, y) => onTable(ids, x, y) ?? inHand(ids, x, y), ids);
};

/**
 * A pointerdown handler that drags the top of a pile into the hand.
 * @param {() => void} drop
 */
export const dragsPile = (drop) => (/** @type {PointerEvent} */ press) => {
  const pile = /** @type {HTMLElement} */ (press.currentTarget);
  const [top, hand] = [pile.querySelector(".card:last-child"), find(".hand")];
  if (!(top instanceof HTMLElement) || !hand) return;
  const target = { element: hand, mark: "aimed", drop };
  follow(press, [top], (_, y) => (y > pile.getBoundingClientRect().bottom ? target : null), []);
};

/**
 * @param {PointerEvent} press
 * @param {HTMLElement[]} cards
 * @param {(x: number, y: number) => Target | null} aim
 * @param {string[]} carried
 */
function follow(press, cards, aim, carried) {
  if (!press.isPrimary || press.button !== 0) return;
  const listening = new AbortController();
  /** @type {HTMLElement | undefined} */
  let ghost;

  /** @param {"pointermove" | "pointerup" | "pointercancel"} type @param {(event: PointerEvent) => void} handle */
  const on = (type, handle) =>
    addEventListener(type, (event) => event.isPrimary && handle(event), {
      signal: listening.signal,
    });

  on("pointermove", ({ clientX, clientY }) => {
    const [dx, dy] = [clientX - press.clientX, clientY - press.clientY];
    if (!ghost && Math.hypot(dx, dy) < SLOP_PX) return;
    ghost ??= lift(cards, carried, press);
    ghost.style.transform = `translate(${dx}px, ${dy}px) rotate(3deg)`;
    highlight(aim(clientX, clientY));
  });
  on("pointerup", ({ clientX, clientY }) => end(ghost ? aim(clientX, clientY) : null));
  on("pointercancel", () => end(null));

  /** @param {Target | null} target */
  function end(target) {
    listening.abort();
    if (!ghost) return;
    if (target) {
      cards.forEach((card, index) => {
        droppedAt(
          card.dataset.spot ?? "",
          (ghost?.children[index] ?? card).getBoundingClientRect(),
        );
      });
      target.drop();
    }
    ghost.remove();
    highlight(null);
    update({ carried: [] });
    swallowClick();
  }
}

/** @param {HTMLElement[]} cards @param {string[]} carried @param {PointerEvent} press */
function lift(cards, carried, { clientX, clientY }) {
  const pressed = document.elementFromPoint(clientX, clientY)?.closest(".card") ?? cards[0];
  const ghost = hover(pressed.getBoundingClientRect());
  ghost.className = "carried";
  ghost.append(...cards.map(copyOf));
  update({ carried });
  return ghost;
}

/** @param {string[]} ids @param {number} x @param {number} y @returns {Target | null} */
function onTable(ids, x, y) {
  const element = document.elementFromPoint(x, y)?.closest(".meld, .fire, .ground");
  if (!(element instanceof HTMLElement)) return null;
  const meld = Number(element.dataset.meld ?? -1);
  const aimed = (/** @type {() => void} */ drop) => ({ element, mark: "aimed", drop });
  if (element.matches(".fire")) return aimed(() => moves.discard(ids));
  if (meld >= 0 && (ids.length === 1 || moves.fits(ids, meld))) {
    return aimed(() => moves.place(meld, ids));
  }
  return ids.length > 1 ? aimed(() => moves.lay(ids)) : null;
}

/** The gap nearest to the pointer. @param {string[]} ids @param {number} x @param {number} y */
function inHand(ids, x, y) {
  if (y < (find(".actions")?.getBoundingClientRect().top ?? 0)) return null;
  const gaps = findAll(".held:not(.lifted)").map((element, place) => {
    const box = element.getBoundingClientRect();
    const [dx, dy] = [x - box.x - box.width / 2, y - box.y - box.height / 2];
    return { element, place, after: dx > 0, distance: Math.abs(dx) + Math.abs(dy) * 20 };
  });
  const [nearest] = gaps.sort((one, other) => one.distance - other.distance);
  if (!nearest) return null;
  const drop = () => {
    state.selected = [];
    moves.moveTo(ids, nearest.place + Number(nearest.after));
  };
  return { element: nearest.element, mark: nearest.after ? "gap-after" : "gap-before", drop };
}

/** @param {Target | null} target */
function highlight(target) {
  for (const element of findAll(MARKS.map((mark) => `.${mark}`).join())) {
    element.classList.remove(...MARKS);
  }
  target?.element.classList.add(target.mark);
}

/** A drag that ends where it began is followed by a click, which would select the card. */
function swallowClick() {
  const swallowing = new AbortController();
  const options = { capture: true, signal: swallowing.signal };
  addEventListener("click", (click) => click.stopPropagation(), options);
  // A busy phone can run the timer after the next tap, which must still count.
  addEventListener("pointerdown", () => swallowing.abort(), options);
  setTimeout(() => swallowing.abort());
}
