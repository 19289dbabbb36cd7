package cli_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"turnlog/handlers/api"
	"turnlog/handlers/app"
	"turnlog/handlers/cli/clitest"
	"turnlog/handlers/site"
	"turnlog/static"
)

const (
	teamHost = "turnlog.example.com"
	teamURL  = "https://" + teamHost
	leaked   = "gh" + "p_" + "q7Zr2Lm9Xc4Vb8Nw1Ks6Td3Hy5Gf0JpAe7Ru"
)

// visitor is a browser on another machine, for which teamHost is a loopback address.
type visitor struct {
	t      *testing.T
	client *http.Client
}

func newVisitor(t *testing.T, address string, trusted *x509.Certificate) visitor {
	roots := x509.NewCertPool()
	roots.AddCert(trusted)
	jar, _ := cookiejar.New(nil)
	transport := &http.Transport{
		TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "tcp", address)
		},
	}
	t.Cleanup(transport.CloseIdleConnections)
	return visitor{t, &http.Client{Jar: jar, Transport: transport, Timeout: time.Minute}}
}

func (v visitor) ask(method, address string, headers ...string) (status int, text string) {
	v.t.Helper()
	request, err := http.NewRequest(method, strings.TrimSpace(address), nil)
	clitest.Must(v.t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := v.client.Do(request)
	clitest.Must(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	clitest.Must(v.t, err)
	return response.StatusCode, string(body)
}

func (v visitor) want(status int, address string, headers ...string) string {
	v.t.Helper()
	got, text := v.ask(http.MethodGet, address, headers...)
	if got != status {
		v.t.Errorf("%s answers %d, want %d", address, got, status)
	}
	return text
}

var listeningOn = regexp.MustCompile(`Listening on (\S+)\.\n`)

// serveTeam starts turnlog at teamURL, and returns where it really listens.
func serveTeam(t *testing.T, home *clitest.Home, args ...string) (*clitest.Process, string) {
	p := home.Start(append([]string{"--no-open", "--listen", "127.0.0.1:0", "--public-url", teamURL}, args...)...)
	clitest.Eventually(t, "turnlog's address", func() bool { return listeningOn.MatchString(p.Stderr()) })
	return p, listeningOn.FindStringSubmatch(p.Stderr())[1]
}

// behindProxy puts turnlog behind an https proxy that adds no header to give it away.
func behindProxy(t *testing.T, home *clitest.Home) (server *clitest.Process, visit func() visitor) {
	server, address := serveTeam(t, home)
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: address}) }})
	t.Cleanup(proxy.Close)
	return server, func() visitor { return newVisitor(t, proxy.Listener.Addr().String(), proxy.Certificate()) }
}

// The routes come from the routers, so one that is added later is walked too.
func TestNoRouteOpensToAGuestOrAStranger(t *testing.T) {
	t.Parallel()
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "shared-one", Prompts: []string{"Earlier words", "Chosen words", "Later words"}})
	home.Add(clitest.MainRoot, clitest.Transcript{ID: "other-one", Prompts: []string{"Other words"}})
	server, visit := behindProxy(t, home)
	link := strings.TrimSpace(home.Output("share", "shared-one/2", "--no-thoughts"))
	secret := link[strings.LastIndex(link, "/")+1:]
	private := []string{"Earlier words", "Later words", "Other words", "Pondering", "shared-one", "other-one", home.Dir, `id="sidebar"`, "data-live"}

	stranger, guest := visit(), visit()
	shown := guest.want(http.StatusOK, link)
	contains(t, shown, "Chosen words", "Reply 2")
	lacks(t, shown, private...)

	routes := append(site.New(t.Context(), &app.App{}, site.Sharing{}).Routes(), api.New(&app.App{}).Routes()...)
	if len(routes) < 60 {
		t.Fatalf("only %d routes", len(routes))
	}
	fill := strings.NewReplacer(":id", "shared-one", ":turn", "2", ":seq", "1", ":", "")
	query := "?session=shared-one&q=words&as=raw&format=json&share=" + secret
	for _, route := range routes {
		path := fill.Replace(route.Path)
		refused := func(who visitor, address string, headers ...string) {
			status, text := who.ask(route.Method, address, headers...)
			if status != http.StatusUnauthorized && status != http.StatusNotFound && status != http.StatusMethodNotAllowed {
				t.Errorf("%s %s answers %d", route.Method, address, status)
			}
			// The form that signs one in repeats the address, which is the visitor's own.
			lacks(t, strings.ReplaceAll(text, "shared-one", ""), append(private, "Chosen words")...)
		}
		refused(stranger, teamURL+path+query)
		refused(stranger, teamURL+path+query, "HX-Request: true", "HX-Request-Type: partial", "HX-Target: main#main")
		refused(guest, teamURL+path+query, "Referer: "+link, "Authorization: Bearer "+secret)
		refused(guest, link+path+query)
		refused(guest, link+"/../.."+path+query)
		refused(guest, teamURL+"/share/%2e%2e"+path+query)
	}
	// What is open to all must not lead to one of the site's error pages, which have the sidebar.
	for _, open := range []string{teamURL + static.URL("icon.svg"), teamURL + "/sign-in/style.css", link} {
		lacks(t, stranger.want(http.StatusOK, open+"?thoughts=wrong&page=1&q=words"), private...)
	}
	guest.want(http.StatusUnauthorized, teamURL+"/sign-in?code="+secret)
	if again := guest.want(http.StatusOK, link); again != shown {
		t.Error("the walk changed the share")
	}
	result := server.Stop(os.Kill)
	lacks(t, result.Stdout+result.Stderr, secret)
}

func TestSigningOutAndRotatingBehindAProxy(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	server, visit := behindProxy(t, home)
	owner, script := visit(), visit()
	signIn, unused, token := home.Output("link"), home.Output("link"), strings.TrimSpace(home.Output("token"))
	share := home.Output("share", "a")
	contains(t, owner.want(http.StatusOK, signIn), "Hello")

	home.Output("sign-out")
	owner.want(http.StatusUnauthorized, teamURL)
	owner.want(http.StatusUnauthorized, unused)
	script.want(http.StatusOK, teamURL, "Authorization: Bearer "+token)

	owner.want(http.StatusOK, home.Output("link"))
	rotated := strings.TrimSpace(home.Output("token", "--rotate"))
	owner.want(http.StatusUnauthorized, teamURL)
	script.want(http.StatusUnauthorized, teamURL, "Authorization: Bearer "+token)
	script.want(http.StatusOK, teamURL, "Authorization: Bearer "+rotated)
	script.want(http.StatusOK, share)

	owner.want(http.StatusOK, home.Output("link"))
	if status, _ := owner.ask(http.MethodPost, teamURL+"/settings/sign-out", "Origin: https://elsewhere.example.com"); status != http.StatusForbidden {
		t.Errorf("another site's sign-out answers %d", status)
	}
	owner.ask(http.MethodPost, teamURL+"/settings/sign-out", "Origin: "+teamURL)
	owner.want(http.StatusUnauthorized, teamURL)

	_, code, _ := strings.Cut(strings.TrimSpace(signIn), "code=")
	result := server.Stop(os.Kill)
	lacks(t, result.Stdout+result.Stderr, token, rotated, code)
}

func writeCertificate(t *testing.T, home *clitest.Home) *x509.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	clitest.Must(t, err)
	template := &x509.Certificate{DNSNames: []string{teamHost}, NotAfter: time.Now().Add(time.Hour)}
	signed, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
	clitest.Must(t, err)
	encoded, err := x509.MarshalPKCS8PrivateKey(key)
	clitest.Must(t, err)
	home.Write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})))
	home.Write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded})))
	certificate, err := x509.ParseCertificate(signed)
	clitest.Must(t, err)
	return certificate
}

func TestServingTLS(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Hello")
	first := writeCertificate(t, home)
	files := []string{"--tls-cert", home.Path("cert.pem"), "--tls-key", home.Path("key.pem")}
	wantSaid(t, home.Run(files[:2]...), 2, "go together")
	wantSaid(t, home.Run(files...), 2, "--public-url")
	wantSaid(t, home.Run("--listen", "127.0.0.1:0", "--public-url", teamURL, files[0], files[3], files[2], files[1]), 1, "PEM files")

	_, address := serveTeam(t, home, files...)
	owner := newVisitor(t, address, first)
	owner.want(http.StatusUnauthorized, teamURL)
	link := home.Output("share", "a") // commands reach the server too
	contains(t, owner.want(http.StatusOK, home.Output("link")), "Hello")
	renewed := writeCertificate(t, home)
	contains(t, newVisitor(t, address, renewed).want(http.StatusOK, link), "Hello")
}

func TestShareCommand(t *testing.T) {
	t.Parallel()
	home := newHome(t, "Use "+leaked, "Second")
	preview := home.Run("share", "a/1", "--preview")
	if preview.Stdout != home.Output("export", "a", "--format", "html", "--turns", "1") {
		t.Error("the preview is not the file")
	}
	wantSaid(t, home.Run("share", "--list"), 0, "Nothing is shared")
	digest := regexp.MustCompile(`--seen (\w+)`).FindStringSubmatch(preview.Stderr)[1]
	wantSaid(t, home.Run("share", "a", "--seen", digest), 1, "no link was made")
	wantSaid(t, home.Run("share", "a/1", "--seen", digest), 0, "1 value was masked", "not running", time.Now().Add(7*24*time.Hour).Format(time.DateOnly))

	server := home.Serve()
	made := home.Run("share", server.URL+"/s/a/2?thoughts=0", "--expires", "2h")
	wantSaid(t, made, 0, "turn 2", "Only this machine")
	path := strings.TrimPrefix(strings.TrimSpace(made.Stdout), server.URL)
	_, page := server.Ask(http.MethodGet, path, "")
	contains(t, page, "Second")
	lacks(t, page, "Pondering")
	contains(t, home.Output("share", "--list"), "Use [masked]", "Second")
	lacks(t, home.Output("share", "--list", "--json"), leaked, path[len("/share/"):])
	home.Output("share", "--revoke", made.Stdout)
	if status, _ := server.Ask(http.MethodGet, path, ""); status != http.StatusNotFound {
		t.Errorf("a revoked link answers %d", status)
	}
	home.Output("share", "--revoke", strings.Fields(home.Output("share", "--list"))[0])
	wantSaid(t, home.Run("share", "--revoke", made.Stdout), 1, "--list")
	wantSaid(t, home.Run("share", "a/9"), 1, "its last is 2")
	wantSaid(t, home.Run("share", "nothing"), 1, "no session")
	wantSaid(t, home.Run("share"), 2, "give one of")
	wantSaid(t, home.Run("share", "a", "--expires", "never"), 2, "365d")
}
