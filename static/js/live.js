// Live updates. A visible tab follows one stream, whose address tells the server what
// the page holds; the server answers with HTML that names its own targets.

import { closest, find, findAll, htmx, onHtmx, part, targetOf } from "./dom.js";
import { currentReading } from "./history.js";
import { countChanged, updateTitle } from "./inbox.js";
import { redraw } from "./navigation.js";
import { currentPlace, goTo, scrollToEnd } from "./place.js";
import { indexChanged } from "./search.js";
import { follow } from "./stream.js";

// A row whose version is the same stays exactly as the reader has it.
htmx.registerExtension("rows", {
  /**
   * @param {HTMLElement} old
   * @param {{newNode: HTMLElement}} change
   */
  htmx_before_morph_node: (old, { newNode }) => !old.dataset?.v || old.dataset.v !== newNode.dataset.v,
});

const lastRow = () => findAll(".turn, .item").at(-1)?.id;

function streamAddress() {
  const address = new URL(part("main").dataset.live ?? "", location.href);
  const holds = {
    open: findAll("#tree details[open][data-date]").map((branch) => branch.dataset.date).join(" "),
    settings: find("#index-report") && "1",
    seen: find("#turns")?.dataset.seen,
    first: find(".turn")?.id,
    last: lastRow(),
    earlier: find("#earlier a")?.dataset.position,
    later: find("#later a")?.dataset.position,
  };
  for (const [name, value] of Object.entries(holds)) if (value) address.searchParams.set(name, value);
  return address.pathname + address.search;
}

/** @param {string} html */
const apply = (html) => htmx.swap({ text: html, swap: "none", sourceElement: document.body, target: document.body, streamed: true });

function isAtEnd() {
  const below = document.documentElement.scrollHeight - scrollY - innerHeight;
  return Boolean(find("#turns")) && !find("#later a") && below < 120;
}

/** @param {{data: string}} event */
async function updatePage({ data }) {
  const place = currentPlace();
  await apply(data);
  if (place.anchors[0].id !== "main") goTo(place);
  updateTitle();
}

/** @param {{data: string, lastEventId: string}} event */
async function updateTurns({ data, lastEventId }) {
  const follows = isAtEnd() && getSelection()?.isCollapsed !== false;
  const [place, last] = [currentPlace(), lastRow()];
  find("#turns")?.setAttribute("data-seen", lastEventId);
  await apply(data);
  const offer = /** @type {HTMLAnchorElement} */ (find("#new-turns"));
  if (follows) return find("#later a") ? redraw(undefined, offer.href) : scrollToEnd();
  goTo(place);
  if (find("#later a") || lastRow() !== last) offer.hidden = false;
}

/** @param {{data: string}} event */
async function updateCount({ data }) {
  await apply(data);
  countChanged();
}

function reload() {
  const end = /** @type {HTMLAnchorElement | null} */ (find("#new-turns"));
  if (!end) redraw();
  else if (isAtEnd() && scrollY > 0) redraw(undefined, end.href);
  else redraw(currentReading());
}

let disconnect = () => {};

function connect() {
  disconnect();
  const handlers = { page: updatePage, turns: updateTurns, count: updateCount, index: indexChanged, reload };
  disconnect = follow(() => (document.hidden ? "" : streamAddress()), handlers, (isConnected) => (part("offline").hidden = isConnected));
}

/** @param {import("./dom.js").Context} context */
const changesWhatPageHolds = (context) => ["main", "earlier", "later", "dialog-body", "settings"].includes(targetOf(context));

onHtmx("before:swap", (context) => changesWhatPageHolds(context) && disconnect());
onHtmx("finally:swap", (context) => changesWhatPageHolds(context) && connect());
// A branch that the reader opens or closes changes what the stream must draw.
document.addEventListener("click", (event) => closest(event.target, "[data-date] > summary") && setTimeout(connect));
document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("pagehide", () => disconnect());
addEventListener("pageshow", (event) => event.persisted && connect());

addEventListener("scroll", () => isAtEnd() && find("#new-turns")?.setAttribute("hidden", ""));
document.addEventListener(
  "click",
  (event) => {
    // Turns that are on the page already need no request, which would close what is open.
    if (!closest(event.target, "#new-turns") || find("#later a")) return;
    event.preventDefault();
    event.stopPropagation();
    scrollToEnd();
  },
  { capture: true },
);

connect();
