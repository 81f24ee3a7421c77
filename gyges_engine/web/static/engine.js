// @ts-check
// What is known of the server and its engine. Until they answer, the page assumes the usual.

import { during } from "./notices.js";
import { ALL_RULES, splitRules } from "./rule-sets.js";
import { ask } from "./server.js";

export const engine = { name: "Engine", rules: ALL_RULES, levels: true };

/** The server's limits, and whether it has yet to compile. */
export const greeting = ask("hello");

export const engineReady = greeting.then(async ({ compiling }) => {
  const notice = compiling
    ? "The engine is compiling. This happens once, and takes about a minute."
    : "Starting the engine…";
  Object.assign(engine, await during(ask("engine"), notice));
});

/**
 * These rules if the engine plays them, or else the nearest that it does.
 * @param {string} rules
 */
export const playable = (rules) =>
  [rules, splitRules(rules).base].find((name) => engine.rules.includes(name)) ?? engine.rules[0];
