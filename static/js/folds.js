// What the reader has opened, closed or shown whole in a session's rows. The
// server draws every row in its default state, and this puts theirs back.

import { closest, findAll } from "./dom.js";

/**
 * Whether each is open, by the row's id and then the index of a <details> in it, or "whole".
 * @typedef {Record<string, boolean>} Folds
 */

/** @type {Folds} */
let folds = {};

/** The elements that have been given their state. From then on it is the reader's. */
const restored = new WeakSet();

const showAll = ".cut a[hx-get]";

/** @param {HTMLElement} control a <details> or a Show all link, in a row */
function keyOf(control) {
  const row = /** @type {HTMLElement} */ (control.closest(".item"));
  return `${row.id} ${control.matches(showAll) ? "whole" : findAll("details", row).indexOf(control)}`;
}

document.addEventListener(
  "click",
  (event) => {
    const control = closest(event.target, `.item ${showAll}`) ?? closest(event.target, ".item summary")?.parentElement;
    if (control) folds[keyOf(control)] = !control.hasAttribute("open");
  },
  { capture: true },
);

/** @returns {Folds} with what a link or a search opened */
export function currentFolds() {
  const opened = findAll(".item.target details[open], .item details[open]:has(mark.current)");
  return { ...folds, ...Object.fromEntries(opened.map((fold) => [keyOf(fold), true])) };
}

/**
 * Gives the rows that are new on the page their state.
 * @param {Folds} [ofNewPage]
 */
export function restoreFolds(ofNewPage) {
  folds = ofNewPage ?? folds;
  for (const [key, isOpen] of Object.entries(folds)) {
    const [id, which] = key.split(" ");
    const row = document.getElementById(id);
    const control = row && (which === "whole" ? findAll(showAll, row)[0] : findAll("details", row)[Number(which)]);
    if (!control || restored.has(control)) continue;
    restored.add(control);
    // Not at once: htmx may not have seen the link yet.
    if (which === "whole") setTimeout(() => control.click());
    else control.toggleAttribute("open", isOpen);
  }
}
