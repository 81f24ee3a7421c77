// The dialog that lists the games that the server has kept.

import { button, confirmThen, dialog } from "../controls.js";
import { counted, html } from "../dom.js";
import { ask } from "../server.js";

const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** `onDelete` gets the key of each game that is deleted. */
export async function showSavedGames(onDelete) {
  const games = await ask("saved");

  function entry({ key, engineSide, level, rules, moves, result, updated }) {
    const players = engineSide
      ? `You as ${engineSide === "north" ? "South" : "North"}, level ${level}`
      : "Two players";
    const details = [WHEN.format(new Date(updated)), counted(moves.length, "ply", "plies"), rules];
    const remove = async () => {
      await ask("delete", { key });
      row.remove();
      onDelete(key);
    };
    const row = html(
      "div.row",
      {},
      html(
        "a.entry",
        { href: `#/play?game=${key}` },
        html("b", {}, `${players} · ${result === "*" ? "unfinished" : result}`),
        html("small", {}, details.join(" · ")),
      ),
      button("Delete", () => confirmThen("Delete this game?", "Delete", remove), {
        icon: "bin",
        kind: "icon",
      }),
    );
    return row;
  }

  const nothing = html("p.quiet", {}, "Every game that you play is kept here.");
  dialog("Your games", games.length ? html("div.entries", {}, games.map(entry)) : nothing);
}
