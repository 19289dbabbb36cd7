package server

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"testing"

	"turnlog/handlers/access"
	"turnlog/handlers/app"
	"turnlog/handlers/cli/clitest"
	"turnlog/handlers/shares"
	"turnlog/handlers/site"
	"turnlog/parse"
	"turnlog/search/roots"
)

func TestListsArePreloadedOnlyForManySessions(t *testing.T) {
	home := clitest.NewHome(t).WithDemo()
	setup, err := roots.Load(parse.Env{OS: runtime.GOOS, Home: home.Dir, Getenv: func(string) string { return "" }}, home.Path("settings.json"))
	clitest.Must(t, err)
	data := t.TempDir()
	services, err := app.Open(app.Options{Setup: setup, IndexDir: t.TempDir(), PriceFile: home.Path("prices.json"), DataDir: data})
	clitest.Must(t, err)
	defer services.Close()
	services.Library.Follow()

	pages := routes(t.Context(), services, site.Sharing{Shares: shares.Open(data), Keys: access.NewKeys(data)})
	var shown []string
	watched := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pages.ServeHTTP(w, r)
		answer := httptest.NewRecorder()
		if pages.ServeHTTP(answer, r); answer.Code == http.StatusOK && services.Library.Status().Complete {
			shown = append(shown, r.URL.RequestURI())
		}
	})
	if preload(t.Context(), services.Library, watched, 2); !slices.Equal(shown, listPages) {
		t.Errorf("of %v, it showed %v", listPages, shown)
	}
	shown = nil
	if preload(t.Context(), services.Library, watched, manySessions); shown != nil {
		t.Errorf("for a few sessions, it showed %v", shown)
	}
}
