// The saved games on the first screen: finding one, going on with it, and bringing more in.

import { button, checkbox, closing, dialog, field, icon, iconButton, opens } from "./controls.js";
import { h } from "./dom.js";
import { leagueButton } from "./league.js";
import { send, upload } from "./link.js";
import { state, toast } from "./state.js";
import { say } from "./words.js";

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  if (state.picture?.home || state.picture?.replay)
    openFiles([...(event.dataTransfer?.files ?? [])]);
});

/** @param {HomePicture} home @param {OwnerPicture} owner */
export function savedGames({ games, unshown, has_games, search }, { may_bring_back }) {
  const more =
    unshown > 0 &&
    h("li", {}, button(say("label_more_games", { count: unshown }), { do: "more_games" }));
  const onchange = (/** @type {any} */ { target }) =>
    openFiles([...target.files]).then(() => (target.value = ""));
  const oninput = (/** @type {any} */ { target }) => send({ do: "search", text: target.value });
  const searching = { type: "search", dir: "auto", value: search, maxlength: 100, oninput };
  return h(
    "section.panel.games",
    {},
    h("div.row", {}, h("h2.grows", {}, say("label_saved")), has_games && leagueButton()),
    has_games &&
      h("input", {
        ...searching,
        placeholder: say("shelf_search"),
        "aria-label": say("shelf_search"),
      }),
    may_bring_back &&
      h(
        "div.banner.row",
        { role: "status" },
        h("span.grows", {}, say("shelf_deleted")),
        button(say("browser_undo"), { do: "bring_back" }),
      ),
    games?.length
      ? h("ul.list.saved", {}, games.map(gameRow), more)
      : games && h("p.soft", {}, say(has_games ? "shelf_none_found" : "label_none_saved")),
    h(
      "label.button.drop",
      {},
      icon("file"),
      say("browser_open_file"),
      h("input.unseen", { type: "file", multiple: true, onchange }),
    ),
    has_games && button(say("shelf_export"), opens(exportDialog)),
  );
}

/** @param {GameRow} row @param {string} scores */
export const gameFacts = (row, scores, is_refused = false) => [
  h("span.players", {}, scores || row.players),
  h("small", {}, h("bdi", {}, row.date), ` · ${row.variant}`),
  h("small", { class: { refusal: is_refused } }, row.result),
];

/** @param {GamePicture} game */
function gameRow({ id, row, scores, readable, resumable, may_go_on, is_refused, is_struck }) {
  const goOn = { do: "go_on", id, with_real_cards: false };
  return h(
    "li",
    { key: id, class: { struck: is_struck } },
    h(
      "div.grows",
      {},
      gameFacts(row, scores, is_refused),
      is_struck && h("small", {}, say("shelf_is_struck")),
    ),
    resumable
      ? button(say("label_resume"), { do: "resume", id }, { look: "primary" })
      : may_go_on && button(say("shelf_go_on"), goOn, { look: "primary" }),
    readable &&
      iconButton(
        "play",
        say("label_replay"),
        { do: "replay", id },
        { look: "square", id: `replay ${id}` },
      ),
    iconButton("menu", say("shelf_more"), opens(gameDialog(id)), { look: "square" }),
  );
}

/** @param {string} id */
const gameDialog =
  (id) =>
  (/** @type {Picture} */ { home }) => {
    const game = home?.games?.find((each) => each.id === id);
    if (!home || !game) return null;
    const goOn = (/** @type {string} */ label, /** @type {boolean} */ with_real_cards) =>
      button(say(label), closing({ do: "go_on", id, with_real_cards }));
    const inGroup = (/** @type {Group} */ group) =>
      field(
        say("shelf_in_group", { name: group.name }),
        checkbox(game.groups.includes(group.id), (is_in) =>
          send({ do: "put_in", id, group: group.id, is_in }),
        ),
      );
    return dialog(
      { id: "game", title: game.row.players || game.id },
      h("div", {}, gameFacts(game.row, game.scores, game.is_refused)),
      game.is_pad && button(say("shelf_open_pad"), closing({ do: "resume", id })),
      game.may_go_on && [
        goOn("shelf_go_on_dealt", false),
        !game.is_pad && goOn("shelf_go_on_pad", true),
        h("small", {}, say("shelf_go_on_about")),
      ],
      game.scores && [
        home.groups.filter(({ id }) => id !== game.own_group).map(inGroup),
        field(
          say("shelf_strike"),
          checkbox(game.is_struck, (is_struck) => send({ do: "strike", id, is_struck })),
        ),
      ],
      game.may_delete &&
        button(say("shelf_delete"), closing({ do: "delete", id }), { look: "danger" }),
    );
  };

/** @param {Picture} picture */
const exportDialog = ({ home }) =>
  home &&
  dialog(
    { id: "export", title: say("shelf_export") },
    h("p", {}, say("shelf_export_about")),
    home.groups.map(({ id, name }) => button(name, closing({ do: "export_all", group: id }))),
    button(say("shelf_export_everything"), closing({ do: "export_all" })),
  );

/** If the node refuses one, the next picture says why. @param {File[]} files */
async function openFiles(files) {
  for (const [place, file] of files.entries()) {
    await upload(file, place, files.length).catch(() =>
      toast(say("browser_file_not_sent"), "refusal"),
    );
  }
}
