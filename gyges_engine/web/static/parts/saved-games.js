// @ts-check
// The dialog that lists what the store has: the games played, and the studies.

/** @import { Side } from "../types.js" */

import { button, choice, confirmThen, dialog, iconButton, whenReady } from "../controls.js";
import { capital, counted, fill, html } from "../dom.js";
import { recall } from "../preferences.js";
import { rulesText } from "../rule-sets.js";
import { ask } from "../server.js";
import { backupPanel } from "./backup.js";
import { whoWon } from "./wording.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const KINDS = { "": "All", game: "Played", study: "Studies" };

/**
 * @typedef {object} Entry
 * @property {"game" | "study"} kind
 * @property {string} key
 * @property {string} revision
 * @property {string} rules
 * @property {string} result
 * @property {number} plies
 * @property {string} updated
 * @property {Side | null} [engineSide] Of a game.
 * @property {number} [level]
 * @property {Record<string, string>} [tags] Of a study.
 * @property {number} [variations]
 * @property {boolean} [reviewed]
 */

/** @param {Entry} entry */
function gameTitle({ engineSide, level, result }) {
  if (!engineSide) return `Two players · ${whoWon(result)}`;
  const [you, win, loss] =
    engineSide === "north" ? ["South", "1-0", "0-1"] : ["North", "0-1", "1-0"];
  const outcome = { [win]: "you won", [loss]: "the engine won" }[result] ?? whoWon(result);
  return `You as ${you}, level ${level} · ${outcome}`;
}

/** @param {Entry} entry */
function studyTitle({ key, tags: { White, Black, Event, Round } = {}, result }) {
  const [, number] = key.match(/^[0-9a-f]{16}-(\d+)$/) ?? [];
  const players = (White || Black) && `${White ?? "South"} – ${Black ?? "North"}`;
  const place = [Event, Round && `Round ${Round}`, number && `No. ${number}`].filter(Boolean);
  const name = [place.join(", "), players].filter(Boolean).join(": ") || "Study";
  return result === "*" ? name : `${name} · ${whoWon(result)}`;
}

/** @param {(kind: Entry["kind"], key: string) => unknown} onDelete */
export function showSaved(onDelete) {
  const list = html("div");
  let shownKind = "";

  /** @param {Entry} entry */
  function row(entry) {
    const { kind, key, rules, plies, updated, variations, reviewed, tags } = entry;
    const usual = reviewed ? "report" : "analyse";
    const view = kind === "game" ? "play" : recall(`clickingIn.${key}`, false) ? "review" : usual;
    const details = [
      kind === "study" && (reviewed ? "Reviewed study" : "Study"),
      tags?.Date && `played ${tags.Date}`,
      WHEN.format(new Date(updated)),
      counted(plies, "ply", "plies"),
      variations && counted(variations, "variation"),
      rulesText(rules),
    ];
    /** @type {(revision: string | null) => Promise<void>} */
    async function remove(revision) {
      if (!(await ask("delete", { kind, key, revision }))) {
        const question = `This ${kind} has changed since it was listed. Delete it all the same?`;
        return confirmThen(question, "Delete", () => remove(null));
      }
      element.remove();
      onDelete(kind, key);
    }
    const confirm = () =>
      confirmThen(`Delete this ${kind}?`, "Delete", () => remove(entry.revision));
    const element = html(
      "div.row",
      html(
        "a.entry",
        { href: `#/${view}?${kind}=${encodeURIComponent(key)}`, onclick: () => box.close() },
        html("b", kind === "game" ? gameTitle(entry) : studyTitle(entry)),
        html("small", details.filter(Boolean).join(" · ")),
      ),
      iconButton("Delete", "bin", confirm),
    );
    return element;
  }

  /**
   * @param {string} kind
   * @param {number} pages
   */
  function show(kind, pages = 1) {
    shownKind = kind;
    /** @param {{entries: Entry[], more: boolean, faults: string[]}} answer */
    const draw = ({ entries, more, faults }) =>
      html(
        "div.entries",
        entries.map(row),
        !entries.length && html("p.quiet", "Every game that you play or study is kept here."),
        faults.map((fault) => html("p.error", capital(fault))),
        more && button("Show more", () => show(kind, pages + 1)),
      );
    fill(list, whenReady(ask("saved", { kind: kind || null, pages }), draw));
  }

  const kinds = choice("Show", "kind", Object.entries(KINDS), "", show);
  const box = dialog(
    "Your games",
    kinds,
    list,
    backupPanel(() => show(shownKind)),
  );
  show("");
}
