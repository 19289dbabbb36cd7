package mcp

import (
	"fmt"
	"strings"
	"testing"

	"turnlog/parse"
)

// Invented, and in pieces so that no scanner takes them for real.
const (
	password = "Zq7" + "wXk93vTn41pLm"
	token    = "ghp_" + "Kd83hfT0qPzL5mW2xYb7NcV9aR4sE1uJ6oGi"
)

func TestNoCutShowsPartOfASecret(t *testing.T) {
	// The secrets slide past every place at which a title, snippet, prompt or diff is cut.
	var sessions []parse.Session
	for pad := 0; pad < 620; pad += 9 {
		text := "needle " + strings.Repeat("-", pad) + " " + password + " " + token
		sessions = append(sessions, session(fmt.Sprint("s", pad), shop, prompt(text), edit(fmt.Sprint(pad, "/a.go"), "+"+text), output(text),
			prompt("Show the file"), output("DB_PASSWORD="+password)))
	}
	a := agentInShop(t, sessions...)
	all := append(a.pages(listTool, args{}), a.pages(searchTool, args{"query": "needle", "limit": 50})...)
	for _, s := range sessions {
		all = append(all, a.use(readTool, args{"session": s.ID}), a.use(fileTool, args{"path": s.ID[1:] + "/a.go"}),
			a.use(readTool, args{"session": s.ID, "turn": 1, "item": 1, "offset": 100}))
	}
	for _, text := range all {
		wantNotIn(t, text, password[:3], password[len(password)-4:], token[4:8], token[len(token)-4:])
	}
	wantIn(t, a.use(readTool, args{"session": "s0"}), "DB_PASSWORD=[masked]")
}

func TestSearchAnswersARightGuessAsAWrongOne(t *testing.T) {
	const other = "Hy2" + "rBc58dFs06gJe"
	history := func(secret string) agent {
		return agentInShop(t,
			session("a", shop, prompt("deploy deploy"), reply("deploy it")),
			session("b", shop, prompt("deploy with "+secret+" please"), output("DB_PASSWORD="+secret),
				parse.Item{Type: parse.ToolCall, Name: "shell", Command: "login " + secret + ".x"}))
	}
	right, wrong := history(password), history(other)
	for _, query := range []string{
		"%s", "%.5s", `"with %s"`, "deploy %.5s", "deploy -%s", "deploy OR %.5s", "masked OR %.5s", "/%.2s/", "/deploy|%.4s/",
		`/PASSWORD=(%.2s|\[masked\])/`, `/PASSWORD=(%.2s|.{8}$)/`, `/with (%.2s|\W)/`, "file:%.4s", "deploy -file:%.4s", "file:masked OR file:%.4s",
	} {
		query = fmt.Sprintf(query, password)
		if got, want := right.use(searchTool, args{"query": query}), wrong.use(searchTool, args{"query": query}); got != want {
			t.Errorf("%s tells the secret. With it:\n%s\nWith another:\n%s", query, got, want)
		}
	}
	wantIn(t, right.use(searchTool, args{"query": "DB_PASSWORD"}), "> DB_PASSWORD=[masked]")
}

func TestSecretsThatOnlyAnotherItemGivesAway(t *testing.T) {
	history := func(word, key string) agent {
		return agentInShop(t, session("a", shop,
			prompt("Deploy the shop"),
			parse.Item{Type: parse.ToolCall, Name: "shell", Command: "terraform output -raw db_password"}, output(word),
			parse.Item{Type: parse.ToolCall, Name: "shell", Command: "gh auth token"}, output(key),
			prompt("And then?"), reply("I signed in with "+word+" and pushed with "+key+" to deploy it.")))
	}
	word, key := "marmalade", strings.Repeat("9f86d08188", 4)
	right, wrong := history(word, key), history("gooseberry", strings.Repeat("4c7d659a2f", 4))
	text := right.use(readTool, args{"session": "a"})
	wantNotIn(t, text, word, key[:8])
	wantIn(t, text, "I signed in with [masked] and pushed with [masked]")
	for _, guess := range []string{word, word[:4], key, key[:6]} {
		for _, query := range []string{"%s", "deploy %s", "deploy -%s", "deploy OR %s", "/with %s/", `"with %s"`} {
			query = fmt.Sprintf(query, guess)
			if got, want := right.use(searchTool, args{"query": query}), wrong.use(searchTool, args{"query": query}); got != want {
				t.Errorf("%s tells the secret. With it:\n%s\nWith another:\n%s", query, got, want)
			}
		}
	}
}

// Most of these sessions are no hits of a short page, and so need not be masked for it.
func TestRankingAmongManySessionsTellsNoSecret(t *testing.T) {
	history := func(secret string, holders int) agent {
		var sessions []parse.Session
		for n := range 90 {
			items := []parse.Item{prompt("deploy " + strings.Repeat("again ", n%40)), reply("done"), prompt("and the backup?")}
			if n >= 90-holders {
				items = append(items, output("DB_PASSWORD="+secret), reply("I used "+secret+" for the backup"), prompt("thanks"))
			}
			if n == 0 || n == 30 {
				items = append(items, prompt("add marmalade and gooseberry to the menu"), prompt("a marinade too"))
			}
			sessions = append(sessions, session(fmt.Sprint("s", n), shop, items...))
		}
		return agentInShop(t, sessions...)
	}
	for _, holders := range []int{1, 40} {
		for _, secrets := range [][2]string{{"tangerine", "persimmon"}, {"marmalade", "persimmon"}, {"marinades", "persimmon"}} {
			right, wrong := history(secrets[0], holders), history(secrets[1], holders)
			guess := secrets[0]
			for _, guess := range []string{guess, guess[:4], guess + "s", guess[:5] + "x" + guess[6:]} {
				for _, query := range []string{"%s", "deploy %s", "%s marinade", "thanks %s", "backup -%s", "backup used %s", "I used %s for"} {
					use := args{"query": fmt.Sprintf(query, guess), "limit": 4}
					if got, want := right.use(searchTool, use), wrong.use(searchTool, use); got != want {
						t.Fatalf("%v tells the secret of %d. With it:\n%s\nWith another:\n%s", use, holders, got, want)
					}
				}
			}
		}
	}
}

func TestAPathIsMaskedWithItsSessionsSecrets(t *testing.T) {
	history := func(secret string) agent {
		return agentInShop(t, session("a", shop, prompt("Back it up"), output("DB_PASSWORD="+secret),
			edit("dumps/"+secret+"/one.sql", "+x"), edit("dumps/"+secret+"/two.sql", "+x")))
	}
	right, wrong := history(password), history("Hy2"+"rBc58dFs06gJe")
	wantIn(t, right.use(fileTool, args{"path": "one.sql"}), `Edits of "/home/dev/shop/dumps/[masked]/one.sql"`)
	wantIn(t, right.use(fileTool, args{"path": "dumps sql"}), `dumps/[masked]/one.sql", edits: 1`, `dumps/[masked]/two.sql", edits: 1`)
	for _, path := range []string{"%s", "%.4s", "dumps/%.1s", "%s/one.sql", "dumps/%s/one.sql", "sql %.5s"} {
		path = fmt.Sprintf(path, password)
		if got, want := right.use(fileTool, args{"path": path}), wrong.use(fileTool, args{"path": path}); got != want {
			t.Errorf("%s tells the secret. With it:\n%s\nWith another:\n%s", path, got, want)
		}
	}
}
