// A link that loads more is replaced by what it loads. This keeps the focus beside it.

import { closest, findAll, onHtmx, targetOf } from "./dom.js";

/**
 * The row that holds a link, or else the last stop before it, or else the first after it.
 * @param {HTMLElement} link
 */
function neighbourOf(link) {
  const stops = findAll(".item, .hit, .change summary, #tree summary", closest(link, "main, aside") ?? document).filter((stop) => stop.offsetParent);
  return stops.findLast((stop) => link.compareDocumentPosition(stop) & Node.DOCUMENT_POSITION_PRECEDING) ?? stops[0];
}

onHtmx("before:swap", (context) => {
  const { sourceElement: source, streamed } = context;
  if (!streamed && targetOf(context) !== "main" && source.contains(document.activeElement) && !source.matches("input")) context.neighbour = neighbourOf(source);
});

onHtmx("finally:swap", ({ neighbour }) => {
  if (neighbour && document.activeElement === document.body) (document.getElementById(neighbour.id) ?? neighbour).focus({ preventScroll: true });
});
