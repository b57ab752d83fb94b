// Bringing people in: the table's code and address, and the QR codes of phones.

import { dialog, nameplate } from "./controls.js";
import { h } from "./dom.js";
import { send } from "./link.js";
import { state, update } from "./state.js";
import { listing, say } from "./words.js";

/** @param {Invitation} invitation */
export function invitationPanel({ code, addresses: [address, ...others] }) {
  return h(
    "section.panel.invitation",
    {},
    h(
      "div",
      {},
      h("small", {}, say("browser_code")),
      h("p.code", { dir: "ltr" }, code.replace(/.../, "$& ")),
    ),
    h("div", {}, h("small", {}, say("browser_address")), h("p.address", { dir: "ltr" }, address)),
    others.length > 0 &&
      h("small", {}, say("browser_other_addresses", { addresses: listing(others) })),
    h("p.soft", {}, say("browser_invite_about")),
  );
}

/** @param {PhonePicture} phone */
const isOwn = (phone) => phone.own;

/** The player's own seat gets its code only now, since that opens the page to the Wi-Fi. */
export function showPhones() {
  send({ do: "invite" });
  if (state.picture?.owner?.phones?.some(isOwn)) update({ dialog: phonesDialog(isOwn) });
}

/** Shows each new code. A friend's goes away once their phone has used it.
 * @param {PhonePicture[] | undefined} old Unknown after a reload. @param {PhonePicture[]} now */
export function noticePhones(old, now = []) {
  const before = old ?? now.filter(isOwn);
  const fresh = now.filter(
    ({ id, connected }) => !connected && !before.some((old) => old.id === id),
  );
  if (fresh.length) state.dialog = phonesDialog(fresh.every(isOwn) ? isOwn : isAwaited);
}

/** @param {PhonePicture} phone */
export const isAwaited = (phone) => !phone.own && !phone.connected;

/** @param {(phone: PhonePicture) => boolean} wanted */
export const phonesDialog = (wanted) => (/** @type {Picture} */ picture) => {
  const phones = picture.owner?.phones?.filter(wanted) ?? [];
  return (
    phones.length > 0 &&
    dialog(
      { id: "phones", title: say("browser_scan"), wide: phones.length > 1 },
      h("div.columns", {}, phones.map(phoneCode)),
      h("small", {}, say("browser_scan_about")),
    )
  );
};

/** @param {PhonePicture} phone */
function phoneCode({ id, name, own, connected, url, qr }) {
  return h(
    "figure.stack.invitation",
    { key: id },
    h("h3.name", {}, own ? say("browser_own_phone") : nameplate(name)),
    url && h("img.qr", { src: qr, alt: say("browser_qr", { name }) }),
    url && h("small.link", { dir: "ltr" }, url),
    h(
      "p",
      { role: "status" },
      h(
        "span.tag",
        { class: { good: connected } },
        say(connected ? "browser_connected" : "browser_not_connected"),
      ),
    ),
  );
}
