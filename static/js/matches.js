// Stepping through a session's matches. The toolbar's links lead from item to
// item; this stops at each match within one.

import { closest, find, findAll, onHtmx, targetOf } from "./dom.js";
import { showMatch } from "./place.js";

/** The direction of the step that is under way. */
let direction = 1;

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

function showCount() {
  const marks = currentMarks();
  const index = marks.findIndex((mark) => mark.matches(".current"));
  find("#steps small")?.replaceChildren(index >= 0 && marks.length > 1 ? `(${index + 1}/${marks.length})` : "");
}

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
    direction = 1;
  },
  { capture: true },
);

// By now the page has landed on the item's first match.
onHtmx("finally:swap", (context) => {
  if (targetOf(context) !== "main") return;
  const marks = currentMarks();
  if (direction < 0) stopAt(marks, marks.length - 1);
  else showCount();
  direction = 1;
});

showCount();
