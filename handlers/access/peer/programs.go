package peer

import (
	"slices"
	"strings"
)

// endClients are the Linux executables that make requests only for the person who
// runs them. The list goes by the executable, since an editor that embeds
// Chromium has Chromium's arguments and headers, and forwards ports as well.
var endClients = []string{
	"curl", "wget", "wget2",
	// Chromium's network service is a process of the browser's own executable.
	"chrome", "chromium", "chromium-browser", "ungoogled-chromium", "msedge", "brave", "vivaldi", "opera", "opera-beta",
	"opera-developer", "yandex_browser", "thorium", "helium", "headless_shell", "chrome-headless-shell", "chromium-headless-shell",
	// So is Firefox's socket process.
	"firefox", "firefox-esr", "librewolf", "waterfox", "floorp", "zen", "icecat", "seamonkey", "palemoon",
	// GNOME Web and the other WebKitGTK browsers all fetch through this helper.
	"WebKitNetworkProcess",
	"falkon", "konqueror", "lynx", "w3m", "links", "links2", "elinks",
}

// IsEndClient reports whether the peer is the owner's browser, curl or wget.
// Any other program may be passing on someone else's requests.
func (p Peer) IsEndClient() bool { return p.Kind == Owner && slices.Contains(endClients, p.Program) }

// programName returns the name of the program in an executable's path, without
// what packaging adds to it, or an update that replaced the file while it ran.
func programName(path string) string {
	name := path[strings.LastIndexAny(path, `/\`)+1:]
	name, _, _ = strings.Cut(name, ";") // rpm's temporary name
	for _, suffix := range []string{" (deleted)", ".dpkg-new", ".dpkg-tmp", ".moz-backup", ".exe", "-wrapped", "-bin"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return strings.TrimPrefix(name, ".") // Nix runs .NAME-wrapped
}
