// The engine's report on a game: a graph, each error with what it allowed, and a second try.

import { button, primary, tool } from "../controls.js";
import { fill, html } from "../dom.js";
import { gameLink, readLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { Gauge } from "../parts/gauge.js";
import { Graph } from "../parts/graph.js";
import { importGame } from "../parts/importer.js";
import { share } from "../parts/share.js";
import { Table } from "../parts/table.js";
import { ERRORS, consequence, tally, title } from "../parts/verdicts.js";
import { fitting, scoreText } from "../parts/wording.js";
import { ask, search } from "../server.js";

const SECONDS = { quick: 0.25, deep: 2 };

export class Review {
  table = new Table(this);
  /** The imported `tags`, `comments` and `marks`, if there are any. */
  #record = history.state ?? {};
  #verdicts = [];
  #seconds = SECONDS.quick;
  #finished = false;
  /** The ply from which an error is being tried again. */
  #retryPly = null;
  #gauge = new Gauge();
  #graph = new Graph((ply) => this.table.goTo(ply));
  #tally = html("div.tally");
  #next = tool("Next error", "forward", () => this.#nextError(), "N");
  #deeper = tool("Deeper", "search", () => this.#review(SECONDS.deep));
  element = this.table.layout({
    gauge: this.#gauge.element,
    above: html("div.report", {}, this.#graph.element, this.#tally),
    below: html(
      "div.tools",
      {},
      this.#next,
      this.#deeper,
      tool("Analyse", "chart", () =>
        visit(gameLink("analyse", this.table.line(), this.table.ply), this.#record),
      ),
      tool("Share", "share", () => share(this.table, this.#annotated)),
      tool("Import", "open", () =>
        importGame((line, record) => visit(gameLink("report", line), record)),
      ),
    ),
  });

  async open(fields) {
    this.table.say("busy", "Setting the table…");
    try {
      const { game, ply } = readLink(fields) ?? {};
      if (!game?.moves.length) return this.#leave("There are no moves to review yet.");
      if (!(await this.table.load(game, { ply: fields.has("ply") ? ply : 0 }))) return;
    } catch (refusal) {
      return this.#leave(refusal.message);
    }
    await this.#review(SECONDS.quick);
  }

  #leave(reason) {
    announce(reason, "trouble");
    location.replace("#/review");
  }

  async #review(seconds) {
    const { table } = this;
    this.#verdicts = [];
    this.#seconds = seconds;
    this.#finished = false;
    this.#retryPly = null;
    table.list.setGame(table.game);
    table.show();
    this.#summarise();
    try {
      const question = { ...this.#record, ...table.line(), seconds };
      await search("review", question, (verdict) => this.#take(verdict));
    } catch (refusal) {
      return fill(
        this.#tally,
        html("p.error", {}, refusal.message),
        button("Try again", () => this.#review(seconds)),
      );
    }
    this.#finished = true;
    this.#summarise();
    this.onShow();
  }

  #take(verdict) {
    const { ply, judgement, isError } = verdict;
    this.#verdicts[ply - 1] = verdict;
    if (isError) this.table.list.annotate(ply, ERRORS[judgement].sign, judgement);
    this.#summarise();
    if (ply === this.table.ply) this.onShow();
  }

  #summarise() {
    const { moves, frames } = this.table.game;
    const point = ({ score, isError, judgement }) => ({
      chance: score.chance,
      kind: isError && judgement,
    });
    const progress = html("progress", {
      max: moves.length,
      value: this.#verdicts.length,
      "aria-label": "Reviewing",
    });
    this.#graph.draw(moves.length, this.#verdicts.map(point));
    this.#graph.select(this.table.ply);
    this.#next.disabled = !this.#verdicts.some(({ isError }) => isError);
    this.#deeper.disabled = this.#seconds === SECONDS.deep;
    fill(this.#tally, this.#finished ? tally(this.#verdicts, frames) : progress);
  }

  /** The record with the verdicts so far, each of which has taken in what its move had. */
  get #annotated() {
    const { tags, comments = [], marks = [] } = this.#record;
    const verdicts = this.table.game.frames.map((_, ply) => this.#verdicts[ply - 1]);
    return {
      tags,
      comments: verdicts.map((verdict, ply) => verdict?.comment ?? comments[ply] ?? ""),
      marks: verdicts.map((verdict, ply) => verdict?.marks ?? marks[ply] ?? []),
    };
  }

  #nextError() {
    const errors = this.#verdicts.filter(({ isError }) => isError);
    const from = this.#retryPly === null ? this.table.ply : this.#retryPly + 1;
    this.table.goTo((errors.find(({ ply }) => ply > from) ?? errors[0]).ply);
  }

  mayMove() {
    return this.table.ply === this.#retryPly;
  }

  onShow() {
    const { table } = this;
    const { ply, game } = table;
    const { White, Black } = this.#record.tags ?? {};
    const verdict = this.#verdicts[ply - 1];
    showAddress(gameLink("report", table.line(), ply));
    table.setPlayers({ south: White, north: Black });
    this.#graph.select(ply);
    this.#gauge.set(verdict?.score.chance ?? 0.5);
    if (this.mayMove()) return this.#inviteRetry();
    this.#retryPly = null;
    if (verdict) return this.#explain(verdict);
    const heading = this.#finished ? "The review is ready" : "Reviewing…";
    table.say(
      this.#finished ? "calm" : "busy",
      heading,
      `Played by the ${game.rules} rules. ${fitting(game.fits)}`,
    );
  }

  #explain(verdict) {
    const { table } = this;
    const { ply, isError, judgement, refutation } = verdict;
    const comment = this.#record.comments?.[ply];
    const retry = primary("Retry", () => this.#retry(ply - 1), "T");
    retry.disabled = !this.#finished; // It would stop the review.
    // The first move of a forced win is seldom the goal, so the route that it prepares is shown too.
    const goal =
      verdict.allowsWin &&
      refutation.length > 1 &&
      refutation.find(({ move }) => move.endsWith("goal"));
    table.board.point([
      [refutation[0], "threat"],
      [goal, "threat later"],
    ]);
    table.say(
      isError ? ERRORS[judgement].tone : judgement === "best" ? "good" : "calm",
      title(table.frame.move, verdict),
      consequence(verdict),
      comment && html("blockquote", {}, comment),
      isError && html("div.row.chips", {}, this.#heldMoves(verdict)),
      isError && html("div.row", {}, retry),
    );
  }

  /** A button for each move that held, which shows it on the board as it was before the error. */
  #heldMoves({ ply, held, judgement }) {
    const { board, game } = this.table;
    const show = (route) => {
      board.show(game.frames[ply - 1]);
      board.point([[route, "best"]]);
    };
    const chip = ({ route, score }) =>
      html("button.chip", { title: scoreText(score), onclick: () => show(route) }, route.move);
    return [
      html("span.quiet", {}, judgement === "missed win" ? "Winning:" : "Better:"),
      held.map(chip),
    ];
  }

  #retry(ply) {
    this.#retryPly = ply;
    this.table.goTo(ply);
  }

  #inviteRetry() {
    const { table } = this;
    const giveUp = button("Show the answer", () => table.goTo(table.ply + 1));
    table.say(
      "calm",
      "Find a better move",
      `The game went on with ${table.game.frames[table.ply + 1].move}.`,
      html("div.row", {}, giveUp),
    );
  }

  /** A second try is a game of one move, reviewed like any other. */
  async onMove(text, seen) {
    const { table } = this;
    const { ply, board, frame } = table;
    const line = { start: frame.position, rules: table.game.rules, moves: [text] };
    try {
      const [, after] = (await ask("game", line)).frames;
      board.use(null);
      board.show(after);
      board.animate(after.route, seen);
      table.say("busy", `Checking ${after.move}…`);
      let verdict;
      await search("review", { ...line, seconds: this.#seconds }, (only) => (verdict = only));
      if (this.#retryPly === ply) this.#tellRetry(after.move, verdict);
    } catch (refusal) {
      table.show();
      throw refusal;
    }
  }

  #tellRetry(move, verdict) {
    const { table } = this;
    const failed = verdict.isError || verdict.allowsWin;
    const again = button("Try again", () => table.show(), {
      key: "T",
      kind: failed ? "primary" : "plain",
    });
    const onward = button("Next error", () => this.#nextError(), {
      kind: failed ? "plain" : "primary",
    });
    table.board.point([[verdict.refutation[0], "threat"]]);
    this.#gauge.set(verdict.score.chance);
    const heading = `${move} ${failed ? "does not hold" : "holds"}`;
    table.say(
      failed ? "bad" : "good",
      heading,
      consequence(verdict),
      html("div.row", {}, again, onward),
    );
  }
}
