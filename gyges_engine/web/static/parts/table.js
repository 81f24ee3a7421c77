// A game on a board, with its move list and the ways to step and to move. Most views have one.

import { Arranger } from "../board/arranger.js";
import { Board } from "../board/board.js";
import { Mover } from "../board/mover.js";
import { button } from "../controls.js";
import { capital, fill, html } from "../dom.js";
import { ask } from "../server.js";
import { MoveList } from "./move-list.js";

/** A line may break at any hyphen, and a move in two halves is hard to read. */
function keepingMovesWhole(text) {
  const parts = text.split(/(\b[a-f][1-6][-x][\w-]+)/);
  return parts.map((part, index) => (index % 2 ? html("span.whole", {}, part) : part));
}

export class Table {
  board = new Board();
  list = new MoveList((ply) => this.goTo(ply));
  /** The server's account of the game: `start`, `rules`, `moves`, `frames`, `outcome` and `fits`. */
  game = null;
  ply = 0;

  #view;
  #manner;
  #loads = 0;
  /** The view's tools, which are disabled until the server first answers. */
  #waiting = [];
  #status = html("div.status", { "aria-live": "polite" });
  #typed = html("input", {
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
    button("Start", () => this.goTo(0), { icon: "first", key: "Home", kind: "icon" }),
    button("Back", () => this.goTo(this.ply - 1), { icon: "back", key: "ArrowLeft", kind: "icon" }),
    button("Forward", () => this.goTo(this.ply + 1), {
      icon: "forward",
      key: "ArrowRight",
      kind: "icon",
    }),
    button("End", () => this.goTo(Infinity), { icon: "last", key: "End", kind: "icon" }),
  ];

  /**
   * The view has `mayMove()`, `onMove(text, seen)`, and `onShow()`, which is called for each
   * position shown. `manner` is how the server is to referee: `takeBack` or `anyRules`.
   */
  constructor(view, manner = {}) {
    this.#view = view;
    this.#manner = manner;
    this.board.turnTo("south");
  }

  /** The page of a view: the board, and beside it the view's own parts around the move list. */
  layout({ gauge, above, below }) {
    const flip = button("Flip the board", () => this.board.flip(), {
      icon: "flip",
      key: "F",
      kind: "icon",
    });
    const steps = html("div.steps", {}, this.#typed, this.#steps, flip);
    const panel = html("section.panel", {}, this.#status, above, this.list.element, steps, below);
    this.#waiting = [...panel.querySelectorAll(".tool, select")];
    for (const each of this.#waiting) each.disabled = true;
    return html("div.table", {}, html("div.stage", {}, this.board.element, gauge), panel);
  }

  get frame() {
    return this.game.frames[this.ply];
  }

  get atEnd() {
    return this.ply === this.game.moves.length;
  }

  /** The game as the server wants to be told of it: up to a ply, and then with more moves. */
  line(ply = Infinity, ...more) {
    const { start, rules, moves } = this.game;
    return { start, rules, moves: [...moves.slice(0, ply), ...more] };
  }

  /** Show a game at a ply; with `seen`, its last move is animated. False if it was overtaken. */
  async load(line, { ply = Infinity, seen } = {}) {
    const load = ++this.#loads;
    const current = () => load === this.#loads && this.board.element.isConnected;
    let game;
    this.board.use(null);
    try {
      game = await ask("game", { ...line, ...this.#manner });
    } catch (refusal) {
      if (this.game && current()) this.show();
      throw refusal;
    } finally {
      for (const each of this.#waiting.splice(0)) each.disabled = false;
    }
    if (!current()) return false;
    this.game = game;
    this.list.setGame(game);
    this.#turnTo(ply, seen);
    return true;
  }

  goTo(ply) {
    if (this.game) this.#turnTo(ply, ply === this.ply + 1 && !this.atEnd ? 0 : undefined);
  }

  #turnTo(ply, seen) {
    this.ply = Math.max(0, Math.min(ply, this.game.moves.length));
    this.show();
    if (seen !== undefined && this.frame.route) this.board.animate(this.frame.route, seen);
  }

  /** Draw the current ply afresh, and let the view add to it. */
  show() {
    const { board, frame } = this;
    board.tool = null;
    board.show(frame);
    board.point([]);
    board.use(this.#view.mayMove() && !(this.atEnd && this.game.outcome) ? this.#tool() : null);
    board.speak(frame.move ? `Played ${frame.move}` : "");
    this.list.select(this.ply);
    this.#steps.forEach((step, index) => (step.disabled = index < 2 ? this.ply === 0 : this.atEnd));
    this.#view.onShow();
  }

  /** Name the players beside their goals; a side with no name goes by its own. */
  setPlayers(names = {}, details = {}, outcome = this.game.outcome) {
    const player = (side) => {
      const name = names[side] || capital(side);
      const detail = [name !== capital(side) && capital(side), details[side]];
      return { name, detail: detail.filter(Boolean).join(" · ") };
    };
    const turn = this.atEnd && outcome ? null : this.frame.turn;
    this.board.setPlayers({ south: player("south"), north: player("north") }, turn);
  }

  /** Say how things stand. `tone` is "calm", "busy", "good", "warn" or "bad". */
  say(tone, title, text, ...extras) {
    const hadFocus = this.#status.querySelector(":focus-visible");
    this.#status.dataset.tone = tone;
    fill(
      this.#status,
      html("h1", {}, title),
      text && html("p", {}, keepingMovesWhole(text)),
      extras,
    );
    if (hadFocus) (this.#status.querySelector("button") ?? this.board.surface).focus();
  }

  /** For a view in which only the latest position can be played. */
  offerReturn() {
    const back = button("Back to the latest move", () => this.goTo(Infinity));
    this.say("calm", "Looking back", "", html("div.row", {}, back));
  }

  #tool() {
    const onMove = (text, seen) => this.#view.onMove(text, seen);
    if (this.frame.inSetup) return new Arranger(this.board, this.frame, onMove);
    return new Mover(
      this.board,
      this.frame,
      this.#manner.anyRules ? this.game.fits : [this.game.rules],
      onMove,
    );
  }

  async #onTypedKey({ key }) {
    const text = this.#typed.value.trim();
    if (key === "Escape") this.#typed.blur();
    if (key !== "Enter" || !text || !this.board.tool) return;
    this.#typed.select();
    await this.#view.onMove(text, 0);
    if (this.#typed.value.trim() === text) this.#typed.value = "";
  }
}
