// Where the reader is on the page, and how to put them there again.

import { closest, find, findAll, part } from "./dom.js";

/**
 * An element's id, and its distance from the top of the window.
 * @typedef {{id: string, top: number}} Anchor
 */

/**
 * @typedef {object} Place
 * @property {Anchor[]} anchors what is in sight, best first, since a toggle may hide any of it
 * @property {string} [path] with `from`, the window of the session that starts there
 * @property {string} [from] the id of the first row in sight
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
 * The place that the reader was last put at, and the element that was aligned for it. While that
 * has not moved they are still there, so a toggle that hides the place and is switched back finds it again.
 * @type {{place: Place, element: HTMLElement, top: number} | undefined}
 */
let held;

/** The id of the row that last had the focus. Pressing a toggle takes the focus from it. */
let lastUsed = "";

document.addEventListener("focusin", (event) => {
  const id = closest(event.target, ".item")?.id;
  if (id && id !== lastUsed) [lastUsed, held] = [id, undefined];
});

/** @returns {Place} */
function placeInSight() {
  /** @param {HTMLElement} element */
  const anchor = (element) => ({ id: element.id, top: topOf(element) });
  const [head, turns] = [find("#session-head"), findAll(".turn").filter(isInSight)];
  const rows = turns.flatMap((turn) => findAll(".item", turn)).filter(isInSight);
  const target = rows.find((row) => row.matches(".target"));
  // A reader who can see the session's heading is to go on seeing it.
  const seesHeading = head && isInSight(head) && !find("#earlier a");
  const first = (seesHeading ? find(".turn") : (rows[0] ?? turns[0])) ?? undefined;
  const preferred = rows.find((row) => row.id === lastUsed) ?? target;
  // What stands above an output in its row may grow or shrink.
  const output = findAll("details[open] .output[id]", preferred ?? rows[0] ?? head ?? document).find((text) => topOf(text) < viewTop() && isInSight(text));
  const elements = seesHeading || !first ? [] : [output, preferred, ...rows, ...turns.filter((turn) => topOf(turn) > 0)];
  const anchors = elements.filter((element) => element !== undefined).map(anchor);
  return {
    anchors: anchors.length > 0 ? anchors : [anchor(seesHeading || !first ? part("main") : first)],
    // Only the address that names a target shows it whatever the toggles.
    ...(first && !target && { path: find("#turns")?.dataset.session, from: first.id }),
  };
}

/** @returns {Place} */
export function currentPlace() {
  const now = placeInSight();
  if (!held?.element.isConnected || Math.abs(topOf(held.element) - held.top) >= 2) return now;
  const { place, element } = held;
  const used = place.anchors.findIndex(({ id }) => id === element.id);
  const kept = used < 0 ? place.anchors : place.anchors.slice(0, used + 1);
  return { ...place, anchors: [...kept, ...now.anchors.filter(({ id }) => !kept.some((old) => old.id === id))] };
}

/**
 * Scrolls an element to a height in the window. Where the session is too short for that, the page
 * is padded: below, and above while earlier turns have yet to load.
 * @param {HTMLElement} element
 * @param {number} top
 */
function align(element, top) {
  const [main, earlier] = [part("main"), find("#earlier:has(a)")];
  const off = () => topOf(element) - top;
  if (Math.abs(off()) < 1) return;
  main.style.minHeight = "";
  if (earlier) earlier.style.paddingTop = "";
  if (earlier && scrollY + off() < 0) earlier.style.paddingTop = `${-scrollY - off()}px`;
  const lacking = scrollY + off() + innerHeight - document.documentElement.scrollHeight;
  if (lacking >= 1 && scrollY + off() >= 1 && find("#turns")) main.style.minHeight = `${innerHeight + off() - topOf(main)}px`;
  scrollBy(0, off());
}

/** @param {string} id of a turn or a row */
const positionOf = (id) => (id.match(/^t(\d+)(?:-(\d+))?$/) ?? []).slice(1).map((number) => Number(number ?? 1));

/**
 * The row with this id, or else the next that the page has, or else its last turn.
 * @param {string} id
 */
function rowFrom(id) {
  const [turn, seq] = positionOf(id);
  const follows = (/** @type {number[]} */ [otherTurn, otherSeq]) => otherTurn > turn || (otherTurn === turn && otherSeq >= seq);
  return findAll(".item").find((row) => follows(positionOf(row.id))) ?? findAll(".turn").at(-1);
}

/**
 * Puts the best anchor that the page still has where it was. If it has none, what follows comes to the top.
 * @param {Place} place
 */
export function goTo(place) {
  const anchor = place.anchors.find(({ id, top }) => {
    const element = document.getElementById(id);
    return element && !element.closest("details:not([open])") && top + element.offsetHeight > viewTop();
  });
  const element = anchor ? document.getElementById(anchor.id) : rowFrom(place.from ?? place.anchors[0].id);
  if (!element) return;
  align(element, anchor?.top ?? viewTop() + 8);
  held = { place, element, top: topOf(element) };
}

/**
 * The address of the session's window that starts at a place, with another address's options.
 * @param {Place} place
 * @param {string} address
 */
export function addressAt({ anchors, path, from }, address) {
  if (!path || !from) return address;
  const url = new URL(address, location.href);
  for (const name of ["at", "from", "before", "end", "refresh", "t"]) url.searchParams.delete(name);
  // With a search, the session's own address would open at the first match.
  if (anchors[0].id === "main" && !url.searchParams.has("q")) return path + url.search;
  const [turn, seq] = positionOf(from);
  url.searchParams.set("from", String(seq));
  return `${path}/${turn}${url.search}`;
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
  [held, lastUsed] = [undefined, ""];
  const landing = find("#main [autofocus]");
  const named = closest(landing, ".item, .turn");
  const isEnd = landing?.matches("#end .landing");
  (named ?? (isEnd ? null : landing) ?? part("main")).focus({ preventScroll: true });
  scrollTo(0, 0);
  if (!landing) return;
  if (!named) return isEnd ? scrollToEnd() : landing.scrollIntoView({ block: "center" });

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
