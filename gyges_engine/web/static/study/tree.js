// @ts-check
// The moves of a study. A node's first child continues its line, and the others are variations.

/** @import { Ending, NodeFields } from "../types.js" */

/** The terminations that follow from the moves. */
const BY_THE_RULES = ["goal", "repetition", "no move"];

export class TreeNode {
  /** @type {TreeNode[]} */
  children = [];

  /**
   * @param {NodeFields} fields
   * @param {TreeNode | null} parent
   */
  constructor(fields, parent) {
    this.id = fields.id;
    this.parent = parent;
    /** @type {number} */
    this.ply = parent ? parent.ply + 1 : 0;
    this.move = fields.move ?? "";
    this.written = fields.written ?? this.move;
    this.comment = fields.comment ?? "";
    this.startingComment = fields.startingComment ?? "";
    this.marks = fields.marks ?? [];
    this.isPass = Boolean(fields.isPass);
    const { result, termination = "" } = fields.ending ?? {};
    /** @type {Ending | null} Of the game that ends with this move. The root has the stated one. */
    this.ending = result ? { result, termination } : null;
  }

  get scores() {
    return this.move.endsWith("goal");
  }

  /** Whether a record or a person has said that the game ends here, though the rules do not. */
  get hasStatedEnding() {
    return Boolean(this.ending && !this.scores && !BY_THE_RULES.includes(this.ending.termination));
  }

  /** @returns {TreeNode | undefined} The variation that repeats this move, to go on after it. */
  get twin() {
    const { parent, move } = this;
    return parent?.children.find((each) => each !== this && each.move === move && !each.ending);
  }

  /** @param {string | undefined} move */
  child(move) {
    return this.children.find((each) => each.move === move);
  }

  /** The nodes from the root to this one. */
  path() {
    /** @type {TreeNode[]} */
    const path = [this];
    for (let node = this.parent; node; node = node.parent) path.unshift(node);
    return path;
  }

  /** The nodes from the root to this one, and on to the end of its line. */
  line() {
    const line = this.path();
    for (let [node] = this.children; node; [node] = node.children) line.push(node);
    return line;
  }

  /** The first moves of the variations that this node is in, the outermost first. */
  branches() {
    return this.line().filter((node) => node.parent && node.parent.children[0] !== node);
  }

  /** Let the variation that this node is in change places with the line that it branches from. */
  promote() {
    const first = this.branches().at(-1);
    first?.parent?.setChildren([first, ...first.parent.children.filter((each) => each !== first)]);
  }

  makeMain() {
    while (this.branches().length) this.promote();
  }

  /**
   * PGN has no place for a comment before a first child, so that goes behind its move.
   * @param {TreeNode[]} children
   */
  setChildren(children) {
    const [first] = children;
    this.children = children;
    if (!first) return;
    first.comment = `${first.startingComment} ${first.comment}`.trim();
    first.startingComment = "";
  }

  /** @returns {NodeFields} */
  fields() {
    const { id, move, written, comment, startingComment, marks, ending, isPass } = this;
    const parent = this.parent?.id;
    return { id, parent, move, written, comment, startingComment, marks, ending, isPass };
  }
}

export class Tree {
  /** @type {Map<number, TreeNode>} */
  #nodes = new Map();

  /** @param {NodeFields[]} nodes */
  constructor(nodes) {
    this.root = nodes.map((fields) => this.add(fields))[0];
    if (this.end.hasStatedEnding) this.root.ending ??= this.end.ending;
  }

  /** @param {number | null | undefined} id */
  get(id) {
    return this.#nodes.get(id ?? -1);
  }

  /** @param {number} ply The main line's node there, or as near as it comes. */
  at(ply) {
    return this.root.line()[Math.max(ply, 0)] ?? this.end;
  }

  /**
   * This tree's counterpart of a node from another state of it, or else of its nearest ancestor.
   * @param {TreeNode} node
   */
  nearest(node) {
    const kept = node.path().findLast(({ id, move }) => this.get(id)?.move === move);
    return this.get(kept?.id) ?? this.root;
  }

  /**
   * Add a node as its parent's last child.
   * @param {NodeFields} fields
   */
  add(fields) {
    const node = new TreeNode(fields, this.get(fields.parent) ?? null);
    node.parent?.children.push(node);
    this.#nodes.set(node.id, node);
    return node;
  }

  /**
   * Remove a node with all that follows it.
   * @param {TreeNode} node
   */
  remove(node) {
    node.parent?.setChildren(node.parent.children.filter((each) => each !== node));
    for (const { id } of this.walk(node)) this.#nodes.delete(id);
  }

  /** A node and all that follows it, each after its parent and its elder siblings. */
  walk(top = this.root) {
    const found = [];
    const waiting = [top];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      found.push(node);
      waiting.push(...node.children.toReversed());
    }
    return found;
  }

  /** The last node of the main line. */
  get end() {
    return this.root.line().at(-1) ?? this.root;
  }

  /** The game's result. A stated one holds whatever becomes of the moves, unless they decide. */
  get ending() {
    const { end, root } = this;
    return end.ending ?? (end.scores ? null : root.ending);
  }

  set ending(ending) {
    for (const node of this.walk()) if (node.hasStatedEnding) node.ending = null;
    this.root.ending = this.end.ending = ending;
  }
}
