// @ts-check
// What each landing and drop of the piece in hand is worth, as labels for the board.

/** @import { Label } from "../board/board.js" */
/** @import { Hand } from "../board/mover.js" */
/** @import { Score, Side } from "../types.js" */

import { capital } from "../dom.js";
import { percent } from "./wording.js";

/**
 * `score` is South's, and is missing until the move has been searched.
 * @typedef {{score: Score | null, isCareless: boolean, isDraw: boolean, isPass: boolean}} Worth
 */
/**
 * The landings are named as their routes are. One on a piece has the worth of its best drop.
 * @typedef {{landings: Record<string, Worth & {drops: Record<number, Worth>}>, depth: number}} Worths
 */

/** A chance that is this near to a half is shown as level. */
const LEVEL = 0.1;

/**
 * @param {Hand} hand
 * @param {Worths} worths
 * @returns {[number, Worth | undefined][]}
 */
function choices({ stage, route, landings }, worths) {
  if (stage === "landing")
    return [...landings].map(([square, { move }]) => [square, worths.landings[move]]);
  const drops = stage === "dropping" ? route.drops : [];
  return drops.map((square) => [square, worths.landings[route.move]?.drops[square]]);
}

/**
 * @param {Worth} worth
 * @param {number} chance
 * @param {Side} mover
 */
function wording({ score, isCareless, isDraw }, chance, mover) {
  if (isCareless) return { text: "✕", kind: "careless", spoken: "loses at once" };
  if (isDraw) return { text: "draw", kind: "level", spoken: "draws" };
  const kind = chance > 0.5 + LEVEL ? "ahead" : chance < 0.5 - LEVEL ? "behind" : "level";
  if (!score?.winner)
    return { text: percent(chance), kind, spoken: `${percent(chance)} for ${capital(mover)}` };
  const text = chance ? "wins" : "loses";
  return { text, kind, spoken: score.plies === 1 ? text : `${text} within ${score.plies} plies` };
}

/**
 * The chances are the mover's, and the best of them is framed.
 * @param {Hand} hand
 * @param {Worths} worths
 * @param {Side} mover
 * @returns {Label[]}
 */
export function labelsFor(hand, worths, mover) {
  const known = choices(hand, worths).flatMap(([square, worth]) => {
    if (!worth?.score) return [];
    const { chance = 0.5 } = worth.score;
    return { square, worth, chance: mover === "south" ? chance : 1 - chance };
  });
  const best = Math.max(...known.map(({ chance }) => chance));
  return known.flatMap(({ square, worth, chance }) => {
    const label = { square, ...wording(worth, chance, mover) };
    if (chance === best && chance > 0) label.kind += " best";
    const pass = { square, text: "pass", kind: "pass", spoken: "a pass" };
    return worth.isPass ? [label, pass] : label;
  });
}
