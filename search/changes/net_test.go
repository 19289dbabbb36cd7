package changes_test

import (
	"fmt"
	"testing"

	"turnlog/parse"
	"turnlog/search/changes"
	. "turnlog/search/changes/changestest"
)

func TestNetChangeInEachKindOfDiff(t *testing.T) {
	version := func(middle string) string { return text("function total(items) {", middle, "} // end of the total") }
	first, second, third := version("  return sum(items);"), version("  return sumOfPrices(items);"), version("  return round(sumOfPrices(items));")
	for name, format := range map[string]Format{"numbered": Claude, "whole lines": Codex, "fragments": VSCode} {
		lib := Index(t, Save(t, t.TempDir(), format, does("s", "/w/shop", 1,
			Edit{Path: "/w/shop/back.js", Before: first, After: second}, Edit{Path: "/w/shop/back.js", Before: second, After: first},
			Edit{Path: "/w/shop/hand.js", After: first}, Edit{Path: "/w/shop/hand.js", Before: second, After: third},
			Edit{Path: "/w/shop/new.js", After: first}, Edit{Path: "/w/shop/new.js", Before: first, After: second},
			Edit{Path: "/w/shop/twice.js", Before: first, After: second}, Edit{Path: "/w/shop/twice.js", Before: second, After: "no\n", Failed: true},
			Edit{Path: "/w/shop/twice.js", Before: second, After: third},
			Edit{Path: "/w/shop/untouched.js", Before: first, After: second, Failed: true},
			Edit{Path: "/home/dev/.claude/plans/a.md", After: first},
		)))
		summary, _ := summaryOf(t, lib, "s")
		nets, err := changes.NetChanges(t.Context(), lib, summary.Files)
		must(t, err)
		var got []string
		for _, file := range summary.Files {
			if net := nets[file]; net != nil {
				got = append(got, fmt.Sprintf("%s +%d-%d unknown:%v own:%v", parse.BaseName(file.Name), net.Added, net.Removed, net.Problem != nil, file.AgentsOwn))
			}
		}
		want(t, name, got, "back.js +0-0 unknown:false own:false", "hand.js +0-0 unknown:true own:false", "new.js +3-0 unknown:false own:false",
			"twice.js +1-1 unknown:false own:false", "a.md +3-0 unknown:false own:true")
		if summary.Changed() != 4 || summary.Edits != 8 {
			t.Errorf("%s: the plan is counted: %d files, %+v", name, summary.Changed(), summary.Totals)
		}
	}
}

func TestAnEditNamesTheNextCommit(t *testing.T) {
	writes := func(minute int, path, commit string) Turn {
		return Turn{Minute: minute, Prompt: "write", Edits: []Edit{{Path: path, After: "a\n"}}, Commit: commit}
	}
	lib := Index(t, Save(t, t.TempDir(), Claude,
		Session{ID: "main", Cwd: "/w", Turns: []Turn{writes(1, "/w/a", "aaaaaaa"), writes(2, "/w/b", ""), writes(4, "/w/.claude/plans/p", "bbbbbbb"), writes(5, "/w/d", "")}},
		Session{ID: "agent-child", Parent: "main", Cwd: "/w", Turns: []Turn{writes(3, "/w/c", "")}}))
	summary, _ := summaryOf(t, lib, "main")
	details, err := changes.Details(t.Context(), lib, summary.Changes())
	must(t, err)
	var got []string
	for _, d := range details {
		if d.Commit != nil {
			got = append(got, d.Path+" "+d.Commit.Hash+" "+d.Commit.URL())
		}
	}
	want(t, "commits", got, "/w/a aaaaaaa /s/main/1?at=4", "/w/b bbbbbbb /s/main/3?at=4", "/w/c bbbbbbb /s/main/3?at=4")
}
