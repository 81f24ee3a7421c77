// @ts-check
// The moves of a study. A node's first child continues its line, and the others are variations.

/** @import { Ending, NodeFields } from "../types.js" */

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
    /** @type {Ending | null} The result of the game that ends with this move. */
    this.ending = fields.ending ?? null;
  }

  /** The nodes from the root to this one, and on to the end of its line. */
  line() {
    /** @type {TreeNode[]} */
    const line = [this];
    for (let node = this.parent; node; node = node.parent) line.unshift(node);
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
    const { id, move, written, comment, startingComment, marks, ending } = this;
    return { id, parent: this.parent?.id, move, written, comment, startingComment, marks, ending };
  }
}

export class Tree {
  /** @type {Map<number, TreeNode>} */
  #nodes = new Map();

  /** @param {NodeFields[]} nodes */
  constructor(nodes) {
    this.root = nodes.map((fields) => this.add(fields))[0];
  }

  /** @param {number | null | undefined} id */
  get(id) {
    return this.#nodes.get(id ?? -1);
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
}

/**
 * The nodes of a game without variations. Each one's id is its ply.
 * @param {Pick<import("../types.js").Game, "moves" | "frames">} game
 * @param {Ending | null} ending
 * @returns {NodeFields[]}
 */
export function nodesOf({ moves, frames }, ending) {
  return frames.map(({ move }, ply) => ({
    id: ply,
    parent: ply ? ply - 1 : null,
    move,
    written: moves[ply - 1],
    ending: ply === moves.length ? ending : null,
  }));
}
