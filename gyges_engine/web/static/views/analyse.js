// @ts-check
// Free analysis of a study: move for either side while the engine shows its best lines.

/** @import { Arrow } from "../board/board.js" */

import { opponent } from "../board/geometry.js";
import { toggle, tool } from "../controls.js";
import { capital, html } from "../dom.js";
import { playable } from "../engine.js";
import { gameLink, visit } from "../link.js";
import { announce } from "../notices.js";
import { EngineLines } from "../parts/engine-lines.js";
import { Explorer } from "../parts/explorer.js";
import { Gauge } from "../parts/gauge.js";
import { askSettings } from "../parts/new-game.js";
import { ending, listed } from "../parts/wording.js";
import { recall, remember } from "../preferences.js";
import { play } from "../study/editing.js";
import { catchUp, openIn, openStudy } from "../study/opening.js";
import { notes, studyLayout } from "../study/panel.js";
import { describe } from "../table/fetching.js";
import { makeMove } from "../table/input.js";
import { explore } from "../table/navigation.js";
import { State } from "../table/state.js";
import { say } from "../table/status.js";
import { startGame } from "./play.js";

export class Analyse {
  /** @type {State} */
  state = new State(this);
  #shown = { engine: true, threats: true, explorer: false, ...recall("analysis", {}) };
  /** What the engine and the explorer were last asked, so that a new comment restarts neither. */
  #asked = "";
  #gauge = new Gauge();
  #lines = new EngineLines(this.state, this.#gauge, (arrows) => this.#point(arrows));
  #explorer = new Explorer((move) => makeMove(this.state, move, 0));
  element = studyLayout(this.state, "analyse", {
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
      tool("Edit", "edit", () => this.#edit(), "E"),
      tool("Review", "chart", () => openIn(this.state, "report")),
      tool("Play on", "play", () => this.#playFromHere()),
    ],
  });

  constructor() {
    const { state } = this;
    // This comes after the layout's watchers, so a new position is known before the hand is empty.
    state.watch(["hand"], () => state.isOpen && !state.isBusy && this.#lines.follow());
  }

  /** @param {URLSearchParams} fields */
  open(fields) {
    this.#explorer.element.hidden = true;
    const usual = { start: "standard", rules: playable("classic"), moves: [] };
    return openStudy(this.state, "analyse", fields, usual);
  }

  onReturn = () => catchUp(this.state);

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    return play(this.state, text, seen);
  }

  onShow() {
    const { state } = this;
    const { node, sideMoves } = state;
    const line = state.line(state.ply);
    const outcome = state.atEnd ? state.game.outcome : null;
    const asked = JSON.stringify([line, node.id, this.#shown]);
    this.#describe(outcome);
    if (asked === this.#asked) return this.#lines.follow();
    this.#asked = asked;
    this.#explorer.element.hidden = !this.#shown.explorer;
    if (this.#shown.explorer) this.#explorer.show(line);
    if (outcome || !this.#shown.engine) {
      this.#lines.stop();
      this.#gauge.set(outcome && (outcome.winner ? Number(outcome.winner === "south") : 0.5));
    } else {
      this.#lines.analyse(
        line,
        (moves, count) =>
          state.pending || explore(state, node, [...sideMoves, ...moves], sideMoves.length + count),
      );
    }
  }

  /** @param {import("../types.js").Outcome | null} outcome */
  #describe(outcome) {
    const { state } = this;
    const { turn, inSetup } = state.frame;
    if (outcome) return say(state, "calm", ...ending(outcome), notes(state));
    const threats = this.#threats.map(({ move }) => move);
    const title = `${capital(turn)} to ${inSetup ? "set up" : "move"}`;
    const advice = state.game.moves.length ? "" : "You may move for either side.";
    const usual = state.sideLine ? "This is the engine's line." : advice;
    if (!threats.length) return say(state, "calm", title, usual, notes(state));
    const warning = `${capital(opponent(turn))} threatens ${listed(threats)}.`;
    say(state, "warn", title, warning, notes(state));
  }

  get #position() {
    return { start: this.state.frame.position, rules: this.state.game.rules, moves: [] };
  }

  get #threats() {
    return this.#shown.threats ? this.state.frame.threats : [];
  }

  /**
   * Threats mostly share their route, so one arrow stands for all.
   * @param {Arrow[]} arrows
   */
  #point(arrows) {
    this.state.set({ arrows: [...arrows, [this.#threats[0], "threat"]] });
  }

  /**
   * @param {string} label
   * @param {"engine" | "threats" | "explorer"} name
   */
  #switch(label, name) {
    return toggle(label, this.#shown[name], (on) => {
      this.#shown[name] = on;
      remember("analysis", this.#shown);
      if (!this.state.isBusy) this.onShow();
    });
  }

  #edit() {
    visit(gameLink("edit", this.#position), {
      from: { link: location.hash, state: history.state },
    });
  }

  /** Where the side to move has no defence, the game is played out, since it would end at once. */
  async #playFromHere() {
    const { frame, game } = this.state;
    const { outcome } = await describe(this.#position, { takeBack: true });
    if (outcome && outcome.termination !== "no defence")
      return announce("The game is over here. Go back a move to play on.", "trouble");
    const offered = { engineSide: opponent(frame.turn), rules: game.rules };
    askSettings((settings) => startGame(settings, frame.position, !outcome), offered);
  }
}
