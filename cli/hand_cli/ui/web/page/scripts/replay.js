// The replay viewer: a saved game turn by turn, with the review's marks.

import { cardName, copyIds, smallCard, withCards } from "./cards.js";
import { chart } from "./chart.js";
import { icon, iconButton, nameplate, opens, select } from "./controls.js";
import { h } from "./dom.js";
import { felt } from "./felt.js";
import { send } from "./link.js";
import { seatFacts } from "./seats.js";
import { sheetDialog } from "./sheet.js";
import { state, update } from "./state.js";
import { listing, say } from "./words.js";

const AUTOPLAY_MS = 1200;

let autoplay = 0;

/** @param {number} by */
export const step = (by) => send({ do: "step", by });

export function toggleAutoplay() {
  clearInterval(autoplay);
  autoplay = autoplay ? 0 : setInterval(advance, AUTOPLAY_MS);
  update();
}

function advance() {
  const replay = state.picture?.replay;
  if (!replay || atEnd(replay)) toggleAutoplay();
  else step(1);
}

/** @param {ReplayPicture} replay */
const atEnd = ({ round, rounds, turn, turns }) => round === rounds - 1 && turn === turns;

/** @param {ReplayPicture} replay */
export function replayScreen(replay) {
  return h(
    "main.replay",
    {},
    bar(replay),
    h("section.felt", {}, felt(replay.board, null, replay.told)),
    h(
      "ul.open-hands",
      {},
      replay.hands.map((cards, seat) => openHand(replay.board, seat, cards)),
    ),
    timeline(replay),
    marks(replay),
  );
}

/** @param {ReplayPicture} replay */
function bar({ title, proofs, board, round, rounds, eyes }) {
  /** @type {[number, string][]} */
  const numbers = Array.from({ length: rounds }, (_, index) => [
    index,
    say("label_round_number", { number: index + 1 }),
  ]);
  /** @type {[number | null, string][]} */
  const views = board.seats.map(({ name }, seat) => [seat, say("label_eyes_of", { name })]);
  return h(
    "header.bar",
    {},
    iconButton("home", say("browser_home"), { do: "home" }),
    h("h1.name", {}, title),
    select(numbers, round, (round) => send({ do: "seek", round, turn: 0 }), {
      "aria-label": say("sheet_round"),
    }),
    select([[null, say("label_all_hands")], ...views], eyes, (seat) => send({ do: "eyes", seat }), {
      "aria-label": say("browser_whose_view"),
    }),
    iconButton("sheet", say("sheet_title"), opens(sheetDialog)),
    h(
      `small.proofs.${proofs.state}`,
      { role: "status" },
      proofs.state === "checked" && icon("shield"),
      proofs.text,
    ),
  );
}

/** @param {BoardPicture} board @param {number} seat @param {(Card | null)[]} cards */
function openHand(board, seat, cards) {
  const shown = cards.filter((card) => card !== null);
  const ids = copyIds(shown);
  const label = shown.length ? listing(shown.map(cardName)) : say("browser_face_down");
  return h(
    "li.seat",
    { class: { "on-turn": board.last?.seat === seat }, "data-seat": seat },
    h(
      "div.row",
      {},
      h("span.dot"),
      nameplate(board.seats[seat].name),
      seatFacts(board.seats[seat]),
    ),
    h(
      "span.cards",
      { role: "img", "aria-label": label },
      shown.map((card, place) =>
        smallCard(card, { key: ids[place], "data-spot": `hand ${seat} ${ids[place]}` }),
      ),
      cards.slice(shown.length).map(() => smallCard(null)),
    ),
  );
}

/** @param {ReplayPicture} replay */
function timeline(replay) {
  const { round, turn, turns, review } = replay;
  const oninput = (/** @type {any} */ event) =>
    send({ do: "seek", round, turn: Number(event.target.value) });
  const pins = review?.marks.map((mark) =>
    h("span.dot", { "data-seat": mark.seat, style: `left: ${(100 * mark.turn) / turns}%` }),
  );
  const [symbol, label] = autoplay
    ? ["pause", "browser_pause_replay"]
    : ["play", "browser_play_replay"];
  return h(
    "section.panel.timeline",
    {},
    h("small", {}, say("browser_closeness")),
    review
      ? chart(say("browser_closeness"), review.closeness, { highestOnTop: false, cursor: turn })
      : h("div.chart"),
    h(
      "div.track",
      {},
      pins,
      h("input", {
        type: "range",
        min: 0,
        max: turns,
        value: turn,
        "aria-label": say("browser_timeline"),
        oninput,
      }),
    ),
    h(
      "div.row.transport",
      {},
      iconButton("previous", say("browser_step_back"), () => step(-1), {
        look: "square",
        disabled: !round && !turn,
      }),
      iconButton(symbol, say(label), toggleAutoplay, { look: "primary" }),
      iconButton("next", say("browser_step_on"), () => step(1), {
        look: "square",
        disabled: atEnd(replay),
      }),
      h("bdi.soft.position", {}, say("browser_turn_of", { turn, turns })),
    ),
  );
}

/** @param {ReplayPicture} replay */
function marks({ review, round, turn, board }) {
  const rows = review?.marks.map((mark) => {
    const onclick = () => send({ do: "seek", round, turn: mark.turn });
    const where = say("browser_mark_at", { name: board.seats[mark.seat].name, turn: mark.turn });
    const props = {
      class: { hindsight: mark.hindsight },
      "data-seat": mark.seat,
      "aria-current": mark.turn === turn,
      onclick,
    };
    return h("li", {}, h("button.mark", props, h("small", {}, where), withCards(mark.text)));
  });
  return h(
    "section.panel.marks",
    {},
    h("h2", {}, say("browser_review")),
    rows?.length
      ? h("ol", {}, rows)
      : h("p.soft", {}, say(review ? "browser_no_marks" : "browser_reviewing")),
  );
}
