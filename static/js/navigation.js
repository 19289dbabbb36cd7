// Moving between addresses: htmx replaces the main panel, and this keeps the
// reader's place, the focus, the toggles and Back in order.

import { closest, currentParam, find, htmx, onHtmx, part, targetOf, toast, toggles } from "./dom.js";
import { updateTitle } from "./inbox.js";
import { addressAt, currentOf, currentPlace, goNear, goTo, isInSight, itemPlace, land, revealInSidebar } from "./place.js";

/** @typedef {import("./place.js").Place} Place */

/** Controls that keep the focus when they lead to another page. */
const keepsFocus = ["q", "find-q", "next-match", "prev-match"];

/**
 * Draws the panel again with no new entry in the history.
 * @param {Place} [place] where to stay; without one, the page opens where its address says
 * @param {string} [address]
 */
export function redraw(place, address = location.pathname + location.search) {
  htmx.ajax("GET", place ? addressAt(place, address) : address, { source: part("main"), target: "#main", swap: "outerHTML", place });
}

onHtmx("config:request", (context) => {
  const { sourceElement: source, request } = context;
  const address = new URL(request.action, location.href);
  // The sidebar was drawn for an earlier address, whose toggles may have differed.
  if (source.closest("#sidebar")) {
    for (const name of toggles) {
      request.body.delete(name);
      address.searchParams.delete(name);
      if (currentParam(name)) address.searchParams.set(name, currentParam(name));
    }
  }
  if (source.matches("#toolbar [data-key=l]")) address.searchParams.set("turn", currentOf(".turn")?.id.slice(1) ?? "");
  request.action = address.pathname + address.search;

  if (source.matches(".toggles a")) {
    const target = find(".item.target");
    const staysOnTarget = target && isInSight(target);
    context.place = staysOnTarget ? { id: target.id, top: target.getBoundingClientRect().top } : currentPlace();
    if (!staysOnTarget) request.action = addressAt(context.place, request.action);
  }
});

// What is not one of our partials, such as a request to sign in, needs a page of its own.
onHtmx("before:response", ({ response, request }, event) => {
  if (!response || response.status < 400 || response.headers.get("Vary")?.includes("HX-Request-Type")) return;
  event.preventDefault();
  if (request.headers["HX-Boosted"]) location.assign(request.action);
  else toast(`turnlog refused that (${response.status}). Reload the page.`);
});

onHtmx("error", (context) => context?.request && toast("turnlog does not answer. Is it still running?"));

onHtmx("before:swap", (context) => {
  context.focused = document.activeElement?.id;
  if (targetOf(context) === "earlier") context.place = itemPlace();
});

onHtmx("after:swap", (context) => {
  const { place, focused, request } = context;
  if (targetOf(context) === "earlier" && place) goTo(place);
  if (targetOf(context) !== "main") return;
  if (request.headers["HX-History-Restore-Request"]) return arrive();

  if (place) goNear(place);
  else land();
  if (focused && (place || keepsFocus.includes(focused))) document.getElementById(focused)?.focus({ preventScroll: true });
  updateTitle();
  showTitleIfScrolledAway();
});

function showTitleIfScrolledAway() {
  find("#toolbar")?.classList.toggle("stuck", (find("h1")?.getBoundingClientRect().bottom ?? 0) < 0);
}

// The browser cannot restore the scrolling of a page that grew as it was read,
// so each entry of the history remembers its place.
history.scrollRestoration = "manual";
let isLeaving = false;
let rememberSoon = 0;

function remember() {
  clearTimeout(rememberSoon);
  if (!isLeaving) history.replaceState({ ...history.state, htmx: true, place: currentPlace() }, "");
}

function arrive() {
  /** @type {{place?: Place, hit?: string}} */
  const { place, hit } = history.state ?? {};
  isLeaving = false;
  land();
  // Not at once: the request that brought this page has yet to end.
  if (place && !goTo(place) && find("#turns")) setTimeout(redraw, 0, place);
  if (hit) document.getElementById(hit)?.focus();
  else if (location.pathname === "/search" && !currentParam("q")) find("#q")?.focus();
  revealInSidebar(find("#tree [aria-current]"));
  updateTitle();
}

addEventListener("scroll", () => {
  showTitleIfScrolledAway();
  clearTimeout(rememberSoon);
  rememberSoon = setTimeout(remember, 200);
});
addEventListener("popstate", () => clearTimeout(rememberSoon));
onHtmx("before:history:update", remember);
onHtmx("before:history:restore", () => (isLeaving = true));

// The skip link moves the focus without a fragment in the address.
document.addEventListener("click", (event) => {
  if (!closest(event.target, ".skip")) return;
  event.preventDefault();
  ((find("main.search") && find("#results a")) || part("main")).focus();
});

arrive();
