package cli

import (
	"context"
	"fmt"
	"html"
	"io"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/pkg/browser"

	"turnlog/handlers/access"
	"turnlog/handlers/instance"
	"turnlog/search/userfile"
)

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

// openBrowser shows the site, signed in. It may block until the browser is closed.
func openBrowser(in *instance.Instance, keys *access.Keys, server instance.Server, ownerKnown bool) error {
	address := server.LocalURL()
	if !ownerKnown {
		link, err := keys.NewLink(address)
		if err != nil {
			return err
		}
		if address, err = writeRedirectPage(filepath.Join(in.Dir(), "open.html"), link); err != nil {
			return err
		}
	}
	browser.Stdout, browser.Stderr = nil, nil
	return browser.OpenURL(address)
}

// writeRedirectPage returns the address of a private page that leads on to link. The
// link itself would be in the browser's arguments, which other users can read.
func writeRedirectPage(file, link string) (string, error) {
	err := userfile.Replace(file, func(w io.Writer) error {
		_, err := fmt.Fprintf(w, `<!doctype html>
<title>turnlog</title>
<meta http-equiv="refresh" content="0; url=%[1]s">
<a href="%[1]s">Open turnlog</a>
`, html.EscapeString(link))
		return err
	})
	path := "/" + strings.TrimPrefix(filepath.ToSlash(file), "/") // a drive letter needs the slash too
	return (&url.URL{Scheme: "file", Path: path}).String(), err
}
