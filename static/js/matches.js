// Stepping through a session's matches. The toolbar's links lead from item to
// item; this stops at each match within one.

import { closest, find, findAll, onHtmx, part, targetOf } from "./dom.js";
import { currentOf, showMatch } from "./place.js";

/** The direction of the step that is under way, or 0. */
let direction = 0;

/** The marks of the item that the address names, without those of an output that shares its row. */
function currentMarks() {
  const item = document.getElementById(find("#steps")?.dataset.at ?? "");
  if (!item) return [];
  const marks = findAll(".text mark:not(.continued)", item).filter((mark) => closest(mark, ".item, .output") === item);
  // Arguments that only repeat the command or the diff are not stepped through again.
  const own = marks.filter((mark) => !closest(mark, ".arguments:not([open])"));
  return own.length > 0 ? own : marks;
}

/**
 * @param {HTMLElement[]} marks
 * @param {number} index
 */
function stopAt(marks, index) {
  if (!marks[index]) return;
  showMatch(marks[index]);
  showCount();
}

/** The server counts to the item's first match; this counts on within it. */
function showCount() {
  const { first, count } = find("#steps")?.dataset ?? {};
  const index = Math.min(currentMarks().findIndex((mark) => mark.matches(".current")), Number(count) - 1);
  if (index >= 0) find("#steps span")?.replaceChildren((Number(first) + index).toLocaleString("en"));
}

/** Leaves Find for the match that is being read. */
export function leaveFind() {
  (closest(find("mark.current"), ".item") ?? currentOf(".item") ?? part("main")).focus({ preventScroll: true });
}

// Enter goes on to the next match, and with Shift to the one before, unless the text has changed.
document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (event.key !== "Enter" || event.isComposing || !(box instanceof HTMLInputElement) || box.id !== "find-q") return;
  const link = find(event.shiftKey ? "#prev-match" : "#next-match");
  if (!link || box.value !== box.defaultValue) return;
  event.preventDefault();
  link.click();
});

// This runs before htmx follows the link, which it then does only from the item's last match.
document.addEventListener(
  "click",
  (event) => {
    const link = closest(event.target, "#next-match, #prev-match");
    if (!link || event.ctrlKey || event.metaKey) return;
    direction = link.id === "next-match" ? 1 : -1;
    const marks = currentMarks();
    const next = marks.findIndex((mark) => mark.matches(".current")) + direction;
    if (!marks[next]) return;
    event.preventDefault();
    event.stopPropagation();
    stopAt(marks, next);
    direction = 0;
  },
  { capture: true },
);

// By now the page has landed on the item's best match, but a step takes them in order.
onHtmx("finally:swap", (context) => {
  if (targetOf(context) !== "main") return;
  const marks = currentMarks();
  if (direction !== 0) stopAt(marks, direction < 0 ? marks.length - 1 : 0);
  showCount();
  direction = 0;
});

showCount();
