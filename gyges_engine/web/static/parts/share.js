// The dialog that hands a game out: as a link, as a position and as PGN.

import { button, dialog, field, primary } from "../controls.js";
import { html } from "../dom.js";
import { gameLink } from "../link.js";
import { ask } from "../server.js";

function copyable(label, value) {
  const input = html("input", { type: "text", readonly: true, value });
  const copy = button("Copy", async () => {
    input.select();
    // Only a secure page has a clipboard, and one opened over a home network is not.
    if (navigator.clipboard) await navigator.clipboard.writeText(value);
    else document.execCommand("copy");
    copy.textContent = "Copied";
  });
  return html("div.row.ends", {}, field(label, input), copy);
}

function download(text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-chess-pgn" }));
  html("a", { href, download: "gyges.pgn" }).click();
  URL.revokeObjectURL(href);
}

/** `record` may hold the PGN's `tags`, and its `comments` and `marks` by ply. */
export async function share(table, record = {}) {
  const pgn = await ask("export", { ...table.line(), ...record });
  dialog(
    "Share",
    copyable("Link", new URL(gameLink("analyse", table.line(), table.ply), location.href).href),
    copyable("Position", table.frame.position),
    field("PGN", html("textarea", { readonly: true, rows: 9 }, pgn)),
    primary("Download PGN", () => download(pgn)),
  );
}
