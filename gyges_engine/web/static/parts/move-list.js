// @ts-check
// The moves of a game in two columns, South's and North's, with comments and variations between.

/** @import { Child } from "../dom.js" */
/** @import { Tree, TreeNode } from "../study/tree.js" */
/** @import { Side, Verdict } from "../types.js" */

import { fill, html } from "../dom.js";
import { sign } from "./verdicts.js";
import { markText, resultText } from "./wording.js";

/** Deeper variations are indented no further, so that they keep some width. */
const DEEPEST_INDENT = 5;

export class MoveList {
  element = html("div.moves", { role: "group", "aria-label": "Moves" });
  /** @type {Map<number, HTMLElement>} */
  #buttons = new Map();
  /** @type {Map<number, Verdict>} */
  #verdicts = new Map();
  /** 1 if North moves first. */
  #skipped = 0;
  #selected = -1;
  #onPick;

  /** @param {(id: number) => unknown} onPick */
  constructor(onPick) {
    this.#onPick = onPick;
    // The list shrinks when the status above it grows.
    new ResizeObserver(() => this.#scroll()).observe(this.element);
  }

  /**
   * @param {Tree} tree
   * @param {Side} first
   * @param {Map<number, Verdict>} verdicts
   */
  draw(tree, first, verdicts = new Map()) {
    const [root, ...line] = tree.root.line();
    const { ending } = tree;
    this.#buttons.clear();
    this.#verdicts = verdicts;
    this.#skipped = first === "north" ? 1 : 0;
    /** @type {Child[]} */
    const cells = [root.comment && html("div.aside", remark(root.comment))];
    let rowIsOpen = false;
    for (const node of line) {
      const { number, south } = this.#place(node);
      if (!rowIsOpen) cells.push(html("span.number", `${number}`), !south && gap());
      const aside = [remark(node.startingComment), remark(node.comment), ...this.#rivals(node, 1)];
      const interrupts = aside.some(Boolean);
      cells.push(this.#button(node), interrupts && [south && gap(), html("div.aside", aside)]);
      rowIsOpen = south && !interrupts;
    }
    fill(this.element, cells, ending && html("p.result", resultText(ending)));
  }

  /** @param {number} id */
  select(id) {
    for (const [each, button] of this.#buttons) button.ariaCurrent = each === id ? "step" : null;
    if (id === this.#selected) return;
    this.#selected = id;
    this.#scroll();
  }

  #scroll() {
    this.element.scrollTop =
      (this.#buttons.get(this.#selected)?.offsetTop ?? 0) - this.element.clientHeight / 2;
  }

  /** @param {TreeNode} node */
  #place({ ply }) {
    const index = ply - 1 + this.#skipped;
    return { number: Math.floor(index / 2) + 1, south: index % 2 === 0 };
  }

  /**
   * The variations that are played in place of a node's move.
   * @param {TreeNode} node
   * @param {number} depth
   * @returns {HTMLElement[]}
   */
  #rivals(node, depth) {
    const [first, ...others] = node.parent?.children ?? [];
    return node === first ? others.map((other) => this.#variation(other, depth)) : [];
  }

  /**
   * @param {TreeNode} first
   * @param {number} depth
   */
  #variation(first, depth) {
    let interrupted = true;
    const words = first
      .line()
      .slice(first.ply)
      .map((node) => {
        const { number, south } = this.#place(node);
        const label = south ? `${number}.` : interrupted && `${number}…`;
        const move = html("span.whole", label && html("small", label), this.#button(node));
        const after = [remark(node.comment), ...this.#rivals(node, depth + 1)];
        interrupted = after.some(Boolean);
        return [remark(node.startingComment), move, after];
      });
    return html(depth > DEEPEST_INDENT ? "div.variation.deep" : "div.variation", words);
  }

  /**
   * A move is no tab stop, because the arrow keys step through the moves.
   * @param {TreeNode} node
   */
  #button({ id, move, marks, isPass }) {
    const button = html(
      "button",
      { tabindex: -1, "data-node": id, onclick: () => this.#onPick(id) },
      move,
      marks.length > 0 && html("b", { "data-marks": marks.map(markText).join(" ") }),
      isPass && html("small", { "data-tag": "pass", title: "It leaves the board as it was." }),
      sign(this.#verdicts.get(id)),
    );
    this.#buttons.set(id, button);
    return button;
  }
}

const gap = () => html("span.quiet", "…");

/** @param {string} text */
const remark = (text) => text && html("span.remark", text);
