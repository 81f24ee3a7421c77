// A key presses whichever button on the page declares it.

import { dialog } from "./controls.js";
import { html } from "./dom.js";

const KEYS = [
  ["G", "Go to the board"],
  ["Arrows", "On the board, move the cursor; elsewhere, step through the game"],
  ["Enter, Space", "Pick up a piece, or put it down"],
  ["B, R", "Bounce or replace"],
  ["Esc", "Put the piece back; again, leave the board"],
  ["M", "Type a move, such as a1-b3, a1xb1-c4 or 321123"],
  ["Y", "Confirm a set-up"],
  ["Home, End", "The start or the end of the game"],
  ["F", "Flip the board"],
  ["H, U", "Hint, undo"],
  ["T, P", "Take back or try again; play on"],
  ["N", "New game, next error or next puzzle"],
  ["E", "Edit the position"],
];

export function showShortcuts() {
  const entry = ([keys, effect]) => [html("dt", {}, html("kbd", {}, keys)), html("dd", {}, effect)];
  dialog("Keyboard", html("dl.keys", {}, KEYS.map(entry)));
}

export function onShortcut(event) {
  const { key, target } = event;
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (
    document.querySelector("dialog[open]") ||
    target.matches("textarea, select, input[type=text]")
  )
    return;
  if (key.length > 1 && target.matches("input[type=radio]")) return;
  const owner = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) =>
      each.getAttribute("aria-keyshortcuts").toLowerCase() === key.toLowerCase() &&
      !each.closest("[hidden]"),
  );
  if (!owner) return;
  event.preventDefault();
  if (owner.matches("button")) owner.click();
  else owner.focus();
}
