// A game against the engine, or between two people. The server keeps it after every move.

import { opponent } from "../board/geometry.js";
import { button, confirmThen, primary, tool } from "../controls.js";
import { capital, html } from "../dom.js";
import { engine, engineReady, playable } from "../engine.js";
import { gameLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { askSettings, usualSettings } from "../parts/new-game.js";
import { showSavedGames } from "../parts/saved-games.js";
import { share } from "../parts/share.js";
import { Table } from "../parts/table.js";
import { ending } from "../parts/wording.js";
import { ask, search, stopSearch } from "../server.js";

const HINT_SECONDS = 1;

function newKey() {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) =>
    byte.toString(16).padStart(2, "0"),
  ).join("");
}

export const startGame = (settings, start = "startpos") =>
  visit("#/play?new", { ...settings, start });

export class Play {
  table = new Table(this, { takeBack: true });
  /** All of a stored game but its moves: `key`, `engineSide`, `level`, `seconds` and `resigned`. */
  #terms;
  /** The ply of a careless move that its player has let stand. */
  #letStand = null;
  /** The ply at which the engine has taken a careless move back. */
  #secondThought = null;
  #tools = {
    hint: tool("Hint", "hint", () => this.#hint(), "H"),
    undo: tool("Undo", "undo", () => this.#undo(), "U"),
    resign: tool("Resign", "flag", () => this.#offerResignation()),
    share: tool("Share", "share", () => share(this.table, { tags: this.#tags })),
    games: tool("Games", "list", () =>
      showSavedGames((key) => key === this.#terms?.key && startGame(usualSettings())),
    ),
    new: tool("New", "plus", () => askSettings(startGame), "N"),
  };
  element = this.table.layout({ below: html("div.tools", {}, Object.values(this.#tools)) });

  async open(fields) {
    const { table } = this;
    table.say("busy", "Setting the table…");
    const { start, rules, moves, key, engineSide, level, seconds, resigned } =
      await this.#choose(fields);
    this.#terms = { key, engineSide, level, seconds, resigned };
    table.board.turnTo(engineSide === "south" ? "north" : "south");
    if (!(await table.load({ start, rules, moves }))) return;
    if (moves.length) showAddress(`#/play?game=${key}`);
    await engineReady;
    if (!this.element.isConnected) return;
    this.#namePlayers();
    const unplayable = engineSide && !table.game.moves.length && playable(rules) !== rules;
    if (unplayable) await table.load({ start, rules: playable(rules), moves });
  }

  /** The game that the address names, or else the latest if it is unfinished, or else a new one. */
  async #choose(fields) {
    const fresh = {
      start: "startpos",
      ...usualSettings(),
      ...history.state,
      key: newKey(),
      moves: [],
      resigned: null,
    };
    if (fields.has("new")) return fresh;
    if (!fields.has("game")) {
      const [latest] = await ask("saved");
      return latest?.result === "*" ? latest : fresh;
    }
    return ask("load", { key: fields.get("game") }).catch((refusal) => {
      announce(refusal.message, "trouble");
      return fresh;
    });
  }

  get #outcome() {
    const { resigned } = this.#terms;
    if (!resigned) return this.table.game.outcome;
    return {
      winner: opponent(resigned),
      termination: "resignation",
      result: resigned === "north" ? "1-0" : "0-1",
    };
  }

  /** Rule 7: a person has just left a win, and has not yet said whether the move stands. */
  get #careless() {
    const { frame, ply } = this.table;
    return (
      frame.route &&
      frame.win &&
      opponent(frame.turn) !== this.#terms.engineSide &&
      this.#letStand !== ply
    );
  }

  get #engineWasCareless() {
    const { route, win, turn } = this.table.frame;
    return route && win && opponent(turn) === this.#terms.engineSide;
  }

  get #names() {
    const { engineSide } = this.#terms;
    return engineSide ? { [engineSide]: engine.name, [opponent(engineSide)]: "You" } : {};
  }

  get #tags() {
    const { south = "South", north = "North" } = this.#names;
    const { result = "*", termination } = this.#outcome ?? {};
    return { White: south, Black: north, Result: result, Termination: termination };
  }

  /** The ply at which a person last had the move, or -1. */
  get #undoPly() {
    return this.table.game.frames
      .slice(0, -1)
      .findLastIndex(({ turn }) => turn !== this.#terms.engineSide);
  }

  mayMove() {
    const { atEnd, frame } = this.table;
    return atEnd && !this.#outcome && !this.#careless && frame.turn !== this.#terms.engineSide;
  }

  onMove(text, seen) {
    return this.#change(this.table.line(Infinity, text), seen);
  }

  onShow() {
    const { table } = this;
    stopSearch();
    this.#namePlayers();
    this.#tools.hint.disabled = !this.mayMove() || table.frame.inSetup;
    this.#tools.undo.disabled = this.#undoPly < 0 && !this.#terms.resigned;
    this.#tools.resign.disabled = Boolean(this.#outcome) || !table.game.moves.length;
    if (!table.atEnd) {
      table.offerReturn();
    } else if (this.#outcome) this.#showEnd();
    else if (this.#careless) this.#offerTakeBack();
    else if (!this.mayMove()) this.#letEngineMove();
    else if (this.#engineWasCareless) this.#offerMercy();
    else this.#prompt();
  }

  #namePlayers() {
    const { engineSide, level } = this.#terms;
    this.table.setPlayers(
      this.#names,
      { [engineSide]: engine.levels && `level ${level}` },
      this.#outcome,
    );
  }

  #prompt() {
    const { frame, game } = this.table;
    const mover = this.#terms.engineSide ? "Your" : `${capital(frame.turn)}'s`;
    const advice = frame.inSetup
      ? "Two pieces of each size go on the first row, in any order."
      : "Move a piece from the marked base line.";
    this.table.say(
      "calm",
      `${mover} ${frame.inSetup ? "set-up" : "move"}`,
      `${advice} ${capital(game.rules)} rules.`,
    );
  }

  #offerTakeBack() {
    const { table } = this;
    const { win, turn } = table.frame;
    const playOn = () => {
      this.#letStand = table.ply;
      table.show();
    };
    table.board.point([[win, "threat"]]);
    table.say(
      "warn",
      "That leaves a win",
      `${capital(turn)} would score with ${win.move}. The rules allow the move to be taken back.`,
      html(
        "div.row",
        {},
        primary("Take it back", () => this.#undo(), "T"),
        button("Play on", playOn, { key: "P" }),
      ),
    );
  }

  /** Rule 7 for the engine. Whether it takes the move back is for its opponent to say. */
  #offerMercy() {
    const { table } = this;
    const { win } = table.frame;
    const takeBack = () => {
      this.#secondThought = table.ply - 1;
      return this.#change(table.line(-1));
    };
    table.board.point([[win, "best"]]);
    table.say(
      "good",
      "The engine has left you a win",
      `Score with ${win.move}, or let it take the move back, as the rules allow.`,
      html("div.row", {}, button("Let it take back", takeBack, { key: "T" })),
    );
  }

  #showEnd() {
    const { table } = this;
    const outcome = this.#outcome;
    const { engineSide } = this.#terms;
    const review = () => visit(gameLink("report", table.line()), { tags: this.#tags });
    const again = () => startGame({ ...this.#terms, rules: table.game.rules }, table.game.start);
    if (outcome.termination === "no defence")
      table.board.point([[table.frame.threats[0], "threat"]]);
    table.say(
      outcome.winner ? (outcome.winner === engineSide ? "bad" : "good") : "calm",
      ...ending(outcome),
      html("div.row", {}, primary("Review the game", review), button("Play again", again)),
    );
  }

  async #letEngineMove() {
    const { table } = this;
    const { frame } = table;
    const { level, seconds } = this.#terms;
    const careful = table.ply === this.#secondThought;
    table.say("busy", "The engine is thinking…", `${capital(table.game.rules)} rules.`);
    try {
      const { move } = await search("best", { ...table.line(), level, seconds, careful });
      await table.board.settled();
      const stillDue = table.frame === frame && !this.#outcome && this.element.isConnected;
      if (stillDue) await this.onMove(move, 0);
    } catch (refusal) {
      const retry = primary("Try again", () => table.show());
      table.say("bad", "The engine could not move", refusal.message, html("div.row", {}, retry));
    }
  }

  async #hint() {
    const { table } = this;
    table.say("busy", "Looking for a good move…");
    try {
      const { route } = await search("best", { ...table.line(), seconds: HINT_SECONDS });
      table.board.point([[route, "best"]]);
      table.say("calm", "Hint", `The engine would play ${route.move}.`);
    } catch (refusal) {
      table.say("bad", "There is no hint", refusal.message);
    }
  }

  /** Withdraw a resignation, or else go back to where a person last chose a move. */
  #undo() {
    const ply = this.#terms.resigned ? Infinity : this.#undoPly;
    this.#terms.resigned = this.#letStand = this.#secondThought = null;
    return this.#change(this.table.line(ply));
  }

  #offerResignation() {
    const { engineSide } = this.#terms;
    const side = engineSide ? opponent(engineSide) : this.table.game.frames.at(-1).turn;
    confirmThen(engineSide ? "Resign this game?" : `Resign for ${capital(side)}?`, "Resign", () => {
      this.#terms.resigned = side;
      this.#change(this.table.line());
    });
  }

  /** The game is stored before it is shown, so whatever has been seen is safe. */
  async #change(line, seen) {
    stopSearch();
    const stored = ask("save", { ...this.#terms, ...line }).then(
      () => this.element.isConnected && showAddress(`#/play?game=${this.#terms.key}`),
      (refusal) => refusal,
    );
    await this.table.load(line, { seen });
    const failure = await stored;
    if (failure) announce(failure.message, "trouble");
  }
}
