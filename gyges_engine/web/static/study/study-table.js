// @ts-check
// A study on a board. The table holds the line through one node, and the list shows the whole tree.
// Analyse, Review and clicking a game in are three views of it.

/** @import { Child } from "../dom.js" */
/** @import { Manner, TableView } from "../parts/table.js" */
/** @import { Game, Line, NodeFields } from "../types.js" */
/** @import { TreeNode } from "./tree.js" */

import { actions, button, primary, tool } from "../controls.js";
import { html } from "../dom.js";
import { gameLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { importGame } from "../parts/importer.js";
import { showSaved } from "../parts/saved-games.js";
import { share } from "../parts/share.js";
import { Table } from "../parts/table.js";
import { ask } from "../server.js";
import { EditBar } from "./edit-bar.js";
import { openStudy, studyLink, visitNew } from "./opening.js";
import { Study } from "./study.js";

export class StudyTable extends Table {
  study = new Study({ start: "startpos", rules: "classic", tags: {}, nodes: [{ id: 0 }] });
  /** The node on the board, or the one that an engine's line starts from. */
  node = this.study.tree.root;
  /** @type {string[] | null} An engine's line that is being stepped through. It is not stored. */
  sideLine = null;

  #name;
  #listed = -1;
  #keepsAddress = false;
  /** `node` has changed, and the server has yet to describe its line. */
  #selecting = false;
  #turns = Promise.resolve();
  #waitingTurns = 0;
  /** @type {EditBar} */
  #editBar = new EditBar(this);
  /** The tools that every view of a study has. */
  tools = {
    import: tool("Import", "open", () => this.offerImport()),
    share: tool("Share", "share", () => this.share()),
    games: tool("Games", "list", () =>
      showSaved((kind, key) => kind === "study" && key === this.study.key && this.startAfresh()),
    ),
    new: tool("New", "plus", () => this.startAfresh()),
  };

  /**
   * @param {TableView} view
   * @param {"analyse" | "report" | "review"} name The view's name in an address.
   * @param {Manner} [manner]
   */
  constructor(view, name, manner) {
    super(view, manner);
    this.#name = name;
    this.seat("study");
  }

  /** @param {Parameters<Table["layout"]>[0]} parts */
  layout(parts) {
    return super.layout({ ...parts, under: this.#editBar.element });
  }

  /**
   * @param {URLSearchParams} fields
   * @param {Line} usual For an address that names no game.
   */
  open(fields, usual) {
    this.say("busy", "Setting the table…");
    return this.inTurn(async () => {
      const { study, node, faulty } = await openStudy(fields, usual);
      if (!this.isOpen) return;
      this.study = study;
      study.onCopy = () => this.#showAddress();
      this.#keepsAddress = faulty;
      await this.select(node);
      this.#keepsAddress = false;
    });
  }

  /**
   * Run an action after those before it, so that it applies to the node that they lead to.
   * @param {() => unknown} action
   */
  inTurn(action) {
    const busy = (/** @type {number} */ step) => {
      this.#waitingTurns += step;
      this.list.element.ariaBusy = String(this.#waitingTurns > 0);
    };
    busy(1);
    const turn = this.#turns.then(async () => void (await action())).finally(() => busy(-1));
    this.#turns = turn.catch(() => {});
    return turn.then();
  }

  /** Take over what another tab has stored. */
  catchUp() {
    return this.inTurn(async () => {
      if ((await this.study.catchUp()) !== "changed") return;
      const { tree } = this.study;
      const kept = this.node.line().slice(0, this.node.ply + 1);
      const same = kept.findLast(({ id, move }) => tree.get(id)?.move === move);
      await this.select(tree.get(same?.id) ?? tree.root);
    });
  }

  /**
   * Put a node on the board. With `seen`, its move is animated.
   * @param {TreeNode} node
   * @param {number} [seen]
   */
  async select(node, seen) {
    // The address changes first, so that a reload at any moment finds a change that was just made.
    this.node = node;
    this.#showAddress();
    const line = this.study.line(node.line());
    this.#selecting = true;
    try {
      const game = this.holds(line) ? this.game : await this.fetch(line);
      this.sideLine = null;
      if (game) this.display(game, node.ply, seen);
    } finally {
      this.#selecting = false;
    }
  }

  /**
   * Step through an engine's moves from a node, without adding them to the study.
   * @param {TreeNode} from
   * @param {string[]} moves
   * @param {number} count How many of them to put on the board.
   */
  explore(from, moves, count) {
    return this.inTurn(async () => {
      const line = this.study.line(from.line().slice(0, from.ply + 1));
      const game = await this.fetch({ ...line, moves: [...line.moves, ...moves] });
      if (!game) return;
      this.node = from;
      this.sideLine = moves;
      this.#showAddress();
      this.display(game, from.ply + count, 0);
    });
  }

  /** The moves of the engine's line that are on the board. */
  get sideMoves() {
    return this.sideLine?.slice(0, this.ply - this.node.ply) ?? [];
  }

  /** @param {number} plies */
  step(plies) {
    return this.inTurn(() => {
      const ply = Math.max(this.ply + plies, 0);
      if (this.sideLine && ply > this.node.ply) return this.goTo(ply);
      const line = this.node.line();
      const node = line[Math.min(ply, line.length - 1)];
      return this.select(node, node.parent === this.node ? 0 : undefined);
    });
  }

  /** @param {number} id */
  pick(id) {
    return this.inTurn(() => {
      const node = this.study.tree.get(id);
      return node && this.select(node, node.parent === this.node ? 0 : undefined);
    });
  }

  /**
   * Play a move on the board. One that is new starts a variation, or lengthens the line.
   * @param {string} text
   * @param {number} [seen]
   */
  play(text, seen) {
    return this.inTurn(async () => this.#graft(await this.checkMove(text), seen));
  }

  /**
   * The game on the board, and then this move.
   * @param {string} text
   */
  checkMove(text) {
    return this.check(this.line(this.ply, text));
  }

  /**
   * Add what a game has beyond the current node, and show its last move.
   * @param {Game} game
   * @param {number} [seen]
   */
  #graft(game, seen, shownPly = game.moves.length) {
    const { study } = this;
    let parent = this.node;
    const steps = stepsOf(game).slice(parent.ply);
    while (steps.length) {
      parent = twinOf(parent) ?? parent;
      const known = parent.children.find(({ move }) => move === steps[0].move);
      if (!known) break;
      parent = known;
      steps.shift();
    }
    /** @type {(node: TreeNode, step: Omit<NodeFields, "id">) => TreeNode} */
    const add = (node, step) => study.add(node, step);
    const last = steps.length
      ? study.edit(this.node, () => steps.reduce(add, this.#besideTheEnd(parent)))
      : parent;
    return this.select(last.line()[shownPly], seen);
  }

  /**
   * A finished game keeps its length: what is tried after its end goes into a variation, which
   * repeats the last move.
   * @param {TreeNode} node
   */
  #besideTheEnd(node) {
    const { parent, move, written, ending } = node;
    return ending && parent ? this.study.add(parent, { move, written }) : node;
  }

  /** @param {string} rules */
  async changeRules(rules) {
    const { study } = this;
    if (rules === study.rules) return;
    await ask("check study", { ...study.fields(), rules });
    const change = () => study.setRules(rules);
    if (study.tree.root.children.length || study.isStored) study.edit(this.node, change);
    else change();
    await this.select(this.node);
  }

  /** Show a change to the study that leaves the board, and a move under way on it, as they are. */
  refresh() {
    this.#showAddress();
    if (!this.isOpen || this.#selecting) return;
    this.listMoves();
    this.view.onShow();
  }

  listMoves() {
    const { study, node } = this;
    if (this.#listed !== study.version)
      this.list.draw(study.tree, this.game.frames[0].turn, study.verdicts);
    this.#listed = study.version;
    this.list.select(node.id);
    this.#editBar.update();
    this.setPlayers({ south: study.tags.White, north: study.tags.Black });
  }

  /** The lines under a view's status: the node's comment, and the ways to go on from it. */
  notes() {
    const { node } = this;
    if (this.sideLine) return this.#sideLineControls(this.sideLine);
    const fork = node.branches()[0]?.parent;
    /** @param {TreeNode} child */
    const chip = ({ id, move }) => html("button.chip", { onclick: () => this.pick(id) }, move);
    return [
      node.comment && html("blockquote", node.comment),
      (fork || node.children.length > 1) &&
        html(
          "div.row.chips",
          node.children.length > 1 && node.children.map(chip),
          fork &&
            html("button.chip", { onclick: () => this.pick(fork.id) }, "Back to the main line"),
        ),
    ];
  }

  /**
   * Buttons that each put a line on the board as far as their move.
   * @param {TreeNode} from
   * @param {string[]} moves
   * @param {number} [current] How many of the moves are on the board.
   */
  lineChips(from, moves, current) {
    return moves.map((move, index) =>
      html(
        "button.chip",
        {
          "aria-current": index + 1 === current && "step",
          onclick: () => this.explore(from, moves, index + 1),
        },
        move,
      ),
    );
  }

  /**
   * @param {string[]} moves
   * @returns {Child}
   */
  #sideLineControls(moves) {
    const keep = () => this.inTurn(() => this.#graft(this.game, undefined, this.ply));
    return [
      html("div.row.chips", this.lineChips(this.node, moves, this.sideMoves.length)),
      actions(
        primary("Keep the line", keep, "K"),
        button("Leave it", () => this.pick(this.node.id), { key: "L" }),
      ),
    ];
  }

  /** A stored study's address names its key, and that of any other holds its moves. */
  #link(view = this.#name, node = this.node) {
    const { study } = this;
    if (study.isStored) return studyLink(view, study, node);
    return gameLink(view, study.line(study.tree.root.line()), node.ply);
  }

  #showAddress() {
    if (this.isOpen && !this.#keepsAddress) showAddress(this.#link());
  }

  /**
   * Show the same study in another view.
   * @param {"analyse" | "report" | "review"} view
   * @param {TreeNode} [node]
   */
  openIn(view, node) {
    return this.inTurn(() => visit(this.#link(view, node), history.state));
  }

  offerImport() {
    const view = this.#name === "analyse" ? "analyse" : "report";
    importGame(view, (fields) => visitNew(view, fields));
  }

  /** @param {string} [warning] */
  share(warning) {
    share(this, this.study.fields(), warning);
  }

  /** A stored study stays among the games. */
  startAfresh() {
    const view = this.#name === "analyse" ? "analyse" : "review";
    if (this.study.isStored && this.#name !== "report") announce("Your studies are under Games.");
    visit(gameLink(view, { start: "startpos", rules: this.study.rules, moves: [] }));
  }
}

/**
 * The variation that repeats a finished game's last move, if there is one.
 * @param {TreeNode} node
 */
const twinOf = ({ parent, move, ending }) =>
  ending && parent?.children.find((each) => each.move === move && !each.ending);

/**
 * A game's moves, ready to become nodes.
 * @param {Game} game
 */
export function stepsOf({ moves, frames, outcome }) {
  return moves.map((written, index) => ({
    move: frames[index + 1].move,
    written,
    ending: index === moves.length - 1 ? outcome : null,
  }));
}
