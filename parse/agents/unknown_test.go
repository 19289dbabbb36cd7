package agents_test

import (
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/parsetest"
)

func TestIndentedJSONOfNoKnownFormatGetsOneMessage(t *testing.T) {
	for _, text := range []string{
		"{\n  \"name\": \"shop\",\n  \"tags\": [\n    \"a\"\n  ]\n}\n",
		"\uFEFF[\r\n\t{\r\n\t\t\"a\": 1\r\n\t},\r\n\t{}\r\n]",
	} {
		session, err := agents.ReadNamed(&parse.Source{Path: parsetest.Write(t, t.TempDir(), "data.json", text)})
		if err != nil {
			t.Fatal(err)
		}
		parsetest.Equal(t, text, len(session.Errors), 1)
	}
}
