package app

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
	"turnlog/search/index"
	"turnlog/search/roots"
	"turnlog/search/status"
)

// Two instances share the settings file, and each changes another setting at the same moment.
func TestChangesToTheSettingsAtOnceAllHold(t *testing.T) {
	home := t.TempDir()
	load := func() *roots.Setup {
		setup, err := roots.Load(agentstest.Env(home), filepath.Join(home, "settings.json"))
		if err != nil {
			t.Fatal(err)
		}
		return setup
	}
	var apps [2]*App
	for i := range apps {
		var err error
		if apps[i], err = Open(Options{Setup: load(), IndexDir: t.TempDir()}); err != nil {
			t.Fatal(err)
		}
		defer apps[i].Close()
	}
	for round := range 30 {
		main, further := t.TempDir(), t.TempDir()
		var both sync.WaitGroup
		for i, change := range []roots.Change{{SessionsRoot: &main}, {Roots: &[]string{further}}} {
			both.Go(func() {
				if err := apps[i*(round%2)].ApplySettings(change); err != nil {
					t.Error(err)
				}
			})
		}
		both.Wait()
		if saved := load().Settings(); saved.SessionsRoot != main || !slices.Equal(saved.Roots, []string{further}) {
			t.Fatalf("round %d saved %+v", round, saved)
		}
		looksIn := func(dir string) bool {
			return slices.ContainsFunc(apps[0].Library.Roots(), func(r status.Root) bool { return r.Dir == dir })
		}
		if round%2 == 0 && (!looksIn(main) || !looksIn(further)) {
			t.Fatalf("round %d left the library with %v", round, apps[0].Library.Roots())
		}
	}
}

func TestStatus(t *testing.T) {
	for err, want := range map[error]int{
		parse.ErrChanged: http.StatusConflict, index.ErrClosed: http.StatusServiceUnavailable, roots.ErrBadRoot: http.StatusBadRequest, http.ErrHijacked: http.StatusInternalServerError,
	} {
		if got := Status(fmt.Errorf("while reading: %w", err)); got != want {
			t.Errorf("%v is %d, want %d", err, got, want)
		}
	}
}
