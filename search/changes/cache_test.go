package changes_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"turnlog/search/changes"
	"turnlog/search/changes/changestest"
)

func TestTheCachedLogEqualsAFreshOne(t *testing.T) {
	describe := func(log *changes.Log) (lines []string) {
		for _, file := range log.Find("") {
			lines = append(lines, fmt.Sprint(file.Path, file.Project, file.Totals, file.Sessions, file.Last.URL()))
			for _, c := range log.History(file.Path).Changes {
				lines = append(lines, fmt.Sprintf("  %s %p", c.URL(), c.Session))
			}
		}
		return lines
	}
	random, home := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	id := func() string { return fmt.Sprint("s", random.IntN(8)) }
	lib := changestest.Index(t, home)
	cache, longest := changes.NewCache(lib), 0
	for step := range 40 {
		s := changestest.Session{ID: id(), Cwd: fmt.Sprint("/home/", random.IntN(3), "/shop"), ForkedFrom: []string{id(), ""}[random.IntN(2)]}
		for minute := random.IntN(3); len(s.Turns) == 0 || minute < 5; minute += 1 + random.IntN(3) { // turns of one minute are copies of each other
			edit := changestest.Edit{Path: fmt.Sprint("/home/", minute%3, "/shop/", random.IntN(2), ".go"), After: text("a")}
			s.Turns = append(s.Turns, changestest.Turn{Minute: minute, Prompt: fmt.Sprint("Step ", step), Edits: []changestest.Edit{edit}[:min(1, random.IntN(3))]})
		}
		changestest.Save(t, home, changestest.Claude, s)
		if name, _ := changestest.Claude(s); random.IntN(5) == 0 {
			must(t, os.Remove(filepath.Join(home, name)))
		}
		_, err := lib.Refresh(t.Context(), false)
		must(t, err)
		cached, err := cache.Log(t.Context())
		must(t, err)
		fresh := describe(readLog(t, lib))
		want(t, fmt.Sprint("the log after step ", step), describe(cached), fresh...)
		longest = max(longest, len(fresh))
	}
	if longest < 10 {
		t.Errorf("the longest log had only %d lines", longest)
	}
}
