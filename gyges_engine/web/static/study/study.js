// @ts-check
// A study: a tree of moves with its names and its review. Every change is stored at once, and all
// but the engine's verdicts can be undone.

/** @import { Conflict } from "../stored.js" */
/** @import { Ending, Game, NodeFields, StudyFields, Verdict } from "../types.js" */
/** @import { TreeNode } from "./tree.js" */

import { same } from "../dom.js";
import { reasonOf } from "../server.js";
import { Stored } from "../stored.js";
import { changeBetween } from "./merging.js";
import { Tree } from "./tree.js";

const UNDO_STEPS = 200;

/**
 * A study as it was, and the node that was on the board.
 * @typedef {{work: StudyFields, verdicts: Map<number, Verdict>, at: number}} Snapshot
 */

/** @type {Map<string, Study>} Those that this page has had open, with their undo history. */
const opened = new Map();
let versions = 0;

export class Study {
  start = "";
  rules = "";
  /** @type {Record<string, string>} */
  tags = {};
  tree = new Tree([{ id: 0 }]);
  /** @type {Map<number, Verdict>} By the id of their node. */
  verdicts = new Map();
  /** It is new after each change, so that a view can tell when to draw again. */
  version = 0;
  /** Called when the study gets another key, or verdicts from another tab. */
  onNews = () => {};

  #stored;
  #lastId = 0;
  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Snapshot[]} */
  #future = [];
  /** @type {unknown} */
  #burst = null;

  /**
   * It is not stored until it is changed, or `save` is called.
   * @param {StudyFields} fields
   */
  constructor(fields, stored = new Stored("study")) {
    this.#stored = stored;
    stored.onConflict = (conflict) => this.#settle(conflict);
    this.take(fields);
  }

  /**
   * A game without variations. Each node's id is its ply.
   * @param {Game} game
   * @param {Ending | null} ending
   * @param {Record<string, string>} tags
   * @param {string} [key]
   */
  static of(game, ending, tags = {}, key) {
    const steps = [{}, ...stepsOf(game)];
    const nodes = steps.map((step, id) => ({ ...step, id, parent: id - 1, ending: null }));
    Object.assign(nodes[nodes.length - 1], { ending });
    return new Study({ ...game, tags, nodes }, new Stored("study", key));
  }

  /**
   * The stored study of that key, or null.
   * @param {string} key
   */
  static async open(key) {
    const known = opened.get(key);
    if (known) return (await known.catchUp()) === "deleted" ? null : known;
    const stored = await Stored.open("study", key);
    if (stored) opened.set(key, new Study(stored.content, stored));
    return opened.get(key) ?? null;
  }

  get key() {
    return this.#stored.key;
  }

  get isStored() {
    return Boolean(this.#stored.content);
  }

  /** A study with neither a result nor a player's name is analysis, and no game. */
  get isGame() {
    return Boolean(this.tree.ending || this.tags.White || this.tags.Black);
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @returns {StudyFields} What people have put into it, which is all but the verdicts. */
  work() {
    const { start, rules, tags, tree } = this;
    return { start, rules, tags, nodes: tree.walk().map((node) => node.fields()) };
  }

  /** @returns {StudyFields} */
  fields() {
    const work = this.work();
    for (const node of work.nodes) node.verdict = this.verdicts.get(node.id);
    return work;
  }

  /**
   * The moves that lead to the last of these nodes.
   * @param {TreeNode[]} nodes From the root on.
   */
  line(nodes) {
    const moves = nodes.slice(1).map(({ written }) => written);
    return { start: this.start, rules: this.rules, moves };
  }

  /**
   * Add a move after a node. Its id comes from the clock, so that no other tab gives it to another
   * move, and a verdict finds its node again after an undo. Call it within `edit`.
   * @param {TreeNode} parent
   * @param {Omit<NodeFields, "id">} fields
   */
  add(parent, fields) {
    this.#lastId = Math.max(this.#lastId + 1, Date.now());
    return this.tree.add({ ...fields, id: this.#lastId, parent: parent.id });
  }

  /**
   * Replace everything. Verdicts hold only under the rules that they were made by. Call it within
   * `edit`.
   * @param {StudyFields} fields
   */
  take({ start, rules, tags, nodes }) {
    if (rules !== this.rules) this.verdicts = new Map();
    Object.assign(this, { start, rules, tags, tree: new Tree(nodes) });
    for (const { id } of nodes) this.#lastId = Math.max(this.#lastId, id);
    this.#takeVerdicts(nodes);
  }

  /**
   * Make a change, as one step for undo.
   * @template T
   * @param {TreeNode} at The node on the board.
   * @param {() => T} change
   * @param {unknown} [burst] Changes in a row that share this, such as keystrokes, are one step.
   */
  edit(at, change, burst = null) {
    if (burst === null || burst !== this.#burst)
      this.#past = [...this.#past.slice(1 - UNDO_STEPS), this.#snapshot(at)];
    this.#future = [];
    this.#burst = burst;
    const outcome = change();
    this.save();
    return outcome;
  }

  /** @param {[TreeNode, Verdict][]} verdicts */
  judge(verdicts) {
    for (const [node, verdict] of verdicts) this.verdicts.set(node.id, verdict);
    this.save();
  }

  /**
   * Returns the node to show.
   * @param {TreeNode} at
   */
  undo(at) {
    return this.#travel(this.#past, this.#future, at);
  }

  /** @param {TreeNode} at */
  redo(at) {
    return this.#travel(this.#future, this.#past, at);
  }

  save() {
    this.version = ++versions;
    opened.set(this.key, this);
    return this.#stored.save(this.fields());
  }

  /**
   * Take over what another tab has stored, unless this one has changes of its own. Undo and Redo
   * then keep the other tab's change, or else Undo first takes it back.
   * @param {() => boolean} mayChange Asked at the last moment.
   * @returns {Promise<"same" | Conflict>} New verdicts alone are no change.
   */
  async catchUp(mayChange = () => true) {
    const theirs = await this.#stored.news();
    if (!theirs) return theirs === null ? "deleted" : "same";
    const [before, after] = [this.#snapshot(this.tree.root), workIn(theirs)];
    if (same(before.work, after)) {
      this.#join(theirs);
      return "same";
    }
    if (!mayChange()) return "same";
    const carry = changeBetween(before.work, after);
    if (carry) for (const each of [...this.#past, ...this.#future]) each.work = carry(each.work);
    else [this.#past, this.#future] = [this.canUndo ? [...this.#past, before] : [], []];
    this.#burst = null;
    this.#stored.adopt(theirs);
    this.take(theirs);
    return "changed";
  }

  /**
   * Only two people's changes call for a copy. Verdicts are joined, or can be made again.
   * @param {Conflict} conflict
   */
  async #settle(conflict) {
    const stored = this.#stored;
    const theirs = await stored.fetch().catch((refusal) => void reasonOf(refusal));
    const [base, mine] = [stored.saved && workIn(stored.saved), this.work()];
    if (theirs && [base, mine].some((work) => same(work, workIn(theirs)))) {
      this.#join(theirs);
      this.save();
      return true;
    }
    if (same(base, mine)) return false;
    opened.delete(this.key);
    this.#stored = Object.assign(stored.copy(conflict), { onConflict: stored.onConflict });
    opened.set(this.key, this);
    this.onNews();
    return false;
  }

  /** @param {StudyFields} theirs It has nothing new but verdicts. */
  #join(theirs) {
    this.#stored.adopt(theirs);
    if (theirs.rules === this.rules) this.#takeVerdicts(theirs.nodes);
    this.onNews();
  }

  /** @param {NodeFields[]} nodes Of two verdicts on a move, that of the longer search stays. */
  #takeVerdicts(nodes) {
    for (const { id, verdict } of nodes) {
      const own = this.verdicts.get(id);
      if (verdict && (!own || (verdict.seconds ?? 0) > (own.seconds ?? 0)))
        this.verdicts.set(id, verdict);
    }
    this.version = ++versions;
  }

  /** @param {TreeNode} at */
  #snapshot(at) {
    return { work: this.work(), verdicts: this.verdicts, at: at.id };
  }

  /**
   * @param {Snapshot[]} from
   * @param {Snapshot[]} to
   * @param {TreeNode} at
   */
  #travel(from, to, at) {
    const snapshot = from.pop();
    if (!snapshot) return at;
    to.push(this.#snapshot(at));
    this.take(snapshot.work);
    this.verdicts = snapshot.verdicts;
    this.#burst = null;
    this.save();
    return this.tree.get(snapshot.at) ?? this.tree.root;
  }
}

/** @param {StudyFields} fields */
const workIn = (fields) => new Study(fields).work();

/**
 * A game's moves, ready to become nodes.
 * @param {Game} game
 * @returns {Omit<NodeFields, "id">[]}
 */
export function stepsOf({ moves, frames, outcome }) {
  return moves.map((written, index) => ({
    move: frames[index + 1].move,
    written,
    isPass: same(frames[index].cells, frames[index + 1].cells),
    ending: index === moves.length - 1 ? outcome : null,
  }));
}
