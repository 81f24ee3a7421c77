// @ts-check
// Draws the state: the board, and beside it the status, the moves and the view's own parts.

/** @import { Child } from "../dom.js" */
/** @import { Side } from "../types.js" */
/** @import { State } from "./state.js" */

import { Board } from "../board/board.js";
import { iconButton } from "../controls.js";
import { capital, html } from "../dom.js";
import { MoveList } from "../parts/move-list.js";
import { moveField, takeGestures } from "./input.js";
import { flip, pick, step } from "./navigation.js";
import { statusBox } from "./status.js";

/**
 * @param {State} state
 * @param {{gauge?: Child, above?: Child, under?: Child, tools: Child}} parts
 */
export function layout(state, { gauge, above, under, tools }) {
  const board = boardOf(state);
  const panel = html(
    "section.panel.card",
    statusBox(state, board.surface),
    above,
    listOf(state),
    under,
    html("div.foot", html("div.steps", moveField(state), stepsOf(state)), html("div.tools", tools)),
  );
  const controls = html("fieldset", { disabled: true }, panel);
  const stage = html("div.stage", board.element, gauge);
  const element = html("div.table", { "aria-busy": "true" }, stage, controls);
  state.watch(["awaited", "pending"], () => {
    element.ariaBusy = String(state.isBusy);
    controls.disabled = !state.isSet;
  });
  state.watch(["game", "study"], () => state.isOpen && !state.isBusy && state.view.onShow());
  return element;
}

/** @param {State} state */
function boardOf(state) {
  const board = new Board();
  board.turnTo(state.bottom);
  state.watch(["bottom"], () => board.turnTo(state.bottom));
  state.watch(["game"], () => {
    const { frame } = state;
    board.use(null);
    board.show(frame);
    board.speak(frame.move ? `Played ${frame.move}` : "");
  });
  state.watch(["arrows"], () => board.point(state.arrows));
  state.watch(["marks"], () => board.mark(state.marks));
  state.watch(["labels"], () => board.label(state.labels));
  takeGestures(state, board);
  state.watch(["game"], () => {
    const { frame, seen } = state;
    if (seen !== undefined && frame.route) board.animate(frame.route, seen);
    state.motion = board.settled();
  });
  state.watch(["game", "players"], () => state.isSet && namePlayers(state, board));
  return board;
}

/**
 * A side with no name goes by its own.
 * @param {State} state
 * @param {Board} board
 */
function namePlayers({ players, frame, atEnd, game, node, sideLine }, board) {
  /** @param {Side} side */
  const player = (side) => {
    const name = players[side]?.name || capital(side);
    const detail = [name !== capital(side) && capital(side), players[side]?.detail];
    return { name, detail: detail.filter(Boolean).join(" · ") };
  };
  const isOver = atEnd && (game.outcome || (node.parent && node.ending && !sideLine));
  board.setPlayers({ south: player("south"), north: player("north") }, isOver ? null : frame.turn);
}

/** @param {State} state */
function listOf(state) {
  const list = new MoveList((id) => pick(state, id));
  let drawn = 0;
  state.watch(["game", "study", "node"], () => {
    const { study, game, node } = state;
    if (!state.isSet) return;
    if (drawn !== study.version) list.draw(study.tree, game.frames[0].turn, study.verdicts);
    drawn = study.version;
    list.select(node.id);
  });
  return list.element;
}

/** @param {State} state */
function stepsOf(state) {
  const steps = [
    iconButton("First position", "first", () => step(state, -Infinity), "Home"),
    iconButton("Back", "back", () => step(state, -1), "ArrowLeft"),
    iconButton("Forward", "forward", () => step(state, 1), "ArrowRight"),
    iconButton("Last position", "last", () => step(state, Infinity), "End"),
  ];
  state.watch(["game"], () => {
    for (const [index, each] of steps.entries())
      each.disabled = index < 2 ? state.ply === 0 : state.atEnd;
  });
  return [steps, iconButton("Flip the board", "flip", () => flip(state), "F")];
}
