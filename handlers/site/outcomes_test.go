package site

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/chromedp/chromedp/kb"

	"turnlog/parse"
	"turnlog/parse/agents/agentstest"
)

// work writes a session in turnlog's own format, a second for each item.
type work struct {
	parse.Session
	clock time.Time
}

func newWork(id string, day int) *work {
	w := &work{Session: parse.Session{ID: id, Agent: "demo", Cwd: "/work/shop", Turns: []parse.Turn{{}}}}
	return w.on(day)
}

// on moves the clock to noon of a day in March 2026.
func (w *work) on(day int) *work {
	w.clock = time.Date(2026, 3, day, 12, 0, 0, 0, time.Local)
	return w
}

func (w *work) add(items ...parse.Item) *work {
	for _, item := range items {
		item.Timestamp, w.clock = w.clock, w.clock.Add(time.Second)
		w.Turns[0].Items = append(w.Turns[0].Items, item)
	}
	return w
}

func (w *work) ask(text string) *work { return w.add(parse.Item{Type: parse.User, Content: text}) }

// reply costs a dollar.
func (w *work) reply(text string) *work {
	return w.add(parse.Item{Type: parse.Assistant, Content: text}, parse.Item{
		Type: parse.TokenCount, Model: "claude-haiku-4-5", ResponseID: fmt.Sprint(w.ID, w.clock), Usage: &parse.Usage{Input: new(int64(50_000)), Output: new(int64(190_000))},
	})
}

func (w *work) run(command, output string) *work {
	id := fmt.Sprint("call-", w.ID, w.clock.Unix())
	return w.add(parse.Item{Type: parse.ToolCall, Name: "shell", CallID: id, Command: command}, parse.Item{Type: parse.ToolOutput, CallID: id, Content: output})
}

func (w *work) commit(hash, subject string) *work {
	return w.run("git commit -a -F message.txt", "[main "+hash+"] "+subject+"\n 1 file changed, 1 insertion(+)\n")
}

func (w *work) edit(path string) *work {
	return w.add(parse.Item{Type: parse.ToolCall, Name: "edit", CallID: fmt.Sprint("edit-", w.ID, w.clock.Unix()), Edits: []parse.Edit{{Path: path, Diff: "@@ -1 +1,2 @@\n-a\n+b\n+c\n"}}})
}

const (
	goFailed = "--- FAIL: TestCart (0.00s)\n    cart_test.go:9: got 3, want 4\nFAIL\nFAIL\tshop/cart\t0.01s\n"
	goPassed = "ok  \tshop/cart\t0.01s\n"
	cartPlan = "# Retry the cart\n\n## Steps\nWrap the call in a retry.\n"
)

// workSite has a plan that a second session carried out over two days with a sub-agent, a fork of that, and a scripted run.
func workSite(t *testing.T) *testSite {
	s := newSite(t)
	must(t, os.MkdirAll(filepath.Join(s.home, ".codex", "sessions"), 0o700))
	plan := newWork("plan", 2).ask("The cart loses items when the network drops. The test database has DB_PASSWORD=quince").
		run("cat .env", "SMTP_PASSWORD=plumtree77\n").
		add(parse.Item{Type: parse.ToolCall, Name: "plan", CallID: "p1", Proposal: &parse.Proposal{Text: "# Queue it", Verdict: parse.Refused, Reason: "No queue, please"}}).
		add(parse.Item{Type: parse.ToolCall, Name: "plan", CallID: "p2", Proposal: &parse.Proposal{Text: cartPlan, Verdict: parse.Approved}}).reply("Approved.")

	cart := newWork("cart", 2)
	cart.Title, cart.Continues, cart.clock = "Retry the <b>cart</b>", "plan", cart.clock.Add(time.Hour)
	cart.ask("Go ahead").edit("cart/cart.go").run("go test ./... | tail", goFailed).reply("## Status\n\nOne test fails. Shall I *fix* it?").
		add(parse.Item{Type: parse.User, Origin: parse.FromCommand, Content: "/clear"}).
		on(3).ask("yes").edit("cart/cart.go").run("go test ./...", goPassed).commit("1111111", "Retry with plumtree77").
		run("git commit --amend --no-edit", "[main 2222222] Retry with plumtree77\n 1 file changed, 1 insertion(+)\n").reply("Fixed and committed.").
		add(parse.Item{Type: parse.User, Origin: parse.FromClient, Content: "The background task is done"})
	helper := newWork("helper", 3)
	helper.Parent, helper.clock = "cart", cart.clock
	helper.add(parse.Item{Type: parse.User, Origin: parse.FromAgent, Content: "Write the docs"}).edit("docs/cart.md").commit("3333333", "Describe the retry").reply("Written.")
	cart.clock = helper.clock
	cart.run("gh pr create --title Retry --body x", "https://github.com/acme/shop/pull/12\n").reply("The pull request is open.")

	cron := newWork("cron", 3).ask("Sum up the logs").reply("Quiet.")
	cron.Scripted = true
	docs := newWork("docs", 9).ask("Mend the *links*").reply("Mended.")
	docs.Cwd = "/work/site"
	for _, w := range []*work{plan, cart, helper, cron, docs, newWork("empty", 4).add(parse.Item{Type: parse.User, Origin: parse.FromCommand, Content: "/clear"})} {
		s.portable(w.Session)
	}
	return s
}

func (s *testSite) text(path string) string {
	s.t.Helper()
	response := s.send(http.MethodGet, path, nil)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if must(s.t, err); response.StatusCode != http.StatusOK || response.Header.Get("Content-Type") != "text/plain; charset=utf-8" {
		s.t.Fatalf("%s: %s, %s", path, response.Status, text)
	}
	return string(text)
}

func wantInOrder(t *testing.T, text string, pieces ...string) {
	t.Helper()
	rest := text
	for _, piece := range pieces {
		_, after, found := strings.Cut(rest, piece)
		if !found {
			t.Fatalf("%q is missing or out of order in:\n%s", piece, text)
		}
		rest = after
	}
}

func TestOverviewSaysWhatCameOfEachPrompt(t *testing.T) {
	s := workSite(t)
	p := s.get(s.get("/s/cart").href("#to-overview")).wantCount(".requests > li", 2).wantCount("main .page-head b", 0)
	wantEqual(t, "the totals", p.text("#outcome dd"), "Tests passed Files were edited after it 2 2 and 1 pull request 24 s $4.00")
	p.wantText("#r1", "Go ahead", "Status · One test fails. Shall I fix it?", "cart.go", "+2 −1", "1 test failed", "5 s active · $1.00")
	p.wantText("#r3", "Fixed and committed.", "After 1 automatic turn: The pull request is open.", "cart.md", "Pull request #12", "Tests passed", "$3.00")
	wantEqual(t, "the commits", p.text("#r3 .commits code"), "2222222 3333333")
	wantList(t, "their links", p.attrs("#r3 .commits a", "href"), "/s/cart/3?at=7", "/s/helper/1?at=3", "/s/cart/4?at=2", "https://github.com/acme/shop/pull/12")
	for _, link := range p.attrs(".requests a:not(.outside), #outcome a", "href") {
		s.get(link).wantStatus(http.StatusOK)
	}
	p.wantText("#by-turn title", "Turn 1 · up to 50k tokens of context · 5 s active")

	s.get("/s/empty/overview").wantText("main .note", "Nothing has been asked")
	s.fetch(http.MethodGet, "/s/none/overview", nil).wantStatus(http.StatusNotFound)
}

func TestOverviewOfALongSessionHasPages(t *testing.T) {
	s := workSite(t)
	long := newWork("long", 5)
	for i := range 250 {
		long.ask(fmt.Sprint("Question ", i+1)).reply("Answer")
	}
	s.portable(long.Session)
	first := s.get("/s/long/overview").wantCount(".requests > li", 100).wantCount("#by-turn g", 84)
	s.get(first.href(".pager [rel=next]")).wantText(".requests > li:first-child", "Question 101")
	s.get("/s/long/overview?turn=230").wantCount(".requests > li", 50).wantText("[autofocus]", "Question 230")
}

func TestLogGoesByDayAndProject(t *testing.T) {
	s := workSite(t)
	const march = "/log?from=2026-03&to=2026-03"
	p := s.get(march).wantCount("main .title b", 0)
	wantEqual(t, "the days", p.text(".log-day h2"), "Monday, March 9, 2026 Tuesday, March 3, 2026 Monday, March 2, 2026")
	p.wantText("#log-total", "3 sessions · 2 commits · 1 pull request", "$7.00")
	wantEqual(t, "the usage page's cost", s.get("/usage?from=2026-03&to=2026-03").text(".usage-summary > :first-child dd"), "$7.00")
	p.wantText(".log-day:nth-of-type(2)", "2222222", "3333333", "Tests passed", "1 scripted run")
	p.wantText(".log-day:nth-of-type(3)", "Tests failed", "with its planning", "$2.00").wantCount(".log-day:nth-of-type(3) article", 1)
	s.get(p.href(".log-day:nth-of-type(2) .title")).wantText("[autofocus]", "yes")
	s.get(p.href(".log-day h3 a")).wantCount(".log-day", 1).wantText(".log-day h3", "site")
	s.get(march+"&agent=codex").wantText(".empty", "Nothing was done")
	s.fetch(http.MethodGet, "/log?from=soon", nil).wantStatus(http.StatusBadRequest)

	note := s.text(p.href("#copy-log"))
	wantInOrder(t, note, "# Work log, March 1, 2026 to March 31, 2026", "**site**", `- Mend the \*links\* (demo · `, "## Tuesday, March 3, 2026", "**shop**",
		`- Retry the \<b\>cart\</b\> (demo · tests passed`, "  - `2222222` Retry with \\[masked\\]", "  - Pull request #12 · Retry · https://github.com/acme/shop/pull/12", "- 1 scripted run")
	if strings.Contains(note, "plumtree") {
		t.Errorf("a password that only the planning session names is in:\n%s", note)
	}

	must(t, s.lib.Hide(t.Context(), s.lib.Snapshot().Session("docs"), true))
	s.get(march).wantCount(".log-day", 2).wantText("main .note", "Left out: 1 hidden session.")
}

func TestLogLeavesAForksCopiesToItsOrigin(t *testing.T) {
	p := usageSite(t).get("/log?from=2026-03&to=2026-03&project=shop")
	wantList(t, "the sessions", p.attrs(".log-day .title", "href"),
		"/s/"+usageFork+"/overview?turn=2", "/s/"+usageOriginal+"/overview", "/s/"+usageOriginal+"/overview")
}

func TestLogPagesHoldEverySessionOnce(t *testing.T) {
	s := workSite(t)
	for i := range 400 {
		w := newWork(fmt.Sprint("many", i), 20+min(i/50, 3)).ask("Work").reply("Done")
		text, _ := json.Marshal(w.Session)
		must(t, os.WriteFile(filepath.Join(s.home, ".codex", "sessions", w.ID+".turnlog.json"), text, 0o600))
	}
	s.refresh()
	seen, pages := map[string]int{}, 0
	for address := "/log?from=2026-03-20&to=2026-03-31"; address != ""; pages++ {
		p := s.get(address)
		for _, link := range p.attrs(".log-day .title", "href") {
			seen[link]++
		}
		address = p.href(".pager [rel=next]")
	}
	if len(seen) != 400 || pages != 3 || slices.Max(slices.Collect(maps.Values(seen))) != 1 {
		t.Errorf("%d sessions on %d pages", len(seen), pages)
	}
}

func TestBriefFollowsTheWorkBackToItsPlan(t *testing.T) {
	s := workSite(t)
	brief := s.text(s.get("/s/cart").href("#copy-brief"))
	wantInOrder(t, brief, "Earlier session 1 of this work: plan",
		"## Goal", "> The cart loses items", "DB_PASSWORD=[masked]", "## Approved plan", "> Wrap the call in a retry.",
		"refusing a plan:\n> No queue, please", "asked “Shall I \\*fix\\* it?”:\n> yes",
		"## Earlier replies", "> One test fails.", "> Fixed and committed.", "`cart/cart.go` +4 -2", "`docs/cart.md`", "Pull request #12", "`3333333` Describe the retry", "`2222222`",
		"tests passed. Files were edited after it.", "`go test ./...`", "## Where it stopped", "> The pull request is open.",
		"`turnlog export cart --turns N`", s.url+"/s/cart/N")
	if strings.Contains(brief, "plumtree") || strings.Contains(brief, "quince") || strings.Contains(brief, "1111111") {
		t.Errorf("a password or an amended commit is in:\n%s", brief)
	}
	wantInOrder(t, s.text("/s/plan/brief"), "carried out later, in session cart")

	broken := newWork("broken", 6).ask("Fix the cart").reply("Looking.").edit("cart.go").run("go test ./cart", goFailed)
	s.portable(broken.Session)
	wantInOrder(t, s.text("/s/broken/brief"), "shows no commit", "1 test failed", ">     cart_test.go:9: got 3, want 4", "> Looking.", "in the middle of its work", "`go test ./cart`")
	for _, size := range []string{"0", "999", "many", "1000001"} {
		s.fetch(http.MethodGet, "/s/cart/brief?max_bytes="+size, nil).wantStatus(http.StatusBadRequest)
	}
}

func TestBriefKeepsCorrectionsAndTheEndWithinAnyBudget(t *testing.T) {
	s := workSite(t)
	random := rand.New(rand.NewPCG(1, 2))
	words := func(most int) string {
		var text strings.Builder
		for range 1 + random.IntN(most) {
			text.WriteString([]string{"pear ", "größe ", "日本語", "\n", "\n# Left out\n", "\r", "`", "quince. "}[random.IntN(8)])
		}
		return text.String()
	}
	w := newWork("long", 5).ask("Build the orchard. " + words(3000))
	for i := range 120 {
		w.edit(fmt.Sprintf("tree%d.go", i)).commit(fmt.Sprintf("%07x", 0xa00000+i), "Plant "+fmt.Sprint(i)).reply(words(200))
		if i == 7 {
			w.ask("No, never touch the vendor folder")
		} else {
			w.ask("Next " + words(400))
		}
	}
	s.portable(w.reply(words(5000) + " Only the pruning is left.").Session)
	for size := 1000; size < 300_000; size += 1 + random.IntN(size/2) {
		brief := s.text(fmt.Sprint("/s/long/brief?max_bytes=", size))
		if len(brief) > size || size < 30_000 && len(brief) < size*3/4 || !utf8.ValidString(brief) || strings.Count(brief, "\n## Left out") != 1 || strings.Contains(brief, "\n# ") {
			t.Fatalf("%d bytes for a budget of %d:\n%s", len(brief), size, brief)
		}
		if size >= 5000 {
			wantInOrder(t, brief, "Build the orchard", "never touch the vendor folder", "Plant 119", "Only the pruning is left.")
		}
	}
}

const someUUID = "5b0c7a52-1d3e-4f60-8a97-c2e4d6f81b39"

// agentSite is an empty site that looks where agentstest writes for an agent.
func agentSite(t *testing.T, agent agentstest.Agent) *testSite {
	s := newSite(t)
	if root := filepath.Join(s.home, agentstest.ImportedRoot); strings.HasPrefix(agent.Path(s.home, someUUID), root) {
		s.env["CODEX_SESSIONS_ROOT"] = root
		s.stop()
		s.open()
	}
	return s
}

func TestOutcomesOfEveryAgent(t *testing.T) {
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		s := agentSite(t, agent)
		agent.Write(t, s.home, agentstest.Conversation{ID: someUUID, Turns: []agentstest.Turn{
			{At: agentstest.Start, Prompt: "Check the cart", Command: "go test ./... | tail", Output: goFailed, Reply: "It fails."},
			{At: agentstest.Start.Add(time.Hour), Prompt: "Commit it with API_TOKEN=plumtree77", Command: "git commit -am Retry", Output: "[main 9f3c2ab] Use plumtree77\n 1 file changed\n", Reply: "Committed."},
		}})
		s.refresh()
		log := s.get("/log?from=all").wantText(".log-day article", "Check the cart", "9f3c2ab", "failed")
		overview := s.get(log.href(".log-day .title")).wantText(".requests", "It fails.", "1 test failed", "Committed.", "9f3c2ab")
		brief := s.text(overview.href("#copy-brief"))
		wantInOrder(t, brief, "> Check the cart", "API_TOKEN=[masked]", "`9f3c2ab`", "got 3, want 4", "> Committed.")
		if strings.Contains(brief+s.text(log.href("#copy-log")), "plumtree") {
			t.Error("the token is not masked")
		}
	})
}

func TestBrowserGoesFromTheLogToATurnByKeyboard(t *testing.T) {
	s := workSite(t)
	b := newTab(t, s, true)
	b.press("L")
	b.wait(`has("main.log .empty")`)
	b.open("/log?from=all")
	b.press("c")
	b.waitForClipboard(s.text("/log?from=all&format=md"))
	for _, step := range []struct{ keys, outcome string }{
		{"jj" + kb.Enter, `has("main.overview") && focused("#r3 h2 a")`},
		{"k" + kb.Enter, `has("main.session") && address === "/s/cart/1"`},
		{"v", `has("main.overview")`},
	} {
		b.press(step.keys)
		b.wait("%s", step.outcome)
	}
	b.press("b")
	b.waitForClipboard(s.text("/s/cart/brief"))
}
