// Arranging a set-up: two pieces of the first row change places, by a drag or by two presses.

import { button, primary } from "../controls.js";
import { capital, html } from "../dom.js";

export class Arranger {
  #sizes = [3, 2, 1, 1, 2, 3];
  #picked = null;

  constructor(board, frame, onMove) {
    Object.assign(this, { board, frame, first: frame.turn === "south" ? 0 : 30 });
    this.card = html(
      "div.bubble.setup",
      {},
      html("b", {}, `${capital(frame.turn)} sets up`),
      html("p", {}, "Drag the pieces into the order that you want."),
      html(
        "div.row",
        {},
        button("Shuffle", () => this.#shuffle()),
        primary("Ready", () => onMove(this.#sizes.join("")), "Y"),
      ),
    );
  }

  canLift(square) {
    return square >= this.first && square < this.first + 6;
  }

  lift(square) {
    this.#picked = square;
    this.draw();
  }

  press(square) {
    const from = this.#picked;
    if (from === null) return this.canLift(square) && this.lift(square);
    this.release(square);
    if (this.canLift(square)) this.board.glide([from, square]);
  }

  release(square) {
    const from = this.#picked;
    if (from === null || !this.canLift(square)) return this.cancel();
    this.#swap(from - this.first, square - this.first);
    this.cancel();
    this.board.glide([square, from]);
  }

  cancel() {
    const begun = this.#picked !== null;
    this.#picked = null;
    this.draw();
    return begun;
  }

  draw() {
    const cells = [...this.frame.cells];
    cells.splice(this.first, 6, ...this.#sizes);
    this.board.setPieces(cells);
    this.board.mark(this.#picked === null ? [] : [[this.#picked, "picked"]]);
    if (!this.card.parentNode) this.board.offer(this.card);
  }

  #swap(one, other) {
    [this.#sizes[one], this.#sizes[other]] = [this.#sizes[other], this.#sizes[one]];
  }

  #shuffle() {
    for (let file = 5; file > 0; file--) this.#swap(file, Math.floor(Math.random() * (file + 1)));
    this.cancel();
  }
}
