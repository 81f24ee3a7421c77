// The way into a review: import a record, or click in a game that was played elsewhere.

import { button, primary, tool } from "../controls.js";
import { capital, html } from "../dom.js";
import { engine } from "../engine.js";
import { gameLink, readLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { importGame } from "../parts/importer.js";
import { share } from "../parts/share.js";
import { Table } from "../parts/table.js";
import { ending, fitting } from "../parts/wording.js";

const EMPTY = { start: "startpos", rules: "classic", moves: [] };

const review = (line, record) => visit(gameLink("report", line), record);

export class Enter {
  table = new Table(this, { anyRules: true });
  #undo = tool("Undo", "undo", () => this.table.load(this.table.line(-1)), "U");
  element = this.table.layout({
    below: html(
      "div.tools",
      {},
      this.#undo,
      tool("Import", "open", () => importGame(review)),
      tool("Share", "share", () => share(this.table)),
      tool("Start again", "plus", () => visit("#/review")),
    ),
  });

  async open(fields) {
    try {
      await this.table.load(readLink(fields)?.game ?? EMPTY);
    } catch (refusal) {
      announce(refusal.message, "trouble");
      await this.table.load(EMPTY);
    }
  }

  mayMove() {
    return this.table.atEnd;
  }

  onMove(text, seen) {
    return this.table.load(this.table.line(Infinity, text), { seen });
  }

  onShow() {
    const { table } = this;
    const { moves, fits, outcome, frames } = table.game;
    table.setPlayers();
    showAddress(moves.length ? gameLink("review", table.line()) : "#/review");
    this.#undo.disabled = !moves.length;
    if (!table.atEnd) return table.offerReturn();
    if (!moves.length) {
      const text =
        "Import a record, or click in a game from Board Game Arena or a wooden board. Whoever moved first is South.";
      return table.say(
        "calm",
        "Review a game",
        text,
        html(
          "div.row",
          {},
          primary("Import a record", () => importGame(review)),
        ),
      );
    }
    const choices = fits.filter((name) => engine.rules.includes(name));
    const start = (rules, index) =>
      (index ? button : primary)(index ? capital(rules) : `Review as ${rules}`, () =>
        review({ ...table.line(), rules }),
      );
    table.say(
      "calm",
      outcome ? ending(outcome)[0] : `Enter ${capital(frames.at(-1).turn)}'s move`,
      fitting(fits),
      frames.at(-1).route && html("div.row", {}, (choices.length ? choices : fits).map(start)),
    );
  }
}
