package access

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
)

// loadedByAnotherSite reports whether another site's page made the request, other
// than by leading the browser here. It could not read the answer, but could time
// searches to learn what the transcripts hold.
func loadedByAnotherSite(r *http.Request) bool {
	site, destination := r.Header.Get("Sec-Fetch-Site"), r.Header.Get("Sec-Fetch-Dest")
	return (site == "cross-site" || site == "same-site") && destination != "" && destination != "document"
}

// usesLoopbackAlias reports whether a browser asks under 0.0.0.0, [::] or an
// IPv4-mapped address. These lead to this machine, but browsers send them no
// Sec-Fetch headers, so loadedByAnotherSite would miss the request.
func usesLoopbackAlias(r *http.Request) bool {
	host, err := netip.ParseAddr(hostname(r.Host))
	return err == nil && (host.IsUnspecified() || host.Is4In6()) && strings.HasPrefix(r.UserAgent(), "Mozilla/")
}

// redirectToOwnAddress sends a browser on this machine to the address that it really reached.
func redirectToOwnAddress(w http.ResponseWriter, r *http.Request) {
	address := fmt.Sprint(r.Context().Value(http.LocalAddrContextKey))
	http.Redirect(w, r, "http://"+address+localPath(r.URL.RequestURI()), http.StatusTemporaryRedirect)
}
