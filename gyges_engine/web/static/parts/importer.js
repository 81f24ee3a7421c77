// @ts-check
// The dialog that takes a record, pasted or as a file, in any format that `gyges convert` reads.

/** @import { StudyFields } from "../types.js" */

import { button, dialog, field, primary, whenReady } from "../controls.js";
import { counted, fill, html } from "../dom.js";
import { greeting } from "../engine.js";
import { gameLink, readLink, splitLink, visit } from "../link.js";
import { announce } from "../notices.js";
import { rulesMenu, rulesText } from "../rule-sets.js";
import { ask, Refusal } from "../server.js";
import { newKey, Stored } from "../stored.js";
import { Tree } from "../study/tree.js";
import { whoWon } from "./wording.js";

/** @typedef {StudyFields | {error: string}} Imported */

const OUR_LINK = /#\/(?:analyse|report|review|edit|play)\?\S+/;

/**
 * A file in base 64. Its bytes are sent, since the page cannot tell their encoding.
 * @param {Blob} blob
 */
export async function encoded(blob, noun = "record") {
  const { uploadBytes } = await greeting;
  if (blob.size > uploadBytes)
    throw new Refusal(`a ${noun} may have at most ${uploadBytes / 2 ** 20} MB`);
  const bytes = new Uint8Array(await blob.arrayBuffer());
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

/** @type {(blob: Blob, rules: string) => Promise<{games: Imported[], more: boolean}>} */
const readGames = async (blob, rules) =>
  ask("import", { data: await encoded(blob), rules: rules || null });

/**
 * @param {string} view The one that a pasted link opens in.
 * @param {(study: StudyFields) => void} onGame
 */
export function importGame(view, onGame) {
  const text = html("textarea", {
    rows: 4,
    spellcheck: "false",
    placeholder: "1. 321123 321123 2. a1xb1-d2 …",
    oninput: () => Object.assign(file, { value: "" }),
  });
  /** @type {HTMLInputElement} */
  const file = html("input", { type: "file", onchange: () => file.files?.length && read() });
  const rules = rulesMenu(() => outcome.hasChildNodes() && read(), "As the record says");
  const outcome = html("div", { role: "alert" });
  const box = dialog(
    "Import a game",
    field(
      "Paste PGN, moves, a link, or a game from Boardspace, AbstractPlay or gyges-online",
      text,
    ),
    field("Or choose a file, or a zip archive of files", file),
    field("Rules", rules),
    primary("Import", read),
    outcome,
  );

  // On a phone, the answer would come below the fold.
  new ResizeObserver(() => outcome.hasChildNodes() && outcome.scrollIntoView(false)).observe(
    outcome,
  );

  function read() {
    const [chosen] = file.files ?? [];
    // In a record, a link is only part of a tag or a comment.
    const link = !chosen && !/[[{]/.test(text.value) && text.value.match(OUR_LINK);
    if (link) return follow(link[0]);
    fill(outcome, whenReady(readGames(chosen ?? new Blob([text.value]), rules.value), offer));
  }

  /** @param {string} hash */
  function follow(hash) {
    const { game, ply } = readLink(splitLink(hash).fields) ?? {};
    visit(game ? gameLink(view, { ...game, rules: rules.value || game.rules }, ply) : hash);
  }

  /** @param {StudyFields} study */
  function take(study) {
    if (!box.open) return;
    box.close();
    onGame(study);
  }

  /** @param {Imported[]} games Each key ends in the game's number, which the list of games shows. */
  async function keep(games) {
    box.close();
    const batch = newKey();
    const kept = games.flatMap((game, index) => {
      const stored = new Stored("study", `${batch}-${index + 1}`);
      return "error" in game ? [] : [stored.save(game).then(() => !stored.draft)];
    });
    const { length } = (await Promise.all(kept)).filter(Boolean);
    if (length)
      announce(`${counted(length, "game")} kept. They are under Games, and in the explorer.`);
  }

  /** @param {{games: Imported[], more: boolean}} answer */
  function offer({ games, more }) {
    const good = games.flatMap((game) => ("error" in game ? [] : [game]));
    if (games.length === 1 && good.length) return void take(good[0]);
    return [
      good.length > 1 && button(`Keep all ${good.length} games`, () => keep(games)),
      html("div.entries", games.map(entry)),
      more && html("p.quiet", `Only the first ${games.length} games are shown.`),
    ];
  }

  /**
   * @param {Imported} game
   * @param {number} index
   */
  function entry(game, index) {
    if ("error" in game) return html("p.error", game.error);
    const { White = "South", Black = "North" } = game.tags;
    const { end, ending } = new Tree(game.nodes);
    const details = [
      whoWon(ending?.result ?? "*"),
      counted(end.ply, "ply", "plies"),
      rulesText(game.rules),
    ];
    return html(
      "button.entry",
      { onclick: () => take(game) },
      html("b", `${index + 1}. ${White} – ${Black}`),
      html("small", details.join(" · ")),
    );
  }
}
