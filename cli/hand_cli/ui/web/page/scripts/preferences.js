// What this browser remembers. It is a cookie because localStorage belongs to one port, and the
// page gets a new port at every launch.

const COOKIE = "hand-p2p=";
const YEAR_SECONDS = 365 * 24 * 60 * 60;

export const preferences = {
  fourColours: false,
  sound: true,
  warnings: true,
  /** @type {unknown} The last setup, which the first release kept here. The node takes it over. */
  setup: null,
  /** A guest's language. The computer's own player has theirs in the node's settings. */
  lang: navigator.language.startsWith("ar") ? "ar" : "en",
};
Object.assign(preferences, remembered());

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  const value = encodeURIComponent(JSON.stringify(Object.assign(preferences, changes)));
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
  document.cookie = `${COOKIE}${value}; max-age=${YEAR_SECONDS}; samesite=strict`;
}

function remembered() {
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(COOKIE));
  try {
    return JSON.parse(decodeURIComponent(cookie?.slice(COOKIE.length) ?? "{}"));
  } catch {
    return {};
  }
}
