// @ts-check
// The position editor. What stands on the board is in the address, be it a position or not.

/** @import { Child } from "../dom.js" */
/** @import { Frame } from "../types.js" */

import { Board } from "../board/board.js";
import { Editor } from "../board/editor.js";
import { pieceIcon } from "../board/shapes.js";
import { button, choice, field, iconButton, primary } from "../controls.js";
import { html } from "../dom.js";
import { gameLink, readLink, showAddress, visit } from "../link.js";
import { thisTab } from "../preferences.js";
import { rulesMenu } from "../rule-sets.js";
import { ask, Refusal } from "../server.js";

/** @type {[number, Child][]} */
const BRUSHES = [1, 2, 3].map((size) => [
  size,
  [pieceIcon(size), html("span.unseen", `Size ${size}`)],
]);
const TURNS = { s: "South", n: "North" };
/** A board as the editor writes it, be it a position or not. */
const BOARD = /^((?:[0-3]{6}\/){5}[0-3]{6}) ([sn])$/;

export class Edit {
  #board = new Board();
  #editor = new Editor(this.#board, () => this.#readBoard());
  #rules = rulesMenu(() => this.#check());
  #text = html("input", { type: "text", spellcheck: "false", oninput: () => this.#check() });
  #fault = html("p.error", { role: "alert" });
  #done = primary("Analyse", () => this.#analyse(), "Y");
  /** @type {HTMLFormElement} */
  #form = html(
    "form.stack.padded",
    { onkeydown: (event) => this.#onFormKey(event) },
    choice("To move", "turn", Object.entries(TURNS), "s", () => this.#readBoard()),
    field("Position", this.#text),
    field("Rules", this.#rules),
    button("Discard and go back", () => this.#discard()),
  );
  element = html(
    "div.table",
    html("div.stage", this.#board.element),
    html(
      "section.panel.card.editing",
      html(
        "div.status",
        html("h1", "Edit the position"),
        this.#fault,
        html(
          "p",
          "Click a square, or point at it and type 0 to 3. Drag a piece to move or remove it.",
        ),
      ),
      this.#form,
      html(
        "div.foot.stack",
        choice("Put down", "brush", [...BRUSHES, [0, "Remove"]], 1, (brush) =>
          Object.assign(this.#editor, { brush }),
        ),
        html(
          "div.row",
          button("Clear", () => this.#fill("000000")),
          button("Standard", () => this.#fill("321123")),
          iconButton("Flip the board", "flip", () => this.#flip(), "F"),
          this.#done,
        ),
      ),
    ),
  );

  /** @param {URLSearchParams} fields */
  async open(fields) {
    this.#board.turnTo(thisTab.recall("seat.study", "south"));
    this.#board.use(this.#editor);
    const { start = "standard", rules = "classic" } = readLink(fields)?.game ?? {};
    const [, rows, turn] = start.match(BOARD) ?? [];
    this.#rules.value = rules;
    this.#rules.value ||= "classic";
    if (rows) {
      this.#editor.cells = [...rows.replaceAll("/", "")].map(Number);
      this.#turn.value = turn;
    }
    this.#editor.draw();
    if (rows) showAddress(location.hash);
    await this.#set(start);
  }

  /**
   * A digit goes on the square under the pointer.
   * @param {KeyboardEvent} event
   */
  onKey(event) {
    const { pointed } = this.#editor;
    if (pointed !== undefined && this.#editor.type(event.key, pointed)) event.preventDefault();
  }

  get #turn() {
    return /** @type {RadioNodeList} */ (this.#form.elements.namedItem("turn"));
  }

  /** @param {string} start */
  #line(start) {
    return { start, rules: this.#rules.value, moves: [] };
  }

  /** @param {string} row Both sides' first rows. The side to move stays. */
  #fill(row) {
    this.#editor.cells = [...row.padEnd(30, "0"), ...row].map(Number);
    this.#editor.draw();
    return this.#readBoard();
  }

  #discard() {
    const { link = gameLink("analyse", this.#line("standard")), state } = history.state?.from ?? {};
    visit(link, state);
  }

  #flip() {
    this.#board.flip();
    thisTab.remember("seat.study", this.#board.bottom);
  }

  /** @param {KeyboardEvent} event */
  #onFormKey(event) {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    return this.#analyse();
  }

  /** The text may be newer than the board, so it is checked again. */
  async #analyse() {
    const position = await this.#check();
    if (position) visit(gameLink("analyse", this.#line(position)));
  }

  #readBoard() {
    const rows = this.#editor.cells.join("").match(/.{6}/g) ?? [];
    const text = `${rows.join("/")} ${this.#turn.value}`;
    showAddress(gameLink("edit", this.#line(text)));
    return this.#set(text);
  }

  /** @param {string} text */
  async #set(text) {
    this.#text.value = text;
    const position = await this.#check();
    if (position) this.#text.value = position;
  }

  /**
   * Show the position in the text and return its usual spelling, or else say what is wrong with it.
   * @returns {Promise<string | null>}
   */
  async #check() {
    const text = this.#text.value;
    /** @type {{frames: Frame[]} | Refusal} */
    const answer = await ask("game", this.#line(text)).catch((refusal) => refusal);
    if (text !== this.#text.value || !this.element.isConnected) return null;
    this.#done.disabled = answer instanceof Refusal;
    if (answer instanceof Refusal) {
      this.#fault.textContent = answer.message.replace(/^.* is not a position: /, "");
      return null;
    }
    const [frame] = answer.frames;
    this.#fault.textContent = "";
    this.#editor.cells = [...frame.cells];
    this.#turn.value = frame.turn[0];
    this.#board.show(frame);
    showAddress(gameLink("edit", this.#line(frame.position)));
    return frame.position;
  }
}
