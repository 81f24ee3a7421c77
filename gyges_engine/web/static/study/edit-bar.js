// @ts-check
// The row of buttons that change a study: its rules, its notes, its shape, and undo.

/** @import { Icon } from "../controls.js" */
/** @import { StudyTable } from "./study-table.js" */

import { iconButton } from "../controls.js";
import { html } from "../dom.js";
import { rulesMenu } from "../rule-sets.js";
import { editComment, editDetails } from "./notes.js";

export class EditBar {
  #table;
  #rules = rulesMenu((rules) => this.#changeRules(rules));
  #buttons = {
    comment: this.#button("Comment", "comment", "C", ({ study, node }) =>
      editComment(study, node, this.#applier()),
    ),
    details: this.#button("Names and result", "tag", "I", ({ study }) =>
      editDetails(study, this.#applier()),
    ),
    promote: this.#button("Promote the variation", "promote", "V", ({ study, node }) => {
      study.edit(node, () => node.promote());
      return this.#table.select(node);
    }),
    remove: this.#button("Delete from here", "bin", "Delete", ({ study, node }) => {
      if (!node.parent) return;
      study.edit(node, () => study.tree.remove(node));
      return this.#table.select(node.parent);
    }),
    undo: this.#button("Undo", "undo", "U", (table) => table.select(table.study.undo(table.node))),
    redo: this.#button("Redo", "redo", "O", (table) => table.select(table.study.redo(table.node))),
  };
  /** @type {HTMLElement} */
  element = html("div.edits", this.#rules, Object.values(this.#buttons));

  /** @param {StudyTable} table */
  constructor(table) {
    this.#table = table;
  }

  update() {
    const { study, node, sideLine } = this.#table;
    const { comment, promote, remove, undo, redo } = this.#buttons;
    this.#rules.value = study.rules;
    comment.disabled = Boolean(sideLine);
    promote.disabled = Boolean(sideLine) || !node.branches().length;
    remove.disabled = Boolean(sideLine) || !node.parent;
    undo.disabled = !study.canUndo;
    redo.disabled = !study.canRedo;
  }

  /** @param {string} rules */
  #changeRules(rules) {
    this.update();
    this.#table.inTurn(() => this.#table.changeRules(rules));
  }

  /** All that one dialog changes is one step for undo. */
  #applier() {
    const burst = Symbol();
    return (/** @type {() => void} */ change) => {
      this.#table.study.edit(this.#table.node, change, burst);
      this.#table.refresh();
    };
  }

  /**
   * @param {string} label
   * @param {Icon} icon
   * @param {string} key
   * @param {(table: StudyTable) => unknown} action
   * @returns {HTMLButtonElement}
   */
  #button(label, icon, key, action) {
    return iconButton(label, icon, () => this.#table.inTurn(() => action(this.#table)), key);
  }
}
