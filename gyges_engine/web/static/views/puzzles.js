// Puzzles: win by force in so many moves, against the longest defence.

import { primary, tool } from "../controls.js";
import { capital, counted, fill, html } from "../dom.js";
import { gameLink, showAddress, visit } from "../link.js";
import { during } from "../notices.js";
import { Table } from "../parts/table.js";
import { recall, remember } from "../preferences.js";
import { ask, search, stopSearch } from "../server.js";

const RULE_SETS = ["classic", "modern"];
const GRADES = ["Easy", "Fair", "Tricky", "Hard", "Very hard"];

export class Puzzles {
  table = new Table(this);
  #puzzles = [];
  #index = 0;
  #rules;
  /** Solved puzzles are remembered by their positions, which outlast any change to the set. */
  #solved = new Set(recall("solved", []));
  #hints = 0;
  #picker = html("div.picker");
  #hint = tool("Hint", "hint", () => this.#giveHint(), "H");
  element = this.table.layout({
    above: this.#picker,
    below: html(
      "div.tools",
      {},
      this.#hint,
      tool("Restart", "undo", () => this.#begin(this.#index), "U"),
      tool("Analyse", "chart", () => visit(gameLink("analyse", this.table.line(), this.table.ply))),
      tool("Previous", "back", () => this.#begin(this.#index - 1)),
      tool("Next", "forward", () => this.#begin(this.#index + 1), "N"),
    ),
  });

  async open(fields) {
    this.table.say("busy", "Setting the table…");
    this.#rules = [fields.get("rules"), recall("puzzleRules"), "classic"].find((name) =>
      RULE_SETS.includes(name),
    );
    remember("puzzleRules", this.#rules);
    this.#puzzles = await ask("puzzles", { rules: this.#rules });
    if (!this.element.isConnected) return;
    const asked = Number.parseInt(fields.get("number"), 10) - 1;
    await this.#begin(this.#puzzles[asked] ? asked : this.#firstOpen(() => true));
    await during(ask("solver"), "Preparing the solver. The first time, this takes a while.");
  }

  get #puzzle() {
    return this.#puzzles[this.#index];
  }

  #key({ start }) {
    return `${this.#rules} ${start}`;
  }

  /** The first unsolved puzzle of a kind, or else the first of that kind. */
  #firstOpen(wanted) {
    const open = this.#puzzles.findIndex(
      (puzzle) => wanted(puzzle) && !this.#solved.has(this.#key(puzzle)),
    );
    return open < 0 ? this.#puzzles.findIndex(wanted) : open;
  }

  async #begin(index) {
    const { table } = this;
    stopSearch();
    this.#index = (index + this.#puzzles.length) % this.#puzzles.length;
    if (!(await table.load({ start: this.#puzzle.start, rules: this.#rules, moves: [] }))) return;
    table.board.turnTo(table.frame.turn);
    showAddress(`#/puzzles?rules=${this.#rules}&number=${this.#index + 1}`);
    this.#drawPicker();
  }

  #drawPicker() {
    const select = (label, options, chosen, onPick) =>
      html(
        "select",
        { "aria-label": label, onchange: ({ target }) => onPick(target.value) },
        options.map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
      );
    const grades = [...new Set(this.#puzzles.map(({ grade }) => grade))].map((grade) => [
      grade,
      GRADES[grade - 1],
    ]);
    const solved = this.#puzzles.filter((puzzle) => this.#solved.has(this.#key(puzzle))).length;
    const focused = this.#picker.contains(document.activeElement);
    fill(
      this.#picker,
      html(
        "b",
        {},
        `Puzzle ${this.#index + 1}${this.#solved.has(this.#key(this.#puzzle)) ? " ✓" : ""}`,
      ),
      select("Difficulty", grades, this.#puzzle.grade, (value) =>
        this.#begin(this.#firstOpen(({ grade }) => grade === Number(value))),
      ),
      select(
        "Rules",
        RULE_SETS.map((name) => [name, capital(name)]),
        this.#rules,
        (rules) => visit(`#/puzzles?rules=${rules}`),
      ),
      html("progress", { max: this.#puzzles.length, value: solved, "aria-label": "Solved" }),
      html("small.quiet", {}, `${solved} of ${this.#puzzles.length} solved`),
    );
    if (focused) this.#picker.querySelector("select").focus();
  }

  mayMove() {
    return this.table.atEnd && this.table.ply % 2 === 0;
  }

  onMove(text, seen) {
    return this.table.load(this.table.line(Infinity, text), { seen });
  }

  onShow() {
    const { table } = this;
    const solver = table.game.frames[0].turn;
    const left = counted((this.#puzzle.plies - table.ply + 1) / 2, "move");
    stopSearch();
    this.#hints = 0;
    this.#hint.disabled = !this.mayMove();
    table.setPlayers({ [solver]: "You" });
    if (!table.atEnd) table.offerReturn();
    else if (!this.mayMove()) this.#judge();
    else if (table.ply) table.say("good", "Right. Keep going", `Reach the goal within ${left}.`);
    else
      table.say(
        "calm",
        `${capital(solver)} to play and win`,
        `Reach the goal in ${left}, whatever the defence.`,
      );
  }

  async #judge() {
    const { table } = this;
    const { frame } = table;
    const retry = html(
      "div.row",
      {},
      primary("Try again", () => table.load(table.line(-1)), "T"),
    );
    table.say("busy", "Checking…");
    const { wins, defence, message } = await search("judge", table.line()).catch(
      (refusal) => refusal,
    );
    if (defence) {
      await table.board.settled();
      if (table.frame === frame) await table.load(table.line(Infinity, defence), { seen: 0 });
    } else if (wins) {
      this.#celebrate();
    } else {
      const fault = frame.win
        ? `${capital(frame.turn)} would score with ${frame.win.move}.`
        : "It does not force a win in time.";
      table.board.point([[frame.win, "threat"]]);
      table.say(
        "bad",
        message ? "No verdict" : `${frame.move} is not the move`,
        message ?? fault,
        retry,
      );
    }
  }

  #celebrate() {
    this.#solved = new Set([...recall("solved", []), this.#key(this.#puzzle)]);
    remember("solved", [...this.#solved]);
    this.#drawPicker();
    this.table.say(
      "good",
      "Solved",
      "",
      html(
        "div.row",
        {},
        primary("Next puzzle", () => this.#begin(this.#index + 1)),
      ),
    );
  }

  /** First the piece, and when asked again, its move. */
  async #giveHint() {
    const { table } = this;
    const route = await search("hint", table.line());
    if (this.#hints++) {
      table.board.point([[route, "best"]]);
      table.say("calm", "Hint", `Play ${route.move}.`);
    } else {
      table.board.mark([[route.start, "hinted"]]);
      table.say(
        "calm",
        "Hint",
        `Move the piece on ${route.move.slice(0, 2)}. Ask again to see the move.`,
      );
    }
  }
}
