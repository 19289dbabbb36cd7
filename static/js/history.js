// The reader's place in each entry of the history. The browser cannot restore it,
// since a page grows as it is read. It is kept in sessionStorage and not in the
// entry's state, which can no longer be written once Back has been pressed.

import { currentFolds } from "./folds.js";
import { currentPlace } from "./place.js";

/** @typedef {{place: import("./place.js").Place, folds: import("./folds.js").Folds}} Reading */

const storageKey = "turnlog.places";
const maxEntries = 100;

history.scrollRestoration = "manual";

/** The key of the entry whose page is on show, or "" between two pages. */
let shown = "";

/** @returns {Reading} */
export const currentReading = () => ({ place: currentPlace(), folds: currentFolds() });

/** @returns {Map<string, Reading>} */
function stored() {
  try {
    return new Map(JSON.parse(sessionStorage.getItem(storageKey) ?? "[]"));
  } catch {
    return new Map(); // the browser is set to store nothing
  }
}

/** How the current entry was left, if it has been. */
export const savedReading = () => stored().get(history.state?.key);

export function saveReading() {
  if (!shown) return;
  const all = stored();
  all.delete(shown);
  all.set(shown, currentReading());
  try {
    sessionStorage.setItem(storageKey, JSON.stringify([...all].slice(-maxEntries)));
  } catch {
    // Back then opens the page where its address says.
  }
}

/** Saves the page on show, which is about to be replaced. */
export function leaveEntry() {
  saveReading();
  shown = "";
}

/** Takes the page on show for that of the current entry. */
export function enterEntry() {
  shown = history.state?.key ?? Math.random().toString(36).slice(2);
  if (!history.state?.key) history.replaceState({ ...history.state, htmx: true, key: shown }, "");
}

addEventListener("pagehide", saveReading);
// A hidden tab may be discarded with no further event.
document.addEventListener("visibilitychange", () => document.hidden && saveReading());
