// @ts-check
// Puzzles: win by force in so many moves, against the longest defence.

import { actions, menu, primary, tool } from "../controls.js";
import { capital, counted, fill, html } from "../dom.js";
import { gameLink, showAddress, visit } from "../link.js";
import { announce, during } from "../notices.js";
import { recall, remember } from "../preferences.js";
import { ask, search, stopSearch } from "../server.js";
import { layout } from "../table/layout.js";
import { loadGame } from "../table/navigation.js";
import { State } from "../table/state.js";
import { offerReturn, say } from "../table/status.js";

/** @typedef {{start: string, plies: number, grade: number}} Puzzle */

const RULE_SETS = ["classic", "modern"];
const GRADES = ["Easy", "Fair", "Tricky", "Hard", "Very hard"];

export class Puzzles {
  /** @type {State} */
  state = new State(this);
  /** @type {Puzzle[]} */
  #puzzles = [];
  #index = 0;
  #rules = RULE_SETS[0];
  /** @type {Set<string>} Each as its rules and position, since a puzzle's number may change. */
  #solved = new Set();
  #hints = 0;
  /** @type {HTMLInputElement} */
  #number = html("input", {
    type: "number",
    min: 1,
    "aria-label": "Puzzle number",
    onchange: () => this.#goToNumber(),
  });
  #tick = html("b.tick", { title: "Solved", hidden: true }, "✓");
  #grade = menu("Difficulty", (picked) =>
    this.#begin(this.#firstOpen(({ grade }) => String(grade) === picked)),
  );
  #ruleSet = menu(
    "Rules",
    (rules) => visit(`#/puzzles?rules=${rules}`),
    RULE_SETS.map((value) => html("option", { value }, capital(value))),
  );
  #progress = html("div.progress");
  #hint = tool("Hint", "hint", () => this.#giveHint(), "H");
  element = layout(this.state, {
    above: html(
      "div.picker",
      html("label", html("b", "Puzzle"), this.#number, this.#tick),
      this.#grade,
      this.#ruleSet,
      this.#progress,
    ),
    tools: [
      this.#hint,
      tool("Restart", "undo", () => this.#begin(this.#index), "U"),
      tool("Analyse", "chart", () => visit(gameLink("analyse", this.state.line(), this.state.ply))),
      tool("Previous", "back", () => this.#begin(this.#index - 1)),
      tool("Next", "forward", () => this.#begin(this.#index + 1), "N"),
    ],
  });

  /** @param {URLSearchParams} fields */
  async open(fields) {
    const wishes = [fields.get("rules") ?? "", recall("puzzleRules", "")];
    this.#rules = wishes.find((name) => RULE_SETS.includes(name)) ?? this.#rules;
    this.#ruleSet.value = this.#rules;
    remember("puzzleRules", this.#rules);
    this.#puzzles = await ask("puzzles", { rules: this.#rules });
    await this.#record([]);
    if (!this.state.isOpen) return;
    const grades = [...new Set(this.#puzzles.map(({ grade }) => grade))];
    fill(
      this.#grade,
      grades.map((value) => html("option", { value }, GRADES[value - 1])),
    );
    const asked = Number.parseInt(fields.get("number") ?? "", 10) - 1;
    const moves = (fields.get("moves") ?? "").split(",").filter(Boolean);
    if (this.#puzzles[asked]) await this.#begin(asked, moves);
    else await this.#begin(this.#firstOpen(() => true));
    during(ask("solver"), "Preparing the solver. The first time, this takes a while.");
  }

  async onReturn() {
    await this.#record([]);
    if (this.state.isSet) this.#drawPicker();
  }

  /**
   * The server keeps the progress. The browser keeps only what the server has yet to take.
   * @param {string[]} solved
   */
  async #record(solved) {
    const unsent = [...recall("solved", /** @type {string[]} */ ([])), ...solved];
    remember("solved", unsent);
    try {
      this.#solved = new Set(await ask("solved", { puzzles: unsent }));
      remember("solved", null);
    } catch (refusal) {
      this.#solved = new Set([...this.#solved, ...unsent]);
      announce(/** @type {Error} */ (refusal).message, "trouble");
    }
  }

  get #puzzle() {
    return this.#puzzles[this.#index];
  }

  /** @param {Puzzle} puzzle */
  #key({ start }) {
    return `${this.#rules} ${start}`;
  }

  /**
   * The first unsolved puzzle of a kind, or else the first of that kind.
   * @param {(puzzle: Puzzle) => boolean} wanted
   */
  #firstOpen(wanted) {
    const open = this.#puzzles.findIndex(
      (puzzle) => wanted(puzzle) && !this.#solved.has(this.#key(puzzle)),
    );
    return open < 0 ? this.#puzzles.findIndex(wanted) : open;
  }

  /**
   * @param {number} index
   * @param {string[]} moves Those of an attempt that is taken up again.
   */
  async #begin(index, moves = []) {
    const { state } = this;
    const wrapped = (index + this.#puzzles.length) % this.#puzzles.length;
    const line = { start: this.#puzzles[wrapped].start, rules: this.#rules, moves };
    stopSearch();
    this.#index = wrapped;
    await loadGame(state, line, { salvage: true });
    if (state.isBusy) return;
    state.set({ bottom: state.game.frames[0].turn });
    this.#drawPicker();
  }

  #goToNumber() {
    const index = this.#number.valueAsNumber - 1;
    if (this.#puzzles[index]) return this.#begin(index);
    announce(`The puzzles go from 1 to ${this.#puzzles.length}.`, "trouble");
    return this.#drawPicker();
  }

  #drawPicker() {
    const { length } = this.#puzzles;
    const solved = this.#puzzles.filter((puzzle) => this.#solved.has(this.#key(puzzle))).length;
    Object.assign(this.#number, { max: length, value: this.#index + 1 });
    this.#tick.hidden = !this.#solved.has(this.#key(this.#puzzle));
    this.#grade.value = String(this.#puzzle.grade);
    fill(
      this.#progress,
      html("progress", { max: length, value: solved, "aria-label": "Solved" }),
      html("small.quiet.whole", `${solved} of ${length} solved`),
    );
  }

  mayMove() {
    return this.state.atEnd && this.state.ply % 2 === 0;
  }

  /** @type {(text: string, seen?: number) => unknown} */
  onMove(text, seen) {
    return loadGame(this.state, this.state.line(Infinity, text), { seen });
  }

  onShow() {
    const { state } = this;
    const { frames, moves } = state.game;
    const solver = frames[0].turn;
    const left = counted((this.#puzzle.plies - state.ply + 1) / 2, "move");
    const attempt = moves.length ? `&moves=${moves.join(",")}` : "";
    stopSearch();
    showAddress(`#/puzzles?rules=${this.#rules}&number=${this.#index + 1}${attempt}`);
    this.#hints = 0;
    this.#hint.disabled = !this.mayMove();
    state.set({ players: { [solver]: { name: "You" } } });
    if (!state.atEnd) offerReturn(state);
    else if (!this.mayMove()) this.#judge();
    else if (state.ply) say(state, "good", "Right. Keep going", `Reach the goal within ${left}.`);
    else {
      const task = `Reach the goal in ${left}, whatever the defence.`;
      say(state, "calm", `${capital(solver)} to play and win`, task);
    }
  }

  async #judge() {
    const { state } = this;
    const { frame } = state;
    const retry = primary("Try again", () => loadGame(state, state.line(-1)), "T");
    say(state, "busy", "Checking…");
    const { wins, defence, message } = await search("judge", state.line()).catch(
      (refusal) => refusal,
    );
    if (defence) {
      await state.motion;
      if (state.frame === frame && !state.isBusy)
        await loadGame(state, state.line(Infinity, defence), { seen: 0 });
    } else if (wins) {
      await this.#celebrate();
    } else {
      const fault = frame.win
        ? `${capital(frame.turn)} would score with ${frame.win.move}.`
        : "It does not force a win in time.";
      const title = message ? "No verdict" : `${frame.move} is not the move`;
      state.set({ arrows: [[frame.win, "threat"]] });
      say(state, "bad", title, message ?? fault, actions(retry));
    }
  }

  async #celebrate() {
    const next = primary("Next puzzle", () => this.#begin(this.#index + 1));
    say(this.state, "good", "Solved", "", actions(next));
    await this.#record([this.#key(this.#puzzle)]);
    this.#drawPicker();
  }

  /** First the piece, and when asked again, its move. */
  async #giveHint() {
    const { state } = this;
    const route = await search("hint", state.line());
    if (this.#hints++) {
      state.set({ arrows: [[route, "best"]] });
      say(state, "calm", "Hint", `Play ${route.move}.`);
    } else {
      state.set({ marks: [[route.start, "hinted"]] });
      const advice = `Move the piece on ${route.move.slice(0, 2)}. Ask again to see the move.`;
      say(state, "calm", "Hint", advice);
    }
  }
}
