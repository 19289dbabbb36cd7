// The shared worker that holds a browser's one stream. Browsers allow six connections
// to a host, so with a stream each, six windows would leave none for requests.
// Unlike Web Locks, a shared worker is also there over plain HTTP.
// handlers/site/sharedstream.go is the other end.

import { listen } from "./retry.js";

/**
 * What each window follows. One with no address, which is out of sight, gets only the inbox count.
 * @type {Map<MessagePort, {key: string, address: string}>}
 */
const windows = new Map();

let streamID = "";
let isOffline = false;
let lastCount = "";
let stop = () => {};

/** @param {object} message */
function tellAll(message) {
  for (const port of windows.keys()) port.postMessage(message);
}

/** An address says what its page held at the time, so on a new stream each window is asked for a new one. */
function opened(/** @type {{data: string}} */ { data }) {
  streamID = data;
  for (const port of windows.keys()) windows.set(port, { key: "", address: "" });
  tellAll({ name: "connected" });
  subscribe();
}

function relay(/** @type {{data: string}} */ { data }) {
  const event = JSON.parse(data);
  const isCommon = event.key === "count" && event.name === "count";
  if (isCommon) lastCount = event.data;
  for (const [port, { key, address }] of windows) {
    if (key === event.key || (isCommon && !address)) port.postMessage({ ...event, key });
  }
}

function connect() {
  stop();
  streamID = "";
  stop = listen(() => "/live/shared", { opened, relay }, (isConnected) => {
    isOffline = !isConnected;
    if (isOffline) tellAll({ name: "offline" });
  });
}

let isSending = false;
let hasChanged = false;

/** Tells the server all that is followed. One request at a time, so that the latest list wins. */
async function subscribe() {
  hasChanged = true;
  if (isSending) return;
  isSending = true;
  while (hasChanged && streamID) {
    hasChanged = false;
    const [id, body] = [streamID, new URLSearchParams({ count: "/live/count" })];
    for (const { key, address } of windows.values()) if (address) body.set(key, address);
    const response = await fetch(`/live/shared/${id}`, { method: "POST", body }).catch(() => undefined);
    if (response?.ok || id !== streamID) continue;
    streamID = "";
    if (response && response.status !== 404) tellAll({ name: "offline" });
    setTimeout(() => streamID || connect(), 2000);
  }
  isSending = false;
}

addEventListener("connect", (event) => {
  const [port] = /** @type {MessageEvent} */ (event).ports;
  port.onmessage = ({ data: wanted }) => {
    if (wanted) windows.set(port, wanted);
    else windows.delete(port);
    if (wanted && !wanted.address && lastCount) port.postMessage({ key: wanted.key, name: "count", data: lastCount });
    // A window that has just loaded or woken need not wait for the next try.
    if (wanted && isOffline) connect();
    else subscribe();
  };
});

connect();
