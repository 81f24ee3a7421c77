// @ts-check
// The engine's verdicts on moves, in signs and words.

/** @import { BookMove, Side, Verdict } from "../types.js" */

import { capital, counted, html } from "../dom.js";
import { isSettled } from "../study/reviewing.js";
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
  lost: "the game was already lost",
};

/**
 * What stands behind an error in the list of moves.
 * @param {Verdict | undefined} verdict
 */
export function sign(verdict) {
  if (!verdict?.isError) return null;
  const { judgement, lostTheGame } = verdict;
  const unsettled = !isSettled(verdict);
  const notes = [judgement, lostTheGame && "lost the game", unsettled && "not settled"];
  return html("i", {
    class: unsettled ? "unsettled" : lostTheGame && "losing",
    "data-kind": judgement,
    "data-sign": ERRORS[judgement].sign,
    title: notes.filter(Boolean).join(", "),
  });
}

/** @type {(move: string, verdict: Verdict) => string} */
export function title(move, { judgement, lostTheGame }) {
  if (lostTheGame) return `${move} lost the game`;
  return `${move}: ${TITLES[judgement] ?? judgement}`;
}

/**
 * What a move has led to, and how hard that is to see.
 * @param {Verdict} verdict
 */
export function consequence(verdict) {
  const { book, bookBest, proven, difficulty, judgement, lostTheGame } = verdict;
  const sentences = [
    lostTheGame && `${capital(judgement)}.`, // The title has no room for it on a phone.
    proven ? `Proven: ${proven}.` : outlook(verdict),
    difficulty?.sentence,
    book && bookBest && bookOpinion(book, bookBest),
  ];
  return sentences.filter(Boolean).join(" ");
}

/** @param {Verdict} verdict */
function outlook({ score, before, isError, allowsWin }) {
  if (!score.winner) {
    const change = isError && before ? `goes from ${percent(before.chance)} to` : "is";
    return `South's winning chance ${change} ${percent(score.chance)}.`;
  }
  if (isError && allowsWin) return `It lets ${capital(score.winner)} win.`;
  return `${capital(score.winner)} ${score.plies === 1 ? "has won" : "has a forced win"}.`;
}

/** @type {(played: BookMove, best: BookMove) => string} */
function bookOpinion({ tier, nodes }, best) {
  const depth = new Intl.NumberFormat("en-GB", { notation: "compact", compactDisplay: "long" });
  const checked = nodes ? `, checked to ${depth.format(nodes)} positions` : "";
  const better = best.tier === tier ? "" : ` It prefers ${best.move} (${best.tier}).`;
  return `The book's verdict is “${tier}”${checked}.${better}`;
}

/**
 * A side's errors, counted by kind.
 * @param {Side} side
 * @param {(Verdict | undefined)[]} verdicts On that side's moves.
 */
export function tally(side, verdicts) {
  const counts = Object.entries(ERRORS).flatMap(([kind, { plural }]) => {
    const count = verdicts.filter((verdict) => verdict?.judgement === kind).length;
    return count ? [html("span", { "data-kind": kind }, counted(count, kind, plural))] : [];
  });
  const none = verdicts.every(isSettled) ? "no errors" : "no errors so far";
  return html("p", html("b", capital(side)), counts.length ? counts : html("span", none));
}
