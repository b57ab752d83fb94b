// What this browser remembers. It is a cookie because localStorage belongs to one port, and the
// owner's page gets a new port at every launch.

const COOKIE = "hand-p2p=";
const SECRET = "hand-p2p-phone";
const YEAR_SECONDS = 365 * 24 * 60 * 60;

/** @type {(lang: string) => boolean} */
const isSpoken = (lang) => ["ar", "en"].includes(lang);

export const preferences = {
  fourColours: false,
  sound: true,
  warnings: true,
  /** These three are a phone's. Once the owner has chosen, theirs are in the node's settings. */
  name: "",
  signs: /** @type {string | null} */ (null),
  lang: navigator.languages.map((tag) => tag.slice(0, 2)).find(isSpoken) ?? "en",
};
Object.assign(preferences, remembered());

/** @param {Partial<typeof preferences>} changes */
export function prefer(changes) {
  Object.assign(preferences, changes);
  const value = encodeURIComponent(JSON.stringify({ ...remembered(), ...changes }));
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API needs HTTPS.
  document.cookie = `${COOKIE}${value}; max-age=${YEAR_SECONDS}; samesite=strict`;
}

let secret = "";

/** What this phone is known by. It is no cookie, which would be sent to every port of the laptop. */
export function phoneSecret() {
  secret ||= crypto.getRandomValues(new Uint32Array(6)).join("-").padEnd(32, "-");
  try {
    secret = localStorage.getItem(SECRET) ?? secret;
    localStorage.setItem(SECRET, secret);
  } catch {
    // With storage blocked it lasts until a reload, and the seat can then be claimed.
  }
  return secret;
}

function remembered() {
  const cookie = document.cookie.split("; ").find((pair) => pair.startsWith(COOKIE));
  try {
    return JSON.parse(decodeURIComponent(cookie?.slice(COOKIE.length) ?? "{}"));
  } catch {
    return {};
  }
}
