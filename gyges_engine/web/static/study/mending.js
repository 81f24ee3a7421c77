// @ts-check
// Clicking a game in. Each move is the game's, so one in the middle takes the place of the next.

/** @import { State } from "../table/state.js" */
/** @import { NodeFields } from "../types.js" */
/** @import { TreeNode } from "./tree.js" */

import { counted, same } from "../dom.js";
import { announce } from "../notices.js";
import { checkMove, describe } from "../table/fetching.js";
import { select } from "../table/navigation.js";
import { refit } from "./editing.js";
import { Study, stepsOf } from "./study.js";

/**
 * The later moves follow the new one as far as they can, each by whatever route it then has. If
 * some cannot, the old line stays as a variation.
 * @param {State} state
 * @param {string} text
 * @param {number} [seen]
 */
export async function enter(state, text, seen) {
  const { study, node } = state;
  const { start, rules, moves, frames } = await checkMove(state, text);
  const [replaced, ...later] = node.line().slice(node.ply + 1);
  if (replaced && replaced.move === frames.at(-1)?.move) {
    if (replaced.branches().length) study.edit(node, () => replaced.makeMain());
    return select(state, replaced, seen);
  }
  const line = { start, rules, moves: [...moves, ...later.map(({ move }) => move)] };
  const game = await describe(line, { anyRules: true, salvage: true });
  const mended = new Study(study.work());
  const entered = splice(mended, mended.tree.nearest(node), stepsOf(game).slice(node.ply));
  const work = mended.work();
  const fields = game.rules === study.rules ? work : await refit(work, game.rules, true);
  study.edit(node, () => study.take(fields));
  if (game.fault) {
    const lost = line.moves.length - game.moves.length;
    const count = counted(lost, "later move no longer fits", "later moves no longer fit");
    announce(`${count}, and the old line is kept as a variation: ${game.fault}`, "trouble");
  }
  await select(state, study.tree.nearest(entered), seen);
}

/**
 * Make these steps the game's after a node, and return the first. They take over the notes of the
 * line that they replace, which goes if it then holds nothing of its own.
 * @param {Study} study
 * @param {TreeNode} node
 * @param {Omit<NodeFields, "id">[]} steps
 */
function splice(study, node, steps) {
  const { tree } = study;
  const [replaced, ...later] = node.line().slice(node.ply + 1);
  const oldEnd = later.at(-1) ?? replaced ?? node;
  let last = node;
  for (const [index, step] of steps.entries())
    last = last.child(step.move) ?? study.add(last, { ...later[index - 1]?.fields(), ...step });
  const [entered, ...copies] = last.path().slice(node.ply + 1);
  const allFit = copies.length === later.length;
  if (allFit && oldEnd.hasStatedEnding && !last.children.length) last.ending ??= oldEnd.ending;
  if (node.parent) node.ending = null;
  entered.makeMain();
  /** @type {(old: TreeNode, copy?: TreeNode) => boolean} */
  const isCopied = ({ comment, marks, children }, copy) =>
    children.length < 2 &&
    (!comment || comment === copy?.comment) &&
    (!marks.length || same(marks, copy?.marks));
  if (replaced && allFit && isCopied(replaced) && later.every((old, n) => isCopied(old, copies[n])))
    tree.remove(replaced);
  return entered;
}
