// @ts-check
// The dialog that settles who plays, at what level and by which rules.

/** @import { Settings, Side } from "../types.js" */

import { choice, dialog, field, toggle } from "../controls.js";
import { capital, html } from "../dom.js";
import { engine, playable } from "../engine.js";
import { recall, remember } from "../preferences.js";
import { joinRules, OPTIONS, RULE_SETS, splitRules } from "../rule-sets.js";

/** @type {Settings} */
const USUAL = { engineSide: "north", level: 5, seconds: 1, rules: "classic" };
/** @type {[number, string][]} */
const RANKS = [
  [20, "full strength"],
  [15, "very strong"],
  [10, "strong"],
  [5, "casual"],
  [0, "beginner"],
];
/** The side that the person plays, by the engine's side. */
const SIDES = { north: "South", south: "North", "": "Two players" };
/** @type {Record<string, string>} */
const RULES_NOTES = {
  classic: "A move enters no square twice.",
  modern: "A move uses no edge twice.",
  helios: "Like modern, but a move may end on its start.",
  "no-replacement": "A piece that lands on another must bounce.",
  "two-rows": "You set up anywhere on your two nearest rows.",
};
/** Each is a place, its rules, and what is in doubt. */
const PLACES = [
  [
    "The box on sale today",
    "classic+two-rows",
    "The publisher's own pages disagree on using a square twice: if you allow it, pick Modern.",
  ],
  ["An older box, set up on one row", "classic", "For the English rules of 2001, pick Modern."],
  [
    "Board Game Arena",
    "modern",
    "The sources disagree: its help pages contradict each other, and a player reports this.",
  ],
  ["Boardspace", "modern"],
  ["Boardspace, the beginners' game", "modern+no-replacement"],
  ["AbstractPlay", "modern"],
  ["gyges-online", "helios"],
];

/** @returns {Settings} */
export function usualSettings() {
  const settings = { ...USUAL, ...recall("settings", {}) };
  return settings.engineSide ? { ...settings, rules: playable(settings.rules) } : settings;
}

/**
 * @param {(settings: Settings) => void} onStart
 * @param {Partial<Settings>} offered In place of the usual ones.
 */
export function askSettings(onStart, offered = {}) {
  const usual = { ...usualSettings(), ...offered };
  /** @type {[number, string][]} */
  const times = [0.2, 1, 3, 10].map((seconds) => [seconds, `${seconds} s`]);
  /** @type {[string, string][]} */
  const ruleSets = RULE_SETS.map((name) => [name, capital(name)]);
  const level = html("input", { type: "range", min: 0, max: 20, value: usual.level });
  const rank = html("output");
  const note = html("p.quiet.note");
  /** @type {HTMLSelectElement} */
  const place = html(
    "select",
    { oninput: () => place.value && setRules(PLACES[Number(place.value)][1]) },
    html("option", { value: "" }, "Choose, to get its rules"),
    PLACES.map(([name], value) => html("option", { value }, name)),
  );
  const opponent = html(
    "div.stack",
    engine.levels && field(rank, level),
    choice("The engine's longest think", "seconds", times, usual.seconds),
  );
  const form = html(
    "form.stack",
    { method: "dialog", oninput: refresh, onsubmit: start },
    choice("You play", "engineSide", Object.entries(SIDES), usual.engineSide ?? ""),
    opponent,
    field("Where do you play?", place),
    choice("Rules", "rules", ruleSets, "classic"),
    html(
      "div.row",
      OPTIONS.map((name) => toggle(capital(name.replace("-", " ")), false, () => {}, name)),
    ),
    note,
    html("button.primary.pinned", "Start"),
  );

  /** @param {string} name */
  function input(name) {
    return /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  }

  function chosenRules() {
    return joinRules(
      input("rules").value,
      OPTIONS.filter((name) => input(name).checked),
    );
  }

  /** @param {string} rules */
  function setRules(rules) {
    const { base, options } = splitRules(rules);
    input("rules").value = base;
    for (const name of OPTIONS) input(name).checked = options.includes(name);
  }

  function refresh() {
    const wanted = chosenRules();
    const rules = input("engineSide").value ? playable(wanted) : wanted;
    const [, rulesThere, doubt] = (place.value && PLACES[Number(place.value)]) || [];
    setRules(rules);
    if (rules !== rulesThere) place.value = "";
    opponent.hidden = !input("engineSide").value;
    rank.value = `Level ${level.value}: ${RANKS.find(([least]) => level.valueAsNumber >= least)?.[1]}`;
    note.textContent = [
      rules !== wanted && `${engine.name} does not play ${wanted}.`,
      ...rules.split("+").map((name) => RULES_NOTES[name]),
      place.value && doubt,
    ]
      .filter(Boolean)
      .join(" ");
  }

  function start() {
    const settings = {
      engineSide: /** @type {Side | ""} */ (input("engineSide").value) || null,
      level: level.valueAsNumber,
      seconds: Number(input("seconds").value),
      rules: chosenRules(),
    };
    remember("settings", settings);
    onStart(settings);
  }

  setRules(usual.rules);
  refresh();
  dialog("New game", form);
}
