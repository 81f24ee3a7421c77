// @ts-check
// The page knows no rules, so it asks what each line looks like, and where the pieces can go.

/** @import { LegalMoves } from "../board/mover.js" */
/** @import { Game, Line } from "../types.js" */
/** @import { Manner, State } from "./state.js" */

import { ask } from "../server.js";

/** @type {(line: Line, manner?: Manner) => Promise<Game>} */
export const describe = (line, manner) => ask("game", { ...line, ...manner });

/**
 * The line on the board, and then this move. It throws if the move is illegal.
 * @type {(state: State, text: string) => Promise<Game>}
 */
export const checkMove = (state, text) => describe(state.line(state.ply, text), state.manner);

/**
 * Describe the line that is to come on the board. Null if another was wanted meanwhile.
 * @param {State} state
 * @param {Line} line
 * @param {Manner} [manner]
 */
export async function fetchNext(state, line, manner) {
  state.set({ awaited: line });
  try {
    const game = await describe(line, { ...state.manner, ...manner });
    return state.awaited === line ? game : null;
  } catch (refusal) {
    if (state.awaited === line) state.set({ awaited: null, pending: false });
    throw refusal;
  }
}

/**
 * @param {State} state
 * @returns {LegalMoves}
 */
export function legalMoves({ frame, game, manner }) {
  const piece = { position: frame.position, ruleSets: manner.anyRules ? game.fits : [game.rules] };
  return {
    starts: frame.starts,
    landings: ask("landings", piece),
    onward: (start, bounces) => ask("landings", { ...piece, start, bounces }),
  };
}
