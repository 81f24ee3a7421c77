// @ts-check
// A key presses whichever button on the page declares it.

import { dialog } from "./controls.js";
import { html } from "./dom.js";
import { isInDialog } from "./taps.js";

const KEYS = [
  ["G", "Go to the board"],
  ["Arrows", "On the board, move the cursor; elsewhere, step through the game"],
  ["Enter, Space", "Pick up a piece, or put it down"],
  ["B, R", "Bounce or replace"],
  ["Esc", "Put the piece back; again, leave the board"],
  ["M", "Type a move, such as a1-b3, a1xb1-c4 or 321123"],
  ["Y", "Confirm a set-up"],
  ["Home, End", "The start or the end of the line"],
  ["F", "Flip the board"],
  ["H, U, O", "Hint, undo, redo"],
  ["T, P", "Take back or try again; play on"],
  ["N", "New game, next error or next puzzle"],
  ["E, J", "Edit the position; click in or mend the game"],
  ["C, I", "Comment on the move; names and result"],
  ["V, Delete", "Promote the variation; delete from the move on"],
  ["K, L", "Keep an engine's line, or leave it"],
];
const FIELDS = "textarea, select, input[type=text], input[type=number]";
/** Keys that may begin a move, or are pressed once too often in clearing one. */
const TYPING = /^(?:[a-f0-9]|Delete|Backspace)$/i;

export function showShortcuts() {
  /** @param {string[]} pair */
  const entry = ([keys, effect]) => [html("dt", html("kbd", keys)), html("dd", effect)];
  dialog("Keyboard", html("dl.keys", KEYS.map(entry)));
}

/**
 * Whether a key is meant for the page, and not for a field or a dialog.
 * @param {KeyboardEvent} event
 */
export function isForThePage({ key, target, defaultPrevented, ctrlKey, metaKey, altKey }) {
  if (defaultPrevented || ctrlKey || metaKey || altKey || !(target instanceof Element))
    return false;
  if (isInDialog()) return false;
  if (target.matches(".typed:placeholder-shown")) return !TYPING.test(key);
  return !target.matches(FIELDS) && !(key.length > 1 && target.matches("input[type=radio]"));
}

/** @param {KeyboardEvent} event */
export function onShortcut(event) {
  const owner = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) =>
      each.getAttribute("aria-keyshortcuts")?.toLowerCase() === event.key.toLowerCase() &&
      !each.closest("[hidden]"),
  );
  if (!(owner instanceof HTMLElement || owner instanceof SVGElement)) return;
  event.preventDefault();
  // A held key steps through a game, and does nothing else over and over.
  if (event.repeat && !event.key.startsWith("Arrow")) return;
  if (owner instanceof HTMLButtonElement) owner.click();
  else owner.focus();
}
