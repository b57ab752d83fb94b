// Fails if the page uses anything that iOS 15.4 or Chrome 100 lacks, by MDN's data. It goes by
// names, so a name counts only if everything that bears it is too new.

import { readdirSync, readFileSync } from "node:fs";
import data from "@mdn/browser-compat-data" with { type: "json" };

const OLDEST = { safari_ios: 15.4, chrome_android: 100 };
const PAGE = process.argv[2] ?? "cli/hand_cli/ui/web/page";

/** Used only where the page does well without them. */
const OPTIONAL = [
  ...["dvh", "text-wrap", "user-select", "resize", "overscroll-behavior", "forced-color-adjust"],
  ...["wakeLock", "vibrate", "trustedTypes"],
];
const NEW_UNITS = /(?<=\d)(cq(?:[whib]|min|max)|[dsl]v[wh]|r?lh)\b/g;

function isOld(feature) {
  return Object.entries(OLDEST).every(([browser, oldest]) =>
    [feature.__compat.support[browser]].flat().some((support) => {
      const since = Number.parseFloat(String(support?.version_added).replace("≤", ""));
      const isGone = support?.version_removed && !support.partial_implementation;
      return since <= oldest && !(support.prefix || support.flags || isGone);
    }),
  );
}

/** The names, among these groups' members, that nothing old enough has. */
function tooNew(groups) {
  const features = groups.flatMap(Object.entries).filter(([, feature]) => feature.__compat);
  const named = ([name]) => name.replace(/_static$/, "");
  const old = new Set(features.filter(([, feature]) => isOld(feature)).map(named));
  return new Set(features.map(named).filter((name) => !old.has(name)));
}

const { css, api, javascript } = data;
const members = tooNew([...Object.values(api), ...Object.values(javascript.builtins)]);
const CHECKS = {
  scripts: [
    [/\.(\w+)(?:\?\.)?\(/g, members],
    [/\b(?:navigator|document|window)\.(\w+)/g, members],
    [/\bnew (\w+)/g, tooNew([api, javascript.builtins])],
  ],
  styles: [
    [/^\s+([a-z-]+):\s/gm, tooNew([css.properties])],
    [/:([a-z-]+)/g, tooNew([css.selectors])],
    [/@([a-z-]+)/g, tooNew([css["at-rules"]])],
    [/([a-z-]+)\(/g, tooNew([css.types, css.types.color])],
    [NEW_UNITS, { has: () => true }],
  ],
};

const sources = (folder) =>
  readdirSync(`${PAGE}/${folder}`).map((name) => [
    name,
    readFileSync(`${PAGE}/${folder}/${name}`, "utf8"),
  ]);
const all = sources("scripts").join();
const isOurs = (name) => new RegExp(`(function|const) ${name}\\b`).test(all);

for (const [folder, checks] of Object.entries(CHECKS)) {
  for (const [file, text] of sources(folder)) {
    for (const [pattern, names] of checks) {
      for (const [, name] of text.matchAll(pattern)) {
        if (!names.has(name) || OPTIONAL.includes(name)) continue;
        if (folder === "scripts" && isOurs(name)) continue;
        console.error(`${file}: ${name} is too new for iOS 15.4 or Chrome 100`);
        process.exitCode = 1;
      }
    }
  }
}
