// @ts-check
// A game of Play, as it is kept: by the browser until a person has moved, and then in the store.
// Undo erases nothing: it only says how much of the stored game is on the board.

/** @import { Game, Outcome, Settings } from "../types.js" */

import { engine } from "../engine.js";
import { announce } from "../notices.js";
import { recall, remember, thisTab } from "../preferences.js";
import { ask, reasonOf } from "../server.js";
import { Stored } from "../stored.js";
import { usualSettings } from "./new-game.js";

/** The most plies that a new move may replace. If more were undone, it goes into a copy. */
const TWO_TURNS = 4;

/** @typedef {Settings & {key: string, start: string, moves: string[], takeBack: boolean}} Unstarted */

export class PlayedGame {
  /** @type {number | null} How many of the moves stand, after an undo. */
  undoneTo = null;
  /** @type {Outcome | null} */
  #ending = null;
  /** The key of the game from which this one has branched. */
  #copyOf = "";
  /** A finished game, or a damaged one, is never written over. */
  #closed = false;
  #stored;

  /** @param {Settings & Partial<Unstarted>} fields */
  constructor(fields, stored = new Stored("game", fields.key)) {
    const { engineSide, level, seconds, rules, start = "startpos", moves = [] } = fields;
    /** Whether a move that leaves a win is taken back, or else the game goes on to the goal. */
    this.takeBack = fields.takeBack ?? true;
    this.engineSide = engineSide;
    this.level = level;
    this.seconds = seconds;
    this.rules = rules;
    this.start = start;
    this.moves = moves;
    this.#stored = stored;
  }

  /** @param {Settings} settings */
  static begin(settings, start = "startpos", takeBack = true) {
    const game = new PlayedGame({ ...settings, start, takeBack });
    game.#keepUnstarted();
    return game;
  }

  /**
   * The game that the address names. Without one it is the latest, if that is unfinished.
   * @param {URLSearchParams} fields
   */
  static async open(fields) {
    const key = fields.get("game") ?? (fields.has("new") ? null : await latestKey());
    try {
      const game = key && (await PlayedGame.load(key));
      const ply = Number.parseInt(fields.get("ply") ?? "", 10);
      if (game) return Object.assign(game, { undoneTo: ply >= 0 ? ply : null });
      if (fields.has("game")) announce("That game has been deleted, or is kept elsewhere.");
    } catch (refusal) {
      announce(reasonOf(refusal), "trouble");
    }
    return PlayedGame.begin(usualSettings());
  }

  /**
   * Null if there is no such game.
   * @param {string} key
   */
  static async load(key) {
    const stored = await Stored.open("game", key);
    if (!stored) {
      const unstarted = [thisTab.recall, recall]
        .map(unstartedGame)
        .find((each) => each?.key === key);
      return unstarted ? new PlayedGame(unstarted) : null;
    }
    const fields = stored.content;
    const game = new PlayedGame(fields, stored);
    game.#copyOf = fields.copyOf ?? "";
    game.#ending = fields.ending;
    game.#closed = Boolean(fields.ending || fields.fault);
    if (fields.fault) announce(`This game is shown up to a fault: ${fields.fault}`, "trouble");
    return game;
  }

  get key() {
    return this.#stored.key;
  }

  /** @returns {Settings} */
  get settings() {
    const { engineSide, level, seconds, rules } = this;
    return { engineSide, level, seconds, rules };
  }

  get isUndone() {
    return this.undoneTo !== null;
  }

  /** How the stored game has ended, unless that is undone. */
  get ending() {
    return this.isUndone ? null : this.#ending;
  }

  /** The game as the server wants it. Its file may also hold names and annotations. */
  get fields() {
    const { settings, line, key, takeBack, ending } = this;
    const engineName = engine.name;
    return { ...settings, ...line, key, copyOf: this.#copyOf, engineName, takeBack, ending };
  }

  get line() {
    const { start, rules } = this;
    return { start, rules, moves: this.moves.slice(0, this.undoneTo ?? undefined) };
  }

  get link() {
    return `#/play?game=${encodeURIComponent(this.key)}${this.isUndone ? `&ply=${this.undoneTo}` : ""}`;
  }

  /** Whether another tab, or the terminal, has changed or deleted it. */
  async isStale() {
    return (await this.#stored.news()) !== undefined;
  }

  /**
   * The move that was played from a ply before it was undone or taken back.
   * @param {number} ply
   */
  undoneMove(ply) {
    return this.moves[ply] ?? thisTab.recall(`takenBack.${this.key}`, [])[ply];
  }

  /**
   * Store the game as it now stands. False if another tab or the terminal has changed it first.
   * @param {Game} game
   * @param {Outcome | null} resignation
   */
  async change({ moves, frames, outcome }, resignation) {
    const replaced = this.moves.length - (this.undoneTo ?? this.moves.length);
    if (this.#closed || replaced > TWO_TURNS) {
      this.#copyOf = this.key;
      this.#stored = new Stored("game");
      announce("This goes on as a new game. The earlier one is kept under Games.");
    }
    if (moves.length < this.moves.length) thisTab.remember(`takenBack.${this.key}`, this.moves);
    Object.assign(this, { moves, undoneTo: null });
    this.#ending = resignation ?? outcome;
    this.#closed = Boolean(this.#ending);
    const personMoved = frames.slice(0, -1).some(({ turn }) => turn !== this.engineSide);
    if (!personMoved && !this.#closed && !this.#stored.content) {
      this.#keepUnstarted();
      return true;
    }
    const stored = this.#stored;
    let isCurrent = true;
    // Moves that have been shown already are not given up for the other writer's, but copied.
    if (!stored.draft)
      stored.onConflict = () => {
        isCurrent = false;
        return false;
      };
    await stored.save(this.fields);
    stored.onConflict = null;
    for (const memory of [thisTab, { recall, remember }])
      if (unstartedGame(memory.recall)?.key === this.key) memory.remember("unstarted", null);
    return isCurrent;
  }

  /** The tab keeps its own, and the browser the latest of any tab. */
  #keepUnstarted() {
    const fields = { ...this.settings, ...this.line, key: this.key, takeBack: this.takeBack };
    thisTab.remember("unstarted", fields);
    remember("unstarted", fields);
  }
}

/** @param {typeof recall} from */
const unstartedGame = (from) => from("unstarted", /** @type {Unstarted | null} */ (null));

async function latestKey() {
  const [latest] = (await ask("saved", { kind: "game" })).entries;
  return latest?.result === "*" ? latest.key : unstartedGame(recall)?.key;
}
