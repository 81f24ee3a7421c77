// @ts-check
// The page: which view the address names, the theme, and what becomes of a refusal.

/** @import { View } from "./types.js" */

import { iconButton } from "./controls.js";
import { capital, fill, find } from "./dom.js";
import { checkVersion, resumePlace, splitLink } from "./link.js";
import { announce } from "./notices.js";
import { recall, remember } from "./preferences.js";
import { ask, Refusal, reasonOf, stopSearch } from "./server.js";
import { isForThePage, onShortcut, showShortcuts } from "./shortcuts.js";
import { Stored } from "./stored.js";
import { lastMovePlayed, resumeMove } from "./table/input.js";
import { guardTaps, isInDialog } from "./taps.js";
import { Analyse } from "./views/analyse.js";
import { Edit } from "./views/edit.js";
import { Enter } from "./views/enter.js";
import { Play } from "./views/play.js";
import { Puzzles } from "./views/puzzles.js";
import { Review } from "./views/review.js";
import { Rules } from "./views/rules.js";
import { Watch } from "./views/watch.js";

/** @type {Map<string, [new () => View, string]>} For each address: its view, and its link. */
const VIEWS = new Map([
  ["play", [Play, "play"]],
  ["analyse", [Analyse, "analyse"]],
  ["edit", [Edit, "analyse"]],
  ["review", [Enter, "review"]],
  ["report", [Review, "review"]],
  ["puzzles", [Puzzles, "puzzles"]],
  ["rules", [Rules, "rules"]],
  ["watch", [Watch, "watch"]],
]);

/** @type {View} */
let view;
const { style } = document.documentElement;

async function openView() {
  resumePlace();
  const address = location.hash;
  const { view: name, fields } = splitLink(address);
  const [Kind, tab] = VIEWS.get(name) ?? [Play, "play"];
  stopSearch();
  for (const box of document.querySelectorAll("dialog")) box.close();
  document.title = `${capital(tab)} · Gygès`;
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${tab}` ? "page" : null;
  }
  const opened = new Kind();
  view = opened;
  fill(find("main"), view.element);
  try {
    checkVersion(fields);
  } catch (refusal) {
    announce(reasonOf(refusal), "trouble");
  }
  if (opened.state) await lastMovePlayed();
  if (view === opened) await opened.open(fields);
  if (view === opened && opened.state) await resumeMove(opened.state, address);
}

/** Another tab may have changed what is shown. An open dialog is about what was shown before. */
function catchUp() {
  if (!document.hidden && !isInDialog() && !view.state?.isBusy) return view.onReturn?.();
}

function switchTheme() {
  const dark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
  remember("theme", style.colorScheme);
}

style.colorScheme = recall("theme", "");
find("header").append(
  iconButton("Keyboard shortcuts", "keys", showShortcuts, "?"),
  iconButton("Light or dark", "moon", switchTheme),
);

// The server has put its token into a cookie. Left in the address, it would be in every link.
if (location.search) history.replaceState(history.state, "", location.pathname + location.hash);

guardTaps();
addEventListener("keydown", (event) => {
  if (isForThePage(event)) view.onKey?.(event);
  if (isForThePage(event)) onShortcut(event);
});
addEventListener("focus", catchUp);
addEventListener("close", catchUp, { capture: true });
document.addEventListener("visibilitychange", catchUp);
addEventListener("popstate", openView);
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  announce(event.reason.message, "trouble");
});
Stored.resume();
openView();
ask("watching").then((isServed) => {
  find('nav [href="#/watch"]').hidden = !isServed;
});
