// The league: standings, head to head, wins over time, and a page for each person.

import { chart } from "./chart.js";
import { button, checkbox, dialog, field, nameplate, opens, radios, select } from "./controls.js";
import { h } from "./dom.js";
import { gameFacts } from "./games.js";
import { leagueTools } from "./league-tools.js";
import { send } from "./link.js";
import { resultDialog } from "./share.js";
import { say, signed } from "./words.js";

const CHARTED = 5;

/** @param {LeaguePage} league @param {Partial<LeagueChoice>} changes */
const showing = ({ choice }, changes) => ({ do: "league", choice: { ...choice, ...changes } });

/** @param {LeaguePage} league @param {boolean} mayChange */
export function leagueDialog(league, mayChange) {
  if (league.person) return personDialog(league, league.person);
  const { choice, scopes, periods, table } = league;
  const { heads, rows, wins } = table;
  /** @param {"scope" | "period"} key @param {string[][]} options */
  const chooser = (key, options) => {
    const label = say(`league_${key}`);
    const pairs = /** @type {[string, string][]} */ (options);
    const change = (/** @type {string} */ value) => send(showing(league, { [key]: value }));
    if (options.length > 3) return field(label, select(pairs, choice[key], change));
    return options.length > 1 && radios(label, pairs, choice[key], change);
  };
  const share = opens((picture) => picture.league && resultDialog(picture.league.result));
  const duel = (/** @type {LeagueRow} */ row) =>
    row.duels.map((games, other) => {
      const show = showing(league, { person: row.name, rival: rows[other].name });
      return games?.some(Boolean) ? link(games.join(" – "), show) : "·";
    });
  return dialog(
    {
      id: "league",
      title: scopes.length > 1 ? say("league_title") : league.title,
      wide: true,
      close: { do: "league", choice: null },
    },
    chooser("scope", scopes),
    chooser("period", periods),
    table.arriving && h("p.banner", { role: "status" }, table.arriving),
    league.champion && h("p.banner", {}, league.champion),
    rows.length > 0 && grid(league, heads, ({ figures }) => figures.map((n) => signed(n))),
    h("small", {}, table.notes.join(" ")),
    league.has_real_cards &&
      field(
        say("league_with_real_cards"),
        checkbox(choice.with_real_cards, (on) => send(showing(league, { with_real_cards: on }))),
      ),
    rows.length > 0 && button(say("share_open"), share),
    wins.length > 1 && [
      h("h3", {}, say("league_duels")),
      grid(league, [heads[0], ...rows.map(({ name }) => name)], duel),
      h("h3", {}, say("league_chart"), " ", h("small", { dir: "ltr" }, table.span)),
      chart(say("league_chart"), wins, { highestOnTop: true }),
    ],
    league.changes.length > 0 &&
      h(
        "details",
        { key: "changes" },
        h("summary", {}, say("league_changes")),
        league.changes.map((line) => h("p", {}, line)),
      ),
    mayChange && leagueTools(league),
  );
}

/** @param {import("./dom.js").Child} label @param {Ask} request */
const link = (label, request) => h("button.link", { onclick: () => send(request) }, label);

/** @param {LeaguePage} league @param {string[]} heads
 * @param {(row: LeagueRow) => import("./dom.js").Child[]} cells */
function grid(league, heads, cells) {
  const line = (/** @type {LeagueRow} */ row, /** @type {number} */ place) =>
    h(
      "tr",
      { "data-seat": place < CHARTED && place },
      h(
        "th",
        { scope: "row" },
        link(
          [place < CHARTED && h("span.dot"), nameplate(row.name)],
          showing(league, { person: row.name, rival: "" }),
        ),
      ),
      cells(row).map((cell) => h("td", {}, cell)),
    );
  const head = heads.map((text) => h("th", { scope: "col" }, text));
  return h(
    "div.standings",
    { tabindex: 0 },
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, league.table.rows.map(line))),
  );
}

/** @param {LeaguePage} league @param {PersonPage} person */
function personDialog(league, { name, form, facts, rivals, games, trend }) {
  const { rival } = league.choice;
  return dialog(
    { id: "person", title: name, close: showing(league, { person: "", rival: "" }) },
    !rival && [
      h("h3", {}, say("league_form")),
      h(
        "div.row.wraps",
        {},
        form.map(([result, label]) => h("span.tag", { class: { good: result === "won" } }, label)),
      ),
      facts.map(([label, value]) =>
        h("p.row", {}, h("span.grows.soft", {}, label), h("b", {}, value)),
      ),
      trend && [
        h("h3", {}, say("browser_trend_title")),
        h("p", { role: "status" }, trend.told),
        trend.losses.length > 1 && [
          h("small", {}, say("browser_trend")),
          chart(
            say("browser_trend"),
            trend.losses.map((loss) => [loss]),
            { highestOnTop: false },
          ),
        ],
      ],
      h("h3", {}, say("league_duels")),
      rivals.map(([other, ahead, behind]) =>
        h(
          "p.row",
          {},
          h("span.grows", {}, link(nameplate(other), showing(league, { rival: other }))),
          h("b", {}, `${ahead} – ${behind}`),
        ),
      ),
    ],
    h("h3", {}, rival ? say("league_games_with", { name: rival }) : say("league_latest_games")),
    h(
      "ul.list",
      {},
      games.map(({ row, scores }) => h("li", {}, h("div.grows", {}, gameFacts(row, scores)))),
    ),
  );
}
