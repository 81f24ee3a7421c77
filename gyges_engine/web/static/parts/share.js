// @ts-check
// The dialog that hands a game out: as a link, as a position and as PGN.

/** @import { StudyFields } from "../types.js" */
/** @import { State } from "../table/state.js" */

import { button, dialog, field, primary, whenReady } from "../controls.js";
import { html } from "../dom.js";
import { gameLink } from "../link.js";
import { ask } from "../server.js";

/**
 * @param {string} label
 * @param {string} value
 */
function copyable(label, value) {
  const input = html("input", { type: "text", readonly: true, value });
  const copy = button("Copy", async () => {
    input.select();
    // Only a secure page has a clipboard, and one opened over a home network is not.
    if (navigator.clipboard) await navigator.clipboard.writeText(value);
    else document.execCommand("copy");
    copy.textContent = "Copied";
  });
  return html("div.row.ends", field(label, input), copy);
}

/** @param {string} text */
function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  html("a", { href, download: "gyges.pgn" }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {State} state
 * @param {StudyFields | Promise<StudyFields>} study
 * @param {string} [warning]
 */
export function share(state, study, warning) {
  const link = new URL(gameLink("analyse", state.line(), state.ply), location.href).href;
  const exported = Promise.resolve(study).then((fields) => ask("export", fields));
  dialog(
    "Share",
    warning && html("p.warning", { role: "alert" }, warning),
    copyable("Link to this line", link),
    copyable("Position", state.frame.position),
    whenReady(exported, (pgn) => [
      field("PGN", html("textarea", { readonly: true, rows: 8 }, pgn)),
      primary("Download PGN", () => download(pgn)),
    ]),
  );
}
