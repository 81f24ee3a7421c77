// @ts-check
// The message beside the board that says how things stand, and offers what can be done next.

/** @import { Child } from "../dom.js" */
/** @import { State, Tone } from "./state.js" */

import { actions, button } from "../controls.js";
import { fill, html } from "../dom.js";
import { step } from "./navigation.js";

/** @type {(state: State, tone: Tone, title: string, text?: string, ...extras: Child[]) => void} */
export const say = (state, tone, title, text, ...extras) =>
  state.set({ status: { tone, title, text, extras } });

/** @type {(state: State, text?: string, ...extras: Child[]) => void} */
export function offerReturn(state, text, ...extras) {
  const back = button("Back to the latest move", () => step(state, Infinity));
  say(state, "calm", "Looking back", text, actions(back), extras);
}

/**
 * A line may break at any hyphen, and a move in two halves is hard to read.
 * @param {string} text
 */
function keepingMovesWhole(text) {
  const parts = text.split(/(\b[a-f][1-6][-x][\w-]+)/);
  return parts.map((part, index) => (index % 2 ? html("span.whole", part) : part));
}

/**
 * @param {State} state
 * @param {SVGElement} fallback It takes the focus from a button that goes and has no successor.
 */
export function statusBox(state, fallback) {
  const element = html("div.status", { "aria-live": "polite" });
  function draw() {
    const { tone, title, text, extras } = state.status;
    const hadFocus = element.querySelector(":focus-visible");
    element.dataset.tone = tone;
    fill(
      element,
      html("h1", keepingMovesWhole(title)),
      text && html("p", keepingMovesWhole(text)),
      extras,
    );
    if (hadFocus) (element.querySelector("button") ?? fallback).focus();
  }
  state.watch(["status"], draw);
  draw();
  return element;
}
