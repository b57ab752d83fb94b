// Choosing a table's variant, size and house rules. The node says what can be chosen.

import { button, checkbox, dialog, field, radios, select } from "./controls.js";
import { h } from "./dom.js";
import { preferences } from "./preferences.js";
import { update } from "./state.js";
import { canSay, say } from "./words.js";

/** The words for the form's title and for its button. */
const PURPOSES = {
  solo: ["label_solo", "browser_solo_go"],
  host: ["label_host", "label_host_go"],
  rules: ["browser_rules", "label_rules_go"],
};

/** What one click on "Play against bots" starts, and what the form edits. */
export const setup = { ...preferences.setup };

/**
 * @param {"solo" | "host" | "rules"} purpose
 * @param {Choices} choices
 * @param {Setup} [from]
 */
export function editSetup(purpose, choices, from) {
  Object.assign(setup, from);
  update({ dialog: () => setupDialog(purpose, choices) });
}

/** The variant and every house rule that changes it, explained. @param {Setup} setup */
export function rulesInForce({ variant, rounds, hints, house }) {
  const length = rounds ? say("rules_rounds", { count: rounds }) : say("rules_no_limit");
  return h(
    "div.stack",
    {},
    h(
      "p",
      {},
      h("b", {}, `${say(`variant_${variant}`)} · ${length}`),
      h("small", {}, say(`variant_${variant}_about`)),
    ),
    Object.entries(house).map(([key, value]) =>
      h(
        "p",
        {},
        `${say(`house_${key}`)}: `,
        h("b", {}, valueName(value)),
        h("small", {}, say(`house_${key}_about`)),
      ),
    ),
    !hints && h("p", {}, say("hints_turned_off")),
  );
}

/** @param {"solo" | "host" | "rules"} purpose @param {Choices} choices */
function setupDialog(purpose, choices) {
  const [title, go] = PURPOSES[purpose];
  const usual = choices.variants[setup.variant];
  const footer = button(say(go), { do: purpose, setup }, { look: "primary" });
  /** @type {[string, import("./dom.js").Child][]} */
  const variants = Object.keys(choices.variants).map((name) => [
    name,
    [say(`variant_${name}`), h("small", {}, say(`variant_${name}_about`))],
  ]);
  const chooseVariant = (/** @type {string} */ variant) => {
    const { seats } = choices.variants[variant];
    change({ variant, rounds: null, seats: seats.includes(setup.seats) ? setup.seats : seats[0] });
  };
  return dialog(
    { id: "setup", title: say(title), wide: true, footer },
    h(
      "div.columns",
      {},
      radios(say("label_variant"), variants, setup.variant, chooseVariant, "variants"),
      h(
        "div.stack",
        {},
        choice(
          "browser_seats",
          usual.seats.map((count) => [count, count]),
          setup.seats,
          (seats) => change({ seats }),
        ),
        purpose === "solo" &&
          choice("browser_level", levels(choices), setup.level, (level) => change({ level })),
        field(
          say("label_rounds"),
          number(setup.rounds ?? usual.rounds, 1, choices.rounds_max, (rounds) =>
            change({ rounds }),
          ),
          usual.rounds ? "" : say("browser_rounds_about"),
        ),
        field(
          say("browser_hints"),
          checkbox(setup.hints, (hints) => change({ hints })),
          say("browser_hints_about"),
        ),
      ),
    ),
    houseRules(choices, usual.house),
  );
}

/** @param {Choices} choices @returns {[string, string][]} */
export const levels = (choices) => choices.levels.map((level) => [level, say(`level_${level}`)]);

/** @param {Choices} choices @param {House} usual */
function houseRules(choices, usual) {
  const presets = Object.entries(choices.presets).map(([name, house]) =>
    button(canSay(`preset_${name}`) ? say(`preset_${name}`) : name, () => change({ house })),
  );
  const fields = Object.entries(choices.house).map(([key, allowed]) => {
    const value = setup.house[key] ?? usual[key];
    const set = (/** @type {HouseValue | null} */ chosen) =>
      change({ house: { ...setup.house, [key]: chosen ?? usual[key] } });
    const control =
      "values" in allowed
        ? select(
            allowed.values.map((each) => [each, valueName(each)]),
            value,
            set,
          )
        : number(value, allowed.low, allowed.high, set);
    return field(say(`house_${key}`), control, say(`house_${key}_about`));
  });
  return h(
    "details",
    {},
    h("summary", {}, say("rules_title_house")),
    h(
      "div.stack",
      {},
      h(
        "div.row.wraps",
        {},
        button(say("browser_usual_rules"), () => change({ house: {} })),
        presets,
      ),
      h("div.columns", {}, fields),
    ),
  );
}

/**
 * @template T
 * @param {string} key
 * @param {[T, string | number][]} options
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
const choice = (key, options, chosen, choose) =>
  h("div.field", {}, h("span", {}, say(key)), radios(say(key), options, chosen, choose));

/** A text field, since a number field throws Arabic-Indic digits away.
 * @param {HouseValue | null} value @param {number} low @param {number} high
 * @param {(value: any) => void} set */
function number(value, low, high, set) {
  const onchange = (/** @type {any} */ event) => set(event.target.value.trim() || null);
  return h("input.number", {
    inputmode: "numeric",
    dir: "ltr",
    value: value ?? "",
    placeholder: `${low}–${high}`,
    onchange,
  });
}

/** @param {HouseValue} value */
const valueName = (value) => (canSay(`value_${value}`) ? say(`value_${value}`) : String(value));

/** @param {Partial<Setup>} changes */
function change(changes) {
  Object.assign(setup, changes);
  update();
}
