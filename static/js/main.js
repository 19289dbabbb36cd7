// The site works without any of this. Script adds shortcuts, the clipboard, live
// results and live updates, each by pressing links and forms that are on the page.

import "./copy.js";
import "./dialog.js";
import "./focus.js";
import "./keys.js";
import "./live.js";
import "./matches.js";
import "./navigation.js";
import "./search.js";
