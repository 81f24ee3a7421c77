// @ts-check
// Free analysis of a study: move for either side while the engine shows its best lines.

/** @import { Arrow } from "../board/board.js" */

import { opponent } from "../board/geometry.js";
import { toggle, tool } from "../controls.js";
import { capital, html } from "../dom.js";
import { playable } from "../engine.js";
import { gameLink, visit } from "../link.js";
import { EngineLines } from "../parts/engine-lines.js";
import { Explorer } from "../parts/explorer.js";
import { Gauge } from "../parts/gauge.js";
import { askSettings } from "../parts/new-game.js";
import { ending, listed } from "../parts/wording.js";
import { recall, remember } from "../preferences.js";
import { StudyTable } from "../study/study-table.js";
import { startGame } from "./play.js";

export class Analyse {
  /** @type {StudyTable} */
  table = new StudyTable(this, "analyse");
  #shown = { engine: true, threats: true, explorer: false, ...recall("analysis", {}) };
  /** What the engine and the explorer were last asked, so that a new comment restarts neither. */
  #asked = "";
  #gauge = new Gauge();
  #lines = new EngineLines(this.#gauge, (arrows) => this.#point(arrows));
  #explorer = new Explorer((move) => this.table.play(move, 0));
  element = this.table.layout({
    gauge: this.#gauge.element,
    above: [
      html(
        "div.engine.stack",
        html(
          "div.row.switches",
          this.#switch("Engine", "engine"),
          this.#switch("Threats", "threats"),
          this.#switch("Explorer", "explorer"),
        ),
        this.#lines.element,
      ),
      this.#explorer.element,
    ],
    tools: [
      tool("Edit", "edit", () => visit(gameLink("edit", this.#position)), "E"),
      tool("Review", "chart", () => this.table.openIn("report")),
      tool("Play on", "play", () => this.#playFromHere()),
      Object.values(this.table.tools),
    ],
  });

  /** @param {URLSearchParams} fields */
  open(fields) {
    this.#explorer.element.hidden = true;
    return this.table.open(fields, { start: "standard", rules: playable("classic"), moves: [] });
  }

  onReturn = () => this.table.catchUp();

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    return this.table.play(text, seen);
  }

  onShow() {
    const { table } = this;
    const { node, sideMoves } = table;
    const line = table.line(table.ply);
    const outcome = table.atEnd ? table.game.outcome : null;
    const asked = JSON.stringify([line, node.id, this.#shown]);
    this.#describe(outcome);
    if (asked === this.#asked) return this.#point(this.#lines.arrows);
    this.#asked = asked;
    this.#explorer.element.hidden = !this.#shown.explorer;
    if (this.#shown.explorer) this.#explorer.show(line);
    if (outcome || !this.#shown.engine) {
      this.#lines.stop();
      this.#gauge.set(outcome && (outcome.winner ? Number(outcome.winner === "south") : 0.5));
    } else {
      this.#lines.analyse(line, (moves, count) =>
        table.explore(node, [...sideMoves, ...moves], sideMoves.length + count),
      );
    }
  }

  /** @param {import("../types.js").Outcome | null} outcome */
  #describe(outcome) {
    const { table } = this;
    const { turn, inSetup } = table.frame;
    if (outcome) return table.say("calm", ...ending(outcome), table.notes());
    const threats = this.#threats.map(({ move }) => move);
    const title = `${capital(turn)} to ${inSetup ? "set up" : "move"}`;
    const advice = table.game.moves.length ? "" : "You may move for either side.";
    const usual = table.sideLine ? "This is the engine's line." : advice;
    if (!threats.length) return table.say("calm", title, usual, table.notes());
    const warning = `${capital(opponent(turn))} threatens ${listed(threats)}.`;
    table.say("warn", title, warning, table.notes());
  }

  get #position() {
    return { start: this.table.frame.position, rules: this.table.game.rules, moves: [] };
  }

  get #threats() {
    return this.#shown.threats ? this.table.frame.threats : [];
  }

  /**
   * Threats mostly share their route, so one arrow stands for all.
   * @param {Arrow[]} arrows
   */
  #point(arrows) {
    this.table.board.point([...arrows, [this.#threats[0], "threat"]]);
  }

  /**
   * @param {string} label
   * @param {"engine" | "threats" | "explorer"} name
   */
  #switch(label, name) {
    return toggle(label, this.#shown[name], (on) => {
      this.#shown[name] = on;
      remember("analysis", this.#shown);
      if (this.table.isSet) this.onShow();
    });
  }

  #playFromHere() {
    const { frame, game } = this.table;
    const offered = { engineSide: opponent(frame.turn), rules: game.rules };
    askSettings((settings) => startGame(settings, frame.position), offered);
  }
}
