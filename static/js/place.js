// Where the reader is on the page, and how to put them there again.

import { closest, find, findAll, part } from "./dom.js";

/**
 * An element's id, and its distance from the top of the window.
 * @typedef {{id: string, top: number}} Place
 */

/** @param {Element} element */
const topOf = (element) => element.getBoundingClientRect().top;

/** The top of what the toolbar leaves in sight. */
const viewTop = () => find("#toolbar")?.offsetHeight ?? 0;

/** @param {Element} element */
export function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > viewTop() + 12 && top < innerHeight;
}

/**
 * The one of these elements that has the focus and is in sight, or else the first in sight.
 * @param {string} selector
 */
export function currentOf(selector) {
  const focused = closest(document.activeElement, selector);
  return focused && isInSight(focused) ? focused : findAll(selector).find(isInSight);
}

/**
 * The first item in sight, whatever is above it.
 * @returns {Place | undefined}
 */
export function itemPlace() {
  const anchor = findAll(".item").find(isInSight) ?? findAll(".turn").find(isInSight);
  return anchor && { id: anchor.id, top: topOf(anchor) };
}

/**
 * Like itemPlace, but a reader who can see the page's heading is to go on seeing it.
 * @returns {Place}
 */
export function currentPlace() {
  const head = find("#session-head");
  return (head && !isInSight(head) && itemPlace()) || { id: "main", top: topOf(part("main")) };
}

/**
 * @param {Place} place
 * @returns {boolean} whether the page has that place
 */
export function goTo({ id, top }) {
  const element = document.getElementById(id);
  const off = element ? topOf(element) - top : 0;
  if (Math.abs(off) >= 1) scrollBy(0, off);
  return element !== null;
}

/**
 * Puts the reader as near as can be to a place that a toggle may have hidden.
 * @param {Place} place
 */
export function goNear(place) {
  if (!goTo(place)) find(".turn")?.scrollIntoView();
}

/**
 * The address of the session's window that starts at a place, with another address's options.
 * @param {Place} place
 * @param {string} address
 */
export function addressAt(place, address) {
  const [, turn, seq] = place.id.match(/^t(\d+)(?:-(\d+))?$/) ?? [];
  const session = find("#turns")?.dataset.session;
  if (!turn || !session) return address;
  const { searchParams } = new URL(address, location.href);
  for (const name of ["at", "before", "end", "refresh"]) searchParams.delete(name);
  searchParams.set("from", seq ?? "1");
  return `${session}/${turn}?${searchParams}`;
}

export const scrollToEnd = () => scrollTo(0, document.documentElement.scrollHeight);

/** @param {HTMLElement} mark */
export function showMatch(mark) {
  find("mark.current")?.classList.remove("current");
  mark.classList.add("current");
  for (let fold = mark.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  const { top, bottom } = mark.getBoundingClientRect();
  const isClear = top > viewTop() + 24 && bottom < innerHeight - 48;
  mark.scrollIntoView({ block: isClear ? "nearest" : "center", inline: "nearest" });
}

/** Shows what the address names, more exactly than its autofocus does alone. */
export function land() {
  const landing = find("#main [autofocus]");
  const named = closest(landing, ".item, .turn");
  (named ?? (landing?.matches("a") ? landing : part("main"))).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (!landing) return;
  if (!named) return landing.matches("a") ? landing.scrollIntoView({ block: "center" }) : scrollToEnd();

  // Near the session's start the heading stays in sight too.
  const exact = closest(landing, ".output") ?? named;
  if (find("#earlier a") || topOf(exact) > innerHeight * 0.6) {
    if (named.matches(".turn")) named.scrollIntoView();
    else scrollBy(0, topOf(exact) - innerHeight * 0.3);
  }
  if (landing.matches("mark")) showMatch(landing);
}

/**
 * Scrolls the sidebar's list to an entry, and never the page.
 * @param {HTMLElement | null} entry
 */
export function revealInSidebar(entry) {
  const list = closest(entry, "#tree, #results");
  if (!entry || !list) return;
  const offset = topOf(entry) - topOf(list);
  if (offset < 0 || offset + entry.offsetHeight > list.clientHeight) list.scrollTop += offset - list.clientHeight / 2;
}
