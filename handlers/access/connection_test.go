package access

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"turnlog/handlers/access/peer"
)

// from makes every connection seem to come from one peer.
func from(who peer.Peer) func(*httptest.Server) {
	return func(server *httptest.Server) {
		server.Config.ConnContext = func(ctx context.Context, _ net.Conn) context.Context {
			return context.WithValue(ctx, peerKey{}, func() peer.Peer { return who })
		}
	}
}

func owners(program string) peer.Peer { return peer.Peer{Kind: peer.Owner, Program: program} }

func account(id string) peer.Peer { return peer.Peer{Kind: peer.OtherAccount, Account: id} }

func needSocketTrust(t *testing.T) {
	if !trustsSockets {
		t.Skip("on this system everyone signs in")
	}
}

func TestOnlyTheOwnersEndClientNeedsNoCredential(t *testing.T) {
	needSocketTrust(t)
	if got := serve(t, Options{}, from(owners("curl"))).get("/"); !got.admitted() {
		t.Errorf("curl: %d %s", got.StatusCode, got.text)
	}
	for who, reason := range map[peer.Peer]string{
		owners("socat"):           "comes from `socat`",
		owners(""):                "such as an SSH tunnel",
		account("0"):              "another account",
		{Kind: peer.Unidentified}: "transcripts. Run",
		{Kind: peer.Remote}:       "transcripts. Run",
	} {
		got := serve(t, Options{}, from(who)).get("/api/status", "User-Agent: curl/8.5.0")
		if got.StatusCode != 401 || !strings.Contains(got.text, reason) || !strings.Contains(got.text, "turnlog link") || !strings.Contains(got.text, "turnlog token") {
			t.Errorf("%+v: %d %s", who, got.StatusCode, got.text)
		}
	}
	if page := serve(t, Options{}, from(owners("<b>"))).get("/"); !strings.Contains(page.text, "<code>&lt;b&gt;</code>") {
		t.Errorf("the page: %s", page.text)
	}
}

func TestOwnersSocketProvesNothingBehindAProxy(t *testing.T) {
	server := serve(t, Options{}, from(owners("curl")))
	for _, name := range []string{"Forwarded", "X-Forwarded-For", "x-forwarded-host", "X-Real-IP", "Via", "CF-Connecting-IP"} {
		if server.get("/", name+": 192.0.2.1").admitted() || server.get("/", name+": ").admitted() {
			t.Errorf("admitted with %s", name)
		}
	}
	if serve(t, public(t, "https://logs.example.com"), from(owners("curl"))).get("/").admitted() {
		t.Error("admitted with --public-url")
	}
}

func TestACookieWorksOnlyTheWayItWasGranted(t *testing.T) {
	keys, remote := NewKeys(t.TempDir()), peer.Peer{Kind: peer.Remote}
	servers := map[peer.Peer]*guarded{}
	for _, who := range []peer.Peer{
		owners("firefox"), owners("socat"), owners("ssh"), owners("sshd"), owners(""),
		account("0"), account("1001"), account(""), {Kind: peer.Unidentified}, remote,
	} {
		servers[who] = serve(t, Options{Keys: keys}, from(who))
	}
	for signedIn, server := range servers {
		cookie := server.cookie()
		for sender, other := range servers {
			renamed := &http.Cookie{Name: other.guard.cookieName(other.guard.scopeOf(sender)), Value: cookie.Value}
			// The header keeps the socket from counting, so that the cookie decides.
			got := other.get("/", sending(cookie), sending(renamed), "Via: 1.1 proxy").admitted()
			if want := sender == signedIn || signedIn == remote && sender.Kind == peer.Owner; got != want {
				t.Errorf("the cookie of %+v, sent by %+v: admitted = %v", signedIn, sender, got)
			}
		}
	}
}

func TestACookieOutlastsAnUpdateOfItsRelay(t *testing.T) {
	options := Options{Keys: NewKeys(t.TempDir())}
	for before, after := range map[string]string{"python3.12": "python3.13", "code-1a2b3c": "code-f4e5d6", "sshd": "sshd-session"} {
		cookie := serve(t, options, from(owners(before))).cookie()
		if !serve(t, options, from(owners(after))).get("/", sending(cookie)).admitted() {
			t.Errorf("%s was signed out by becoming %s", before, after)
		}
	}
}

func TestBehindAPublicURLTheProxyMayRunAsAnyone(t *testing.T) {
	options := public(t, "https://logs.example.com")
	options.Keys = NewKeys(t.TempDir())
	cookie := serve(t, options, from(owners("ssh"))).cookie()
	if !serve(t, options, from(account("33"))).get("/", sending(cookie)).admitted() {
		t.Error("refused")
	}
}

// Browsers hold such cookies for 400 days, so their form is fixed.
func TestTheCookieThatNamesNoAccountOrProgram(t *testing.T) {
	const cookie = "Cookie: turnlog-lc057YXj=4102444800.CrmvFmg27urvxYtTFK7G1YzJKAffkQY66uDhHnKF640"
	options := Options{Keys: NewKeys(t.TempDir()), Instance: "main"}
	must(t, os.WriteFile(options.Keys.file(), []byte(`{"version": 1, "token": "token", "secret": "secret"}`), 0o600))
	for who, want := range map[peer.Peer]bool{{Kind: peer.Remote}: true, owners("sshd"): true, account("1001"): false, {Kind: peer.Unidentified}: false} {
		if got := serve(t, options, from(who)).get("/", cookie).admitted(); got != want {
			t.Errorf("%+v: admitted = %v", who, got)
		}
	}
}

func TestAnotherSiteCanOnlyLeadHere(t *testing.T) {
	server := serve(t, Options{})
	cookie := sending(server.cookie())
	for fetch, want := range map[[2]string]bool{
		{"cross-site", "document"}: true, {"same-site", "document"}: true, {"none", "document"}: true, {"same-origin", "empty"}: true,
		{"cross-site", "empty"}: false, {"cross-site", "iframe"}: false, {"same-site", "image"}: false, {"same-site", "object"}: false,
	} {
		site, destination := "Sec-Fetch-Site: "+fetch[0], "Sec-Fetch-Dest: "+fetch[1]
		if got := server.get("/api/search", site, destination, cookie); got.admitted() != want || !want && got.StatusCode != 403 {
			t.Errorf("%v: %d %s", fetch, got.StatusCode, got.text)
		}
		if !server.get("/api/search", site, destination, server.bearer()).admitted() {
			t.Errorf("%v: the token was refused", fetch)
		}
	}
}

func TestABrowserIsLedAwayFromAnAliasOfLoopback(t *testing.T) {
	needSocketTrust(t)
	server := serve(t, Options{}, from(owners("chrome")))
	for _, host := range []string{"Host: 0.0.0.0:4777", "Host: [::]:4777", "Host: [::ffff:7f00:1]:4777"} {
		got := server.get("/search?q=a", host, "User-Agent: Mozilla/5.0")
		if got.admitted() || got.Header.Get("Location") != server.URL+"/search?q=a" {
			t.Errorf("%s: %d %v", host, got.StatusCode, got.Header)
		}
		if !server.get("/", host, "User-Agent: curl/8.5.0").admitted() {
			t.Errorf("%s: curl was not answered", host)
		}
	}
}
