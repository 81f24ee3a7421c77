// @ts-check
// Results, marks and scores in words.

/** @import { Ending, Outcome, Score } from "../types.js" */

import { opponent } from "../board/geometry.js";
import { capital } from "../dom.js";
import { splitRules } from "../rule-sets.js";

/** PGN's numbers for the marks that say how good a move is. */
export const MOVE_MARKS = new Map([
  [3, "!!"],
  [1, "!"],
  [5, "!?"],
  [6, "?!"],
  [2, "?"],
  [4, "??"],
]);

const OTHER_MARKS = new Map([
  [7, "□"],
  [10, "="],
  [13, "∞"],
  [14, "+="],
  [15, "=+"],
  [16, "±"],
  [17, "∓"],
  [18, "+−"],
  [19, "−+"],
  [146, "N"],
]);

/** @type {Record<string, string>} */
const RESULTS = { "1-0": "South won", "0-1": "North won", "1/2-1/2": "drawn" };

/** @param {number} mark */
export const markText = (mark) => MOVE_MARKS.get(mark) ?? OTHER_MARKS.get(mark) ?? `$${mark}`;

/** @param {string} result */
export const whoWon = (result) => RESULTS[result] ?? "unfinished";

/** @param {Ending} ending */
export const resultText = ({ result, termination }) =>
  `${result} · ${whoWon(result)}${termination && ` (${termination})`}`;

/**
 * The title and the text for a game's end.
 * @param {Outcome} outcome
 * @returns {[string, string]}
 */
export function ending({ winner, termination }) {
  const loser = winner && capital(opponent(winner));
  /** @type {Record<string, string>} */
  const reasons = {
    goal: `A piece has reached ${loser}'s goal.`,
    "no defence": `${loser} has no move that stops the win.`,
    resignation: `${loser} resigned.`,
    repetition: "The same position has come up three times.",
    "no move": "The player to move has no move.",
  };
  return [winner ? `${capital(winner)} wins` : "Draw", reasons[termination] ?? termination];
}

/** @param {number} chance */
export const percent = (chance) => `${Math.round(chance * 100)}%`;

/**
 * As "+0.41", "≥ +0.41", "N in 3" or "N within 11".
 * @param {Score} score
 */
export function scoreText({ cp = 0, winner, plies, exact, bound }) {
  const value = winner
    ? `${winner[0].toUpperCase()} ${exact ? "in" : "within"} ${plies}`
    : `${cp < 0 ? "−" : "+"}${Math.abs(cp / 100).toFixed(2)}`;
  return bound ? `${bound === "lower" ? "≥" : "≤"} ${value}` : value;
}

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {string[]} fits */
export const fitting = (fits) =>
  `It fits the ${listed(fits.map((rules) => splitRules(rules).base))} rules.`;
