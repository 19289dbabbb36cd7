package cli_test

import (
	"net/url"
	"os"
	"strings"
	"testing"

	"turnlog/handlers/cli/clitest"
)

func TestAKeyOnAidersCommandLineGoesNowhere(t *testing.T) {
	t.Parallel()
	const id, name, planted = "aider-20260609140512", ".aider.chat.history.md", "invented-key-0000"
	history, err := os.ReadFile(clitest.Testdata("aider/" + name))
	clitest.Must(t, err)
	contains(t, string(history), planted)
	home := clitest.NewHome(t)
	home.Write(name, string(history))
	home.Output("keep")
	shown := []string{
		home.Output("export", id, "--format", "json"),
		textOf(t, strings.TrimSpace(home.Output("restore", id, "--to", t.TempDir()))),
	}
	server := home.Serve().Indexed()
	file := "aider:" + strings.TrimLeft(strings.ReplaceAll(home.Path(name), `\`, "/"), "/") + "#" + id
	for _, path := range []string{"/s/" + id + "?meta=1", "/api/session?path=" + url.QueryEscape(file)} {
		_, text := server.Ask("GET", path, "")
		shown = append(shown, text)
	}
	for _, text := range shown {
		contains(t, text, "anthropic=[masked]")
		lacks(t, text, planted)
	}
}
