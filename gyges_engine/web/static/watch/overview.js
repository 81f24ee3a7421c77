// @ts-check
// A match at a glance: the games under way, the standings, and the finished games.

/** @import { Child } from "../dom.js" */
/** @import { Heading, LiveGame, Match, Standing } from "../types.js" */

import { Board } from "../board/board.js";
import { button } from "../controls.js";
import { counted, fill, html } from "../dom.js";
import { latestReport, SIDES } from "./scores.js";

/** A part of the page that is drawn again only when what it shows has changed. */
class Section {
  #body = html("div.stack");
  #shown = "";

  /** @param {string} title */
  constructor(title) {
    this.element = html(
      "section.card.stack",
      { "aria-label": title },
      html("h2", title),
      this.#body,
    );
  }

  /**
   * @param {unknown} data
   * @param {() => Child} draw
   */
  show(data, draw) {
    if (JSON.stringify(data) === this.#shown) return;
    this.#shown = JSON.stringify(data);
    const focused = this.#body.querySelector(":focus")?.textContent;
    fill(this.#body, draw());
    const buttons = [...this.#body.querySelectorAll("button")];
    buttons.find((each) => each.textContent === focused)?.focus({ preventScroll: true });
  }
}

/** One worker's game, on a small board. The card stays while its games come and go. */
class Card {
  #board = new Board({ interactive: false });
  #caption = html("span.caption");
  #number = 0;
  #plies = 0;

  /** @param {(number: number) => unknown} choose */
  constructor(choose) {
    const onclick = () => choose(this.#number);
    this.element = html("button", { type: "button", onclick }, this.#board.element, this.#caption);
    this.#board.element.ariaHidden = "true";
    this.#board.turnTo("south");
  }

  /**
   * @param {LiveGame} game
   * @param {number | null} chosen
   */
  show({ number, names, reports, frame }, chosen) {
    this.element.ariaCurrent = number === chosen ? "true" : null;
    if (number === this.#number && reports.length === this.#plies) return;
    this.#board.show(frame);
    if (number === this.#number && frame.route) this.#board.animate(frame.route);
    [this.#number, this.#plies] = [number, reports.length];
    fill(
      this.#caption,
      html("small", `Game ${number} · ${counted(reports.length, "ply", "plies")}`),
      SIDES.map((side) => [
        html("b", names[side]),
        html("small", latestReport(reports, side) || "–"),
      ]),
    );
  }
}

export class Overview {
  #live = html("div.cards");
  /** @type {Card[]} */
  #cards = [];
  #standings = new Section("Standings");
  #finished = new Section("Finished games");
  #underWay = html("section.card.stack.under-way", html("h2", "Under way"), this.#live);
  /** The standings in one line, for a screen on which they lie below the board. */
  score = html("p.match-score");
  element = html(
    "div.overview",
    { hidden: true },
    this.#standings.element,
    this.#underWay,
    this.#finished.element,
  );

  /** @param {{choose: (number: number) => unknown, turnTo: (page: number) => unknown}} view */
  constructor(view) {
    this.view = view;
  }

  /**
   * @param {Match} match
   * @param {number | null} chosen
   * @param {number} page
   */
  show(match, chosen, page) {
    const { live, engines, facts, finished, hasOlder, played, planned, rules } = match;
    this.element.hidden = false;
    this.#showLive(live, chosen);
    const score = engines.map((it) => `${it.wins + it.draws / 2} ${it.name}`).join(" · ");
    if (score !== this.score.textContent) this.score.textContent = score;
    const progress = `${played}${planned ? ` of ${planned}` : ""} games · ${rules} rules`;
    this.#standings.show([progress, engines, facts], () => [
      html("p.quiet", progress),
      standings(engines),
      html(
        "dl",
        facts.map(([label, value]) => [html("dt", label), html("dd", value)]),
      ),
    ]);
    this.#finished.show([finished, chosen, page, hasOlder], () => [
      finished.length
        ? html(
            "div.entries",
            finished.map((game) => this.#entry(game, chosen)),
          )
        : html("p.quiet", "None yet."),
      html(
        "div.row",
        page > 0 && button("Newer", () => this.view.turnTo(page - 1)),
        hasOlder && button("Older", () => this.view.turnTo(page + 1)),
      ),
    ]);
  }

  /**
   * Once shown, the section keeps its place, so that the page does not jump between two games.
   * @param {LiveGame[]} games
   * @param {number | null} chosen
   */
  #showLive(games, chosen) {
    while (this.#cards.length < games.length) {
      const card = new Card(this.view.choose);
      this.#cards.push(card);
      this.#live.append(card.element);
    }
    this.#underWay.hidden = !this.#cards.length;
    this.#live.classList.toggle("idle", !games.length);
    for (const [index, card] of this.#cards.entries()) {
      card.element.classList.toggle("vacant", index >= games.length);
      if (index < games.length) card.show(games[index], chosen);
    }
  }

  /**
   * @param {Heading} game
   * @param {number | null} chosen
   */
  #entry({ number, names, result, termination, plies }, chosen) {
    const onclick = () => this.view.choose(number);
    return html(
      "button.entry",
      { type: "button", onclick, "aria-current": number === chosen && "true" },
      html("span", `${number}. ${names.south} – ${names.north}`),
      html("small", `${result} · ${termination} · ${counted(plies, "ply", "plies")}`),
    );
  }
}

/** @param {Standing[]} engines */
function standings(engines) {
  /** @param {Standing} engine */
  const row = ({ name, wins, draws, losses, rating }) =>
    html(
      "tr",
      html("th", { scope: "row" }, name),
      html("td", `${wins}–${draws}–${losses}`),
      html(
        "td",
        (rating ?? "–").split(/ (?=\[)/).map((part) => [html("span.whole", part), " "]),
      ),
    );
  const headings = ["Engine", "W–D–L", "Rating"].map((text) => html("th", { scope: "col" }, text));
  return html("table", html("thead", html("tr", headings)), html("tbody", engines.map(row)));
}
