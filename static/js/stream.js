// A server-sent stream that comes back by itself.

const firstRetry = 500;
const longestRetry = 10_000;

/**
 * Listens until the returned function is called. Unlike a bare EventSource, it
 * asks for the address again each time, and never gives up.
 * @param {() => string} address
 * @param {Record<string, (event: MessageEvent<string>) => void>} handlers by the name of the event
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
      delay = Math.min(delay * 2, longestRetry);
    };
  }

  connect();
  return () => {
    clearTimeout(timer);
    source.close();
  };
}
