// Making a move by hand: pick a piece, land it, bounce or replace, and drop.
// The server says where a piece can land; this only keeps track of how far the move has come.

import { button, primary } from "../controls.js";
import { html } from "../dom.js";
import { ask } from "../server.js";
import { NORTH_GOAL, nameOf, pathOf } from "./geometry.js";

export class Mover {
  /**
   * Null until a piece is picked. Then it has `route`, as far as it goes; `landings`, the routes
   * on from there; and a `stage`: "landing", "choosing" on an occupied square, or "dropping".
   */
  #move = null;
  #turns = Promise.resolve();

  /** `onMove` gets the move's text, and how many of its steps have been shown already. */
  constructor(board, frame, ruleSets, onMove) {
    Object.assign(this, { board, frame, ruleSets, onMove });
  }

  canLift(square) {
    return this.#move?.route.legs.length
      ? square === this.#here
      : this.frame.starts.includes(square);
  }

  lift(square) {
    this.#inTurn(async () => {
      if (!this.#move?.route.legs.length) await this.#pick(square);
      else if (this.#move.stage === "choosing") this.#enter("landing");
    });
  }

  press(square) {
    this.#inTurn(() => this.#goTo(square, false));
  }

  release(square) {
    this.#inTurn(() => (square === this.#here ? this.draw() : this.#goTo(square, true)));
  }

  cancel() {
    const begun = Boolean(this.#move);
    this.#move = null;
    this.draw();
    return begun;
  }

  hover(square) {
    const { stage, landings } = this.#move ?? {};
    this.board.preview(stage === "landing" ? landings.get(square) : null);
  }

  describe(square) {
    if (this.#marks().some(([marked, kind]) => marked === square && kind.startsWith("landing")))
      return "in reach";
    return this.canLift(square) && "can move";
  }

  draw() {
    const { board, frame } = this;
    const { route, stage } = this.#move ?? {};
    board.mark(this.#marks());
    board.preview(route?.legs.length ? route : null);
    board.offer(stage === "choosing" && this.#question(), this.#here);
    if (!route?.legs.length) return board.setPieces(frame.cells);
    const cells = [...frame.cells];
    let size = cells[route.start];
    cells[route.start] = 0;
    if (stage === "dropping") [cells[this.#here], size] = [size, cells[this.#here]];
    board.setPieces(cells, { size, square: this.#here });
  }

  get #here() {
    return this.#move && pathOf(this.#move.route).at(-1);
  }

  /** Gestures wait for the server's answer to the one before, so none is lost or overtaken. */
  #inTurn(action) {
    const turn = this.#turns.then(() => this.board.tool === this && action());
    this.#turns = turn.catch(() => {});
    return turn.then();
  }

  async #landingsAfter({ start, legs }) {
    const bounces = legs.map((leg) => leg.at(-1));
    const routes = await ask("landings", {
      position: this.frame.position,
      ruleSets: this.ruleSets,
      start,
      bounces,
    });
    return new Map(routes.map((route) => [pathOf(route).at(-1), route]));
  }

  async #pick(start) {
    const route = { start, legs: [] };
    this.#move = { route, landings: await this.#landingsAfter(route) };
    this.#enter("landing");
  }

  #enter(stage) {
    this.#move.stage = stage;
    if (this.board.tool === this) this.draw();
  }

  async #goTo(square, dragged) {
    const { route, stage, landings } = this.#move ?? {};
    const seen = dragged ? Infinity : route?.legs.flat().length;
    if (stage === "dropping") {
      return route.drops.includes(square) ? this.#finish(route, square, seen) : this.cancel();
    }
    const onward = landings?.get(square);
    if (onward)
      return onward.drops.length
        ? this.#landOnPiece(onward, seen)
        : this.#finish(onward, null, seen);
    if (stage === "choosing" && square === this.#here) return this.#enter("dropping");
    const another = !dragged && square !== route?.start && this.frame.starts.includes(square);
    return another ? this.#pick(square) : this.cancel();
  }

  async #landOnPiece(route, seen) {
    const fresh = !this.#move.route.legs.length && seen === 0;
    const landings = await this.#landingsAfter(route);
    this.#move = { route, landings, fresh };
    this.#enter("choosing");
    this.board.glide(pathOf(route).slice(seen));
    this.board.speak(`On ${nameOf(this.#here)}. Press B to bounce, or R to replace.`);
  }

  #finish(route, drop, seen) {
    const word = (square) => (square < NORTH_GOAL ? nameOf(square) : "goal");
    const [last, ...earlier] = [route.start, ...route.legs.map((leg) => leg.at(-1))]
      .map(word)
      .reverse();
    const ending = drop === null ? `-${last}` : `x${last}-${word(drop)}`;
    this.board.use(null);
    this.onMove(earlier.reverse().join("-") + ending, seen);
  }

  #question() {
    const { landings, fresh } = this.#move;
    const bounce = primary("Bounce", () => this.#enter("landing"), "B");
    bounce.disabled = !landings.size;
    // A click on a neighbour in the base line may just be a change of mind.
    const mayPick = fresh && this.frame.starts.includes(this.#here);
    return html(
      "div.bubble",
      {},
      bounce,
      primary("Replace", () => this.#enter("dropping"), "R"),
      mayPick && button("Select", () => this.#inTurn(() => this.#pick(this.#here)), { key: "S" }),
    );
  }

  #marks() {
    if (!this.#move) return [];
    const { route, stage, landings } = this.#move;
    const picked = [route.start, "picked"];
    if (stage === "choosing") return [picked];
    if (stage === "dropping")
      return [picked, ...route.drops.map((square) => [square, "landing drop"])];
    const kind = ({ drops, legs }, square) => {
      if (square >= NORTH_GOAL || drops.length) return "landing on";
      return legs.length > route.legs.length + 1 ? "landing far" : "landing";
    };
    return [picked, ...[...landings].map(([square, onward]) => [square, kind(onward, square)])];
  }
}
