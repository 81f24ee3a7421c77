// @ts-check
// The server's verdicts on moves, in signs and words.

/** @import { Side, Verdict } from "../types.js" */

import { capital, counted, html } from "../dom.js";
import { percent } from "./wording.js";

/** @type {Record<string, {sign: string, plural: string, tone: "warn" | "bad"}>} */
export const ERRORS = {
  inaccuracy: { sign: "?!", plural: "inaccuracies", tone: "warn" },
  mistake: { sign: "?", plural: "mistakes", tone: "warn" },
  blunder: { sign: "??", plural: "blunders", tone: "bad" },
  "missed win": { sign: "✕", plural: "missed wins", tone: "bad" },
};

/** @type {Record<string, string>} */
const TITLES = {
  "set-up": "a set-up",
  best: "the best move",
  good: "a good move",
  lost: "nothing would have held",
};

/** @param {Verdict | undefined} verdict An error has a sign in the move list. */
export function sign(verdict) {
  if (!verdict?.isError) return null;
  const kind = verdict.judgement;
  return html("i", { "data-kind": kind, "data-sign": ERRORS[kind].sign, title: kind });
}

/** @type {(move: string, verdict: Verdict) => string} */
export const title = (move, { judgement }) => `${move}: ${TITLES[judgement] ?? judgement}`;

/**
 * What a move has led to.
 * @param {Verdict} verdict
 */
export function consequence({ score, isError, allowsWin, book, bookBest, proven }) {
  const proof = proven && `Proven: ${proven}.`;
  if (book && bookBest) {
    const best =
      book.rank > 1 ? ` Its best is ${bookBest.move}, with ${percent(bookBest.chance)}.` : "";
    const rank = `The book ranks it ${book.rank} of ${book.of}`;
    if (proof) return `${proof} ${rank}.${best}`;
    return `${rank}, and gives South ${percent(book.chance)}.${best}`;
  }
  if (proof) return proof;
  if (!score.winner) return `South's winning chance is ${percent(score.chance)}.`;
  if (isError && allowsWin) return `It lets ${capital(score.winner)} win.`;
  return `${capital(score.winner)} ${score.plies === 1 ? "has won" : "has a forced win"}.`;
}

/**
 * A side's errors, counted by kind.
 * @param {Side} side
 * @param {Verdict[]} verdicts On that side's moves.
 */
export function tally(side, verdicts) {
  const counts = Object.entries(ERRORS).flatMap(([kind, { plural }]) => {
    const count = verdicts.filter(({ judgement }) => judgement === kind).length;
    return count ? [html("span", { "data-kind": kind }, counted(count, kind, plural))] : [];
  });
  const errors = counts.length ? counts : html("span", "no errors");
  return html("p", html("b", capital(side)), errors);
}
