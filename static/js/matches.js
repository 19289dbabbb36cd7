// Stepping through a session's matches. The toolbar's links lead from item to
// item; this stops at each match within one.

import { closest, find, findAll, onHtmx, targetOf } from "./dom.js";
import { showMatch } from "./place.js";

/** The direction of the step that is under way. */
let lastStep = 1;

/** The marks of the item that the address names. Those of a paired call or output are the other's. */
function currentMarks() {
  const row = find(".item.target");
  if (!row) return [];
  const output = closest(find("[autofocus]", row), ".output");
  const marks = findAll(".text mark:not(.continued)", row).filter((mark) => closest(mark, ".output") === output);
  // Arguments that only repeat the command or the diff are not stepped through again.
  const own = marks.filter((mark) => !closest(mark, ".arguments"));
  return own.length > 0 ? own : marks;
}

/**
 * @param {HTMLElement[]} marks
 * @param {number} index
 */
function showStep(marks, index) {
  showMatch(marks[index]);
  const { before = 0, here = 1 } = find("#steps")?.dataset ?? {};
  find("#step")?.replaceChildren((Number(before) + Math.min(index + 1, Number(here))).toLocaleString("en"));
}

// This runs before htmx follows the link, which it does only from the item's last match.
document.addEventListener(
  "click",
  (event) => {
    const link = closest(event.target, "#next-match, #prev-match");
    if (!link || event.ctrlKey || event.metaKey) return;
    lastStep = link.id === "next-match" ? 1 : -1;
    const marks = currentMarks();
    const index = marks.findIndex((mark) => mark.matches(".current"));
    if (index < 0 || !marks[index + lastStep]) return;
    event.preventDefault();
    event.stopPropagation();
    showStep(marks, index + lastStep);
  },
  { capture: true },
);

onHtmx("after:swap", (context) => {
  if (targetOf(context) !== "main") return;
  const marks = currentMarks();
  // After the page has landed on the item's first match.
  if (lastStep < 0 && marks.length > 0) queueMicrotask(() => showStep(marks, marks.length - 1));
  lastStep = 1;
});
