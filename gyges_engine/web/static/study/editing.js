// @ts-check
// Adding moves to a study, and changing its rules.

/** @import { State } from "../table/state.js" */
/** @import { Game, StudyFields } from "../types.js" */
/** @import { TreeNode } from "./tree.js" */

import { ask } from "../server.js";
import { checkMove } from "../table/fetching.js";
import { redraw, select } from "../table/navigation.js";
import { stepsOf } from "./study.js";

/**
 * Play a move on the board. One that is new starts a variation, or lengthens the line.
 * @param {State} state
 * @param {string} text
 * @param {number} [seen]
 */
export async function play(state, text, seen) {
  await select(state, graft(state, await checkMove(state, text)), seen);
}

/**
 * Add the side line to the study.
 * @param {State} state
 */
export function keepLine(state) {
  if (!state.isBusy) return select(state, graft(state, state.game).path()[state.ply]);
}

/**
 * Add what a game has beyond the selected node, and return its last move. A game keeps its length
 * and its result: what is tried after its end goes into a variation, which repeats the last move.
 * An engine's line is never part of a game, whether that has ended or not.
 * @param {State} state
 * @param {Game} game
 */
function graft({ study, node, sideLine }, game) {
  const { tree } = study;
  const steps = stepsOf(game).slice(node.ply);
  /** @param {TreeNode} last */
  const closes = (last) => last.ending || (sideLine && study.isGame && last === tree.end);
  let last = node;
  while (steps.length) {
    last = (closes(last) && last.twin) || last;
    const known = last.child(steps[0].move);
    if (!known) break;
    last = known;
    steps.shift();
  }
  if (!steps.length) return last;
  return study.edit(node, () => {
    const { parent, move, written } = last;
    if (parent && closes(last)) last = study.add(parent, { move, written });
    for (const step of steps) last = study.add(last, step);
    if (sideLine && last === tree.end) last.ending = null;
    return last;
  });
}

/**
 * A study under other rules, less the chosen bounces that those forbid. It throws if they forbid a
 * move, unless that is in a variation and `setAside` lets the variation become a comment.
 * @type {(work: StudyFields, rules: string, setAside: boolean) => Promise<StudyFields>}
 */
export const refit = (work, rules, setAside) => ask("fit study", { ...work, rules, setAside });

/**
 * @param {State} state
 * @param {string} rules
 */
export async function changeRules(state, rules, setAside = false) {
  const { study, node } = state;
  if (rules === study.rules) return;
  state.set({ pending: true });
  try {
    const fields = await refit(study.work(), rules, setAside);
    if (study.tree.root.children.length || study.isStored)
      study.edit(node, () => study.take(fields));
    else study.take(fields);
  } catch (refusal) {
    redraw(state);
    throw refusal;
  }
  await select(state, study.tree.nearest(node));
}
