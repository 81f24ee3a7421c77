// @ts-check
// Which position is on the board. The list follows at once, and the board when its line is known.

/** @import { TreeNode } from "../study/tree.js" */
/** @import { Ending, Game, Line, Side } from "../types.js" */
/** @import { State } from "./state.js" */

import { same } from "../dom.js";
import { thisTab } from "../preferences.js";
import { Study } from "../study/study.js";
import { fetchNext } from "./fetching.js";

/**
 * Show a game that has no variations. With `seen`, the move to that ply is animated.
 * @param {State} state
 * @param {Game} game
 * @param {{ply?: number, seen?: number, ending?: Ending | null}} how
 */
export function showGame(state, game, { ply = Infinity, seen, ending } = {}) {
  const study = Study.of(game, ending ?? game.outcome);
  const node = study.tree.at(ply);
  state.set({ study, node, game, ply: node.ply, seen });
}

/**
 * Show a line at its end, unless a later one is asked for.
 * @param {State} state
 * @param {Line} line
 * @param {{seen?: number, ending?: Ending | null, salvage?: boolean}} how
 */
export async function loadGame(state, line, { salvage, ...how } = {}) {
  state.set({ pending: true });
  const game = await fetchNext(state, line, { salvage });
  if (game) showGame(state, game, how);
}

/**
 * Draw the position afresh, and let the view add to it.
 * @param {State} state
 */
export const redraw = (state) => state.set({ game: state.game });

/**
 * Put a node of the study on the board. With `seen`, its move is animated.
 * @param {State} state
 * @param {TreeNode} node
 * @param {number} [seen]
 */
export async function select(state, node, seen) {
  const line = state.study.line(node.line());
  state.set({ node, sideLine: null, awaited: line });
  const game = same(line, state.line()) ? state.game : await fetchNext(state, line);
  if (game) state.set({ game, ply: node.ply, seen });
}

/**
 * Go to a move that the person has chosen, by its id.
 * @param {State} state
 * @param {number} id
 */
export function pick(state, id) {
  const node = state.study.tree.get(id);
  if (node && !state.pending)
    return select(state, node, node.parent === state.node ? 0 : undefined);
}

/**
 * @param {State} state
 * @param {number} plies
 */
export function step(state, plies) {
  const { game, node, sideLine } = state;
  const wanted = Math.max((sideLine ? state.ply : node.ply) + plies, 0);
  const line = node.line();
  if (!sideLine || wanted <= node.ply)
    return pick(state, line[Math.min(wanted, line.length - 1)].id);
  const ply = Math.min(wanted, game.moves.length);
  if (!state.pending) state.set({ game, ply, seen: ply === state.ply + 1 ? 0 : undefined });
}

/**
 * Put moves on the board from a node on, without adding them to the study.
 * @param {State} state
 * @param {TreeNode} node
 * @param {string[]} sideLine
 * @param {number} count How many of the moves are made.
 */
export async function explore(state, node, sideLine, count = sideLine.length, seen = 0) {
  const line = state.study.line(node.path());
  const game = await fetchNext(state, { ...line, moves: [...line.moves, ...sideLine] });
  if (game) state.set({ node, sideLine, game, ply: node.ply + count, seen });
}

/**
 * Turn the board as it last was under this name, in this tab.
 * @param {State} state
 * @param {string} seat
 * @param {Side} usual
 */
export function takeSeat(state, seat, usual = "south") {
  state.set({ seat, bottom: thisTab.recall(`seat.${seat}`, usual) });
}

/** @param {State} state */
export function flip(state) {
  state.set({ bottom: state.bottom === "south" ? "north" : "south" });
  if (state.seat) thisTab.remember(`seat.${state.seat}`, state.bottom);
}
