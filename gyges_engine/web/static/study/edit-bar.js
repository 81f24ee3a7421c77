// @ts-check
// The row of buttons that change a study: its rules, its notes, its shape, and undo.

/** @import { Icon } from "../controls.js" */
/** @import { State } from "../table/state.js" */
/** @import { TreeNode } from "./tree.js" */

import { iconButton } from "../controls.js";
import { html } from "../dom.js";
import { rulesMenu } from "../rule-sets.js";
import { select } from "../table/navigation.js";
import { changeRules } from "./editing.js";
import { editComment, editDetails } from "./notes.js";
import { openIn } from "./opening.js";

/**
 * @param {State} state
 * @param {boolean} isClickingIn
 */
export function editBar(state, isClickingIn) {
  /**
   * The action returns the node to show, if it has changed the tree.
   * @type {(label: string, icon: Icon, key: string, action: (state: State) => TreeNode | void) => HTMLButtonElement}
   */
  const edit = (label, icon, key, action) =>
    iconButton(
      label,
      icon,
      () => {
        const node = state.pending ? undefined : action(state);
        return node && select(state, node);
      },
      key,
    );
  const rules = rulesMenu((wanted) => {
    rules.value = state.study.rules;
    return state.whenIdle(() => changeRules(state, wanted));
  });
  const buttons = {
    enter: edit("Click in or mend the game", "edit", "J", () => openIn(state, "review")),
    comment: edit("Comment", "comment", "C", editComment),
    details: edit("Names and result", "tag", "I", editDetails),
    promote: edit("Promote the variation", "promote", "V", ({ study, node }) => {
      study.edit(node, () => node.promote());
      return node;
    }),
    remove: edit("Delete from here", "bin", "Delete", ({ study, node }) => {
      study.edit(node, () => study.tree.remove(node));
      return node.parent ?? node;
    }),
    undo: edit("Undo", "undo", "U", ({ study, node }) => study.undo(node)),
    redo: edit("Redo", "redo", "O", ({ study, node }) => study.redo(node)),
  };
  buttons.enter.hidden = isClickingIn;
  state.watch(["game", "study", "node"], () => {
    const { study, node, sideLine } = state;
    if (!state.isSet) return;
    rules.value = study.rules;
    buttons.comment.disabled = Boolean(sideLine);
    buttons.promote.disabled = Boolean(sideLine) || !node.branches().length;
    buttons.remove.disabled = Boolean(sideLine) || !node.parent;
    buttons.undo.disabled = !study.canUndo;
    buttons.redo.disabled = !study.canRedo;
  });
  return html("div.edits", rules, Object.values(buttons));
}
