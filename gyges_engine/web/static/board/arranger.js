// @ts-check
// Arranging a set-up: a piece goes to another of the squares, by a drag or by two presses, and
// changes places with whatever stands there.

/** @import { Frame } from "../types.js" */
/** @import { Board, Mark, Place } from "./board.js" */

import { button, primary } from "../controls.js";
import { capital, html } from "../dom.js";

const USUAL = "321123";

/**
 * @typedef {object} Arrangement
 * @property {string} [setup] The one to begin with.
 * @property {(setup: string) => void} onChange
 * @property {(move: string) => void} onReady
 */

export class Arranger {
  #squares;
  #sizes;
  #onChange;
  /** @type {number | null} */
  #picked = null;

  /**
   * @param {Board} board
   * @param {Pick<Frame, "cells" | "turn" | "setupSquares">} frame
   * @param {Arrangement} arrangement
   */
  constructor(board, { cells, turn, setupSquares }, { setup = USUAL, onChange, onReady }) {
    const twoRows = setupSquares.length > USUAL.length;
    const digits = setup.replace("/", "");
    const all = digits[turn === "south" ? "padEnd" : "padStart"](setupSquares.length, "0");
    this.board = board;
    this.cells = cells;
    this.#squares = setupSquares;
    this.#sizes = [...all].map(Number);
    this.#onChange = onChange;
    this.card = html(
      "div.bubble.setup",
      html("b", `${capital(turn)} sets up`),
      html("p.quiet", `Drag the pieces ${twoRows ? "about two rows" : "into any order"}.`),
      html(
        "div.row",
        button("Shuffle", () => this.#shuffle()),
        primary("Ready", () => onReady(this.#sizes.join("")), "Y"),
      ),
    );
  }

  /** @param {Place} square */
  canLift(square = -1) {
    return Boolean(this.#sizes[this.#squares.indexOf(square)]);
  }

  /** @param {number} square */
  lift(square) {
    this.#picked = square;
    this.draw();
  }

  /** @param {Place} square */
  press(square = -1) {
    const from = this.#picked;
    if (from === null) return this.canLift(square) && this.lift(square);
    this.release(square);
    if (this.#squares.includes(square)) this.board.glide([from, square]);
  }

  /** @param {Place} square */
  release(square = -1) {
    const from = this.#picked;
    const fits = from !== null && this.#squares.includes(square);
    if (fits) this.#swap(this.#squares.indexOf(from), this.#squares.indexOf(square));
    this.cancel();
    if (fits) this.board.glide([square, from]);
  }

  cancel() {
    const begun = this.#picked !== null;
    this.#picked = null;
    this.draw();
    return begun;
  }

  draw() {
    const cells = [...this.cells];
    for (const [index, square] of this.#squares.entries()) cells[square] = this.#sizes[index];
    /** @type {Mark[]} */
    const free = this.#squares.flatMap((square) =>
      cells[square] ? [] : [[square, "landing far"]],
    );
    this.board.setPieces(cells);
    this.board.mark(this.#picked === null ? free : [[this.#picked, "picked"], ...free]);
    if (!this.card.parentNode) this.board.offer(this.card);
  }

  /**
   * @param {number} one
   * @param {number} other
   */
  #swap(one, other) {
    [this.#sizes[one], this.#sizes[other]] = [this.#sizes[other], this.#sizes[one]];
    this.#onChange(this.#sizes.join(""));
  }

  #shuffle() {
    for (let last = this.#sizes.length - 1; last > 0; last--)
      this.#swap(last, Math.floor(Math.random() * (last + 1)));
    this.cancel();
  }
}
