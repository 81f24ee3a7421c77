// Links that hold a game: #/analyse?v=1&rules=classic&start=standard&moves=a1-b3,c6-c5&ply=1

import { Refusal } from "./server.js";

const VERSION = "1";

export function gameLink(view, { start, rules, moves }, ply = moves.length) {
  const fields = [`v=${VERSION}`, `rules=${rules}`];
  if (start !== "startpos") fields.push(`start=${start.replace(" ", "+")}`);
  if (moves.length) fields.push(`moves=${moves.join(",")}`);
  if (ply !== moves.length) fields.push(`ply=${ply}`);
  return `#/${view}?${fields.join("&")}`;
}

/** The game and the ply in a link's fields, or null if it holds none. */
export function readLink(fields) {
  if (!["rules", "start", "moves"].some((name) => fields.has(name))) return null;
  if ((fields.get("v") ?? VERSION) !== VERSION)
    throw new Refusal("this link needs a newer version of Gygès");
  const moves = (fields.get("moves") ?? "").split(",").filter(Boolean);
  const game = {
    start: fields.get("start") ?? "startpos",
    rules: fields.get("rules") ?? "classic",
    moves,
  };
  const ply = Number.parseInt(fields.get("ply"), 10);
  return { game, ply: Number.isNaN(ply) ? moves.length : ply };
}

/** Change the address without opening it, so that a reload comes back to the same place. */
export const showAddress = (link) => history.replaceState(history.state, "", link);

/** Open a link. `state` goes along, and outlives a reload, but is no part of the address. */
export function visit(link, state = null) {
  history.pushState(state, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}
