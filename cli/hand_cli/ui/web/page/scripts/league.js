// The league: standings, head to head, and wins over time.

import { chart } from "./chart.js";
import { button, dialog, nameplate, radios, submitting } from "./controls.js";
import { h } from "./dom.js";
import { send } from "./link.js";
import { say, signed } from "./words.js";

/** @param {League} league */
export function leagueDialog(league) {
  const { circle, period, rows, wins } = league;
  /** @param {"circle" | "period"} key @param {string[]} values */
  const choice = (key, values) =>
    radios(
      say(`league_${key}`),
      values.map((value) => [value, say(`league_${value}`)]),
      league[key],
      (value) => send({ do: "league", circle, period, [key]: value }),
    );
  const charted = rows.slice(0, wins[0].length);
  return dialog(
    { id: "league", title: say("league_title"), wide: true, close: { do: "league", period: null } },
    choice("circle", ["friends", "solo"]),
    choice("period", ["tonight", "month", "all"]),
    rows.length > 0 && grid(league.heads, rows, ({ figures }) => figures.map((n) => signed(n))),
    h("small", {}, league.notes.join(" ")),
    wins.length > 1 && [
      h("h3", {}, say("league_duels")),
      grid([league.heads[0], ...charted.map(({ name }) => name)], rows, ({ duels }) =>
        duels.map((duel) => duel?.join(" – ") ?? "·"),
      ),
      h("h3", {}, say("league_chart"), " ", h("small", { dir: "ltr" }, league.span)),
      chart(say("league_chart"), wins, { highestOnTop: true }),
    ],
    joining(league),
  );
}

/** @param {string[]} heads @param {LeagueRow[]} rows @param {(row: LeagueRow) => string[]} cells */
function grid(heads, rows, cells) {
  const line = (/** @type {LeagueRow} */ row, /** @type {number} */ place) =>
    h(
      "tr",
      { "data-seat": place < 5 && place },
      h("th", { scope: "row" }, place < 5 && h("span.dot"), nameplate(row.name)),
      cells(row).map((cell) => h("td", {}, cell)),
    );
  const head = heads.map((text) => h("th", { scope: "col" }, text));
  return h(
    "div.standings",
    { tabindex: 0 },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, rows.map(line))),
  );
}

/** @param {League} league */
function joining({ people, joined }) {
  if (people.length < 2 && !joined.length) return null;
  const names = (/** @type {string} */ name) =>
    h(
      "label.field",
      {},
      say(`league_join_${name}`),
      h(
        "select",
        { name, required: true },
        ["", ...people].map((person) => h("option", { key: person, value: person }, person)),
      ),
    );
  const onsubmit = submitting((values, form) => {
    send({ do: "join_names", ...values });
    form.reset();
  });
  return h(
    "details",
    {},
    h("summary", {}, say("league_join")),
    h(
      "form.stack",
      { onsubmit },
      names("name"),
      names("under"),
      h("button.button", {}, say("league_join_do")),
      joined.map(([name, under]) =>
        h(
          "div.row",
          {},
          h("span.grows", {}, say("league_joined", { name, under })),
          button(
            say("league_part"),
            { do: "join_names", name, under: "" },
            { "aria-label": `${say("league_part")}: ${name}` },
          ),
        ),
      ),
    ),
  );
}
