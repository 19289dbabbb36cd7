// The inbox's count in the tab's title, and notifications for those who want them.

import { closest, find, findAll, onHtmx, part, targetOf, toast } from "./dom.js";

const storageKey = "turnlog.notify";

/** The waits that this tab has been told of. */
const known = new Set(waits().map((wait) => wait.value));

function waits() {
  return /** @type {HTMLDataElement[]} */ (findAll("#inbox-count data"));
}

const wantsNotifications = () => window.Notification?.permission === "granted" && localStorage.getItem(storageKey) === "1";

export function updateTitle() {
  // A running session's title can change, and only its header is drawn again.
  const title = find("#session-head h1")?.textContent ?? part("main").dataset.title;
  const count = Number(part("inbox-count").dataset.count);
  document.title = `${count ? `(${count}) ` : ""}${title} · turnlog`;
}

/** Takes note of a new count in the sidebar. */
export function countChanged() {
  updateTitle();
  for (const wait of waits()) {
    if (!known.has(wait.value)) notify(wait);
    known.add(wait.value);
  }
}

/** @param {HTMLDataElement} wait */
function notify({ value: key, dataset: { title, body, url = "/inbox" } }) {
  if (!title || !wantsNotifications()) return;
  // The tag makes one notification of those from several tabs.
  new Notification(title, { body, tag: key }).onclick = () => {
    focus();
    location.assign(url);
  };
}

const showChoice = () => find("#notify")?.setAttribute("aria-pressed", String(wantsNotifications()));

document.addEventListener("click", async (event) => {
  if (!closest(event.target, "#notify")) return;
  if (wantsNotifications()) {
    localStorage.removeItem(storageKey);
    toast("Notifications are off");
  } else if (window.Notification && (await Notification.requestPermission()) === "granted") {
    localStorage.setItem(storageKey, "1");
    toast("You will be notified while a turnlog tab is open");
  } else {
    toast("The browser does not allow notifications here. See its settings for this site.");
  }
  showChoice();
});

onHtmx("after:swap", (context) => targetOf(context) === "main" && showChoice());
showChoice();
