// The moves of a game in two columns, South's and North's.

import { fill, html } from "../dom.js";

export class MoveList {
  element = html("div.moves", { role: "group", "aria-label": "Moves" });
  #buttons = [];
  #onPick;

  constructor(onPick) {
    this.#onPick = onPick;
  }

  setGame({ frames, outcome }) {
    const skipped = frames[0].turn === "north" ? 1 : 0;
    // One tab stop would do for many moves, and the arrow keys already step through them.
    this.#buttons = frames.map(
      ({ move }, ply) =>
        move && html("button", { tabindex: -1, onclick: () => this.#onPick(ply) }, move),
    );
    const cells = [...Array(skipped).fill(html("span.gap", {}, "…")), ...this.#buttons.slice(1)];
    const numbered = (cell, index) => [
      index % 2 === 0 && html("span.number", {}, `${index / 2 + 1}`),
      cell,
    ];
    fill(
      this.element,
      frames.length > 1 && cells.map(numbered),
      outcome && html("p.result", {}, outcome.result),
    );
  }

  /** Put a sign such as "??" after a move. */
  annotate(ply, sign, kind) {
    Object.assign(this.#buttons[ply].dataset, { sign, kind });
  }

  select(ply) {
    this.#buttons.forEach(
      (each, index) => each && (each.ariaCurrent = index === ply ? "step" : null),
    );
    this.element.scrollTop = (this.#buttons[ply]?.offsetTop ?? 0) - this.element.clientHeight / 2;
  }
}
