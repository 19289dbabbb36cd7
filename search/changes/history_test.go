package changes_test

import (
	"fmt"
	"testing"

	"turnlog/search/changes"
	. "turnlog/search/changes/changestest"
)

// story lists the turns in a file's history.
func story(log *changes.Log, path string) (turns []string) {
	if h := log.History(path); h != nil {
		for _, c := range h.Changes {
			turns = append(turns, fmt.Sprint(c.Session.Key, "/", c.Turn))
		}
	}
	return turns
}

func touches(prompt, cwd string, minute int, path string) Session {
	return does(prompt, cwd, minute, Edit{Path: path, Before: "old\n", After: "new\n"})
}

func TestHistorySpansCheckoutsAndAgents(t *testing.T) {
	home := Save(t, t.TempDir(), Codex,
		touches("relative", "/w/shop", 1, "src/cart.js"),
		touches("subfolder", "/w/shop/src", 2, "cart.js"),
		touches("windows", `C:\Code\Shop`, 3, `src\cart.js`),
		touches("unrelated", "/w/blog", 4, "src/cart.js"),
		touches("namesake", "/w/shop", 5, "test/cart.js"),
		touches("upper", "/w/shop", 6, "src/Cart.js"))
	Save(t, home, Claude,
		touches("worktree", "/w/shop/.claude/worktrees/fix", 7, "/w/shop/.claude/worktrees/fix/src/cart.js"),
		touches("from-home", "/home/dev", 8, "/w/shop/src/cart.js"))
	Save(t, home, VSCode, touches("editor", "", 9, "/c:/code/shop/src/cart.js"))
	log := readLog(t, Index(t, home))

	want(t, "in one repository", story(log, "/w/shop/src/cart.js"), "from-home/1", "worktree/1", "subfolder/1", "relative/1")
	want(t, "in another of that name", story(log, `c:\code\SHOP\src\cart.js`), "editor/1", "windows/1")
	want(t, "by its end", story(log, "blog/src/cart.js"), "unrelated/1")
	want(t, "where case matters", story(log, "/w/shop/src/Cart.js"), "upper/1")
	want(t, "an end that several have", story(log, "cart.js"))
	want(t, "no path", story(log, ""))

	found := func(query string) (names []string) {
		for _, file := range log.Find(query) {
			names = append(names, fmt.Sprint(file.Project.Name, " ", file.Name, " ", file.Edits))
		}
		return names
	}
	want(t, "words", found("CART blog"), "blog src/cart.js 1")
	want(t, "backslashes", found(`test\cart`), "shop test/cart.js 1")
	want(t, "nothing", found("basket"))
}

func TestHistoryFollowsRenames(t *testing.T) {
	moves := func(prompt string, minute int, from, to string) Session {
		return does(prompt, "/w/shop", minute, Edit{Path: from, Before: "a\n", After: "b\n", MoveTo: to})
	}
	refused := moves("refused", 6, "other.go", "c.go")
	refused.Turns[0].Edits[0].Failed = true
	log := readLog(t, Index(t, Save(t, t.TempDir(), Codex,
		touches("first", "/w/shop", 1, "a.go"), moves("to-b", 2, "a.go", "b.go"),
		does("reuse", "/w/shop", 3, Edit{Path: "a.go", After: "x\n"}),
		moves("to-c", 4, "b.go", "c.go"), touches("other", "/w/shop", 5, "other.go"), refused, moves("to-d", 7, "a.go", "d.go"))))
	want(t, "c.go", story(log, "c.go"), "refused/1", "to-c/1", "to-b/1", "first/1")
	want(t, "d.go", story(log, "d.go"), "to-d/1", "reuse/1")
	want(t, "b.go", story(log, "b.go"), "to-c/1", "to-b/1", "first/1")
}
