// @ts-check
// A game against the engine, or between two people. The server keeps it after every move.

/** @import { Line, Outcome, Settings, Side } from "../types.js" */

import { opponent } from "../board/geometry.js";
import { actions, button, confirmThen, primary, tool } from "../controls.js";
import { capital } from "../dom.js";
import { engine, engineReady, playable } from "../engine.js";
import { gameLink, showAddress, visit } from "../link.js";
import { announce } from "../notices.js";
import { askSettings, usualSettings } from "../parts/new-game.js";
import { PlayedGame } from "../parts/played-game.js";
import { showSaved } from "../parts/saved-games.js";
import { share } from "../parts/share.js";
import { Table } from "../parts/table.js";
import { ending } from "../parts/wording.js";
import { thisTab } from "../preferences.js";
import { rulesText } from "../rule-sets.js";
import { ask, reasonOf, search, stopSearch } from "../server.js";

const HINT_SECONDS = 1;

/** @param {Settings} settings */
export const startGame = (settings, start = "startpos") =>
  visit(PlayedGame.begin(settings, start).link);

export class Play {
  /** @type {Table} */
  table = new Table(this, { takeBack: true });
  #game = new PlayedGame(usualSettings());
  /** @type {number | null} The ply of a careless move that its player has let stand. */
  #letStand = null;
  /** @type {number | null} The ply at which the engine has taken a careless move back. */
  #secondThought = null;
  /** Counts changes and undos, so that the answer to an earlier one is not shown. */
  #changes = 0;
  #tools = {
    hint: tool("Hint", "hint", () => this.#hint(), "H"),
    undo: tool("Undo", "undo", () => this.#undo(), "U"),
    resign: tool("Resign", "flag", () => this.#offerResignation()),
    share: tool("Share", "share", () => share(this.table, ask("game as study", this.#game.fields))),
    games: tool("Games", "list", () =>
      showSaved(
        (kind, key) => kind === "game" && key === this.#game.key && startGame(usualSettings()),
      ),
    ),
    new: tool("New", "plus", () => askSettings(startGame), "N"),
  };
  element = this.table.layout({ tools: Object.values(this.#tools) });

  /** @param {URLSearchParams} fields */
  async open(fields) {
    this.table.say("busy", "Setting the table…");
    await this.#take(await PlayedGame.open(fields));
    await engineReady;
    const game = this.#game;
    if (!this.table.isOpen || !this.table.isSet) return;
    this.#namePlayers();
    if (game.engineSide && !game.moves.length && playable(game.rules) !== game.rules) {
      game.rules = playable(game.rules);
      await this.#show();
    }
  }

  async onReturn() {
    const game = this.#game;
    if (this.table.isSet && (await game.isStale()) && game === this.#game) await this.#catchUp();
  }

  /** @param {PlayedGame} game */
  #take(game) {
    this.#game = game;
    this.table.manner = { takeBack: game.takeBack };
    this.#letStand = this.#secondThought = null;
    this.table.seat(game.key, game.engineSide === "south" ? "north" : "south");
    return this.#show();
  }

  async #show() {
    if (!this.table.isOpen) return;
    showAddress(this.#game.link);
    await this.table.load(this.#game.line);
  }

  async #catchUp() {
    const game = await PlayedGame.load(this.#game.key);
    const change = game ? "changed elsewhere, and is shown as it stands" : "deleted";
    announce(`That game has been ${change}.`);
    await this.#take(game ?? PlayedGame.begin(usualSettings()));
  }

  /** @returns {Outcome | null} */
  get #outcome() {
    return this.#game.ending ?? this.table.game.outcome;
  }

  /** Whether the game has ended by a resignation, or otherwise than by its moves. */
  get #wasGivenUp() {
    return Boolean(this.#game.ending && !this.table.game.outcome);
  }

  /** @returns {Side | null} The side that has just left a win, if it may take that back. */
  get #carelessSide() {
    const { frames } = this.table.game;
    const { move, win, turn } = frames[frames.length - 1];
    return move && win && this.#game.takeBack ? opponent(turn) : null;
  }

  /** A person has just left a win, and has not yet said whether the move stands. */
  get #mayTakeBack() {
    const side = this.#carelessSide;
    const stands = this.#letStand === this.table.game.moves.length;
    return side !== null && side !== this.#game.engineSide && !stands;
  }

  /** The ply at which a person last had the move, or -1. */
  get #undoPly() {
    const earlier = this.table.game.frames.slice(0, -1);
    return earlier.findLastIndex(({ turn }) => turn !== this.#game.engineSide);
  }

  mayMove() {
    const { atEnd, frame } = this.table;
    return atEnd && !this.#outcome && !this.#mayTakeBack && frame.turn !== this.#game.engineSide;
  }

  /** @type {(text: string, seen?: number) => Promise<void>} */
  onMove(text, seen) {
    return this.#change(this.table.line(Infinity, text), null, seen);
  }

  onShow() {
    const { table } = this;
    stopSearch();
    this.#namePlayers();
    this.#tools.hint.disabled = !this.mayMove() || table.frame.inSetup;
    this.#tools.undo.disabled = this.#undoPly < 0 && !this.#wasGivenUp;
    this.#tools.resign.disabled = Boolean(this.#outcome) || !table.game.moves.length;
    if (!table.atEnd) table.offerReturn();
    else if (this.#outcome) this.#showEnd(this.#outcome);
    else if (this.#mayTakeBack) this.#offerTakeBack();
    else if (!this.mayMove()) this.#letEngineMove();
    else if (this.#engineWasCareless) this.#offerMercy();
    else this.#prompt();
  }

  get #engineWasCareless() {
    return this.#carelessSide !== null && this.#carelessSide === this.#game.engineSide;
  }

  #namePlayers() {
    const { engineSide, level } = this.#game;
    const names = engineSide ? { [engineSide]: engine.name, [opponent(engineSide)]: "You" } : {};
    const details = { [engineSide ?? ""]: engine.levels && `level ${level}` };
    this.table.setPlayers(names, details, this.#outcome);
  }

  /** The buttons that stay for as long as it is a person's turn, whatever else is said. */
  #choices() {
    const takeBack = () => {
      this.#secondThought = this.table.ply - 1;
      return this.#change(this.table.line(-1), null);
    };
    const buttons = [
      this.#engineWasCareless && button("Let it take back", takeBack, { key: "T" }),
      this.#game.isUndone && button("Redo", () => this.#goBack(null), { key: "O" }),
    ];
    return buttons.some(Boolean) && actions(buttons);
  }

  #prompt() {
    const { frame, game } = this.table;
    const mover = this.#game.engineSide ? "Your" : `${capital(frame.turn)}'s`;
    const rows = frame.setupSquares.length > 6 ? "any squares of two rows" : "the first row";
    const advice = frame.inSetup
      ? `Two pieces of each size go on ${rows}, in any order.`
      : "Move a piece from the marked base line.";
    const title = `${mover} ${frame.inSetup ? "set-up" : "move"}`;
    this.table.say("calm", title, `${advice} Rules: ${rulesText(game.rules)}.`, this.#choices());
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
      `${capital(turn)} would score with ${win?.move}. The rules allow the move to be taken back.`,
      actions(
        primary("Take it back", () => this.#change(table.line(-1), null), "T"),
        button("Play on", playOn, { key: "P" }),
      ),
    );
  }

  /** The engine has left a win, and the person says whether it may take that move back. */
  #offerMercy() {
    const { table } = this;
    const { win } = table.frame;
    const text = `Score with ${win?.move}, or let it take the move back, as the rules allow.`;
    table.board.point([[win, "best"]]);
    table.say("good", "The engine has left you a win", text, this.#choices());
  }

  /** @param {Outcome} outcome */
  #showEnd(outcome) {
    const { table } = this;
    const { winner, termination } = outcome;
    const { key, settings, start, fields } = this.#game;
    const review = () => {
      thisTab.remember("seat.study", table.board.bottom);
      visit(gameLink("report", table.line()), { played: fields, key });
    };
    if (termination === "no defence") table.board.point([[table.frame.threats[0], "threat"]]);
    table.say(
      winner ? (winner === settings.engineSide ? "bad" : "good") : "calm",
      ...ending(outcome),
      actions(
        primary("Review the game", review),
        button("Play again", () => startGame(settings, start)),
      ),
    );
  }

  async #letEngineMove() {
    const { table } = this;
    const { frame } = table;
    const { level, seconds } = this.#game;
    const careful = table.ply === this.#secondThought;
    const changes = this.#changes;
    table.say("busy", "The engine is thinking…", `Rules: ${rulesText(table.game.rules)}.`);
    try {
      const { move } = await search("best", { ...table.line(), level, seconds, careful });
      await table.board.settled();
      const unchanged = table.frame === frame && changes === this.#changes;
      if (unchanged && !this.#outcome && table.isOpen) await this.onMove(move, 0);
    } catch (refusal) {
      const retry = actions(primary("Try again", () => table.show()));
      table.say("bad", "The engine could not move", reasonOf(refusal), retry);
    }
  }

  async #hint() {
    const { table } = this;
    table.say("busy", "Looking for a good move…", "", this.#choices());
    try {
      const { route } = await search("best", { ...table.line(), seconds: HINT_SECONDS });
      table.board.point([[route, "best"]]);
      table.say("calm", "Hint", `The engine would play ${route.move}.`, this.#choices());
    } catch (refusal) {
      table.say("bad", "There is no hint", reasonOf(refusal), this.#choices());
    }
  }

  /** Withdraw a resignation, or else go back to where a person last chose a move. */
  #undo() {
    return this.#goBack(this.#wasGivenUp ? this.#game.moves.length : this.#undoPly);
  }

  /** @param {number | null} ply */
  #goBack(ply) {
    stopSearch();
    this.#changes++;
    this.#letStand = this.#secondThought = null;
    this.#game.undoneTo = ply;
    return this.#show();
  }

  #offerResignation() {
    const { engineSide } = this.#game;
    const { frames } = this.table.game;
    const { turn } = frames[frames.length - 1];
    // After a careless move, its player resigns, though the other side is to move.
    const side = engineSide ? opponent(engineSide) : (this.#carelessSide ?? turn);
    const result = side === "north" ? "1-0" : "0-1";
    const outcome = { winner: opponent(side), termination: "resignation", result };
    const question = engineSide ? "Resign this game?" : `Resign for ${capital(side)}?`;
    confirmThen(question, "Resign", () => this.#change(this.table.line(), outcome));
  }

  /**
   * The game is stored before it is shown, so whatever has been seen is safe.
   * @param {Line} line
   * @param {Outcome | null} resignation
   * @param {number} [seen]
   */
  async #change(line, resignation, seen) {
    const [{ table }, played] = [this, this.#game];
    const change = ++this.#changes;
    stopSearch();
    const game = await table.check(line);
    if (change !== this.#changes) return;
    const isCurrent = await played.change(game, resignation);
    if (!table.isOpen || played !== this.#game || change !== this.#changes) return;
    if (!isCurrent) return this.#catchUp();
    showAddress(played.link);
    table.display(game, Infinity, seen);
  }
}
