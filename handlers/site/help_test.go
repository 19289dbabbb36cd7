package site

import (
	"slices"
	"strings"
	"testing"

	"turnlog/search/query"
)

func TestHelpListsEveryKeyAndPage(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	help := s.get("/help")
	listed := strings.Fields(help.text(".keys kbd"))
	for _, path := range []string{"/", "/files", "/usage", "/inbox", rain + "?q=the", rain + "/changes"} {
		for _, key := range s.get(path).attrs("[data-key]", "data-key") {
			if !slices.Contains(listed, key) {
				t.Errorf("the help lacks the key %s of %s", key, path)
			}
		}
	}
	linked := help.attrs("main a", "href")
	for _, path := range help.attrs(".top a", "href") {
		if path != "/help" && !slices.Contains(linked, path) {
			t.Errorf("the help lacks the page %s", path)
		}
	}
}

func TestHelpTeachesSearch(t *testing.T) {
	t.Parallel()
	s := demoSite(t)
	help := s.get("/help").wantCount(`.examples a[href^="/search"]`, len(query.Examples))
	s.get("/search").wantCount(".examples a", len(query.Examples))
	description := s.get(help.href("link[rel=search]"))
	wantList(t, "the search addresses", description.attrs("url", "template"), s.url+"/search?q={searchTerms}")
}
