package site

import (
	"fmt"
	"html"
	"net/http"
	"path"

	"turnlog/static"
)

// Some systems map .js to a type that browsers refuse to run, so these are our own.
var assetTypes = map[string]string{
	".css":     "text/css; charset=utf-8",
	".js":      "text/javascript; charset=utf-8",
	".svg":     "image/svg+xml",
	".LICENSE": "text/plain; charset=utf-8",
}

func asset(r *request) error {
	name := r.Param("*")
	content, err := static.Files.ReadFile(name)
	if err != nil || r.Param("version") != static.Version() {
		return errNoPage
	}
	r.Response().Header().Set("Cache-Control", "max-age=31536000, immutable")
	return r.Blob(http.StatusOK, assetTypes[path.Ext(name)], content)
}

// favicon serves the tabs of plain text, which cannot name an icon.
func favicon(r *request) error { return r.Redirect(http.StatusFound, static.URL("icon.svg")) }

const openSearchDescription = `<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>turnlog</ShortName>
  <Description>Search your coding agents' transcripts</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image type="image/svg+xml">%[1]s%[2]s</Image>
  <Url type="text/html" method="get" template="%[1]s/search?q={searchTerms}"/>
</OpenSearchDescription>
`

// openSearch lets the address bar search, at whichever address it reached us.
func openSearch(r *request) error {
	origin := html.EscapeString(r.Scheme() + "://" + r.Request().Host)
	description := fmt.Sprintf(openSearchDescription, origin, static.URL("icon.svg"))
	return r.Blob(http.StatusOK, "application/opensearchdescription+xml", []byte(description))
}
