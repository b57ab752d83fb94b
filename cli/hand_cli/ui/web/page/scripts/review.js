// The coach in the replay: the round's marks, the list of its turns, and the game's report.

import { cardRow, withCards } from "./cards.js";
import { button, closing, dialog, nameplate, opens } from "./controls.js";
import { find, h } from "./dom.js";
import { send } from "./link.js";
import { say } from "./words.js";

/** @param {string} grade @param {import("./dom.js").Child} text */
const badge = (grade, text) => h("span.tag.grade", { "data-grade": grade }, text);

/** @param {ReplayPicture} replay @param {MarkLine} [current] */
export function marks({ review, round, board, why_no_marks }, current) {
  const all = review?.marks ?? [];
  const rows = all.map((mark) => {
    const { seat, turn, grade } = mark;
    const onclick = () => send({ do: "seek", round, turn });
    const where = say("browser_mark_at", { name: board.seats[seat].name, turn });
    return h(
      "li",
      { key: turn },
      h(
        "button.mark",
        { "data-seat": seat, "aria-current": mark === current, onclick },
        h("span.row", {}, h("small.grows", {}, where), badge(grade, mark.badge)),
        withCards(mark.fault),
        mark === current && comparison(mark),
      ),
    );
  });
  const next = current && all[(all.indexOf(current) + 1) % all.length];
  return h(
    "section.panel.marks",
    { tabindex: 0, "aria-label": say("browser_review") },
    h(
      "div.row",
      {},
      h("h2.grows", {}, say("browser_review")),
      next &&
        next !== current &&
        button(say("label_next_mark"), { do: "seek", round, turn: next.turn }, { look: "small" }),
      button(say("browser_report"), opens(reportDialog), { look: "small" }),
    ),
    rows.length ? h("ol", {}, rows) : h("p.soft", {}, why_no_marks),
  );
}

let shownMark = /** @type {HTMLElement | null} */ (null);

/** The list scrolls to a mark as it is reached. The page itself stays where it is. */
export function revealMark() {
  const [list, mark] = [find(".panel.marks"), find('.panel.marks [aria-current="true"]')];
  if (list && mark && mark !== shownMark) {
    const below = mark.getBoundingClientRect().bottom - list.getBoundingClientRect().bottom;
    const above = mark.getBoundingClientRect().top - list.getBoundingClientRect().top;
    list.scrollTop += Math.min(above, Math.max(below, 0));
  }
  shownMark = mark;
}

/** @param {MarkLine} mark */
function comparison({ hand, played, better }) {
  const move = (/** @type {ShownMove} */ { label, steps }, /** @type {string} */ look) =>
    h(
      `span.${look}`,
      {},
      h("b", {}, label),
      steps.map(({ label, cards }) =>
        h("span", {}, h("small", {}, label), cardRow(cards.length ? cards : [null])),
      ),
    );
  return [
    h("span.held-then", {}, h("small", {}, say("browser_hand_then")), cardRow(hand)),
    h("span.compared", {}, move(played, "played"), move(better, "better")),
  ];
}

/** @param {Picture} picture */
export function turnsDialog({ replay }) {
  if (!replay) return null;
  const rows = replay.listed.map(({ seat, text, loss, grade }, before) => {
    const onclick = closing({ do: "seek", round: replay.round, turn: before + 1 });
    const isHere = before + 1 === replay.turn;
    return h(
      "li",
      {},
      h(
        "button.mark.row",
        { "data-seat": seat, "aria-current": isHere, autofocus: isHere, onclick },
        h("small", {}, before + 1),
        h("span.grows", {}, withCards(text)),
        grade && badge(grade, h("bdi", { dir: "ltr" }, `−${loss}`)),
      ),
    );
  });
  return dialog({ id: "turns", title: say("browser_all_turns") }, h("ol.marks", {}, rows));
}

/** @param {Picture} picture */
export function reportDialog({ replay }) {
  if (!replay) return null;
  const { about, players, progress } = replay.report;
  const most = Math.max(1, ...players.map(({ loss }) => loss ?? 0));
  return dialog(
    { id: "report", title: say("browser_report"), wide: players.length > 1 },
    progress && h("p.row", { role: "status" }, h("span.spinner"), progress),
    h(
      "div.columns",
      {},
      players.map((player) => playerReport(player, most, !progress)),
    ),
    h("small", {}, about),
  );
}

/** @param {PlayerReport} report @param {number} most @param {boolean} isWhole */
function playerReport({ seat, name, loss, told, costliest, puzzles, is_own }, most, isWhole) {
  const turns = costliest.map(({ round, turn, place, grade, badge: text, fault }) =>
    h(
      "li",
      {},
      h(
        "button.mark",
        { onclick: closing({ do: "seek", round, turn }) },
        h("span.row", {}, h("small.grows", {}, place), badge(grade, text)),
        withCards(fault),
      ),
    ),
  );
  const learn = say(is_own ? "browser_my_mistakes" : "browser_their_mistakes");
  return h(
    "section.player-report",
    { "data-seat": seat },
    h("h3.row", {}, h("span.dot"), nameplate(name)),
    loss !== null && h("span.loss", { style: `--filled: ${(100 * loss) / most}%` }),
    h("p", {}, told),
    puzzles !== null &&
      button(
        learn,
        { do: "puzzles", place: puzzles },
        { look: is_own ? "primary" : "", disabled: !isWhole },
      ),
    turns.length > 0 && h("ol.marks", {}, turns),
  );
}
