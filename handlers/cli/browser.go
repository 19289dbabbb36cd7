package cli

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"turnlog/handlers/access"
	"turnlog/handlers/browser"
	"turnlog/handlers/instance"
	"turnlog/views/display"
)

// openSite opens the browser, signed in, and says how to get in without.
func (c *serveCommand) openSite(ctx context.Context, in *instance.Instance, server instance.Server) {
	keys, desktop := access.NewKeys(in.Data), browser.Here()
	needsLink := desktop == browser.WSL || !recognizesOwner(ctx, in, keys, server)
	if ctx.Err() != nil {
		return
	}
	// Print the advice first: opening the browser may block, or report success and show nothing.
	switch command := linkCommandLine(in, c.Paths); {
	case needsLink && c.NoOpen:
		say("Run `%s` for a link that signs a browser in.", command)
	case needsLink:
		say("If no browser opens, or it asks you to sign in, run `%s` and open the link that it prints.", command)
	case os.Getenv("SSH_CONNECTION") != "":
		say("A browser that comes through a tunnel signs in once: run `%s`.", command)
	case !c.NoOpen:
		say("If no browser opens, go to that address in one.")
	}
	switch {
	case c.NoOpen:
	case needsLink:
		link, err := keys.NewLink(server.LocalURL())
		if err == nil {
			err = desktop.OpenSecret(link, filepath.Join(in.Dir(), "open.html"))
		}
		if err != nil {
			say("The browser could not be opened (%v).", err)
		}
	default:
		if err := browser.Open(server.LocalURL()); err != nil {
			say("The browser could not be opened (%v), so open the address yourself.", err)
		}
	}
}

// recognizesOwner reports whether the server lets this user's browser in without a credential.
func recognizesOwner(ctx context.Context, in *instance.Instance, keys *access.Keys, server instance.Server) bool {
	if server.PublicURL != "" {
		return false
	}
	conn, err := keys.Dial(ctx, in.Name, server.Address)
	if err != nil {
		return false
	}
	defer conn.Close()
	return access.RecognizesOwner(conn)
}

// linkCommandLine returns the `turnlog link` whose link is good for this instance.
func linkCommandLine(in *instance.Instance, paths []string) string {
	line := "turnlog link"
	if dir := in.DataDir(); dir != "" {
		paths = append([]string{"--data-dir", dir}, paths...)
	}
	for _, word := range paths {
		line += " " + display.ShellQuote(word, runtime.GOOS == "windows")
	}
	return line
}
