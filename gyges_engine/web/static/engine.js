// What is known of the server and its engine. Until they answer, the page assumes the usual.

import { during } from "./notices.js";
import { ask } from "./server.js";

export const RULE_SETS = ["classic", "modern", "helios"];

export const engine = { name: "Engine", rules: RULE_SETS, levels: true };

/** The server's limits, and whether it has yet to compile. */
export const greeting = ask("hello");

export const engineReady = greeting.then(async ({ compiling }) => {
  const notice = compiling
    ? "The engine is compiling. This happens once, and takes about a minute."
    : "Starting the engine…";
  Object.assign(engine, await during(ask("engine"), notice));
});

/** These rules if the engine plays them, or else some that it does. */
export const playable = (rules) => (engine.rules.includes(rules) ? rules : engine.rules[0]);
