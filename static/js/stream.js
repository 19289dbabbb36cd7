// A window's part of the stream that worker.js holds for the whole browser.

import { firstRetry, listen, nextRetry } from "./retry.js";

const port = window.SharedWorker && new SharedWorker(new URL("worker.js", import.meta.url), { type: "module" }).port;

/**
 * Follows a stream until the returned function is called. A window follows one at a time.
 * @param {() => string} address asked for again at each try; "" for the inbox count alone
 * @param {import("./retry.js").Handlers} handlers
 * @param {(isConnected: boolean) => void} report
 * @returns {() => void}
 */
export function follow(address, handlers, report) {
  // Browsers with no shared workers are those of phones, which show one window at a time.
  if (!port) return address() ? listen(address, handlers, report) : () => {};

  let key = "";
  let timer = 0;
  let delay = firstRetry;

  function subscribe() {
    clearTimeout(timer);
    key = Math.random().toString(36).slice(2);
    port.postMessage({ key, address: address() });
  }

  port.onmessage = ({ data: event }) => {
    if (event.name === "connected") return subscribe();
    if (event.name === "offline") return report(false);
    if (event.key !== key) return; // it is for what the page held before
    if (event.name === "end") {
      timer = setTimeout(subscribe, delay);
      delay = nextRetry(delay);
      return;
    }
    report(true);
    handlers[event.name]?.({ data: event.data, lastEventId: event.id });
  };

  subscribe();
  return () => {
    clearTimeout(timer);
    port.onmessage = () => {};
    port.postMessage(null);
  };
}
