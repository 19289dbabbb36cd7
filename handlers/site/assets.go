package site

import (
	"fmt"
	"html"
	"net/http"

	"turnlog/static"
)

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
