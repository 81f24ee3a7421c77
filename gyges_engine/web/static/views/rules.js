// The rules on one screen. The server draws each example, so none can be illegal.

import { Board } from "../board/board.js";
import { html } from "../dom.js";
import { ask } from "../server.js";

const LESSONS = [
  {
    title: "Move from your base line",
    text: "Nobody owns the pieces. You move one from the occupied row nearest to you, exactly as many steps as it has rings. Each step goes forward, back or sideways, never diagonally. It may turn, but not jump.",
    start: "320103/001000/000020/000000/010200/320013 s",
    move: "a1-b3",
  },
  {
    title: "Bounce",
    text: "If the last step lands on a piece, you may go on by as many steps as that one has rings. Bounces chain, but a move enters no square twice.",
    start: "310023/020000/001000/000000/002010/320013 s",
    move: "b1-b2-c3-c4",
  },
  {
    title: "Or replace",
    text: "Or stop there, and drop the piece that you landed on onto any empty square that is not beyond your opponent's base line.",
    start: "310023/020000/001000/000000/002010/320013 s",
    move: "b1xb2-e4",
  },
  {
    title: "Reach the goal",
    text: "Win by entering the far goal with your very last step, from any square of the last row. If you carelessly leave your opponent a win, you may take that move back. The game ends when a player has no defence.",
    start: "013012/020000/000012/030000/000031/300020 s",
    move: "b1-b2-b4-goal",
  },
];

export class Rules {
  #boards = LESSONS.map(() => new Board({ interactive: false }));
  element = html(
    "article.rules.stack",
    {},
    html("h1", {}, "Gygès in one minute"),
    html(
      "p.lead",
      {},
      "South and North each line up two pieces of each size on their first row, in any order. Then they take turns, South first.",
    ),
    html(
      "div.lessons",
      {},
      LESSONS.map(({ title, text }, index) =>
        html(
          "section.card",
          {},
          this.#boards[index].element,
          html("div", {}, html("h2", {}, title), html("p", {}, text)),
        ),
      ),
    ),
    html(
      "p.quiet",
      {},
      "If your base line is blocked, move from the next row. The third time that a position comes up, the game is drawn. These are the classic rules; under modern and helios, a move may cross a square again, but not an edge.",
    ),
    html(
      "div.row",
      {},
      html("a.primary", { href: "#/play" }, "Play a game"),
      html("a.plain", { href: "#/puzzles" }, "Try a puzzle"),
    ),
  );

  open() {
    return Promise.all(LESSONS.map((lesson, index) => illustrate(this.#boards[index], lesson)));
  }
}

async function illustrate(board, { title, start, move }) {
  const [before, after] = (await ask("game", { start, rules: "classic", moves: [move] })).frames;
  board.surface.ariaLabel = `${title}: ${move}`;
  board.show(before);
  board.point([[after.route, "best"]]);
  board.element.addEventListener("pointerenter", async () => {
    board.show({ ...after, baseLines: before.baseLines, turn: before.turn });
    board.animate(after.route);
  });
  board.element.addEventListener("pointerleave", () => board.show(before));
}
