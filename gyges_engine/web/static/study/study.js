// @ts-check
// A study: a tree of moves with its names and its review. Every change is stored at once, and all
// but the engine's verdicts can be undone.

/** @import { NodeFields, StudyFields, Verdict } from "../types.js" */
/** @import { TreeNode } from "./tree.js" */

import { announce } from "../notices.js";
import { thisTab } from "../preferences.js";
import { isConnected, reasonOf } from "../server.js";
import { Stored } from "../stored.js";
import { Tree } from "./tree.js";

const UNDO_STEPS = 200;

/**
 * A study as it was, and the node that was on the board.
 * @typedef {{fields: StudyFields, verdicts: Map<number, Verdict>, at: number}} Snapshot
 */

/** @typedef {{fields: StudyFields, known: Stored["known"]}} Draft */

/** @type {Map<string, Study>} Those that this page has had open, with their undo history. */
const opened = new Map();

addEventListener("beforeunload", (event) => {
  if ([...opened.values()].some((study) => study.atRisk)) event.preventDefault();
});

export class Study {
  start = "";
  rules = "";
  /** @type {Record<string, string>} */
  tags = {};
  tree = new Tree([{ id: 0 }]);
  /** @type {Map<number, Verdict>} By the id of their node. */
  verdicts = new Map();
  /** Counts the changes, so that a view can tell when to draw again. */
  version = 0;
  /** Called when the study gets another key. */
  onCopy = () => {};

  #stored;
  /** No id is used twice, so a verdict that outlives its node finds it again after an undo. */
  #lastId = 0;
  /** @type {Snapshot[]} */
  #past = [];
  /** @type {Snapshot[]} */
  #future = [];
  /** @type {unknown} */
  #burst = null;
  #unsaved = false;
  #saving = false;

  /**
   * It is not stored until it is changed, or `save` is called.
   * @param {StudyFields} fields
   */
  constructor(fields, stored = new Stored("study")) {
    this.#stored = stored;
    this.#take(fields);
  }

  /**
   * The stored study of that key, or null. Changes that a reload cut off are sent again.
   * @param {string} key
   */
  static async open(key) {
    const known = opened.get(key);
    if (known) return (await known.catchUp()) === "deleted" ? null : known;
    const draft = thisTab.recall(`unsaved.${key}`, /** @type {Draft | null} */ (null));
    const stored = new Stored("study", key, draft?.known);
    const fields = draft?.fields ?? (await stored.fetch());
    if (!fields) return null;
    const study = new Study(fields, stored);
    opened.set(key, study);
    if (draft) study.save();
    else stored.adopt(fields.revision);
    return study;
  }

  get key() {
    return this.#stored.key;
  }

  get isStored() {
    return this.#stored.exists;
  }

  /** Whether closing the tab now would lose a change. */
  get atRisk() {
    return this.#saving ? !isConnected() : this.#unsaved;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** @returns {StudyFields} */
  fields() {
    const { start, rules, tags, tree, verdicts } = this;
    const nodes = tree.walk().map((node) => ({ ...node.fields(), verdict: verdicts.get(node.id) }));
    return { start, rules, tags, nodes };
  }

  /**
   * The moves that lead to the last of these nodes, as the server wants them.
   * @param {TreeNode[]} nodes From the root on.
   */
  line(nodes) {
    const moves = nodes.slice(1).map(({ written }) => written);
    return { start: this.start, rules: this.rules, moves };
  }

  /**
   * Add a move after a node. Call it within `edit`.
   * @param {TreeNode} parent
   * @param {Omit<NodeFields, "id">} fields
   */
  add(parent, fields) {
    return this.tree.add({ ...fields, id: ++this.#lastId, parent: parent.id });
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

  /**
   * Verdicts hold only under the rules that they were made by. Call it within `edit`.
   * @param {string} rules
   */
  setRules(rules) {
    if (rules !== this.rules) this.verdicts = new Map();
    this.rules = rules;
  }

  /**
   * @param {TreeNode} node
   * @param {Verdict} verdict
   */
  judge(node, verdict) {
    this.verdicts.set(node.id, verdict);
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

  /**
   * Take over what another tab has stored, unless this one has changes of its own.
   * @returns {Promise<"same" | "changed" | "deleted">}
   */
  async catchUp() {
    const { version } = this;
    if (!this.isStored || this.#unsaved || this.#saving) return "same";
    const fields = await this.#stored.fetch();
    if (version !== this.version || fields?.revision === this.#stored.known.revision) return "same";
    if (!fields) return "deleted";
    this.#stored.adopt(fields.revision);
    this.#take(fields);
    this.#past = [];
    this.#future = [];
    this.#burst = null;
    return "changed";
  }

  /** One save is under way at a time. Until the last is confirmed, the tab keeps a draft. */
  async save() {
    this.version++;
    this.#unsaved = true;
    opened.set(this.key, this);
    if (this.#saving) return this.#keepDraft(this.fields());
    this.#saving = true;
    try {
      while (this.#unsaved) await this.#send();
      thisTab.remember(`unsaved.${this.key}`, null);
    } catch (refusal) {
      this.#unsaved = true;
      announce(`The last change is kept only in this tab: ${reasonOf(refusal)}`, "trouble");
    } finally {
      this.#saving = false;
    }
  }

  async #send() {
    const fields = this.fields();
    this.#unsaved = false;
    const saved = this.#stored.save(fields);
    this.#keepDraft(fields);
    const answer = await saved;
    if (answer === "saved") return;
    thisTab.remember(`unsaved.${this.key}`, null);
    opened.delete(this.key);
    this.#stored = new Stored("study");
    opened.set(this.key, this);
    announce(`This study was ${answer} in another tab, so yours is saved as a copy.`);
    const copied = this.#send();
    this.onCopy();
    await copied;
  }

  /** @param {StudyFields} fields */
  #keepDraft(fields) {
    thisTab.remember(`unsaved.${this.key}`, { fields, known: this.#stored.known });
  }

  /** @param {StudyFields} fields */
  #take({ start, rules, tags, nodes }) {
    Object.assign(this, { start, rules, tags, tree: new Tree(nodes), verdicts: new Map() });
    for (const { id, verdict } of nodes) {
      this.#lastId = Math.max(this.#lastId, id);
      if (verdict) this.verdicts.set(id, verdict);
    }
    this.version++;
  }

  /** @param {TreeNode} at */
  #snapshot(at) {
    return { fields: this.fields(), verdicts: this.verdicts, at: at.id };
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
    this.#take(snapshot.fields);
    this.verdicts = snapshot.verdicts;
    this.#burst = null;
    this.save();
    return this.tree.get(snapshot.at) ?? this.tree.root;
  }
}
