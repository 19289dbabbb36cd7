package mask

import (
	"strings"
	"testing"

	"turnlog/parse"
)

func call(command string) parse.Item { return parse.Item{Type: parse.ToolCall, Command: command} }
func output(text string) parse.Item  { return parse.Item{Type: parse.ToolOutput, Content: text} }
func reply(text string) parse.Item   { return parse.Item{Type: parse.Assistant, Content: text} }

// checkItems masks items whose contents and diffs are marked as in the corpus. It learns
// turn by turn and masks item by item, so that no rule can rely on a neighbour being there.
func checkItems(t *testing.T, items ...parse.Item) {
	t.Helper()
	var m Masker
	wants := make([]string, len(items))
	for i := range items {
		items[i].Content, wants[i] = expected(expand(items[i].Content))
		m.Learn(&parse.Turn{Items: items[i : i+1]})
	}
	for i, item := range items {
		if m.Mask(&item); item.Content != wants[i] {
			t.Errorf("after %q\n got %q\nwant %q", items[0].Command, item.Content, wants[i])
		}
	}
}

func TestACommandTellsWhatItsOutputIs(t *testing.T) {
	for command, printed := range map[string]string{
		"gh auth token":                                 "«‹hex40›»⏎",
		"echo $API_KEY":                                 "«abc123xyz»",
		`echo "$DB_PASSWORD"`:                           "«blue moon rising»⏎",
		`echo "it is $STRIPE_KEY"`:                      "it is «‹key24›»",
		"printenv DB_PASSWORD":                          "«marmalade»\r⏎",
		"cd infra && terraform output -raw db_password": "Exit code: 0⏎Wall time: 0.4 seconds⏎Output:⏎«marmalade»",
		"terraform output db_password":                  `"«marmalade»"`,
		"gcloud auth print-access-token":                "«‹key120›»",
		"aws ecr get-login-password":                    `{"output":"«‹key300›»\n","metadata":{"exit_code":0}}`,
		"kubectl get secret db -o jsonpath='{.data.conn}' | base64 -d": "«marmalade»",
		"kubectl get secret db -o jsonpath='{.data}'":                  `{"conn":"«‹base64 marmalade›»"}`,
		"docker exec db cat /run/secrets/db":                           "«marmalade»",
		"cat ~/.vault-token":                                           "«‹key26›»",
		"cat config/master.key":                                        "«‹hex32›»",
		"cat ~/.pgpass":                                                "db:5432:shop:app:«marmalade»",
		"grep DB_PASSWORD .env | cut -d= -f2":                          "«marmalade»",
		"curl -s https://example.com/login | jq -r .access_token":      "\x1b[32m«‹key30›»\x1b[0m",
		"redis-cli config get requirepass":                             `1) "requirepass"⏎2) "«marmalade»"`,
		"openssl rand -hex 32":                                         "«‹hex64›»",
		"op read op://dev/db/conn":                                     "«marmalade»",
		"heroku config:get SECRET_KEY_BASE":                            "«‹hex64›»",
		"TOKEN=$(gh auth token); echo ${TOKEN}":                        "«‹hex40›»",

		"echo $DB_PASSWORD":                "⏎",
		"printenv API_KEY || echo missing": "missing",
		"cat .token":                       "cat: .token: No such file or directory",
		"echo ${#API_KEY}":                 "51",
		"git log --grep token --format=%H": "‹hex40›",
		"grep -rl password .":              "internal/auth2.go⏎Makefile",
		"kubectl get secrets -o name":      "secret/db-creds",
		"gh secret list":                   "DEPLOY_KEY⇥2031-01-02",
		"cat internal/token.go":            "package token⏎⏎Illegal1",
		"curl -H \"Authorization: Bearer $TOKEN\" https://example.com | jq -r .name": "orchard",
		"git commit -m \"Mask\nread the token\"":                                     "[main 3f2a9c1] Mask",
	} {
		checkItems(t, call(command), output(printed))
	}
}

func TestOutputsFindTheirCalls(t *testing.T) {
	first, second := call("printenv DB_PASSWORD"), call("whoami")
	secret, name := output("«marmalade»"), output("gooseberry")
	first.CallID, secret.CallID, second.CallID, name.CallID = "1", "1", "2", "2"
	checkItems(t, first, second, name, secret, reply("gooseberry signs in with «marmalade»."))
}

func TestAFileTellsWhatItHolds(t *testing.T) {
	checkItems(t, parse.Item{Type: parse.ToolCall, Paths: []string{`C:\shop\db_password.txt`}}, output("     1→«marmalade»⏎"))

	write := parse.Item{Type: parse.ToolCall, Content: `{"path":"secrets/db","content":"«marmalade»\n"}`, Edits: []parse.Edit{parse.NewFile("secrets/db", "marmalade\n")}}
	checkItems(t, write)
	s := parse.Session{Turns: []parse.Turn{{Items: []parse.Item{write}}}}
	if maskWhole(&s); !strings.HasSuffix(s.Turns[0].Items[0].Edits[0].Diff, "\n+"+Placeholder+"\n") {
		t.Errorf("diff %q", s.Turns[0].Items[0].Edits[0].Diff)
	}
}

func TestAPromptAnswersAQuestionOrHoldsAnOutput(t *testing.T) {
	prompt := func(text string) parse.Item { return parse.Item{Type: parse.User, Content: text} }
	checkItems(t, reply("What is the database's password?"), prompt("«quokka77»"), reply("Which branch?"), prompt("release2"))
	checkItems(t, reply("Shall I rotate the password?"), prompt("absolutely"))
	checkItems(t, parse.Item{Type: parse.User, Command: "echo $API_KEY", Content: "$ echo $API_KEY⏎«abc123xyz»"})
}
