// A phone's way in: the table's code, and then a name and a seat.

import { button, confirming, submitting } from "./controls.js";
import { h } from "./dom.js";
import { giveCode, send } from "./link.js";
import { languageButton } from "./menu.js";
import { prefer, preferences } from "./preferences.js";
import { say } from "./words.js";

export const NAME_CHARS_MAX = 32;

/** @param {import("./dom.js").Children} content */
const frame = (...content) =>
  h(
    "main.hall.door",
    {},
    h("header.row", {}, h("span.grows"), languageButton()),
    h("h1.brand", {}, say("browser_title")),
    content,
  );

/** @param {Knock} knock */
export function knockScreen({ refused }) {
  const input = { name: "code", dir: "ltr", inputmode: "numeric", autocomplete: "off" };
  return frame(
    h(
      "form.panel",
      { onsubmit: submitting(({ code }) => giveCode(code)) },
      h("label.stack", {}, say("door_code"), h("input.code", { ...input, required: true })),
      refused && h("p.refusal", { role: "alert" }, refused),
      h("button.button.primary.ready", {}, say("door_enter")),
    ),
  );
}

/** @param {DoorPicture} door */
export function doorScreen({ title, players, sit, about, claims, notice }) {
  const onsubmit = submitting(({ name }) => {
    prefer({ name });
    send({ do: "sit", name });
  });
  const input = {
    name: "name",
    value: preferences.name,
    dir: "auto",
    required: true,
    maxlength: NAME_CHARS_MAX,
    autocomplete: "nickname",
  };
  /** @param {AwaySeat} away */
  const claim = ({ seat, label }) =>
    button(label, confirming(label, say("door_claim_about"), { do: "claim", seat }));
  return frame(
    notice && h("p.banner", { role: "alert" }, notice),
    claims.length > 0 &&
      h("section.panel", { key: "claims" }, h("h2", {}, say("door_returning")), claims.map(claim)),
    h(
      "section.panel",
      {},
      h("div", {}, h("h2", {}, title), h("p.soft", {}, players)),
      sit &&
        h(
          "form.stack",
          { onsubmit },
          h("label.stack", {}, say("label_your_name"), h("input", input)),
          h("button.button.primary.ready", {}, sit),
        ),
      about && h("p", {}, about),
      button(say("label_watch"), { do: "watch" }),
    ),
  );
}
