// What the computer's owner can change in a league: its seasons, and which names are one person.

import { button, field, submitting } from "./controls.js";
import { h } from "./dom.js";
import { send } from "./link.js";
import { askFirst } from "./questions.js";
import { say } from "./words.js";

/** @param {LeaguePage} league */
export const leagueTools = (league) => [seasons(league), joining(league)];

/** @param {string} told @param {string} label @param {Ask} request */
const undoable = (told, label, request) =>
  h(
    "div.row",
    { key: told },
    h("span.grows", {}, told),
    button(label, request, { "aria-label": `${label}: ${told}` }),
  );

/** @param {LeaguePage} league */
function seasons({ choice: { circle }, seasons }) {
  const input = (/** @type {string} */ name, /** @type {string} */ type) =>
    field(say(`league_season_${name}`), h("input", { name, type, required: true }));
  return h(
    "details",
    { key: "seasons" },
    h("summary", {}, say("league_seasons")),
    h(
      "form.stack",
      { onsubmit: submitting((values) => send({ do: "season", circle, ...values })) },
      input("name", "text"),
      input("first", "date"),
      input("last", "date"),
      h("button.button", {}, say("league_season_add")),
      seasons.map((name) =>
        undoable(name, say("league_season_remove"), { do: "season", circle, name }),
      ),
    ),
  );
}

/** @param {LeaguePage} league */
function joining({ choice: { circle }, table: { people }, joined }) {
  if (people.length < 2 && !joined.length) return null;
  const names = (/** @type {string} */ name) =>
    field(
      say(`league_join_${name}`),
      h(
        "select",
        { name, required: true },
        ["", ...people].map((person) => h("option", { key: person, value: person }, person)),
      ),
    );
  const onsubmit = submitting(({ name, under }) =>
    askFirst(say("league_join_ask", { name, under }), say("league_join_do"), {
      do: "join_names",
      circle,
      name,
      under,
    }),
  );
  return h(
    "details",
    { key: "joining" },
    h("summary", {}, say("league_join")),
    h(
      "form.stack",
      { onsubmit },
      names("name"),
      names("under"),
      h("button.button", {}, say("league_join_do")),
      joined.map(([name, under]) =>
        undoable(say("league_joined", { name, under }), say("league_part"), {
          do: "join_names",
          circle,
          name,
          under: "",
        }),
      ),
    ),
  );
}
