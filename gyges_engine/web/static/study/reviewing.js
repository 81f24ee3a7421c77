// @ts-check
// Having a study's main line reviewed. The verdicts are stored with it, so a review goes on where
// it was left.

/** @import { Line, Verdict } from "../types.js" */
/** @import { Study } from "./study.js" */

import { search } from "../server.js";

/** The seconds for a move in a review's last pass. */
export const SECONDS = { usual: 2.5, deep: 12.5 };

/**
 * A verdict from PGN does not say how long it took, and may have taken hours.
 * @param {Verdict | undefined} verdict
 */
export const secondsOf = (verdict) => (verdict ? (verdict.seconds ?? SECONDS.usual) : 0);

/** @param {Verdict | undefined} verdict */
export const isSettled = (verdict) => verdict?.isProven || secondsOf(verdict) >= SECONDS.usual;

/** @param {Study} study */
export function verdictsOf({ tree, verdicts }) {
  const [, ...nodes] = tree.root.line();
  return nodes.map(({ id }) => verdicts.get(id));
}

/**
 * Whether a review has work to do. Rows that disagree were made for another main line.
 * @param {Study} study
 * @param {number} seconds
 */
export function isDue(study, seconds) {
  return verdictsOf(study).some((verdict, index, all) => {
    const next = all[index + 1]?.before;
    const disagrees =
      verdict?.seconds && next && Math.abs(verdict.score.chance - next.chance) > 1e-6;
    return secondsOf(verdict) < seconds || disagrees;
  });
}

/**
 * Refine the verdicts, and store them as they change. Another search ends this one.
 * @param {Study} study
 * @param {number} seconds
 * @param {() => unknown} onChange
 */
export function review(study, seconds, onChange) {
  const nodes = study.tree.root.line();
  const verdicts = verdictsOf(study).map(
    (verdict) => verdict && { text: verdict.text, seconds: secondsOf(verdict) },
  );
  const question = { ...study.line(nodes), ending: study.tree.ending, verdicts, seconds };
  return search(
    "review",
    question,
    (/** @type {{rows: {ply: number, verdict: Verdict}[]}} */ { rows }) => {
      study.judge(rows.map(({ ply, verdict }) => [nodes[ply], verdict]));
      onChange();
    },
  );
}

/**
 * Judge the last move of a line, which is tried in place of an error.
 * @type {(line: Line, error: string, verdict: Verdict) => Promise<Verdict & {holds: boolean}>}
 */
export const retry = (line, error, { text }) =>
  search("retry", { ...line, error, verdict: { text }, seconds: SECONDS.usual });

/**
 * How much of a review is done, from 0 to 1.
 * @type {(study: Study, seconds: number) => number}
 */
export function progressOf(study, seconds) {
  const shares = verdictsOf(study).map((verdict) => Math.min(secondsOf(verdict) / seconds, 1));
  return shares.reduce((sum, share) => sum + share, 0) / (shares.length || 1);
}
