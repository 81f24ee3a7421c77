// @ts-check
// The dialogs for a study's names and result, and for a move's comment and mark. What is typed
// takes effect at once, so no way of closing them loses it.

/** @import { State } from "../table/state.js" */
/** @import { TreeNode } from "./tree.js" */

import { choice, dialog, field, primary } from "../controls.js";
import { html } from "../dom.js";
import { MOVE_MARKS } from "../parts/wording.js";

const TAGS = { White: "South", Black: "North", Event: "Title", Date: "Date" };
const RESULTS = { "*": "None", "1-0": "South", "1/2-1/2": "Draw", "0-1": "North" };

/**
 * A function that makes a change and shows it. All that one dialog changes is one step for undo.
 * @param {State} state
 */
function applier(state) {
  const { study, node } = state;
  const burst = Symbol();
  return (/** @type {() => void} */ change) => {
    study.edit(node, change, burst);
    state.set({ study });
  };
}

/** @param {State} state */
export function editDetails(state) {
  const [{ study }, apply] = [state, applier(state)];
  /** @param {[string, string]} tag */
  function tagField([name, label]) {
    const placeholder = name === "Date" && "2025.03.01";
    const input = html("input", { type: "text", value: study.tags[name], placeholder });
    input.addEventListener("input", () =>
      apply(() => {
        const { [name]: _, ...others } = study.tags;
        study.tags = input.value.trim() ? { ...study.tags, [name]: input.value.trim() } : others;
      }),
    );
    return field(label, input);
  }

  const { ending, end } = study.tree;
  const winner = choice(
    "Winner",
    "result",
    Object.entries(RESULTS),
    ending?.result ?? "*",
    (result) =>
      apply(() => {
        const given = result === ending?.result ? ending : { result, termination: "" };
        study.tree.ending = result === "*" ? null : given;
      }),
  );
  winner.disabled = end.scores;
  const box = dialog(
    "Names and result",
    html("div.pairs", Object.entries(TAGS).map(tagField)),
    winner,
    primary("Done", () => box.close()),
  );
}

/** @param {State} state */
export function editComment(state) {
  const [{ node }, apply] = [state, applier(state)];
  const { move, marks, comment, startingComment } = node;
  /** @param {Partial<TreeNode>} change */
  const set = (change) => apply(() => Object.assign(node, change));
  /** @type {(label: string, name: "comment" | "startingComment", value: string) => HTMLElement} */
  const textField = (label, name, value) => {
    const text = html("textarea.prose", { rows: 4 }, value);
    text.addEventListener("input", () => set({ [name]: text.value.trim() }));
    return field(label, text);
  };
  /** @param {number} mark */
  const setMark = (mark) =>
    set({ marks: [...(mark ? [mark] : []), ...marks.filter((each) => !MOVE_MARKS.has(each))] });

  const chosen = marks.find((mark) => MOVE_MARKS.has(mark)) ?? 0;
  const box = dialog(
    move ? `Comment on ${move}` : "Comment on the game",
    textField("Text", "comment", comment),
    startingComment && textField("Before the move", "startingComment", startingComment),
    move && choice("Mark", "mark", [[0, "None"], ...MOVE_MARKS], chosen, setMark),
    primary("Done", () => box.close()),
  );
}
