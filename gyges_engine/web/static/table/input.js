// @ts-check
// Moves by hand and by keyboard. A move is taken only from a position that is on the screen, and
// the tab keeps it until it has been played, so that neither a reload nor a change of view loses it.

/** @import { Board } from "../board/board.js" */
/** @import { Line } from "../types.js" */
/** @import { State } from "./state.js" */

import { Arranger } from "../board/arranger.js";
import { Mover } from "../board/mover.js";
import { html, same } from "../dom.js";
import { announce, during } from "../notices.js";
import { thisTab } from "../preferences.js";
import { legalMoves } from "./fetching.js";
import { explore, redraw } from "./navigation.js";

/** @typedef {{line: Line, sideMoves: string[], text: string}} Unplayed */

/** @type {Promise<void> | null} */
let moveUnderWay = null;

addEventListener("beforeunload", (event) => {
  if (moveUnderWay) event.preventDefault();
});

/** A view waits for this before it opens, because the view before it may still be storing a move. */
export const lastMovePlayed = () => moveUnderWay;

/** @param {State} state */
const takesMoves = ({ view, isBusy, atEnd, game }) =>
  !isBusy && view.onMove && (view.mayMove?.() ?? true) && !(atEnd && game.outcome);

/**
 * Hand a person's move to the view.
 * @param {State} state
 * @param {string} text
 * @param {number} [seen]
 */
export async function makeMove(state, text, seen) {
  if (!takesMoves(state)) return;
  const name = `unplayed.${location.hash}`;
  thisTab.remember(name, { line: state.line(state.node.ply), sideMoves: state.sideMoves, text });
  state.set({ pending: true });
  const shown = state.next("game").then(() => {
    thisTab.remember(name, null);
    moveUnderWay = null;
  });
  moveUnderWay = during(shown, `Waiting to play ${text}…`);
  try {
    await state.view.onMove?.(text, seen);
  } catch (refusal) {
    redraw(state);
    throw refusal;
  }
}

/**
 * Play the move that a reload has cut off at this address.
 * @param {State} state
 * @param {string} address
 */
export async function resumeMove(state, address) {
  const name = `unplayed.${address}`;
  const unplayed = thisTab.recall(name, /** @type {Unplayed | null} */ (null));
  thisTab.remember(name, null);
  if (!unplayed || !same(unplayed.line, state.line(state.ply))) return;
  if (unplayed.sideMoves.length) await explore(state, state.node, unplayed.sideMoves);
  await makeMove(state, unplayed.text, 0);
}

/**
 * Give the board the tool that suits each position.
 * @param {State} state
 * @param {Board} board
 */
export function takeGestures(state, board) {
  /** The name of a draft that rearranges the game's own set-up. It ends with its position. */
  let passing = "";
  /** @type {(text: string, seen?: number) => unknown} */
  const onMove = (text, seen) => makeMove(state, text, seen);
  /** @param {State["hand"]} hand */
  const onHand = (hand) => (hand || state.hand) && state.set({ hand });

  /** The card begins with the game's own set-up, and what is changed on it outlives a reload. */
  function arranger() {
    const { frame, game, ply, seat, view } = state;
    const setup = game.frames[ply + 1]?.move ?? view.undoneMove?.();
    const name = ["setup", seat, frame.turn, frame.setupSquares.length, setup].join(".");
    passing = setup ? name : "";
    return new Arranger(board, frame, {
      setup: thisTab.recall(name, setup),
      onChange: (arranged) => thisTab.remember(name, arranged),
      onReady: (text) => {
        thisTab.remember(name, null);
        onMove(text);
      },
    });
  }

  state.watch(["awaited", "pending"], () => {
    if (passing) thisTab.remember(passing, null);
    passing = "";
    if (!state.isOpen || !takesMoves(state)) board.use(null);
    else if (!state.frame.inSetup)
      board.use(new Mover(board, state.frame.cells, onMove, legalMoves(state), onHand));
    else board.use(state.view.mayArrange?.() === false ? null : arranger());
  });
}

/**
 * The field in which a move is typed.
 * @param {State} state
 */
export function moveField(state) {
  /** @param {KeyboardEvent} event */
  async function onkeydown({ key }) {
    const text = field.value.trim();
    if (key === "Escape") field.blur();
    if (key !== "Enter" || !text) return;
    if (!takesMoves(state)) return announce(whyNoMove(state), "trouble");
    field.value = "";
    try {
      await makeMove(state, text, 0);
    } catch (refusal) {
      field.value ||= text;
      field.select();
      throw refusal;
    }
  }
  /** @type {HTMLInputElement} */
  const field = html("input.typed", {
    type: "text",
    placeholder: "Type a move",
    "aria-label": "Type a move",
    "aria-keyshortcuts": "M",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    onkeydown,
  });
  return field;
}

/** @param {State} state */
function whyNoMove({ isBusy, atEnd, game }) {
  if (!isBusy && !atEnd) return "You are looking back. Go to the latest move first.";
  return game.outcome ? "The game is over." : "No move can be made just now.";
}
