// The search box and its results.

import { closest, currentParam, find, findAll, htmx, onHtmx, part, targetOf, toggles } from "./dom.js";
import { updateTitle } from "./inbox.js";
import { leaveFind } from "./matches.js";
import { revealInSidebar } from "./place.js";

export const box = () => /** @type {HTMLInputElement} */ (find("#q"));

const hits = () => findAll("#results .hit");
const isSearchPage = () => location.pathname === "/search";

/** The address of the search page for what is in the box, with the current toggles. */
function boxAddress() {
  const params = new URLSearchParams({ q: box().value });
  for (const name of toggles) if (currentParam(name)) params.set(name, currentParam(name));
  return `/search?${params}`;
}

export function focusBox() {
  box().focus();
  box().select();
}

/**
 * Moves the focus along the box and the hits under it.
 * @param {1 | -1} by
 * @returns {boolean} whether the focus was among them
 */
export function stepResults(by) {
  const stops = [box(), ...hits()];
  const index = stops.indexOf(/** @type {HTMLElement} */ (document.activeElement));
  if (index >= 0) stops[index + by]?.focus();
  return index >= 0;
}

/**
 * Opens the best hit of the next session in the results.
 * @param {1 | -1} by
 * @returns {boolean} whether there are results
 */
export function stepGroups(by) {
  const groups = findAll("#results .group");
  const group = groups[groups.findIndex((group) => find("[aria-current]", group)) + by];
  if (group) find(".hit", group)?.click();
  return groups.length > 0;
}

/** Goes from the page to the results, from those to the box, and from the box to the page. */
export function back() {
  if (document.activeElement === box()) {
    if (!isSearchPage() && box().value !== currentParam("q")) {
      box().value = currentParam("q");
      box().dispatchEvent(new Event("input"));
    }
    part("sidebar").classList.remove("typed");
    part("main").focus({ preventScroll: true });
  } else if (closest(document.activeElement, "#results")) {
    box().focus();
  } else if (closest(document.activeElement, "#find")) {
    leaveFind();
  } else if (closest(document.activeElement, "input, textarea")) {
    part("main").focus({ preventScroll: true });
  } else {
    (find("#results [aria-current].hit") ?? hits()[0])?.focus();
  }
}

/** The latest edition of the index, or 0 while it is unfinished. */
let edition = 0;
let refreshTimer = 0;

/** @param {{data: string}} event */
export function indexChanged({ data }) {
  edition = Number(data);
  refreshSoon();
}

function refreshSoon() {
  refreshTimer ||= setTimeout(() => {
    refreshTimer = 0;
    refreshResults();
  }, 1000);
}

/** Searches again if the results are older than the index, but not from under a reader who points at them or has scrolled. */
function refreshResults() {
  const [source, list] = [find("#search-again"), part("results")];
  if (!source?.dataset.address || Number(source.dataset.edition) >= edition) return;
  const isInUse = list.matches(":hover") || list.scrollTop > 0 || list.getBoundingClientRect().top < 0;
  if (!isInUse || find("#unfinished")) htmx.ajax("GET", source.dataset.address, { source, target: "#results", swap: "innerMorph" });
  else refreshSoon();
}

function pointOutHit() {
  for (const hit of /** @type {HTMLAnchorElement[]} */ (hits())) {
    const isOpen = hit.pathname === location.pathname && (new URL(hit.href).searchParams.get("at") ?? "") === currentParam("at");
    if (!isOpen) continue;
    find("#results .hit[aria-current]")?.removeAttribute("aria-current");
    hit.setAttribute("aria-current", "page");
    revealInSidebar(hit);
  }
}

// On a phone, results show under the box only while they are being typed for.
document.addEventListener("input", (event) => event.target === box() && part("sidebar").classList.add("typed"));

// Results that were only typed have no address yet. They get that of
// the hit's page, for Back to return to.
document.addEventListener("htmx:before:history:update", (event) => {
  const hit = closest(/** @type {CustomEvent} */ (event).detail.sourceElement, "#results .group a");
  if (!hit) return;
  const [state, address] = [{ htmx: true, hit: hit.id }, closest(hit, ".group")?.dataset.page];
  if (isSearchPage()) history.replaceState(state, "", address);
  else if (currentParam("q") !== box().value) history.pushState(state, "", address);
});

onHtmx("after:swap", (context) => {
  refreshSoon();
  if (targetOf(context) === "results") {
    if (context.focused?.startsWith("hit-") && document.activeElement === document.body) box().focus();
    if (context.sourceElement === box()) showTyped();
    pointOutHit();
  }
  if (targetOf(context) !== "main") return;
  if (context.request.headers["HX-Boosted"]) followAddress();
  pointOutHit();
});

function showTyped() {
  part("results").scrollTop = 0;
  if (!isSearchPage()) return;
  history.replaceState({ htmx: true }, "", boxAddress());
  part("main").dataset.title = box().value ? `Search: ${box().value.slice(0, 60)}` : "Search";
  updateTitle();
}

/** Makes the sidebar agree with a new address. A find within a session leaves it alone. */
function followAddress() {
  part("sidebar").classList.remove("typed");
  if (isSearchPage() || !currentParam("q")) box().value = currentParam("q");
  if (!currentParam("q")) part("results").replaceChildren();
}

pointOutHit();
