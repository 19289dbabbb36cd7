// The one dialog, in which the settings, the outline and the keys open.

import { find, findAll, onHtmx, targetOf } from "./dom.js";

const dialog = () => /** @type {HTMLDialogElement} */ (find("#dialog"));

// The settings' own page has them already, and ids must not repeat.
onHtmx("config:request", (context, event) => {
  if (targetOf(context) === "dialog-body" && context.request.action.startsWith("/settings") && find("#main #settings")) event.preventDefault();
});

onHtmx("before:swap", (context) => targetOf(context) === "main" && dialog().close());

onHtmx("after:swap", (context) => {
  if (targetOf(context) !== "dialog-body") return;
  if (find("[data-done]", dialog())) return dialog().close();
  if (!dialog().open) dialog().showModal();
  const first = find("[autofocus]", dialog());
  first?.scrollIntoView({ block: "center" });
  if (first instanceof HTMLInputElement) first.select();
  if (first instanceof HTMLTextAreaElement) first.selectionStart = first.value.length;
});

onHtmx("after:swap", ({ sourceElement }) => sourceElement.matches("[data-closes-dialog]") && dialog().close());

// Enter starts a new line in a text area, so Ctrl Enter sends its form.
document.addEventListener("keydown", ({ key, ctrlKey, metaKey, target }) => {
  if (key === "Enter" && (ctrlKey || metaKey) && target instanceof HTMLTextAreaElement) target.form?.requestSubmit();
});

document.addEventListener("close", () => dialog().open || find("#dialog-body")?.replaceChildren(), { capture: true });

// Only the backdrop is the dialog itself: its content covers the rest.
document.addEventListener("mousedown", (event) => event.target === dialog() && !holdsTyping() && dialog().close());

/** A stray click is not to lose what has been typed. */
const holdsTyping = () => findAll("input:not([type=checkbox], [type=radio]), textarea", dialog()).some(isUnsaved);

/** @param {any} field an input or a text area */
const isUnsaved = (field) => field.value !== field.defaultValue || field.ariaInvalid === "true";

// The answer to a button may fall just below the window.
onHtmx("after:swap", (context) => targetOf(context) === "settings" && (find("#settings [autofocus]") ?? find("#settings-note"))?.scrollIntoView({ block: "nearest" }));
