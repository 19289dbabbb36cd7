package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"strconv"
	"time"

	"turnlog/handlers/access"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/handlers/server"
	"turnlog/handlers/service"
)

type serveCommand struct {
	Paths  []string `arg:"" optional:"" name:"path" sep:"none" help:"Show just these files or folders, from an index that lasts for this run."`
	NoOpen bool     `help:"Do not open the browser."`
	listenFlags
}

// listenFlags say where a server is reached.
type listenFlags struct {
	Listen    string    `placeholder:"HOST:PORT" help:"Listen here instead of on 127.0.0.1:4777. Port 0 picks a free one."`
	PublicURL publicURL `name:"public-url" placeholder:"URL" help:"The address at which other machines reach the site, as through a proxy or tunnel. Everyone must then sign in."`
	TLSCert   string    `name:"tls-cert" placeholder:"FILE" help:"Serve https with this PEM certificate chain. It needs --tls-key, --listen and --public-url."`
	TLSKey    string    `name:"tls-key" placeholder:"FILE" help:"The certificate's private key."`
}

func (serveCommand) Help() string {
	return `If turnlog is already serving the same transcripts, this opens that site and exits.

Examples:

	turnlog
	turnlog ~/Downloads/session.jsonl
	turnlog --no-open --listen 127.0.0.1:8080
	turnlog --listen :8443 --public-url https://dev.example.com:8443 --tls-cert cert.pem --tls-key key.pem`
}

// publicURL is the value of --public-url. Its url is nil if the flag is absent.
type publicURL struct{ url *url.URL }

func (p *publicURL) UnmarshalText(text []byte) (err error) {
	p.url, err = access.ParsePublicURL(string(text))
	return err
}

func (p publicURL) String() string {
	if p.url == nil {
		return ""
	}
	return p.url.String()
}

func (c *serveCommand) Validate() error { return cmp.Or(c.check(), checkPaths(c.Paths)) }

func (c *listenFlags) check() error {
	if c.Listen != "" {
		_, port, err := net.SplitHostPort(c.Listen)
		if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
			return errors.New("--listen takes a host and a port, such as 127.0.0.1:4777")
		}
	}
	switch {
	case (c.TLSCert == "") != (c.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together")
	case c.TLSCert != "" && (c.Listen == "" || c.PublicURL.url == nil || c.PublicURL.url.Scheme != "https"):
		return errors.New("--tls-cert needs --listen, and a --public-url that starts with https and has the certificate's name")
	}
	return nil
}

func (c *listenFlags) options(ready func(instance.Server)) server.Options {
	return server.Options{Listen: c.Listen, PublicURL: c.PublicURL.url, TLSCert: c.TLSCert, TLSKey: c.TLSKey, Logf: say, Ready: ready}
}

// checkPaths refuses a path that does not exist. A mistyped command ends up here too.
func checkPaths(paths []string) error {
	for _, path := range paths {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%q is not a command, a file or a folder", path)
		}
	}
	return nil
}

func (c *serveCommand) Run(g *globals) error {
	ctx, release := untilSignal(exitDone)
	defer release()
	in, err := g.instance(c.Paths...)
	if err != nil {
		return err
	}
	lock, first, err := client.LockOrConnect(ctx, in, say)
	if err != nil {
		return err
	}
	if first != nil {
		return c.join(ctx, in, first.Site.Server)
	}
	defer lock.Release()

	return server.Run(ctx, in, lock, c.options(func(running instance.Server) {
		printLine("turnlog is at " + running.URL())
		c.openSite(ctx, in, running)
	}))
}

// browserTimeout is how long a second turnlog stays for the program that opens the
// browser, which may not return until the browser is closed.
const browserTimeout = 3 * time.Second

// join opens the site of a server that is already running.
func (c *serveCommand) join(ctx context.Context, in *instance.Instance, server instance.Server) error {
	if err := printLine("turnlog is already at " + server.URL()); err != nil {
		return err
	}
	if c.Listen != "" && c.Listen != server.Address || c.PublicURL.url != nil && c.PublicURL.String() != server.PublicURL {
		if s, err := service.Find(); err == nil && s.IsProcess(server.PID) {
			say("That turnlog is the service. To serve at another address, give those flags to `turnlog service install`.")
		} else {
			say("To serve at another address, first stop that turnlog (process %d).", server.PID)
		}
	}
	opened := make(chan struct{})
	go func() {
		defer close(opened)
		c.openSite(ctx, in, server)
	}()
	select {
	case <-opened:
	case <-ctx.Done():
	case <-time.After(browserTimeout):
	}
	return nil
}
