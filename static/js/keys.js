// Keyboard shortcuts. A key that is not in the table presses the control that
// names it in data-key. views/help.templ lists them all for the reader.

import { closest, find, findAll } from "./dom.js";
import { currentOf } from "./place.js";
import { back, focusBox, stepGroups, stepResults } from "./search.js";

/**
 * An action returns false if it leaves the key to the browser or to a control.
 * @type {Record<string, () => unknown>}
 */
const actions = {
  "/": focusBox,
  j: () => step(stops(), 1),
  k: () => step(stops(), -1),
  J: () => step(".turn", 1),
  K: () => step(".turn", -1),
  "]": () => stepGroups(1),
  "[": () => stepGroups(-1),
  y: () => pressIn(currentOf(".turn"), "header [data-copy]"),
  a: () => pressIn(currentOf(".turn"), ".add-note"),
  s: () => pressIn(currentOf(".turn"), ".star button"),
  c: () => pressIn(currentOf(".item"), "[href$='as=md']"),
  r: () => pressIn(focusedRow(), ".rename"),
  H: hideRow,
  Enter: () => document.activeElement?.matches(".item") === true && pressIn(currentOf(".item"), "summary"),
};

/**
 * These work while typing too.
 * @type {Record<string, () => unknown>}
 */
const typingActions = {
  ArrowDown: () => stepResults(1),
  ArrowUp: () => stepResults(-1),
  Escape: back,
};

/** The row of a list whose own session has the focus, and not one of its steps. */
const focusedRow = () => (document.activeElement?.matches(".work-step") ? undefined : (closest(document.activeElement, ".sessions > li") ?? undefined));

/** The row leaves the list, so the focus goes to its neighbour. */
function hideRow() {
  const row = focusedRow();
  if (!row || !pressIn(row, ".hide button")) return false;
  const neighbour = row.nextElementSibling ?? row.previousElementSibling;
  if (neighbour) find(".entry", neighbour)?.focus();
  return true;
}

const stops = () => (find("main.search") ? "#results .hit" : "#main :is(.item, .entry, [data-step], #listing > .wait .go)");

/**
 * @param {string} selector
 * @param {1 | -1} by
 */
function step(selector, by) {
  const all = findAll(selector);
  const current = currentOf(selector);
  // The first press only takes up what is in sight.
  const next = current?.contains(document.activeElement) ? all[all.indexOf(current) + by] : (current ?? all[0]);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.matches(".turn") ? "start" : "nearest" });
}

/**
 * @param {ParentNode | undefined} within
 * @param {string} selector
 * @returns {boolean} whether there is such a control
 */
function pressIn(within, selector) {
  const control = within && find(selector, within);
  if (control instanceof HTMLInputElement) {
    control.focus({ preventScroll: true });
    control.select();
  } else {
    control?.click();
  }
  return Boolean(control);
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} whether the key was ours
 */
function handle(event) {
  const { key } = event;
  // Many keyboards need AltGr or Option for brackets.
  const isComposed = event.altKey && "[]/?".includes(key);
  if (key === "k" && (event.ctrlKey || event.metaKey) && !event.altKey) {
    focusBox();
    return true;
  }
  if (!isComposed && (event.ctrlKey || event.metaKey || event.altKey)) return false;
  if (Object.hasOwn(typingActions, key)) return typingActions[key]() !== false;
  if (closest(event.target, "input, textarea, select")) return false;
  if (key === " ") return pressIn(document, "[role=switch]:focus");
  if (Object.hasOwn(actions, key) && actions[key]() !== false) return true;
  return pressIn(document, `[data-key="${CSS.escape(key)}"]`);
}

document.addEventListener("keydown", (event) => {
  if (event.key && !event.isComposing && !find("dialog[open], :popover-open") && handle(event)) event.preventDefault();
});
