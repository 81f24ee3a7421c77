// The dialog that takes a record, pasted or as a file, in any format that the server reads.

import { dialog, field, primary } from "../controls.js";
import { counted, fill, html } from "../dom.js";
import { greeting } from "../engine.js";
import { Refusal, ask } from "../server.js";

/** The server gets the bytes, since only it can tell their encoding. */
async function readGames(blob) {
  const { uploadBytes } = await greeting;
  if (blob.size > uploadBytes)
    throw new Refusal(`a record may have at most ${uploadBytes / 2 ** 20} MB`);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return ask("import", {
    data: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")),
  });
}

/** `onGame` gets the chosen game's line, and its `tags`, `comments` and `marks`. */
export function importGame(onGame) {
  const text = html("textarea", {
    rows: 8,
    spellcheck: "false",
    placeholder: "1. 321123 321123 2. a1xb1-d2 …",
  });
  const file = html("input", {
    type: "file",
    onchange: () => file.files.length && read(file.files[0]),
  });
  const outcome = html("div.stack", { role: "alert" });
  const box = dialog(
    "Import a game",
    field(
      "Paste PGN, a list of moves, or a record from Boardspace, AbstractPlay or gyges-online",
      text,
    ),
    field("Or choose a file", file),
    primary("Import", () => read(new Blob([text.value]))),
    outcome,
  );

  function take({ start, rules, moves, ...record }) {
    box.close();
    onGame({ start, rules, moves }, record);
  }

  function entry(game, index) {
    if (game.error) return html("p.error", {}, game.error);
    const { White = "South", Black = "North", Result = "*" } = game.tags;
    const title = html("b", {}, `${index + 1}. ${White} – ${Black}`);
    const details = html(
      "small",
      {},
      `${Result} · ${counted(game.moves.length, "ply", "plies")} · ${game.rules}`,
    );
    return html("button.entry", { onclick: () => take(game) }, title, details);
  }

  async function read(blob) {
    try {
      const { games, more } = await readGames(blob);
      if (games.length === 1 && !games[0].error) return take(games[0]);
      fill(
        outcome,
        html("div.entries", {}, games.map(entry)),
        more && html("p.quiet", {}, `Only the first ${games.length} games are shown.`),
      );
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      fill(outcome, html("p.error", {}, refusal.message));
    }
  }
}
