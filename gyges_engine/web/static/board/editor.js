// Setting up any position: a press puts down the chosen size, and a drag moves or removes a piece.

import { NORTH_GOAL } from "./geometry.js";

const onBoard = (square) => square < NORTH_GOAL;

export class Editor {
  cells = Array(36).fill(0);
  /** The size that a press puts down; 0 removes. */
  brush = 1;
  /** @type {number | undefined} The square under the pointer. */
  pointed;
  #lifted = null;

  constructor(board, onChange) {
    Object.assign(this, { board, onChange });
  }

  canLift(square) {
    return Boolean(this.cells[square]);
  }

  lift(square) {
    this.#lifted = square;
  }

  press(square) {
    this.#put(square, this.cells[square] === this.brush ? 0 : this.brush);
  }

  release(square) {
    const size = this.cells[this.#lifted];
    this.cells[this.#lifted] = this.cells[square] ?? 0;
    this.#put(square, size);
  }

  hover(square) {
    this.pointed = square;
  }

  type(key, square) {
    const size = ["Delete", "Backspace"].includes(key) ? 0 : ["0", "1", "2", "3"].indexOf(key);
    if (size >= 0) this.#put(square, size);
    return size >= 0;
  }

  cancel() {
    this.draw();
    return false;
  }

  draw() {
    this.board.setPieces(this.cells);
  }

  #put(square, size) {
    if (onBoard(square)) this.cells[square] = size;
    this.draw();
    this.onChange();
  }
}
