// Chat and quick reactions. They travel beside the log and are never saved.

import { button, closing, dialog, iconButton, submitting } from "./controls.js";
import { h } from "./dom.js";
import { send } from "./link.js";
import { state, update } from "./state.js";
import { say } from "./words.js";

const CHAT_CHARS_MAX = 500;
const EMOJI = ["👏", "😂", "🔥", "😮", "😭", "☕"];
const PHRASES = ["hurry", "nice", "luck"];

let unsent = ""; // Outlasts the dialog, which the next game or a question may close.

export function chatButton() {
  const open = () => update({ dialog: chatDialog, unread: false });
  return iconButton("chat", say("browser_chat"), open, { class: { unread: state.unread } });
}

/** @param {Picture} picture */
function chatDialog({ table, lobby }) {
  const lines = ((table ?? lobby)?.chat ?? []).map(({ number, seat, name, text }) =>
    h(
      "li",
      { key: number, "data-seat": seat },
      h("b", {}, h("bdi", {}, name), ": "),
      h("bdi", {}, text),
    ),
  );
  const reactions = [...EMOJI, ...PHRASES.map((phrase) => say(`browser_say_${phrase}`))];
  const onsubmit = submitting(({ text }, form) => {
    send({ do: "say", text });
    unsent = "";
    form.reset();
  });
  const input = {
    name: "text",
    dir: "auto",
    required: true,
    autocomplete: "off",
    maxlength: CHAT_CHARS_MAX,
    value: unsent,
    oninput: (/** @type {any} */ event) => (unsent = event.target.value),
  };
  const seated = (table ? table.board.viewer : lobby?.seat) !== null;
  return dialog(
    { id: "chat", title: say("browser_chat") },
    h("ol.lines", {}, lines.reverse()),
    seated && [
      h(
        "div.row.wraps.reactions",
        {},
        reactions.map((text) => button(text, closing({ do: "say", text }))),
      ),
      h(
        "form.row",
        { onsubmit },
        h("input.grows", { ...input, "aria-label": say("browser_message") }),
        h("button.button.primary", {}, say("browser_send")),
      ),
    ],
  );
}
