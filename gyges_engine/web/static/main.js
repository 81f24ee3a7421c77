// The page: which view the address names, the theme, and what becomes of a refusal.

import { button } from "./controls.js";
import { capital, fill } from "./dom.js";
import { announce } from "./notices.js";
import { recall, remember } from "./preferences.js";
import { Refusal, stopSearch } from "./server.js";
import { onShortcut, showShortcuts } from "./shortcuts.js";
import { Analyse } from "./views/analyse.js";
import { Edit } from "./views/edit.js";
import { Enter } from "./views/enter.js";
import { Play } from "./views/play.js";
import { Puzzles } from "./views/puzzles.js";
import { Review } from "./views/review.js";
import { Rules } from "./views/rules.js";

// For each address: its view, and the tab that it is under.
const VIEWS = new Map([
  ["play", [Play, "play"]],
  ["analyse", [Analyse, "analyse"]],
  ["edit", [Edit, "analyse"]],
  ["review", [Enter, "review"]],
  ["report", [Review, "review"]],
  ["puzzles", [Puzzles, "puzzles"]],
  ["rules", [Rules, "rules"]],
]);

function openView() {
  const [name, query] = location.hash.slice(2).split("?");
  const [View, tab] = VIEWS.get(name) ?? VIEWS.get("play");
  stopSearch();
  document.querySelector("dialog")?.close();
  document.title = `${capital(tab)} · Gygès`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === `#/${tab}` ? "page" : null;
  }
  const view = new View();
  fill(document.querySelector("main"), view.element);
  view.open(new URLSearchParams(query));
}

function switchTheme() {
  const root = document.documentElement;
  const dark = getComputedStyle(root).colorScheme === "dark";
  root.dataset.theme = dark ? "light" : "dark";
  remember("theme", root.dataset.theme);
}

document.documentElement.dataset.theme = recall("theme", "system");
document
  .querySelector("header")
  .append(
    button("Keyboard shortcuts", showShortcuts, { icon: "keys", key: "?", kind: "icon" }),
    button("Light or dark", switchTheme, { icon: "moon", kind: "icon" }),
  );

addEventListener("keydown", onShortcut);
addEventListener("popstate", openView);
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  announce(event.reason.message, "trouble");
});
openView();
