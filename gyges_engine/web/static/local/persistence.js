// @ts-check
// Asking the browser to keep the games even when it is short of room.

import { announce } from "../notices.js";
import { recall, remember } from "../preferences.js";

export const NOT_PERSISTENT =
  "This browser has not agreed to keep your games for good, so it may delete them when it needs " +
  "room.";

let hasAsked = false;

/** A browser may agree later, so each visit asks once. A refusal is announced only the first time. */
export async function askToPersist() {
  if (hasAsked) return;
  hasAsked = true;
  const isGranted = await navigator.storage?.persist();
  if (!isGranted && !recall("toldNotPersistent", false))
    announce(`${NOT_PERSISTENT} Under Games, you can download them all.`);
  remember("toldNotPersistent", !isGranted);
}

export const isPersistent = async () => Boolean(await navigator.storage?.persisted());
