// The dialog that settles who plays, at what level and by which rules.

import { choice, dialog, field } from "../controls.js";
import { capital, html } from "../dom.js";
import { RULE_SETS, engine, playable } from "../engine.js";
import { recall, remember } from "../preferences.js";

const USUAL = { engineSide: "north", level: 5, seconds: 1, rules: "classic" };
const RANKS = [
  [20, "full strength"],
  [15, "very strong"],
  [10, "strong"],
  [5, "casual"],
  [0, "beginner"],
];
const RULES_NOTES = {
  classic: "A move enters no square twice.",
  modern: "As on Boardspace and AbstractPlay: a move uses no edge twice.",
  helios: "Like modern, but a move may end on its start.",
};

export function usualSettings() {
  const settings = { ...USUAL, ...recall("settings", {}) };
  return settings.engineSide ? { ...settings, rules: playable(settings.rules) } : settings;
}

/** `fixed` holds settings that are not open to choice. */
export function askSettings(onStart, fixed = {}) {
  const usual = { ...usualSettings(), ...fixed };
  const sides = [
    ["north", "South"],
    ["south", "North"],
    ["", "Two players"],
  ];
  const times = [0.2, 1, 3, 10].map((seconds) => [seconds, `${seconds} s`]);
  const level = html("input", {
    type: "range",
    name: "level",
    min: 0,
    max: 20,
    value: usual.level,
  });
  const rank = html("output");
  const note = html("p.quiet");
  const opponent = html(
    "div.stack",
    {},
    engine.levels && field(rank, level),
    choice("The engine's longest think", "seconds", times, usual.seconds),
  );
  const form = html(
    "form.stack",
    { method: "dialog", oninput: refresh, onsubmit: start },
    choice("You play", "engineSide", sides, usual.engineSide ?? ""),
    opponent,
    choice(
      "Rules",
      "rules",
      RULE_SETS.map((name) => [name, capital(name)]),
      usual.rules,
    ),
    note,
    html("button.primary", {}, "Start"),
  );

  function refresh() {
    const { engineSide, rules } = form.elements;
    opponent.hidden = !engineSide.value;
    for (const radio of rules)
      radio.disabled = Boolean(engineSide.value) && !engine.rules.includes(radio.value);
    if (engineSide.value) rules.value = playable(rules.value);
    rank.value = `Level ${level.value}: ${RANKS.find(([least]) => level.value >= least)[1]}`;
    note.textContent = RULES_NOTES[rules.value];
  }

  function start() {
    const { engineSide, seconds, rules } = form.elements;
    const settings = {
      engineSide: engineSide.value || null,
      level: Number(level.value),
      seconds: Number(seconds.value),
      rules: rules.value,
    };
    remember("settings", settings);
    onStart(settings);
  }

  refresh();
  dialog("New game", form);
}
