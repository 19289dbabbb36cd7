package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"strconv"
	"time"

	"turnlog/handlers/access"
	"turnlog/handlers/instance"
)

type serveCommand struct {
	Paths     []string  `arg:"" optional:"" name:"path" sep:"none" help:"Show just these files or folders, from an index that lasts for this run."`
	Listen    string    `placeholder:"HOST:PORT" help:"Listen here instead of on 127.0.0.1:4777. Port 0 picks a free one."`
	NoOpen    bool      `help:"Do not open the browser."`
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

// publicURL is the value of --public-url, or nil inside.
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

func (c *serveCommand) Validate() error {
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
	return checkPaths(c.Paths)
}

// checkPaths also meets every mistyped command, which is taken for a path.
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
	lock, first, err := lockOrServer(ctx, in)
	if err != nil {
		return err
	}
	if first != nil {
		return c.join(ctx, in, first.links.Server)
	}
	defer lock.Release()

	listener, err := c.listen(in)
	if err != nil {
		return err
	}
	defer listener.Close()
	listeners := []net.Listener{listener}
	if c.TLSCert != "" {
		if listeners, err = c.encrypt(listener); err != nil {
			return err
		}
		defer listeners[0].Close()
	}
	if c.Listen == "" {
		if twin := listenOnIPv6Too(listener); twin != nil {
			defer twin.Close()
			listeners = append(listeners, twin)
		}
	}
	return serve(ctx, in, lock, listeners, c.PublicURL, func(server instance.Server) {
		if c.PublicURL.url != nil {
			say("Listening on %s.", listener.Addr())
		}
		printLine("turnlog is at " + server.URL())
		c.welcome(ctx, in, server)
	})
}

// encrypt puts TLS on a listener. Before it comes a plain one on loopback, for
// commands, which could not check a certificate that has another name.
func (c *serveCommand) encrypt(listener net.Listener) ([]net.Listener, error) {
	config, err := access.TLSConfig(c.TLSCert, c.TLSKey)
	if err != nil {
		return nil, fmt.Errorf("%w: --tls-cert and --tls-key must be readable PEM files that belong together", err)
	}
	local, err := net.Listen("tcp", "127.0.0.1:0")
	return []net.Listener{local, tls.NewListener(listener, config)}, err
}

func (c *serveCommand) listen(in *instance.Instance) (net.Listener, error) {
	if c.Listen == "" {
		listener, err := in.Listen()
		if err != nil {
			return nil, fmt.Errorf("%w: name an address with --listen", err)
		}
		if listener.Addr().String() != in.UsualAddress() {
			say("%s is taken, so turnlog uses another port.", in.UsualAddress())
		}
		return listener, nil
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return nil, fmt.Errorf("%w: give --listen another address, or leave it out to get a free port", err)
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() && c.TLSCert == "" {
		say("Other machines can reach this address. They must sign in, but the traffic is not encrypted: prefer --tls-cert, a tunnel or an https proxy.")
	}
	return listener, nil
}

// listenOnIPv6Too takes the listener's port on [::1], or returns nil. Clients try
// that address first for localhost, so whoever held it would be sent their credentials.
func listenOnIPv6Too(listener net.Listener) net.Listener {
	port := listener.Addr().(*net.TCPAddr).Port
	twin, err := net.Listen("tcp", fmt.Sprintf("[::1]:%d", port))
	if err == nil {
		return twin
	}
	if probe, err := net.Listen("tcp", "[::1]:0"); err == nil { // or else the machine has no IPv6
		probe.Close()
		say("Another program listens at localhost:%d, so write 127.0.0.1 for turnlog.", port)
	}
	return nil
}

// openerWait is how long a second turnlog stays for the program that opens the
// browser, which may not return until the browser is closed.
const openerWait = 3 * time.Second

// join stands in for serving when another process already does.
func (c *serveCommand) join(ctx context.Context, in *instance.Instance, server instance.Server) error {
	if err := printLine("turnlog is already at " + server.URL()); err != nil {
		return err
	}
	if c.Listen != "" && c.Listen != server.Address || c.PublicURL.url != nil && c.PublicURL.String() != server.PublicURL {
		say("To serve at another address, first stop that turnlog (process %d).", server.PID)
	}
	welcomed := make(chan struct{})
	go func() {
		defer close(welcomed)
		c.welcome(ctx, in, server)
	}()
	select {
	case <-welcomed:
	case <-ctx.Done():
	case <-time.After(openerWait):
	}
	return nil
}

// welcome opens the browser, or says how to get in without.
func (c *serveCommand) welcome(ctx context.Context, in *instance.Instance, server instance.Server) {
	keys := access.NewKeys(in.Data)
	known := knowsOwner(ctx, in, keys, server)
	if ctx.Err() != nil {
		return
	}
	// The advice comes first, since opening may block, or seem to work and show no site.
	if !known {
		say("Run `turnlog link` for a link that signs a browser in.")
	} else if os.Getenv("SSH_CONNECTION") != "" || os.Getenv("WSL_DISTRO_NAME") != "" {
		say("A browser that comes through a tunnel, or from Windows, signs in once: run `turnlog link`.")
	}
	if c.NoOpen {
		return
	}
	if err := openBrowser(in, keys, server, known); err != nil {
		say("The browser could not be opened (%v), so open the address yourself.", err)
	}
}
