package site

import (
	"net/http"
	"testing"
)

var exportFormats = []string{"xml", "md", "html", "json"}

func TestTogglesAreReadAlikeEverywhere(t *testing.T) {
	s := newSite(t)
	tr := leaky(s)
	addresses := []string{"?", "/share/preview?"}
	for _, format := range exportFormats {
		addresses = append(addresses, "/export?format="+format+"&")
	}
	for _, address := range addresses {
		for _, off := range []string{"0", "false", "False"} {
			s.get(tr.url+address+"thoughts="+off).wantNone("private doubt").wantText("body", "todo.txt")
			s.get(tr.url+address+"tools="+off).wantNone("todo.txt").wantText("body", "private doubt")
		}
		s.get(tr.url+address+"thoughts=true&tools=1").wantText("body", "private doubt", "todo.txt")
		for _, name := range []string{"thoughts", "tools", "meta", "full"} {
			s.fetch(http.MethodGet, tr.url+address+name+"=nope", nil).wantStatus(http.StatusBadRequest).
				wantText("main", name+` must be 0 or 1, not "nope"`).wantNone("private doubt")
		}
	}
	for _, address := range addresses[1:] {
		for _, malformed := range []string{"thoughts=0;tools=0", "amp;thoughts=0", "thoughts=%0", "turn=2"} {
			s.fetch(http.MethodGet, tr.url+address+malformed, nil).wantStatus(http.StatusBadRequest)
		}
		s.get(tr.url + address + "from=3&to=3").wantNone("private doubt")
	}
}
