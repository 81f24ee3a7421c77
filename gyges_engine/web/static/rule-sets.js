// @ts-check
// The names of the rules: a rule set, and then any options, as in "modern+no-replacement".

import { menu } from "./controls.js";
import { capital, html } from "./dom.js";

export const RULE_SETS = ["classic", "modern", "helios"];
export const OPTIONS = ["no-replacement", "two-rows"];

const OPTION_SETS = [[], [OPTIONS[0]], [OPTIONS[1]], OPTIONS];

/** @type {(base: string, options: string[]) => string} */
export const joinRules = (base, options) =>
  [base, ...OPTIONS.filter((option) => options.includes(option))].join("+");

/** @param {string} rules */
export function splitRules(rules) {
  const [base, ...options] = rules.split("+");
  return { base, options };
}

export const ALL_RULES = RULE_SETS.flatMap((base) =>
  OPTION_SETS.map((options) => joinRules(base, options)),
);

/**
 * As in "Modern, no replacement".
 * @param {string} rules
 */
export const rulesText = (rules) => capital(rules.replaceAll("+", ", ").replaceAll("-", " "));

/**
 * A menu of every rule set with every choice of options.
 * @param {(rules: string) => unknown} onPick
 * @param {string} [neither] The label of a first entry, which picks none.
 */
export function rulesMenu(onPick, neither) {
  const options = ALL_RULES.map((value) => html("option", { value }, rulesText(value)));
  return menu("Rules", onPick, neither && html("option", { value: "" }, neither), options);
}
