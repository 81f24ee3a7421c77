// @ts-check
// All the games, studies and puzzles as one file: downloading it, and restoring from it.

import { button, whenReady } from "../controls.js";
import { capital, counted, fill, html } from "../dom.js";
import { greeting } from "../engine.js";
import { isPersistent, NOT_PERSISTENT } from "../local/persistence.js";
import { isLocal } from "../local/start.js";
import { ask, Refusal } from "../server.js";

/** @typedef {{added: number, copies: number, present: number, solved: number, faults: string[]}} Restored */

/** @param {string[]} faults */
const listed = (faults) => faults.map((fault) => html("p.error", capital(fault)));

async function download() {
  const { data, faults, isRestorable } = await ask("back up");
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/zip" }));
  const name = `gyges-${new Date().toLocaleDateString("sv")}.zip`; // Sweden writes ISO dates.
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
  const tooLarge = "It is too large to restore here. Unpack it into the folder of gyges serve.";
  return [
    html("p", `Downloaded as ${name}.`),
    !isRestorable && html("p.warning", tooLarge),
    listed(faults),
  ];
}

/**
 * @param {File} file
 * @returns {Promise<Restored>}
 */
async function restore(file) {
  const { backupBytes } = await greeting;
  if (file.size > backupBytes)
    throw new Refusal(`a backup may have at most ${backupBytes / 2 ** 20} MB`);
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  if (reader.error) throw new Refusal(`${file.name} cannot be read`);
  return ask("restore", { data: String(reader.result).split(",")[1] ?? "" });
}

/** @param {Restored} restored */
function summary({ added, copies, present, solved, faults }) {
  const sentences = [
    `${counted(added, "file")} restored.`,
    copies && `${counted(copies, "is a copy", "are copies")}, since yours had changed.`,
    present && `${counted(present, "was", "were")} here already.`,
    solved && `${counted(solved, "more puzzle")} marked as solved.`,
  ];
  return [html("p", sentences.filter(Boolean).join(" ")), listed(faults)];
}

/**
 * The buttons for the Games dialog, and in the static board a word on how safe the games are.
 * @param {() => unknown} onRestored
 */
export function backupPanel(onRestored) {
  const outcome = html("div", { role: "status" });
  const note = html("p.quiet");
  const input = html("input", { type: "file", hidden: true, "aria-label": "Backup" });
  input.onchange = () => {
    const [file] = input.files ?? [];
    if (file) fill(outcome, whenReady(restore(file).finally(onRestored), summary));
    input.value = "";
  };
  if (isLocal)
    isPersistent().then((is) =>
      fill(note, is ? "Your games are kept in this browser." : NOT_PERSISTENT),
    );
  return html(
    "div.stack",
    isLocal && note,
    html(
      "div.row",
      button("Download all", () =>
        fill(
          outcome,
          whenReady(download(), (said) => said),
        ),
      ),
      button("Restore", () => input.click()),
      input,
    ),
    outcome,
  );
}
