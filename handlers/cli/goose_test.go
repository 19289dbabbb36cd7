package cli_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"turnlog/handlers/cli/clitest"
	"turnlog/parse/agents/agentstest"
)

func TestTheKeysInGoosesRowsReachNoViewOrCopy(t *testing.T) {
	t.Parallel()
	const planted = "marmalade" // which masking would not hide
	home := clitest.NewHome(t)
	home.Env = append(home.Env, "GOOSE_PATH_ROOT="+home.Path("goose"))
	db := agentstest.GooseSessions(t, home.Path("goose/data/sessions/sessions.db"))
	db.Exec(`PRAGMA journal_mode = WAL;
		INSERT INTO sessions (id, working_dir, created_at, updated_at, extension_data, recipe_json, user_recipe_values_json, model_config_json)
		VALUES ('` + keptID + `', '/app', datetime(), datetime(), '{"envs":"` + planted + `"}', '"` + planted + `"', '"` + planted + `"',
			'{"model_name":"m","request_params":{"key":"` + planted + `"}}');
		INSERT INTO messages (session_id, role, content_json, created_timestamp) SELECT id, 'user', '[{"type":"text","text":"quince"}]', unixepoch() FROM sessions`)

	server := home.Serve().Indexed()
	home.Output("keep")
	_, listing := server.Ask(http.MethodGet, "/api/sessions", "")
	fileID := gjson.Get(listing, "@dig:id|0").Str
	texts := []string{restored(t, home), home.Output("export", keptID, "--format", "json", "--secrets")}
	for _, path := range []string{"/s/" + keptID, "/s/" + keptID + "/1/1?as=raw", "/api/session?path=" + url.QueryEscape(fileID)} {
		_, text := server.Ask(http.MethodGet, path, "")
		texts = append(texts, text)
	}
	for i, text := range texts {
		if !strings.Contains(text, "quince") || strings.Contains(text, planted) {
			t.Errorf("view %d is %.400s", i, text)
		}
	}
}
