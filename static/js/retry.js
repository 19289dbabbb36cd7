// A server-sent stream that comes back by itself. Windows and the shared worker both use it.

export const firstRetry = 500;
const longestRetry = 10_000;

/** @param {number} delay */
export const nextRetry = (delay) => Math.min(delay * 2, longestRetry);

/** @typedef {Record<string, (event: {data: string, lastEventId: string}) => void>} Handlers by the name of the event */

/**
 * Listens until the returned function is called. Unlike a bare EventSource, it
 * asks for the address again each time, and never gives up.
 * @param {() => string} address
 * @param {Handlers} handlers
 * @param {(isConnected: boolean) => void} [report]
 * @returns {() => void}
 */
export function listen(address, handlers, report) {
  /** @type {EventSource} */
  let source;
  let timer = 0;
  let delay = firstRetry;

  function connect() {
    source = new EventSource(address());
    for (const [name, handle] of Object.entries(handlers)) source.addEventListener(name, handle);
    source.onopen = () => {
      delay = firstRetry;
      report?.(true);
    };
    source.onerror = () => {
      source.close();
      if (delay > firstRetry) report?.(false); // a stream that merely ended is back at the first try
      timer = setTimeout(connect, delay);
      delay = nextRetry(delay);
    };
  }

  connect();
  return () => {
    clearTimeout(timer);
    source.close();
  };
}
