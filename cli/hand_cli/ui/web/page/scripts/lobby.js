// A table that is gathering: who sits where, under which rules, and how friends get in.

import { chatButton } from "./chat.js";
import { avatar, button, iconButton, nameplate, opens, select } from "./controls.js";
import { h } from "./dom.js";
import { nameField } from "./home.js";
import { invitationPanel, phonesDialog, showPhones } from "./invitations.js";
import { learnDialog } from "./learn.js";
import { send } from "./link.js";
import { languageButton } from "./menu.js";
import { pairs, rulesInForce } from "./setup.js";
import { say } from "./words.js";

/** @type {SetupOption["value"]} */
let botLevel = "normal";

/** @param {Picture} picture @param {LobbyPicture} lobby */
export function lobbyScreen(picture, lobby) {
  const me = lobby.seat === null ? null : lobby.players[lobby.seat];
  return h(
    "main.hall.lobby",
    {},
    h(
      "header.bar",
      {},
      picture.owner && iconButton("home", say("browser_home"), { do: "home" }),
      h("h1", {}, say("label_gathering")),
      iconButton("book", say("browser_learn"), opens(learnDialog)),
      chatButton(),
      languageButton(picture),
    ),
    lobby.notices.map((notice) => h("p.banner", { role: "alert" }, notice)),
    h(
      "div.columns",
      {},
      h(
        "div.stack",
        {},
        picture.owner && lobby.invitation && invitationPanel(lobby.invitation),
        h(
          "section.panel",
          {},
          h(
            "div.row",
            {},
            h("h2.grows", {}, say("label_rules")),
            lobby.hosting && button(say("browser_change"), { do: "open_setup", purpose: "rules" }),
          ),
          rulesInForce(lobby.rules),
        ),
      ),
      h(
        "section.panel",
        {},
        h("h2", {}, say("browser_players")),
        me && nameField(lobby.name),
        h(
          "ol.list",
          {},
          lobby.players.map((_, seat) => seatRow(picture, lobby, seat)),
        ),
        picture.owner && me && guests(lobby),
        me?.kind === "person" && readyButton(me.ready),
        h("p.soft", { role: "status" }, lobby.status),
      ),
    ),
  );
}

/** @param {Picture} picture @param {LobbyPicture} lobby @param {number} seat */
function seatRow({ owner }, { players, teams, hosting }, seat) {
  const player = players[seat];
  const team = teams && h("span.tag", {}, say("label_team", { number: teams[seat] + 1 }));
  if (!player) {
    return h(
      "li",
      {},
      h("span.avatar.empty"),
      h("div.grows.soft", {}, say("seat_empty"), h("small", {}, team)),
    );
  }
  const { name, note, kind, ready, removable } = player;
  const friend = (/** @type {PhonePicture} */ phone) => !phone.own && phone.seat === seat;
  const moveDown = { do: "swap_seats", first: seat, second: (seat + 1) % players.length };
  const readiness = h(
    "span.tag",
    { class: { good: ready } },
    say(ready ? "browser_is_ready" : "browser_not_ready"),
  );
  return h(
    "li",
    {},
    avatar(player, seat),
    h("div.grows", {}, nameplate(name), h("small", {}, team, kind === "person" ? readiness : note)),
    owner?.phones.some(friend) &&
      iconButton("qr", say("browser_qr", { name }), opens(phonesDialog(friend))),
    hosting && iconButton("swap", say("browser_move_down", { name }), moveDown),
    removable && iconButton("close", say("browser_remove", { name }), { do: "unseat", seat }),
  );
}

/** @param {LobbyPicture} lobby */
function guests({ players, hosting, levels }) {
  const disabled = !players.includes(null);
  const level = select(pairs(levels), botLevel, (chosen) => (botLevel = chosen), {
    "aria-label": say("label_level"),
  });
  const addBot = () => send({ do: "add_bot", level: botLevel });
  return h(
    "div.guests",
    {},
    hosting && [button(say("browser_add_bot"), addBot, { icon: "bot", disabled }), level],
    button(say("browser_add_phone"), { do: "add_phone" }, { icon: "plus", disabled }),
    button(say("browser_phones"), showPhones, { icon: "phone" }),
  );
}

/** @param {boolean} ready */
function readyButton(ready) {
  const label = say(ready ? "label_unready" : "label_ready");
  return button(label, { do: "ready", ready: !ready }, { look: ready ? "ready" : "ready.primary" });
}
