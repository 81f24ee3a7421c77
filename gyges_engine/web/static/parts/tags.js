// @ts-check
// The small words that say what a line's moves do not show.

import { html } from "../dom.js";

/** @type {(text: string, title: string) => HTMLElement} */
export const tag = (text, title) => html("span.tag", { title }, text);

export const passTag = () => tag("pass", "It leaves the board as it was.");

export const repetitionTag = () => tag("repeats", "The line ends in a repetition, which draws.");
