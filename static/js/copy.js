// The clipboard. A link with data-copy copies the text that it leads to; with
// "link" its own address; with "previous" the text of the element before it.

import { closest, toast } from "./dom.js";

/** What there is to say of the last conversation that was fetched: its size and its masking. */
let remark = "";

/** A rough figure for English and code. views/size.templ has it too. */
const bytesPerToken = 4;

/** @param {number} bytes */
function sizeOf(bytes) {
  const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 }).format;
  const size = bytes < 1e6 ? `${rounded(bytes / 1e3)} kB` : `${rounded(bytes / 1e6)} MB`;
  return `${size}, about ${rounded(bytes / bytesPerToken)} tokens`;
}

/**
 * @param {HTMLElement} control
 * @returns {Promise<string>}
 */
async function textFor(control) {
  remark = "";
  if (!(control instanceof HTMLAnchorElement)) return control.previousElementSibling?.textContent ?? "";
  if (control.dataset.copy === "link") return control.href;
  const response = await fetch(control.href);
  if (!response.ok) throw new Error(`turnlog answered ${response.status}`);
  const masked = response.headers.get("Turnlog-Masked");
  const text = await response.blob();
  if (masked) remark = ` ${sizeOf(text.size)}, with ${masked === "1" ? "1 value" : `${masked} values`} masked. Masking is by pattern, and can miss a secret.`;
  return text.text();
}

/** @param {Promise<string>} text */
async function write(text) {
  if (!window.ClipboardItem) return navigator.clipboard.writeText(await text);
  // Safari allows a write only during the click, so it gets the text as a promise.
  const blob = text.then((content) => new Blob([content], { type: "text/plain" }));
  return navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
}

document.addEventListener("click", async (event) => {
  const control = closest(event.target, "[data-copy]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // Plain HTTP on another machine has no clipboard: the text opens, or is selected.
  if (!navigator.clipboard) {
    if (control.dataset.copy === "previous" && control.previousElementSibling) getSelection()?.selectAllChildren(control.previousElementSibling);
    return;
  }
  event.preventDefault();
  document.body.classList.add("copying"); // not the control, which a live update may redraw
  try {
    await write(textFor(control));
    toast(control.dataset.copy === "link" ? "Link copied" : `Copied${remark}`);
  } catch (error) {
    toast(`Not copied: ${error instanceof Error ? error.message : error}`);
  }
  document.body.classList.remove("copying");
});
