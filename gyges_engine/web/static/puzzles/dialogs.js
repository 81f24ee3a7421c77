// @ts-check
// Getting more to train: from a file of puzzles, and from games that are not yet reviewed.

/** @import { Unreviewed } from "./collections.js" */

import { button, confirmThen, dialog, field, whenReady } from "../controls.js";
import { fill, html } from "../dom.js";
import { encoded } from "../parts/importer.js";
import { ask, reasonOf, stopSearch } from "../server.js";
import { Stored } from "../stored.js";
import { progressOf, review } from "../study/reviewing.js";
import { Study } from "../study/study.js";

/** @param {string} file A stored file's name ends in a digest. */
export const fileTitle = (file) => file.replace(/-[0-9a-f]{8}$/, "");

/**
 * @param {string[]} files Those that are stored.
 * @param {(file?: string) => void} onChange With the file that was added, if one was.
 */
export function manageFiles(files, onChange) {
  /** @param {File} chosen */
  async function add(chosen) {
    return ask("add puzzles", { name: chosen.name, data: await encoded(chosen, "file") });
  }
  function read() {
    const [chosen] = input.files ?? [];
    if (chosen)
      fill(
        outcome,
        whenReady(add(chosen), (file) => void (box.open && onChange(file))),
      );
  }
  /** @param {string} file */
  function row(file) {
    const remove = () => ask("remove puzzles", { file }).then(() => onChange());
    const confirm = () => confirmThen(`Remove ${fileTitle(file)}?`, "Remove", remove);
    return html("div.row.puzzle-file", html("b", fileTitle(file)), button("Remove", confirm));
  }
  /** @type {HTMLInputElement} */
  const input = html("input", { type: "file", onchange: read });
  const outcome = html("div", { role: "alert" });
  const box = dialog(
    "Files of puzzles",
    field(["Add a file that ", html("code", "gyges puzzles"), " has written"], input),
    outcome,
    files.map(row),
  );
}

/**
 * Review games one after the other, until the dialog is closed. What is done by then is kept.
 * @param {Unreviewed[]} games
 * @param {number} seconds
 * @param {() => void} onEnd
 */
export async function reviewAll(games, seconds, onEnd) {
  const [text, faults] = [html("p"), html("div.stack", { role: "alert" })];
  const bar = html("progress", { max: games.length, value: 0, "aria-label": "Reviewing" });
  const box = dialog(
    "Looking for errors",
    text,
    bar,
    faults,
    button("Stop", () => box.close()),
  );
  const address = location.hash;
  box.addEventListener("close", () => {
    if (location.hash !== address) return;
    stopSearch();
    onEnd();
  });
  for (const [index, game] of games.entries()) {
    fill(text, `Reviewing game ${index + 1} of ${games.length}.`);
    try {
      const study = await studyOf(game);
      if (!box.open) return;
      if (!study) continue;
      await review(study, seconds, () => (bar.value = index + progressOf(study, seconds)));
      await study.save();
    } catch (refusal) {
      faults.append(html("p.error", `Game ${index + 1}: ${reasonOf(refusal)}`));
    }
  }
  if (faults.hasChildNodes()) fill(text, "Some games could not be reviewed.");
  else box.close();
}

/**
 * A played game's study has the game's key, as when it is reviewed from Play.
 * @param {Unreviewed} game
 */
async function studyOf({ kind, key }) {
  const study = await Study.open(key);
  const played = !study && kind === "game" && (await ask("load", { kind, key }));
  if (!played) return study;
  return new Study(await ask("game as study", { ...played, key }), new Stored("study", key));
}
