// The server's verdicts on moves, in signs and words.

import { capital, counted, html } from "../dom.js";
import { percent } from "./wording.js";

export const ERRORS = {
  inaccuracy: { sign: "?!", plural: "inaccuracies", tone: "warn" },
  mistake: { sign: "?", plural: "mistakes", tone: "warn" },
  blunder: { sign: "??", plural: "blunders", tone: "bad" },
  "missed win": { sign: "✕", plural: "missed wins", tone: "bad" },
};

const TITLES = {
  "set-up": "a set-up",
  best: "the best move",
  good: "a good move",
  lost: "nothing would have held",
};

export const title = (move, { judgement }) => `${move}: ${TITLES[judgement] ?? judgement}`;

/** What a move has led to. */
export function consequence({ score, isError, allowsWin, refutation }) {
  const line = refutation.map(({ move }) => move);
  if (isError && allowsWin)
    return `It lets ${capital(score.winner)} win${line.length ? `: ${line.join(", ")}` : ""}.`;
  if (score.winner)
    return `${capital(score.winner)} ${score.plies > 1 ? "has a forced win" : "has won"}.`;
  return `South's winning chance is ${percent(score.chance)}.${line.length ? ` The reply is ${line[0]}.` : ""}`;
}

/** Each side's errors, counted by kind. */
export function tally(verdicts, frames) {
  const row = (side) => {
    const own = verdicts.filter(({ ply }) => frames[ply - 1].turn === side);
    const counts = Object.entries(ERRORS).flatMap(([kind, { plural }]) => {
      const count = own.filter(({ judgement }) => judgement === kind).length;
      return count ? [html("span", { "data-kind": kind }, counted(count, kind, plural))] : [];
    });
    return html(
      "p",
      {},
      html("b", {}, capital(side)),
      counts.length ? counts : html("span", {}, "no errors"),
    );
  };
  return [row("south"), row("north")];
}
