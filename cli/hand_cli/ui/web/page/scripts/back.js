// The browser's Back button closes a dialog or a replay, in place of leaving the game's page.

import { find } from "./dom.js";
import { send } from "./link.js";
import { state } from "./state.js";

const isReplaying = () => Boolean(state.picture?.replay || state.picture?.table?.exercise);

export function offerWayBack() {
  const canGoBack = isReplaying() || state.dialog || state.picture?.league;
  if (canGoBack && !history.state?.inside) history.pushState({ inside: true }, "");
}

addEventListener("popstate", () => {
  const dialog = find("dialog");
  if (dialog) dialog.dispatchEvent(new Event("cancel", { cancelable: true }));
  else if (isReplaying()) send({ do: "back" });
});
