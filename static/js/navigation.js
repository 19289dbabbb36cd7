// Moving between addresses: htmx replaces the main panel, and this keeps the
// reader's place, the focus, the toggles and Back in order.

import { closest, currentParam, find, htmx, onHtmx, part, targetOf, toast, toggles } from "./dom.js";
import { restoreFolds } from "./folds.js";
import { currentReading, enterEntry, leaveEntry, savedReading } from "./history.js";
import { updateTitle } from "./inbox.js";
import { addressAt, currentOf, currentPlace, goTo, land, revealInSidebar } from "./place.js";

/** @typedef {import("./history.js").Reading} Reading */

/** Controls that keep the focus when they lead to another page. */
const keepsFocus = ["q", "find-q", "next-match", "prev-match"];

/**
 * Draws the panel again with no new entry in the history.
 * @param {Reading} [reading] where to stay; without one, the page opens where its address says
 * @param {string} [address]
 */
export function redraw(reading, address = location.pathname + location.search) {
  htmx.ajax("GET", reading ? addressAt(reading.place, address) : address, { source: part("main"), target: "#main", swap: "outerHTML", reading });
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

  if (source.matches(".toggles a")) context.reading = currentReading();
  else if (isBackOrForward(context)) context.reading = savedReading();
  else return;
  if (context.reading) request.action = addressAt(context.reading.place, request.action);
  // Full Content opens every call, also one that was closed by hand.
  if (context.reading && source.matches("#toggle-full")) {
    context.reading.folds = Object.fromEntries(Object.entries(context.reading.folds).filter(([, isOpen]) => isOpen));
  }
});

/** @param {import("./dom.js").Context} context */
const isBackOrForward = ({ request }) => Boolean(request.headers["HX-History-Restore-Request"]);

/**
 * Whether a request adds turns to the page, or shows a row whole.
 * @param {import("./dom.js").Context} context
 */
const loadsRows = ({ sourceElement, streamed }) => !streamed && sourceElement.matches(".edge > a[hx-get], .item .cut a[hx-get]");

// What is not one of our partials, such as a request to sign in, needs a page of its own.
onHtmx("before:response", ({ response, request }, event) => {
  if (!response || response.status < 400 || response.headers.get("Vary")?.includes("HX-Request-Type")) return;
  event.preventDefault();
  if (request.headers["HX-Boosted"]) location.assign(request.action);
  else toast(`turnlog refused that (${response.status}). Reload the page.`);
});

onHtmx("error", (context) => context?.request && toast("turnlog does not answer. Is it still running?"));

onHtmx("before:swap", (context, event) => {
  context.focused = document.activeElement?.id;
  if (!loadsRows(context)) return;
  // Rows that were asked for by the page before would land among those of this one.
  if (context.sourceElement.isConnected) context.place = currentPlace();
  else event.preventDefault();
});

onHtmx("after:swap", (context) => {
  const { reading, place, focused } = context;
  if (place) {
    restoreFolds();
    goTo(place);
  }
  if (targetOf(context) !== "main") return;
  if (isBackOrForward(context)) return arrive(reading);

  restoreFolds(reading?.folds ?? {});
  if (reading) goTo(reading.place);
  else land();
  if (focused && (reading || keepsFocus.includes(focused))) document.getElementById(focused)?.focus({ preventScroll: true });
  enterEntry();
  updateTitle();
  showTitleIfScrolledAway();
});

function showTitleIfScrolledAway() {
  find("#toolbar")?.classList.toggle("stuck", (find("h1")?.getBoundingClientRect().bottom ?? 0) < 0);
}

/**
 * Sets up a whole page.
 * @param {Reading} [reading] how it was left, if it has been read before
 */
function arrive(reading) {
  const hit = history.state?.hit;
  restoreFolds(reading?.folds ?? {});
  land();
  if (reading) goTo(reading.place);
  enterEntry();
  if (hit) document.getElementById(hit)?.focus();
  else if (location.pathname === "/search" && !currentParam("q")) find("#q")?.focus();
  revealInSidebar(find("#tree [aria-current]"));
  updateTitle();
  showTitleIfScrolledAway();
}

/** A reload draws what the address names, from which the reader may have scrolled far. */
function arriveByLoading() {
  const reading = savedReading();
  const from = reading?.place.from;
  arrive(reading);
  if (from && find("#turns") && !document.getElementById(from)) setTimeout(redraw, 0, reading);
}

addEventListener("scroll", showTitleIfScrolledAway);
onHtmx("before:history:update", leaveEntry);
onHtmx("before:history:restore", leaveEntry);

// The skip link moves the focus without a fragment in the address.
document.addEventListener("click", (event) => {
  if (!closest(event.target, ".skip")) return;
  event.preventDefault();
  ((find("main.search") && find("#results a")) || part("main")).focus();
});

arriveByLoading();
