// @ts-check
// Links that hold a game: #/analyse?v=1&rules=classic&start=standard&moves=a1-b3,c6-c5&ply=1

/** @import { Line } from "./types.js" */

import { same } from "./dom.js";
import { thisTab } from "./preferences.js";
import { Refusal } from "./server.js";

const VERSION = "1";
/** What a sentence, or the program that shows it, leaves at the end of a link. */
const PUNCTUATION = /(?:[.,;:!?)\]>'"»”’…*\s]|%(?:20|22|3E|5D|C2%BB|E2%80%(?:9D|99|A6)))+$/i;
/** @type {Record<string, string>} The link in the header that leads back to each view. */
const TABS = {
  play: "play",
  analyse: "analyse",
  edit: "analyse",
  review: "review",
  report: "review",
  puzzles: "puzzles",
};

/** @type {(view: string, line: Line, ply?: number) => string} */
export function gameLink(view, { start, rules, moves }, ply = moves.length) {
  const fields = [`v=${VERSION}`, `rules=${rules}`];
  if (start !== "startpos") fields.push(`start=${start.replace(" ", "+")}`);
  if (moves.length) fields.push(`moves=${moves.join(",")}`);
  if (ply !== moves.length) fields.push(`ply=${ply}`);
  return `#/${view}?${fields.join("&")}`;
}

/**
 * The view and the fields of an address, from its "#" on.
 * @param {string} hash
 */
export function splitLink(hash) {
  const [view, query] = hash.replace(PUNCTUATION, "").slice(2).split("?");
  return { view, fields: new URLSearchParams(query) };
}

/** @param {URLSearchParams} fields */
export function checkVersion(fields) {
  if ((fields.get("v") ?? VERSION) !== VERSION)
    throw new Refusal("this link needs a newer version of Gygès");
}

/**
 * The game and the ply in a link's fields, or null if it holds none.
 * @param {URLSearchParams} fields
 * @returns {{game: Line, ply: number} | null}
 */
export function readLink(fields) {
  checkVersion(fields);
  if (!["rules", "start", "moves"].some((name) => fields.has(name))) return null;
  const moves = (fields.get("moves") ?? "").split(",").filter(Boolean);
  const game = {
    start: fields.get("start") ?? "startpos",
    // The "+" before an option is read as a space.
    rules: (fields.get("rules") ?? "classic").trim().replaceAll(" ", "+"),
    moves,
  };
  const ply = Number.parseInt(fields.get("ply") ?? "", 10);
  return { game, ply: Number.isNaN(ply) ? moves.length : ply };
}

/**
 * Change the address without opening it, so that a reload, and a return from another view, come
 * back to the same place.
 * @param {string} link
 * @param {unknown} state
 */
export function showAddress(link, state = history.state) {
  if (link !== location.hash || !same(state, history.state)) history.replaceState(state, "", link);
  const tab = TABS[splitLink(link).view];
  if (tab) thisTab.remember(`place.${tab}`, { link, state });
}

/** If the address names a view and no more, change it to where this tab last was in that view. */
export function resumePlace() {
  const { view, fields } = splitLink(location.hash);
  const { link, state } = thisTab.recall(`place.${view || "play"}`, { link: "", state: null });
  if (link && !fields.size) history.replaceState(state, "", link);
}

/**
 * Open a link. `state` goes along, and outlives a reload, but is no part of the address.
 * @param {string} link
 * @param {unknown} state
 */
export function visit(link, state = null) {
  history.pushState(state, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}
