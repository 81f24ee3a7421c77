// Results and scores in words.

import { opponent } from "../board/geometry.js";
import { capital } from "../dom.js";

/** The title and the text for a game's end. */
export function ending({ winner, termination }) {
  const loser = winner && capital(opponent(winner));
  const reasons = {
    goal: `A piece has reached ${loser}'s goal.`,
    "no defence": `${loser} has no move that stops the win.`,
    resignation: `${loser} resigned.`,
    repetition: "The same position has come up three times.",
    "no move": "The player to move has no move.",
  };
  return [winner ? `${capital(winner)} wins` : "Draw", reasons[termination]];
}

export const percent = (chance) => `${Math.round(chance * 100)}%`;

/** A score of the server's, which is South's, as "+0.41" or "N in 3". */
export function scoreText({ cp, winner, plies }) {
  if (winner) return `${winner[0].toUpperCase()} in ${plies}`;
  return `${cp < 0 ? "−" : "+"}${Math.abs(cp / 100).toFixed(2)}`;
}

export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

export const fitting = (fits) => `It fits the ${listed(fits)} rules.`;
