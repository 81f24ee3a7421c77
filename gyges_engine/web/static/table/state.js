// @ts-check
// The one state of the view that is open. Everything changes it through `set`, and each part of
// the page watches the fields that it draws.

/** @import { Arrow, Label, Mark } from "../board/board.js" */
/** @import { Hand } from "../board/mover.js" */
/** @import { Child } from "../dom.js" */
/** @import { Game, Line, Side } from "../types.js" */

import { Study } from "../study/study.js";

/**
 * @typedef {object} TableView
 * @property {HTMLElement} element
 * @property {() => void} onShow Called for each position shown, and for each change of the study.
 * @property {(text: string, seen?: number) => unknown} [onMove] It must end by setting `game`, or
 *   throw. `seen` counts the steps shown already. A view without it takes no moves.
 * @property {() => boolean} [mayMove] Whether a person may move now. By default, always.
 * @property {() => boolean} [mayArrange] Whether a set-up is offered on the board. By default, yes.
 * @property {() => string | undefined} [undoneMove] The move that was once played from here.
 */

/**
 * How a game is judged. With `takeBack`, a side that has no defence has lost. With `anyRules`, the
 * moves may fit any rule set. With `salvage`, the game stops before an illegal move.
 * @typedef {{takeBack?: boolean, anyRules?: boolean, salvage?: boolean}} Manner
 */

/** @typedef {"calm" | "busy" | "good" | "warn" | "bad"} Tone */

/** What a new position puts an end to. */
const AFRESH = {
  awaited: null,
  pending: false,
  seen: undefined,
  arrows: [],
  marks: [],
  labels: [],
  hand: null,
};

export class State {
  /** The moves in the list. A view that shows a plain game has a study that is never stored. */
  study = new Study({ start: "startpos", rules: "classic", tags: {}, nodes: [{ id: 0 }] });
  /** The move that is selected, or the one that `sideLine` starts from. */
  node = this.study.tree.root;
  /** @type {string[] | null} Moves that are being tried on the board, and are not in the study. */
  sideLine = null;

  /** @type {Game} The line on the board. Setting it draws the position afresh. */
  game = { start: "", rules: "", moves: [], frames: [], outcome: null, fits: [], fault: null };
  ply = 0;
  /** @type {number | undefined} If set, the last move is animated from this step on. */
  seen;
  /** @type {Promise<unknown>} Resolves when no piece is moving. */
  motion = Promise.resolve();

  /** @type {Line | null} The line that will replace `game`. The board takes no move meanwhile. */
  awaited = null;
  /** A change is on its way. Until it is shown, nothing else may be changed or selected. */
  pending = false;

  /** The name under which the tab remembers `bottom`, and an unconfirmed set-up. */
  seat = "";
  /** @type {Side} The side nearest to the viewer. */
  bottom = "south";
  /** @type {Partial<Record<Side, {name?: string, detail?: string | false}>>} */
  players = {};
  /** @type {Arrow[]} */
  arrows = [];
  /** @type {Mark[]} */
  marks = [];
  /** @type {Label[]} */
  labels = [];
  /** @type {Hand | null} The move that the person has begun on the board. */
  hand = null;
  /** @type {{tone: Tone, title: string, text?: string, extras?: Child}} */
  status = { tone: "busy", title: "Setting the table…" };

  /** @type {[(keyof State)[], () => unknown][]} */
  #watchers = [];

  /**
   * @param {TableView} view
   * @param {Manner} manner
   */
  constructor(view, manner = {}) {
    this.view = view;
    this.manner = manner;
  }

  /**
   * Change some fields. Naming a field calls its watchers even if its value is the same, so a
   * study that was changed in place is shown by `set({ study })`.
   * @param {Partial<State>} config
   */
  set(config) {
    const changes = config.game ? { ...AFRESH, ...config } : config;
    Object.assign(this, changes);
    for (const [names, watcher] of this.#watchers)
      if (names.some((name) => name in changes)) watcher();
  }

  /**
   * @param {(keyof State)[]} names
   * @param {() => unknown} watcher
   */
  watch(names, watcher) {
    this.#watchers.push([names, watcher]);
  }

  /**
   * Resolves when a field is next set.
   * @param {keyof State} name
   */
  next(name) {
    return new Promise((resolve) => this.watch([name], () => resolve(undefined)));
  }

  /**
   * Act as soon as the board is not busy, unless the view is left first.
   * @param {() => unknown} action
   */
  async whenIdle(action) {
    while (this.isBusy) await this.next("awaited");
    if (this.isOpen) await action();
  }

  /** A view that was left may still be storing a move, but starts nothing new. */
  get isOpen() {
    return this.view.element.isConnected;
  }

  get isSet() {
    return this.game.frames.length > 0;
  }

  /** Whether the board may be about to change. */
  get isBusy() {
    return !this.isSet || this.pending || this.awaited !== null;
  }

  get frame() {
    return this.game.frames[this.ply];
  }

  get atEnd() {
    return this.ply === this.game.moves.length;
  }

  /** The moves of `sideLine` that are on the board. */
  get sideMoves() {
    return this.sideLine?.slice(0, this.ply - this.node.ply) ?? [];
  }

  /**
   * The line on the board up to a ply, and then with more moves.
   * @param {string[]} more
   * @returns {Line}
   */
  line(ply = Infinity, ...more) {
    const { start, rules, moves } = this.game;
    return { start, rules, moves: [...moves.slice(0, ply), ...more] };
  }
}
