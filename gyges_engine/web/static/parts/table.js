// @ts-check
// A game on a board, with its move list and the ways to step and to move. Most views have one.

/** @import { Child } from "../dom.js" */
/** @import { Game, Line, Outcome, Side } from "../types.js" */

import { Arranger } from "../board/arranger.js";
import { Board } from "../board/board.js";
import { Mover } from "../board/mover.js";
import { actions, button, iconButton } from "../controls.js";
import { capital, fill, html } from "../dom.js";
import { announce } from "../notices.js";
import { thisTab } from "../preferences.js";
import { ask } from "../server.js";
import { nodesOf, Tree } from "../study/tree.js";
import { MoveList } from "./move-list.js";

/**
 * @typedef {object} TableView
 * @property {() => boolean} [mayMove] Whether a person may move now. By default, always.
 * @property {(text: string, seen?: number) => unknown} [onMove] `seen` counts the steps shown already.
 *   A view without it takes no moves.
 * @property {() => void} onShow Called for each position shown.
 */

/**
 * How the server judges a game. With `takeBack`, a side that has no defence has lost. With
 * `anyRules`, the moves may fit any rule set.
 * @typedef {{takeBack?: boolean, anyRules?: boolean}} Manner
 */

/** @typedef {"calm" | "busy" | "good" | "warn" | "bad"} Tone */

/**
 * A line may break at any hyphen, and a move in two halves is hard to read.
 * @param {string} text
 */
function keepingMovesWhole(text) {
  const parts = text.split(/(\b[a-f][1-6][-x][\w-]+)/);
  return parts.map((part, index) => (index % 2 ? html("span.whole", part) : part));
}

export class Table {
  board = new Board();
  list = new MoveList((id) => this.pick(id));
  /** @type {Game} The server's account of the game. It has no frames until the first answer. */
  game = { start: "", rules: "", moves: [], frames: [], outcome: null, fits: [], fault: null };
  ply = 0;

  #loads = 0;
  /** @type {Game | null} */
  #listed = null;
  /** @type {(HTMLButtonElement | HTMLSelectElement)[]} Disabled until the server first answers. */
  #waiting = [];
  /** The name under which the tab remembers which side is at the bottom. */
  #seat = "";
  #status = html("div.status", { "aria-live": "polite" });
  #typed = html("input.typed", {
    type: "text",
    placeholder: "Type a move",
    "aria-label": "Type a move",
    "aria-keyshortcuts": "M",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    onkeydown: (event) => this.#onTypedKey(event),
  });
  #steps = [
    iconButton("Start", "first", () => this.step(-Infinity), "Home"),
    iconButton("Back", "back", () => this.step(-1), "ArrowLeft"),
    iconButton("Forward", "forward", () => this.step(1), "ArrowRight"),
    iconButton("End", "last", () => this.step(Infinity), "End"),
  ];

  /**
   * @param {TableView} view
   * @param {Manner} manner
   */
  constructor(view, manner = {}) {
    this.view = view;
    this.manner = manner;
    this.board.turnTo("south");
  }

  /**
   * The page of a view: the board, and beside it the view's own parts around the move list.
   * @param {{gauge?: Child, above?: Child, under?: Child, tools: Child}} parts
   */
  layout({ gauge, above, under, tools }) {
    const flip = iconButton("Flip the board", "flip", () => this.#flip(), "F");
    const steps = html("div.steps", this.#typed, this.#steps, flip);
    const foot = html("div.foot", steps, html("div.tools", tools));
    const panel = html("section.panel.card", this.#status, above, this.list.element, under, foot);
    this.#waiting = [...panel.querySelectorAll("button"), ...panel.querySelectorAll("select")];
    for (const each of this.#waiting) each.disabled = true;
    return html("div.table", html("div.stage", this.board.element, gauge), panel);
  }

  get isOpen() {
    return this.board.element.isConnected;
  }

  get isSet() {
    return this.game.frames.length > 0;
  }

  get frame() {
    return this.game.frames[this.ply];
  }

  get atEnd() {
    return this.ply === this.game.moves.length;
  }

  /**
   * The game as the server wants to be told of it: up to a ply, and then with more moves.
   * @param {string[]} more
   * @returns {Line}
   */
  line(ply = Infinity, ...more) {
    const { start, rules, moves } = this.game;
    return { start, rules, moves: [...moves.slice(0, ply), ...more] };
  }

  /** @param {Line} line */
  holds({ start, rules, moves }) {
    return JSON.stringify({ start, rules, moves }) === JSON.stringify(this.line());
  }

  /**
   * Turn the board as it last was under this name, in this tab.
   * @param {string} name
   * @param {Side} usual
   */
  seat(name, usual = "south") {
    this.#seat = `seat.${name}`;
    this.board.turnTo(thisTab.recall(this.#seat, usual));
  }

  #flip() {
    this.board.flip();
    if (this.#seat) thisTab.remember(this.#seat, this.board.bottom);
  }

  /**
   * Show a game at its end, unless a later one is asked for. With `seen`, its last move is animated.
   * @param {Line} line
   * @param {number} [seen]
   */
  async load(line, seen) {
    const game = await this.fetch(line);
    if (game) this.display(game, Infinity, seen);
  }

  /**
   * The server's account of a game, or null if another was asked for since, or the view was left.
   * @param {Line} line
   */
  async fetch(line) {
    const load = ++this.#loads;
    const game = await this.check(line);
    return load === this.#loads && this.isOpen ? game : null;
  }

  /**
   * The server's account of a game. It comes even if the view is left meanwhile, so that a move is
   * still stored. The board takes no move until the game is shown or refused.
   * @param {Line} line
   * @returns {Promise<Game>}
   */
  async check(line) {
    const load = this.#loads;
    this.board.use(null);
    try {
      return await ask("game", { ...line, ...this.manner });
    } catch (refusal) {
      if (load === this.#loads && this.isOpen && this.isSet) this.show();
      throw refusal;
    }
  }

  /**
   * @param {Game} game
   * @param {number} ply
   * @param {number} [seen]
   */
  display(game, ply, seen) {
    if (!this.isOpen) return;
    for (const each of this.#waiting.splice(0)) each.disabled = false;
    this.game = game;
    this.ply = Math.max(0, Math.min(ply, game.moves.length));
    this.show();
    if (seen !== undefined && this.frame.route) this.board.animate(this.frame.route, seen);
  }

  /** @param {number} ply */
  goTo(ply) {
    const next = ply === this.ply + 1 && !this.atEnd;
    if (this.isSet) this.display(this.game, ply, next ? 0 : undefined);
  }

  /**
   * @param {number} plies
   * @returns {unknown}
   */
  step(plies) {
    return this.goTo(this.ply + plies);
  }

  /**
   * A move in the list has been clicked.
   * @param {number} id
   * @returns {unknown}
   */
  pick(id) {
    return this.goTo(id);
  }

  /** Draw the current ply afresh, and let the view add to it. */
  show() {
    const { board, frame } = this;
    board.tool = null;
    board.show(frame);
    board.point([]);
    board.use(this.#takesMoves ? this.#tool() : null);
    board.speak(frame.move ? `Played ${frame.move}` : "");
    for (const [index, step] of this.#steps.entries())
      step.disabled = index < 2 ? this.ply === 0 : this.atEnd;
    this.listMoves();
    this.view.onShow();
  }

  listMoves() {
    const { game } = this;
    if (this.#listed !== game)
      this.list.draw(new Tree(nodesOf(game, game.outcome)), game.frames[0].turn);
    this.#listed = game;
    this.list.select(this.ply);
  }

  /**
   * Name the players beside their goals; a side with no name goes by its own.
   * @param {Record<string, string | undefined>} names
   * @param {Record<string, string | false>} details
   * @param {Outcome | null} outcome
   */
  setPlayers(names = {}, details = {}, outcome = this.game.outcome) {
    /** @param {Side} side */
    const player = (side) => {
      const name = names[side] || capital(side);
      const detail = [name !== capital(side) && capital(side), details[side]];
      return { name, detail: detail.filter(Boolean).join(" · ") };
    };
    const turn = this.atEnd && outcome ? null : this.frame.turn;
    this.board.setPlayers({ south: player("south"), north: player("north") }, turn);
  }

  /**
   * Say how things stand.
   * @param {Tone} tone
   * @param {string} title
   * @param {string} [text]
   * @param {Child[]} extras
   */
  say(tone, title, text, ...extras) {
    const hadFocus = this.#status.querySelector(":focus-visible");
    this.#status.dataset.tone = tone;
    fill(
      this.#status,
      html("h1", keepingMovesWhole(title)),
      text && html("p", keepingMovesWhole(text)),
      extras,
    );
    if (hadFocus) (this.#status.querySelector("button") ?? this.board.surface).focus();
  }

  /** For a view in which only the latest position can be played. */
  offerReturn() {
    const back = button("Back to the latest move", () => this.step(Infinity));
    this.say("calm", "Looking back", "", actions(back));
  }

  get #takesMoves() {
    const { view } = this;
    return view.onMove && (view.mayMove?.() ?? true) && !(this.atEnd && this.game.outcome);
  }

  #tool() {
    const { board, frame, game } = this;
    /** @type {NonNullable<TableView["onMove"]>} */
    const onMove = (text, seen) => this.view.onMove?.(text, seen);
    if (frame.inSetup) return this.#arranger(onMove);
    const ruleSets = this.manner.anyRules ? game.fits : [game.rules];
    const piece = { position: frame.position, ruleSets };
    return new Mover(board, frame.cells, onMove, {
      starts: frame.starts,
      landings: ask("landings", piece),
      onward: (start, bounces) => ask("landings", { ...piece, start, bounces }),
    });
  }

  /**
   * An arrangement that is not yet confirmed outlives a reload.
   * @param {(text: string) => unknown} onMove
   */
  #arranger(onMove) {
    const { board, frame } = this;
    const name = `arranged.${this.#seat}.${frame.turn}.${frame.setupSquares.length}`;
    return new Arranger(board, frame, {
      sizes: thisTab.recall(name, undefined),
      onChange: (sizes) => thisTab.remember(name, sizes),
      onReady: (text) => {
        thisTab.remember(name, null);
        onMove(text);
      },
    });
  }

  /** @param {KeyboardEvent} event */
  async #onTypedKey({ key }) {
    const text = this.#typed.value.trim();
    if (key === "Escape") this.#typed.blur();
    if (key !== "Enter" || !text) return;
    if (!this.board.tool) return announce(this.#whyNoMove, "trouble");
    this.#typed.value = "";
    try {
      await this.view.onMove?.(text, 0);
    } catch (refusal) {
      this.#typed.value ||= text;
      this.#typed.select();
      throw refusal;
    }
  }

  get #whyNoMove() {
    if (this.isSet && !this.atEnd) return "You are looking back. Go to the latest move first.";
    return this.game.outcome ? "The game is over." : "No move can be made just now.";
  }
}
