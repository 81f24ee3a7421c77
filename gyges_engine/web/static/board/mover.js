// @ts-check
// Making a move by hand: pick a piece, land it, bounce or replace, and drop.
// The legal moves come in as data; this only keeps track of how far the move has come. No
// gesture waits for that data, so each one acts on what the board shows.

/** @import { Landing } from "../types.js" */
/** @import { Board, Mark, Place } from "./board.js" */

import { button, primary } from "../controls.js";
import { html } from "../dom.js";
import { NORTH_GOAL, nameOf, pathOf } from "./geometry.js";

/**
 * @typedef {object} LegalMoves
 * @property {number[]} starts The pieces that can move.
 * @property {Promise<Landing[]>} landings A shortest route from each to all in its reach.
 * @property {(start: number, bounces: number[]) => Promise<Landing[]>} onward One leg
 *   more, for a player who chooses each bounce. Such routes are too many to be listed beforehand.
 */

/**
 * A move under way.
 * @typedef {object} Hand
 * @property {Landing} route As far as it goes.
 * @property {Map<number, Landing>} landings The routes on from there.
 * @property {"landing" | "choosing" | "dropping"} stage The choice is between bounce and replace.
 * @property {boolean} [isChosen] The player has chosen a bounce.
 * @property {boolean} [mayPick] The piece landed on can move too, so the click may have been meant to select it.
 */

/** @type {(route: Landing) => number} */
const endOf = (route) => pathOf(route).at(-1);

/** @param {Landing[]} routes */
const byLanding = (routes) => new Map(routes.map((route) => [endOf(route), route]));

export class Mover {
  /** @type {Hand | null} */
  #move = null;
  /** @type {Landing[]} */
  #landings = [];
  #unanswered = 0;

  /**
   * @param {Board} board
   * @param {number[]} cells
   * @param {(text: string, seen: number) => unknown} onMove `seen` counts the steps shown already.
   * @param {LegalMoves} legal
   * @param {(hand: Hand | null) => void} onHand It hears each change of the move under way.
   */
  constructor(board, cells, onMove, legal, onHand) {
    this.onHand = onHand;
    this.board = board;
    this.cells = cells;
    this.onMove = onMove;
    this.legal = legal;
    this.#expect(legal.landings, (landings) => {
      this.#landings = landings;
      if (this.#move) this.#move.landings = this.#landingsFrom(this.#move.route.start);
    });
  }

  /** @param {Place} square */
  canLift(square) {
    if (this.#move?.route.legs.length) return square === endOf(this.#move.route);
    return this.legal.starts.includes(square ?? -1);
  }

  /** @param {number} square */
  lift(square) {
    if (!this.#move?.route.legs.length) this.#pick(square);
    else if (this.#move.stage === "choosing") this.#enter("landing");
  }

  /** @param {Place} square */
  press(square = -1) {
    this.#goTo(square, false);
  }

  /** @param {Place} square */
  release(square = -1) {
    if (this.#move && square === endOf(this.#move.route)) this.draw();
    else this.#goTo(square, true);
  }

  cancel() {
    if (!this.#move) return false;
    this.#move = null;
    this.draw();
    return true;
  }

  /** @param {Place} square */
  hover(square = -1) {
    this.board.preview(this.#move?.stage === "landing" ? this.#move.landings.get(square) : null);
  }

  /** @param {number} square */
  describe(square) {
    if (this.#marks().some(([marked, kind]) => marked === square && kind.startsWith("landing")))
      return ["in reach", ...this.board.spokenLabels(square)].join(", ");
    return this.canLift(square) && "can move";
  }

  draw() {
    const { board } = this;
    const move = this.#move?.route.legs.length ? this.#move : null;
    this.#drawChoices();
    if (!move) return board.setPieces(this.cells);
    const [cells, here] = [[...this.cells], endOf(move.route)];
    let size = cells[move.route.start];
    cells[move.route.start] = 0;
    if (move.stage === "dropping") [cells[here], size] = [size, cells[here]];
    board.setPieces(cells, { size, square: here });
  }

  /** This leaves the pieces alone, which may be gliding or being dragged. */
  #drawChoices() {
    const { board } = this;
    const move = this.#move?.route.legs.length ? this.#move : null;
    board.element.ariaBusy = String(this.#unanswered > 0);
    board.mark(this.#marks());
    board.preview(move?.route);
    board.offer(move?.stage === "choosing" && this.#question(move), move && endOf(move.route));
    this.onHand(this.#move);
  }

  /** @type {(answer: Promise<Landing[]>, take: (landings: Landing[]) => void) => Promise<void>} */
  async #expect(answer, take) {
    this.#unanswered++;
    take(await answer.finally(() => this.#unanswered--));
    if (this.board.tool !== this) return;
    if (this.#move) this.#drawChoices();
    else this.board.element.ariaBusy = "false";
  }

  /** @param {number} start */
  #landingsFrom(start) {
    return byLanding(this.#landings.filter((each) => each.start === start));
  }

  /** @param {number} start */
  #pick(start) {
    const route = { move: "", start, legs: [], drop: null, drops: [] };
    this.#move = { route, landings: this.#landingsFrom(start), stage: "landing" };
    this.draw();
  }

  /** @param {Hand["stage"]} stage */
  #enter(stage) {
    if (this.#move) this.#move.stage = stage;
    this.draw();
  }

  /**
   * @param {number} square
   * @param {boolean} dragged
   */
  #goTo(square, dragged) {
    const move = this.#move;
    if (move) {
      const { route, stage, landings } = move;
      const seen = dragged ? Infinity : route.legs.flat().length;
      const onward = landings.get(square);
      const bounces = route.legs.length > 0;
      if (stage === "dropping" && !route.drops.includes(square)) return this.cancel();
      if (stage === "dropping") return this.#finish(route, square, seen, move.isChosen);
      if (onward && this.#endsOnPiece(onward)) return this.#landOnPiece(onward, seen, bounces);
      if (onward) return this.#finish(onward, null, seen, bounces);
      if (stage === "choosing" && square === endOf(route))
        return this.#enter(route.drops.length ? "dropping" : "landing");
    }
    const another = !dragged && square !== move?.route.start && this.legal.starts.includes(square);
    return another ? this.#pick(square) : this.cancel();
  }

  /** @param {Landing} route */
  #endsOnPiece(route) {
    return endOf(route) !== route.start && Boolean(this.cells[endOf(route)]);
  }

  /**
   * @param {Landing} route
   * @param {number} seen
   * @param {boolean} isChosen
   */
  #landOnPiece(route, seen, isChosen) {
    const here = endOf(route);
    const mayPick = seen === 0 && this.legal.starts.includes(here);
    const bounces = route.legs.map((leg) => leg[leg.length - 1]);
    /** @type {Hand} */
    const move = { route, landings: new Map(), isChosen, mayPick, stage: "choosing" };
    this.#move = move;
    this.#expect(this.legal.onward(route.start, bounces), (onward) => {
      move.landings = byLanding(onward);
    });
    this.#enter(route.drops.length || mayPick ? "choosing" : "landing");
    this.board.glide(pathOf(route).slice(seen));
    const advice = route.drops.length ? "Press B to bounce, or R to replace." : "Bounce on.";
    this.board.speak(`On ${nameOf(here)}. ${advice}`);
  }

  /**
   * The move names its bounces only if the player chose them.
   * @param {Landing} route
   * @param {number | null} drop
   * @param {number} seen
   */
  #finish({ start, legs }, drop, seen, isChosen = false) {
    /** @param {number} square */
    const word = (square) => (square < NORTH_GOAL ? nameOf(square) : "goal");
    const named = isChosen ? legs : legs.slice(-1);
    const squares = [start, ...named.map((leg) => leg[leg.length - 1])].map(word);
    const last = squares.pop();
    this.onMove(squares.join("-") + (drop === null ? `-${last}` : `x${last}-${word(drop)}`), seen);
  }

  /** @param {Hand} move */
  #question({ route, landings, mayPick }) {
    const bounce = primary("Bounce", () => this.#enter("landing"), "B");
    const select = () => this.#pick(endOf(route));
    bounce.disabled = !landings.size;
    return html(
      "div.bubble",
      bounce,
      route.drops.length > 0 && primary("Replace", () => this.#enter("dropping"), "R"),
      mayPick && button("Select", select, { key: "S" }),
    );
  }

  /** @returns {Mark[]} */
  #marks() {
    if (!this.#move) return [];
    const { route, stage, landings } = this.#move;
    /** @type {Mark} */
    const picked = [route.start, "picked"];
    /** @type {(square: number) => Mark} */
    const dropMark = (square) => [square, "landing drop"];
    /** @type {(entry: [number, Landing]) => Mark} */
    const landingMark = ([square, onward]) => {
      if (square >= NORTH_GOAL || this.#endsOnPiece(onward)) return [square, "landing on"];
      return [square, onward.legs.length > route.legs.length + 1 ? "landing far" : "landing"];
    };
    if (stage === "choosing") return [picked];
    if (stage === "dropping") return [picked, ...route.drops.map(dropMark)];
    return [picked, ...[...landings].map(landingMark)];
  }
}
