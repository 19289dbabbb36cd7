// What the other modules share: finding elements, talking to htmx, passing messages.

/**
 * The parts of htmx's request context that we use, and our own notes on it.
 * @typedef {object} Context
 * @property {HTMLElement} sourceElement
 * @property {HTMLElement | string} target
 * @property {{action: string, body: FormData, headers: Record<string, string>}} request
 * @property {{status: number, headers: Headers}} [response]
 * @property {import("./history.js").Reading} [reading] how the reader is to find the new page
 * @property {import("./place.js").Place} [place] where they are to stay while rows load
 * @property {string} [focused] the id of what had the focus
 * @property {HTMLElement} [neighbour] what takes the focus if that is replaced
 * @property {boolean} [streamed] it came over the live stream
 */

/**
 * @type {{
 *   ajax(method: string, address: string, options: object): Promise<void>,
 *   swap(context: object): Promise<void>,
 *   registerExtension(name: string, hooks: object): void,
 * }}
 */
export const htmx = /** @type {any} */ (window).htmx;

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement | null}
 */
export const find = (selector, within = document) => within.querySelector(selector);

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export const findAll = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * An element of the layout, which every page has.
 * @param {"main" | "sidebar" | "results" | "toast" | "offline" | "inbox-count"} id
 */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {EventTarget | null} target
 * @param {string} selector
 * @returns {HTMLElement | null}
 */
export const closest = (target, selector) => (target instanceof Element ? target.closest(selector) : null);

/**
 * @param {string} name an htmx event, without the prefix
 * @param {(context: Context, event: Event) => void} handle
 */
export function onHtmx(name, handle) {
  document.addEventListener(`htmx:${name}`, (event) => handle(/** @type {CustomEvent} */ (event).detail.ctx, event));
}

/**
 * The id of what a request fills. Going back fills the body, which counts as "main".
 * @param {Context} context
 */
export function targetOf({ target, streamed }) {
  if (streamed) return "stream";
  if (typeof target === "string") return target.slice(1);
  return target === document.body ? "main" : target.id;
}

/** The parameters that links carry along. */
export const toggles = ["thoughts", "tools", "meta", "full", "reading"];

/** @param {string} name */
export const currentParam = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** @param {string} message */
export function toast(message) {
  part("toast").replaceChildren(Object.assign(document.createElement("p"), { textContent: message }));
}
