package api_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/tidwall/gjson"

	"turnlog/handlers/cli/clitest"
)

func TestRenamingARootKeepsItsLinks(t *testing.T) {
	const id = "019e0000-0000-7000-8000-000000000001"
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: id, Prompts: []string{"Here"}})
	home.Add("synced", clitest.Transcript{ID: id, Prompts: []string{"There"}})
	s, dir := serve(t, home, nil), strconv.Quote(home.Path("synced"))

	expect(t, s.ask(200, "POST", "/api/config", `{"roots": [`+dir+`]}`), "roots", "["+dir+"]", "names", "{"+dir+`:"synced"}`)
	key := gjson.Get(s.get("/api/search?q=there+root:synced"), "results.0.session").Raw
	s.ask(400, "POST", "/api/config", fmt.Sprintf(`{"names": {%s: "my laptop"}}`, dir))
	expect(t, s.ask(200, "POST", "/api/config", fmt.Sprintf(`{"names": {%s: "laptop"}}`, dir)), "roots", "["+dir+"]", "names", "{"+dir+`:"laptop"}`)
	expect(t, s.get("/api/search?q=root:laptop+in:user"), "results.#.session", "["+key+"]")
	expect(t, s.get("/api/search?q=root:synced"), "total", "0")
}

func TestKeepingRefusesWhatItCannotDo(t *testing.T) {
	const id = "019e0000-0000-7000-8000-000000000001"
	home := clitest.NewHome(t)
	home.Add(clitest.MainRoot, clitest.Transcript{ID: id, Prompts: []string{"Here"}})
	s := serve(t, home, nil).indexed() // which has no shelf, like a run of named paths
	s.ask(409, "POST", "/api/keeping", "")
	s.ask(409, "POST", "/api/star?session="+id, "")
	s.ask(400, "POST", "/api/keeping?on=maybe", "")
	s.ask(404, "POST", "/api/star?turn=7&session="+id, "")
	s.ask(404, "POST", "/api/forget?session=none", "")
	s.ask(405, "GET", "/api/forget?session="+id, "")
}
