package mcp

import (
	"slices"
	"testing"

	"turnlog/parse"
)

func shell(id, command, printed string) []parse.Item {
	return []parse.Item{{Type: parse.ToolCall, Name: "shell", CallID: id, Command: command}, {Type: parse.ToolOutput, CallID: id, Content: printed}}
}

func TestLogBriefAndCommitsStayInTheProject(t *testing.T) {
	ours := session("ours", shop, slices.Concat(
		[]parse.Item{prompt("Retry the cart, with DB_PASSWORD=plumtree77")},
		shell("a", "git commit -F message", "[main 9f3c2ab] Log in with plumtree77\n 1 file changed\n"),
		shell("b", "gh pr create --fill", "https://github.com/acme/shop/pull/12\n"),
		[]parse.Item{reply("It is committed.")})...)
	ours.Continues = "theirs"
	theirs := session("theirs", "/home/dev/bank", slices.Concat(
		[]parse.Item{prompt("Open the vault")}, shell("c", "git commit -F message", "[main 77aa77a] Open the vault\n 1 file changed\n"), []parse.Item{reply("Open.")})...)
	a := agentInShop(t, ours, theirs)

	log, brief := a.use(logTool, args{"from": "all"}), a.use(briefTool, args{"session": "ours"})
	wantIn(t, log, "1 session · 1 commit · 1 pull request", `commit "9f3c2ab" "Log in with [masked]"`, "/s/ours/1")
	wantIn(t, brief, "Quoted history", "> Retry the cart", "> It is committed.", "Read turn N with "+readTool)
	wantNotIn(t, log+brief, "plumtree", "vault", "theirs")

	for _, name := range []string{"9f3c2ab", "9F3C2AB0123456789abcdef0123456789abcdef0", "12", "#12", "https://github.com/acme/shop/pull/12/files"} {
		found := a.use(commitTool, args{"commit": name})
		wantIn(t, found, "session ours", "> Retry the cart", "/s/ours/1?at=")
		wantNotIn(t, found, "plumtree")
	}
	for _, name := range []string{"77aa77a", "13", "https://github.com/acme/bank/pull/12"} {
		wantIn(t, a.use(commitTool, args{"commit": name}), "There are none")
	}
	wantIn(t, a.refusal(commitTool, args{"commit": "9f3"}), "seven digits")
	wantIn(t, a.refusal(logTool, args{"from": "soon"}), "is not a date")
	wantIn(t, a.refusal(briefTool, args{"session": "theirs"}), "No session")
}
