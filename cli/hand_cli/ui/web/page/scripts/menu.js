// The table's menu, and the small dialogs that it leads to.

import {
  button,
  checkbox,
  closeDialog,
  closing,
  dialog,
  field,
  opens,
  select,
} from "./controls.js";
import { h } from "./dom.js";
import { storyDialog } from "./felt.js";
import { invitationPanel, isAwaited, phonesDialog, showPhones } from "./invitations.js";
import { learnDialog } from "./learn.js";
import { send } from "./link.js";
import { prefer, preferences } from "./preferences.js";
import { rulesInForce } from "./setup.js";
import { update } from "./state.js";
import { say } from "./words.js";

const CLOCK_SECONDS = [15, 30, 60, 120];

/** Named in the language that it leads to. @param {Picture} picture */
export function languageButton(picture) {
  const [lang, name] = picture.lang === "ar" ? ["en", "English"] : ["ar", "العربية"];
  const change = () => {
    prefer({ lang });
    send({ do: "language", lang });
  };
  return button(name, change, { icon: "globe", lang });
}

/** @param {Picture} picture */
export function menuDialog(picture) {
  const { table, owner } = picture;
  if (!table) return null;
  const playing = table.hand !== null && !table.summary?.over;
  /** @param {string} key @param {string} icon @param {import("./controls.js").Action} action */
  const item = (key, icon, action) => button(say(`browser_${key}`), action, { icon });
  return dialog(
    { id: "menu", title: say("browser_menu"), wide: true },
    h(
      "div.columns",
      {},
      h(
        "div.menu",
        {},
        item("learn", "book", opens(learnDialog)),
        item("this_table", "people", opens(aboutDialog)),
        item("story", "fire", opens(storyDialog)),
        owner && table.hand && item("phones", "phone", showPhones),
        owner?.phones.some(isAwaited) &&
          item("friends_phones", "qr", opens(phonesDialog(isAwaited))),
        playing &&
          !table.autoplay &&
          item("autoplay", "bot", closing({ do: "autoplay", level: "normal" })),
        playing && item("stop", "sheet", confirming("stop", { do: "stop" })),
        owner &&
          item(
            playing ? "pause" : "home",
            "home",
            playing ? confirming("pause", { do: "home" }) : { do: "home" },
          ),
        playing && item("leave", "close", confirming("leave", { do: "leave" })),
      ),
      h(
        "div.menu",
        {},
        preference("fourColours", "browser_four_colours"),
        preference("sound", "browser_sound"),
        playing && [preference("warnings", "browser_warnings"), clockField(table)],
        languageButton(picture),
      ),
    ),
  );
}

/** @param {Picture} picture */
export function proofsDialog({ table }) {
  if (!table) return null;
  const { checked, dealing, notes } = table.proofs;
  return dialog(
    { id: "proofs", title: say("browser_proofs") },
    h(
      "h3",
      {},
      dealing ? say("browser_proofs_dealing") : say("browser_proofs_checked", { count: checked }),
    ),
    h("p", {}, say("browser_proofs_about")),
    notes.map((note) => h("p.soft", {}, note)),
  );
}

/** @param {Picture} picture */
function aboutDialog({ table }) {
  const frame = { id: "about", title: say("browser_this_table") };
  return (
    table &&
    dialog(frame, rulesInForce(table.rules), table.invitation && invitationPanel(table.invitation))
  );
}

/** @param {"stop" | "pause" | "leave"} name @param {Ask} request */
function confirming(name, request) {
  return opens(() => {
    const title = say(`browser_${name}`);
    const footer = [
      button(say("answer_keep_playing"), closeDialog),
      button(title, closing(request), { look: name === "leave" ? "danger" : "primary" }),
    ];
    return dialog({ id: "confirm", title, footer }, h("p", {}, say(`browser_${name}_about`)));
  });
}

/** @param {"fourColours" | "sound" | "warnings"} name @param {string} key */
function preference(name, key) {
  const change = (/** @type {boolean} */ on) => {
    prefer({ [name]: on });
    update();
  };
  return field(say(key), checkbox(preferences[name], change));
}

/** @param {TablePicture} table */
function clockField({ clock }) {
  /** @type {[number, string][]} */
  const times = CLOCK_SECONDS.map((count) => [count, say("browser_seconds", { count })]);
  const choose = select([[0, say("browser_off")], ...times], clock.seconds, (seconds) =>
    send({ do: "clock", seconds }),
  );
  return field(say("browser_clock"), choose, say("browser_clock_about"));
}
