package access

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

const form = "Content-Type: application/x-www-form-urlencoded"

func (g *guarded) link() string {
	link, err := g.guard.Keys.NewLink("")
	must(g.t, err)
	return link
}

// cookie signs in, and returns the cookie that was granted.
func (g *guarded) cookie(headers ...string) *http.Cookie {
	g.t.Helper()
	for _, cookie := range g.get(g.link(), headers...).Cookies() {
		if cookie.Value != "" {
			return cookie
		}
	}
	g.t.Fatal("no cookie was granted")
	return nil
}

func sending(cookie *http.Cookie) string { return "Cookie: " + cookie.Name + "=" + cookie.Value }

func TestSigningInLeadsOnToThePageAskedFor(t *testing.T) {
	server := serve(t, Options{})
	jar, err := cookiejar.New(nil)
	must(t, err)
	open := func(path, accept string) answer {
		request, err := http.NewRequest(http.MethodGet, server.URL+path, nil)
		must(t, err)
		request.Header.Set("Accept", accept)
		response, err := (&http.Client{Jar: jar, Transport: server.Client().Transport}).Do(request)
		must(t, err)
		return read(t, response)
	}
	const wanted = `/s/abc/3?at=2&q=a%20b;c\d`
	if open(wanted, "text/html").admitted() || open("/favicon.ico", "image/*").admitted() {
		t.Fatal("admitted before signing in")
	}
	link := server.link()
	if got := open(link, "text/html"); got.text != private+" at "+wanted {
		t.Errorf("after signing in: %s", got.text)
	}
	if got := open(link, "text/html"); got.text != private+" at /" {
		t.Errorf("the used link, in the browser that is signed in: %s", got.text)
	}
	if got := server.get(link); got.StatusCode != 401 || !strings.Contains(got.text, "works once") || len(got.Cookies()) > 0 {
		t.Errorf("the used link, in another browser: %d %s", got.StatusCode, got.text)
	}
}

func TestPastingIntoTheRefusal(t *testing.T) {
	server := serve(t, Options{})
	if page := server.get("/s/abc?a=1&b=%22", "Accept: text/html"); !strings.Contains(page.text, `name="next" value="/s/abc?a=1&amp;b=%22"`) {
		t.Errorf("the form forgets the page: %s", page.text)
	}
	for _, key := range []string{server.token(), " http://127.0.0.1:1" + server.link() + "\n"} {
		got := server.ask(http.MethodPost, signInPath, url.Values{"key": {key}, "next": {"/s/abc"}}.Encode(), form)
		if got.StatusCode != 303 || got.Header.Get("Location") != "/s/abc" || !server.get("/", sending(got.Cookies()[0])).admitted() {
			t.Errorf("%q: %d %v", key, got.StatusCode, got.Header)
		}
	}
	for _, key := range []string{"", "wrong", "?code=../credentials", strings.Repeat("x", maxFormBytes)} {
		if got := server.ask(http.MethodPost, signInPath, url.Values{"key": {key}}.Encode(), form); got.StatusCode != 401 || len(got.Cookies()) > 0 {
			t.Errorf("%.20q: %d %v", key, got.StatusCode, got.Header)
		}
	}
}

func TestNoOpenRedirect(t *testing.T) {
	server := serve(t, Options{})
	for _, next := range []string{
		"https://other.example", "//other.example", `/\other.example`, `/a/../\other.example`, "/\t/other.example", "/x\r\nSet-Cookie: a=b",
		"javascript:alert(1)", " //other.example", "other.example", "*", signInPath + "?code=x",
	} {
		posted := server.ask(http.MethodPost, signInPath, url.Values{"key": {server.token()}, "next": {next}}.Encode(), form)
		remembered := server.get(server.link(), "Cookie: "+server.guard.nextCookieName()+"="+url.QueryEscape(next))
		if a, b := posted.Header.Get("Location"), remembered.Header.Get("Location"); a != "/" || b != "/" {
			t.Errorf("%q leads to %q and %q", next, a, b)
		}
	}
}

func TestALinkAdmitsOneOfManyAtOnce(t *testing.T) {
	server := serve(t, Options{})
	link := server.link()
	if got := server.ask(http.MethodHead, link, ""); len(got.Cookies()) > 0 {
		t.Error("HEAD signed in")
	}
	var admitted atomic.Int32
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			if server.get(link).StatusCode == 303 {
				admitted.Add(1)
			}
		})
	}
	all.Wait()
	if admitted.Load() != 1 {
		t.Errorf("%d were admitted", admitted.Load())
	}
}

func TestLinksExpireAndAreClearedAway(t *testing.T) {
	keys := NewKeys(t.TempDir())
	synctest.Test(t, func(t *testing.T) {
		newCode := func() string {
			link, err := keys.NewLink("")
			must(t, err)
			return codeIn(link)
		}
		early, late := newCode(), newCode()
		time.Sleep(LinkTTL - time.Second)
		if !keys.redeem(early) {
			t.Error("a link expired early")
		}
		time.Sleep(2 * time.Second)
		if keys.redeem(late) {
			t.Error("an expired link worked")
		}
		newCode()
		if left, _ := os.ReadDir(keys.linkDir()); len(left) != 1 {
			t.Errorf("files left: %v", left)
		}
	})
}

func TestCookie(t *testing.T) {
	dir := t.TempDir()
	first := serve(t, Options{Keys: NewKeys(dir), Instance: "a"})
	cookie := first.cookie()
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure || cookie.MaxAge != 3600 {
		t.Errorf("attributes: %s", cookie)
	}
	if restarted := serve(t, Options{Keys: NewKeys(dir), Instance: "a"}); !restarted.get("/", sending(cookie)).admitted() {
		t.Error("a restart signed the browser out")
	}
	for what, other := range map[string]*guarded{
		"instance": serve(t, Options{Keys: NewKeys(dir), Instance: "b"}),
		"user":     serve(t, Options{Instance: "a"}),
	} {
		name := other.cookie().Name
		if name == cookie.Name || other.get("/", "Cookie: "+name+"="+cookie.Value).admitted() {
			t.Errorf("another %s shares the cookie", what)
		}
	}
	if first.get("/", "Cookie: "+cookie.Name+"=9"+cookie.Value).admitted() {
		t.Error("a cookie with a changed expiry works")
	}
	expired := serve(t, Options{Keys: NewKeys(dir), Instance: "a", SignedInFor: -time.Minute})
	if first.get("/", sending(expired.cookie())).admitted() {
		t.Error("an expired cookie works")
	}
}

func TestCookieIsSecureOnlyThroughHTTPS(t *testing.T) {
	server := serve(t, public(t, "https://logs.example.com"))
	if !server.cookie("Host: logs.example.com").Secure || !server.cookie("X-Forwarded-Proto: https").Secure || server.cookie().Secure {
		t.Error("the cookie should be Secure at the public address, and not on loopback")
	}
}

func TestDeletingTheCredentialsSignsEveryoneOut(t *testing.T) {
	server := serve(t, Options{})
	bearer, cookie, link := server.bearer(), sending(server.cookie()), server.link()
	must(t, os.Remove(server.guard.Keys.file()))
	if server.get("/", bearer).admitted() || server.get("/", cookie).admitted() || server.get(link).StatusCode != 401 {
		t.Error("an old credential still works")
	}
	token, err := NewKeys(server.guard.Keys.dir).Token()
	must(t, err)
	if !server.get("/", "Authorization: Bearer "+token).admitted() {
		t.Error("the new token does not work")
	}
}

func TestCredentialsAreMadeOnceAndKeptPrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	tokens := make([]string, 8)
	var all sync.WaitGroup
	for i := range tokens {
		all.Go(func() { tokens[i], _ = NewKeys(dir).Token() })
	}
	all.Wait()
	if len(tokens[0]) < 26 || strings.Join(tokens, "") != strings.Repeat(tokens[0], len(tokens)) {
		t.Errorf("tokens: %q", tokens)
	}
	link, err := NewKeys(dir).NewLink("")
	must(t, err)
	must(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		text, _ := os.ReadFile(path)
		if err == nil && (info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" || strings.Contains(path+string(text), codeIn(link))) {
			t.Errorf("%s (%v) is not private, or holds the link's code", path, info.Mode())
		}
		return err
	}))
}

func TestCredentialsThatCannotBeReadAreLeftAlone(t *testing.T) {
	for text, advice := range map[string]string{`{"version": 2, "token": "t"}`: "upgrade", `{"token": `: "delete it"} {
		keys := NewKeys(t.TempDir())
		must(t, os.WriteFile(keys.file(), []byte(text), 0o600))
		if _, err := keys.Token(); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%s: %v", text, err)
		}
		if after, _ := os.ReadFile(keys.file()); string(after) != text || keys.isToken("") || keys.verify("", "cookie") {
			t.Errorf("%s was overwritten, or let an empty credential in", text)
		}
	}
}
