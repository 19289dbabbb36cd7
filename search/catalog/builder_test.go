package catalog

import (
	"fmt"
	"slices"
	"testing"

	"turnlog/parse"
)

func sessionIn(id, cwd string) *Session {
	return NewSession(&parse.Session{ID: id, Cwd: cwd}, nil, Source{})
}

func TestAnAppendKeepsTheProjects(t *testing.T) {
	b, running := NewBuilder(0), sessionIn("a", "/home/kim/work/api")
	b.Add(running)
	b.Add(sessionIn("b", "/home/kim/shop"))
	before := b.Snapshot()
	b.Remove(running)
	b.Add(sessionIn("a", running.Cwd))
	appended := b.Snapshot()
	if appended.Projects() != before.Projects() || len(slices.Collect(appended.ChangedSince(before.Change()))) != 1 {
		t.Error("an append had more than its own session worked out again")
	}

	b.Add(sessionIn("c", "/home/kim/play/api"))
	now := b.Snapshot()
	if was, is := appended.Session("a").Project.Label, now.Session("a").Project.Label; was != "api" || is != "api (work)" || now.Session("b") != before.Session("b") {
		t.Errorf("a namesake made %q of %q", is, was)
	}
}

func TestCandidatesOfAnID(t *testing.T) {
	b, subAgent := NewBuilder(0), sessionIn("abc1-sub", "")
	subAgent.Parent = "abc1"
	for _, s := range []*Session{sessionIn("abc1", ""), subAgent, sessionIn("abd", ""), sessionIn("abd2", ""), sessionIn("Xy", "")} {
		b.Add(s)
	}
	for id, want := range map[string][]string{
		"abc": {"abc1"}, " ABC ": {"abc1"}, "abc1-": {"abc1-sub"}, "abd": {"abd"}, "ab": {"abc1", "abd", "abd2"}, "X": {"Xy"}, "": nil, "bc": nil, "abc~v1": nil,
	} {
		var got []string
		for _, s := range b.Snapshot().CandidatesOrVersions(id) {
			got = append(got, s.Key)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q may mean %v, want %v", id, got, want)
		}
	}
}

// BenchmarkSnapshot has 100,000 sessions in 3,000 projects, each with a sub-folder and a worktree.
func BenchmarkSnapshot(b *testing.B) {
	build := func() *Builder {
		builder := NewBuilder(0)
		for n := range 100_000 {
			builder.Add(sessionIn(fmt.Sprint("s", n), fmt.Sprint("/home/kim/code/shop", n%3000, []string{"", "/web", "/.claude/worktrees/fix"}[n/3000%3])))
		}
		builder.Snapshot()
		return builder
	}
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			build()
		}
	})
	for name, folder := range map[string]func(int) string{
		"append":     func(int) string { return "/home/kim/code/shop1" },
		"new folder": func(n int) string { return fmt.Sprint("/home/kim/code/new", n) },
	} {
		b.Run(name, func(b *testing.B) {
			builder, last := build(), sessionIn("running", "")
			for n := 0; b.Loop(); n++ {
				builder.Remove(last)
				last = sessionIn("running", folder(n))
				builder.Add(last)
				builder.Snapshot()
			}
		})
	}
}
