// The position editor. The server says whether what stands on the board is a position.

import { Board } from "../board/board.js";
import { Editor } from "../board/editor.js";
import { pieceIcon } from "../board/shapes.js";
import { button, choice, field, primary } from "../controls.js";
import { html } from "../dom.js";
import { gameLink, readLink, showAddress, visit } from "../link.js";
import { ask } from "../server.js";

const BRUSHES = [1, 2, 3].map((size) => [
  size,
  [pieceIcon(size), html("span.unseen", {}, `Size ${size}`)],
]);

export class Edit {
  #board = new Board();
  #editor = new Editor(this.#board, () => this.#readBoard());
  #line = { start: "standard", rules: "classic", moves: [] };
  #text = html("input", {
    type: "text",
    spellcheck: "false",
    oninput: () => this.#check(this.#text.value),
  });
  #fault = html("p.error", { role: "alert" });
  #done = primary("Analyse", () => visit(gameLink("analyse", this.#line)), "Y");
  #form = html(
    "form.stack.padded",
    { onsubmit: (event) => (event.preventDefault(), this.#done.click()) },
    choice(
      "Put down",
      "brush",
      [...BRUSHES, [0, "Remove"]],
      1,
      (size) => (this.#editor.brush = size),
    ),
    choice(
      "To move",
      "turn",
      [
        ["s", "South"],
        ["n", "North"],
      ],
      "s",
      () => this.#readBoard(),
    ),
    field("Position", this.#text),
    this.#fault,
    html(
      "div.row",
      {},
      button("Clear", () => this.#set("startpos")),
      button("Standard", () => this.#set("standard")),
      button("Flip", () => this.#board.flip(), { key: "F" }),
    ),
    this.#done,
  );
  element = html(
    "div.table",
    {},
    html("div.stage", {}, this.#board.element),
    html(
      "section.panel.short",
      {},
      html(
        "div.status",
        {},
        html("h1", {}, "Edit the position"),
        html(
          "p",
          {},
          "Click a square, or type 0 to 3 on it. Drag a piece to move it, or off the board to remove it.",
        ),
      ),
      this.#form,
    ),
  );

  async open(fields) {
    this.#board.use(this.#editor);
    Object.assign(this.#line, readLink(fields)?.game, { moves: [] });
    await this.#set(this.#line.start);
  }

  #readBoard() {
    const rows = this.#editor.cells.join("").match(/.{6}/g);
    return this.#set(`${rows.join("/")} ${this.#form.elements.turn.value}`);
  }

  async #set(text) {
    this.#text.value = text;
    const position = await this.#check(text);
    if (position) this.#text.value = position;
  }

  /** Show a position and return its usual spelling, or else say what is wrong with it. */
  async #check(start) {
    const answer = await ask("game", { ...this.#line, start }).catch((refusal) => refusal);
    if (start !== this.#text.value || !this.element.isConnected) return null;
    const [frame] = answer.frames ?? [];
    this.#fault.textContent = frame ? "" : answer.message.replace(/^.* is not a position: /, "");
    this.#done.disabled = !frame;
    if (!frame) return null;
    this.#line.start = frame.position;
    this.#editor.cells = [...frame.cells];
    this.#form.elements.turn.value = frame.turn[0];
    this.#board.show(frame);
    showAddress(gameLink("edit", this.#line));
    return frame.position;
  }
}
