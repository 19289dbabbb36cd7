package userfile

import (
	"errors"
	"io/fs"
	"strings"
	"testing"

	"turnlog/parse/parsetest"
)

func TestMistakesAreWordedForPeople(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"roots\": \"/a\"}":           `line 2: "roots" needs a list in square brackets here`,
		`{"roots": [1]}`:                  `line 1: "roots" needs text in quotes here`,
		`{"all": "yes"}`:                  `"all" needs true or false here`,
		`{"version": "1"}`:                `"version" needs a whole number here`,
		`[]`:                              `the file needs an object in braces here`,
		"{\n\n\"roots\": [\"C:\\Work\"]}": `line 3: a backslash must be written twice`,
		"{\"roots\": [\"/a\",\n]}":        `line 2: invalid character ']'`,
		`{"version": 2}`:                  `a newer turnlog`,
	} {
		var value struct {
			Version int      `json:"version"`
			Roots   []string `json:"roots"`
			All     bool     `json:"all"`
		}
		if err := Read(parsetest.Write(t, t.TempDir(), "a.json", text), 1, &value); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %s", text, err, want)
		}
	}
}

func TestOnlyAPassingFailureIsTriedAgain(t *testing.T) {
	held := errors.New("open elsewhere")
	for _, outcomes := range [][]error{{nil}, {fs.ErrNotExist}, {held, held, nil}, {held, fs.ErrNotExist}} {
		tries := 0
		err := retryWhile(func(err error) bool { return err == held }, func() error {
			tries++
			return outcomes[tries-1]
		})
		if tries != len(outcomes) || err != outcomes[tries-1] {
			t.Errorf("%v: %v after %d tries", outcomes, err, tries)
		}
	}
}
