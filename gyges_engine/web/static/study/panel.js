// @ts-check
// What Analyse, Review and clicking a game in have in common beside the board.

/** @import { Child } from "../dom.js" */
/** @import { State } from "../table/state.js" */
/** @import { StudyView } from "./opening.js" */
/** @import { TreeNode } from "./tree.js" */

import { actions, button, primary, tool } from "../controls.js";
import { html, same } from "../dom.js";
import { gameLink, visit } from "../link.js";
import { announce } from "../notices.js";
import { importGame } from "../parts/importer.js";
import { showSaved } from "../parts/saved-games.js";
import { share } from "../parts/share.js";
import { passTag, repetitionTag } from "../parts/tags.js";
import { layout } from "../table/layout.js";
import { explore, pick } from "../table/navigation.js";
import { editBar } from "./edit-bar.js";
import { keepLine } from "./editing.js";
import { visitNew } from "./opening.js";

/**
 * The view's own tools come before those that every study has. `warning` is shown in Share.
 * @param {State} state
 * @param {StudyView} view
 * @param {Parameters<typeof layout>[1] & {warning?: () => string | undefined}} parts
 */
export function studyLayout(state, view, { warning, ...parts }) {
  /** A stored study stays among the games. */
  function startAfresh() {
    const { isStored, rules } = state.study;
    if (isStored && view !== "report") announce("Your studies are under Games.");
    visit(gameLink(view === "analyse" ? view : "review", { start: "startpos", rules, moves: [] }));
  }
  const tools = [
    parts.tools,
    tool("Import", "open", () => offerImport(view)),
    tool("Share", "share", () => share(state, state.study.fields(), warning?.())),
    tool("Games", "list", () =>
      showSaved((kind, key) => kind === "study" && key === state.study.key && startAfresh()),
    ),
    tool("New", "plus", startAfresh),
  ];
  state.watch(["game", "study"], () => {
    const { White, Black } = state.study.tags;
    state.set({ players: { south: { name: White }, north: { name: Black } } });
  });
  return layout(state, { ...parts, tools, under: editBar(state, view === "review") });
}

/** @param {StudyView} from */
export function offerImport(from) {
  const view = from === "analyse" ? from : "report";
  importGame(view, (fields) => visitNew(view, fields));
}

/**
 * The lines under a view's status: the node's comment, and the ways to go on from it.
 * @param {State} state
 * @returns {Child}
 */
export function notes(state) {
  const { node, sideLine } = state;
  if (sideLine)
    return [
      html(
        "div.row.chips",
        lineChips(state, node, sideLine, state.sideMoves.length, sideMarks(state)),
      ),
      actions(
        primary("Keep the line", () => keepLine(state), "K"),
        button("Leave it", () => pick(state, node.id), { key: "L" }),
      ),
    ];
  /** @type {(to: TreeNode, label: string) => HTMLElement} */
  const chip = ({ id }, label) => html("button.chip", { onclick: () => pick(state, id) }, label);
  const fork = node.branches()[0]?.parent;
  const chips = node.children.length > 1 ? node.children.map((each) => chip(each, each.move)) : [];
  if (fork) chips.push(chip(fork, "Back to the main line"));
  return [
    node.comment && html("blockquote", node.comment),
    chips.length && html("div.row.chips", chips),
  ];
}

/**
 * The passes of the line that is being tried, and whether it goes round in a circle.
 * @param {State} state
 */
function sideMarks({ game, node }) {
  const frames = game.frames.slice(node.ply);
  const passes = frames
    .slice(1)
    .flatMap(({ cells }, index) => (same(cells, frames[index].cells) ? index : []));
  const positions = frames.map(({ position }) => position);
  const last = positions.pop() ?? "";
  return {
    passes,
    repeats: positions.includes(last) || game.outcome?.termination === "repetition",
  };
}

/**
 * Buttons that each put a line on the board as far as their move.
 * @param {State} state
 * @param {TreeNode} from
 * @param {string[]} moves
 * @param {number} [current] How many of the moves are on the board.
 * @param {{passes?: number[], repeats?: boolean}} marks
 */
export function lineChips(state, from, moves, current, { passes = [], repeats = false } = {}) {
  return moves.map((move, index) =>
    html(
      "button.chip",
      {
        "aria-current": index + 1 === current && "step",
        onclick: () => state.pending || explore(state, from, moves, index + 1),
      },
      move,
      passes.includes(index) && passTag(),
      repeats && index === moves.length - 1 && repetitionTag(),
    ),
  );
}
