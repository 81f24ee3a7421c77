// Free analysis: move for either side while the engine shows its best lines.

import { opponent } from "../board/geometry.js";
import { button, toggle, tool } from "../controls.js";
import { capital, fill, html } from "../dom.js";
import { RULE_SETS, playable } from "../engine.js";
import { gameLink, readLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { Gauge } from "../parts/gauge.js";
import { importGame } from "../parts/importer.js";
import { askSettings } from "../parts/new-game.js";
import { share } from "../parts/share.js";
import { Table } from "../parts/table.js";
import { ending, listed, percent, scoreText } from "../parts/wording.js";
import { recall, remember } from "../preferences.js";
import { search, stopSearch } from "../server.js";
import { startGame } from "./play.js";

const COUNT = new Intl.NumberFormat("en", { notation: "compact" });

export class Analyse {
  table = new Table(this);
  #shown = recall("analysis", { engine: true, threats: true });
  /** The game as it was before a move was tried in its middle, and the ply at which that was. */
  #mainLine = null;
  #best = [];
  #gauge = new Gauge();
  #lines = html("div.lines");
  #effort = html("p.effort");
  #rules = html(
    "select",
    { "aria-label": "Rules", onchange: () => this.#changeRules() },
    RULE_SETS.map((value) => html("option", { value }, capital(value))),
  );
  element = this.table.layout({
    gauge: this.#gauge.element,
    above: html(
      "div.engine",
      {},
      html(
        "div.row",
        {},
        this.#switch("Engine", "engine"),
        this.#switch("Threats", "threats"),
        this.#rules,
      ),
      this.#lines,
      this.#effort,
    ),
    below: html(
      "div.tools",
      {},
      tool("Edit", "edit", () => visit(gameLink("edit", this.#position)), "E"),
      tool("Import", "open", () =>
        importGame((line, record) => visit(gameLink("analyse", line), record)),
      ),
      tool("Share", "share", () => share(this.table, this.#record)),
      tool("Review", "chart", () => visit(gameLink("report", this.table.line()), this.#record)),
      tool("Play on", "play", () => this.#playFromHere()),
      tool(
        "New",
        "plus",
        () => visit(gameLink("analyse", { ...this.table.line(0), start: "startpos" })),
        "N",
      ),
    ),
  });

  async open(fields) {
    const standard = { start: "standard", rules: playable("classic"), moves: [] };
    this.table.say("busy", "Setting the table…");
    try {
      const { game, ply } = readLink(fields) ?? { game: standard };
      await this.table.load(game, { ply });
    } catch (refusal) {
      announce(refusal.message, "trouble");
      await this.table.load(standard);
    }
  }

  get #position() {
    return { start: this.table.frame.position, rules: this.table.game.rules, moves: [] };
  }

  /** An imported game's tags and comments, which hold only while its moves are unchanged. */
  get #record() {
    const { comments } = history.state ?? {};
    return !this.#mainLine && comments?.length === this.table.game.frames.length
      ? history.state
      : {};
  }

  mayMove() {
    return true;
  }

  onMove(text, seen) {
    return this.#follow([text], seen);
  }

  async #follow(moves, seen) {
    const { table } = this;
    const { ply, game } = table;
    const known = moves.every((move, index) =>
      [game.moves[ply + index], game.frames[ply + index + 1]?.move].includes(move),
    );
    if (known) return table.load(table.line(), { ply: ply + moves.length, seen });
    const earlier = this.#mainLine;
    if (!table.atEnd) this.#mainLine ??= { line: table.line(), ply };
    return table.load(table.line(ply, ...moves), { seen }).catch((refusal) => {
      this.#mainLine = earlier;
      table.show();
      throw refusal;
    });
  }

  onShow() {
    const { table } = this;
    const outcome = table.atEnd && table.game.outcome;
    const { tags = {} } = this.#record;
    stopSearch();
    showAddress(gameLink("analyse", table.line(), table.ply));
    table.setPlayers({ south: tags.White, north: tags.Black });
    this.#rules.value = table.game.rules;
    this.#describe(outcome);
    this.#showLines([]);
    this.#effort.textContent = "";
    this.#lines.hidden = !this.#shown.engine || Boolean(outcome);
    if (outcome) this.#gauge.set({ south: 1, north: 0 }[outcome.winner] ?? 0.5);
    else if (this.#shown.engine) this.#analyse();
    else this.#gauge.set(0.5);
  }

  #describe(outcome) {
    const { frame, ply } = this.table;
    const comment = this.#record.comments?.[ply];
    const extras = [
      comment && html("blockquote", {}, comment),
      this.#mainLine &&
        html(
          "div.row",
          {},
          button("Back to the main line", () => this.#leaveVariation()),
        ),
    ];
    if (outcome) return this.table.say("calm", ...ending(outcome), extras);
    const threats = this.#threats.map(({ move }) => move);
    const title = `${capital(frame.turn)} to ${frame.inSetup ? "set up" : "move"}`;
    const warning =
      threats.length && `${capital(opponent(frame.turn))} threatens ${listed(threats)}.`;
    this.table.say(
      warning ? "warn" : "calm",
      title,
      warning || "You may move for either side.",
      extras,
    );
  }

  async #analyse() {
    const { table } = this;
    this.#effort.textContent = "Thinking…";
    const report = ({ lines, depth, nodes }, done) => {
      const [{ score } = {}] = lines;
      if (score) this.#gauge.set(score.chance);
      this.#showLines(lines);
      const facts = [
        score && `South ${percent(score.chance)}`,
        depth && `depth ${depth}`,
        nodes && `${COUNT.format(nodes)} positions`,
      ];
      this.#effort.textContent = [...facts, done ? "finished" : "thinking…"]
        .filter(Boolean)
        .join(" · ");
    };
    try {
      report(await search("analyse", table.line(table.ply), report), true);
    } catch (refusal) {
      this.#effort.textContent = refusal.message;
    }
  }

  #showLines(lines) {
    const row = ({ score, moves, route }) =>
      html(
        "div.line",
        {
          onpointerenter: () => this.#point([[route, "best"]]),
          onpointerleave: () => this.#point(this.#best),
        },
        html(
          `span.score.${score?.chance < 0.5 ? "north" : "south"}`,
          {},
          score ? scoreText(score) : "–",
        ),
        moves.map((move, index) =>
          html(
            "button",
            { tabindex: index ? -1 : 0, onclick: () => this.#follow(moves.slice(0, index + 1), 0) },
            move,
          ),
        ),
      );
    const focused = [...this.#lines.children].findIndex((line) =>
      line.contains(document.activeElement),
    );
    fill(this.#lines, lines.map(row));
    this.#lines.children[focused]?.querySelector("button")?.focus();
    this.#best = lines.map(({ route }, index) => [route, index ? "other" : "best"]);
    this.#point(this.#best);
  }

  get #threats() {
    return this.#shown.threats ? this.table.frame.threats : [];
  }

  /** Threats mostly share their route, so one arrow stands for all. */
  #point(arrows) {
    this.table.board.point([...arrows, [this.#threats[0], "threat"]]);
  }

  #switch(label, name) {
    return toggle(label, this.#shown[name], (on) => {
      this.#shown[name] = on;
      remember("analysis", this.#shown);
      if (this.table.game) this.table.show();
    });
  }

  #changeRules() {
    return this.table.load(
      { ...this.table.line(), rules: this.#rules.value },
      { ply: this.table.ply },
    );
  }

  #leaveVariation() {
    const { line, ply } = this.#mainLine;
    this.#mainLine = null;
    return this.table.load(line, { ply });
  }

  #playFromHere() {
    const { frame, game } = this.table;
    askSettings((settings) => startGame(settings, frame.position), {
      engineSide: opponent(frame.turn),
      rules: game.rules,
    });
  }
}
