package aider

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/parsetest"
)

func listed(t testing.TB, path string) (all []parse.Listed, keys []string) {
	t.Helper()
	all, err := list(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range all {
		keys = append(keys, l.Key)
	}
	return all, keys
}

func TestEachLaunchIsASession(t *testing.T) {
	text := written("#### Before any heading$\n\nYes\n\n" + count + heading + "#### caf\xe9$\n" + heading + "#### /add a.py$\n\n#### /exit$\n" +
		heading + "#### Same second$\n\nSee\n# aider chat started at noon\n")
	for name, form := range map[string]string{"plain": text, "from Windows": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")} {
		path := parsetest.Write(t, t.TempDir(), historyName, form)
		_, keys := listed(t, path)
		parsetest.Equal(t, name, keys, []string{"aider-undated", firstID, firstID + "-3"})
		for i, want := range []string{"Before any heading", "caf\uFFFD", "Same second"} {
			s, err := parse.Read(Format, &parse.Source{Path: path, Key: keys[i]})
			if err != nil || s.Title != want || s.Cwd != filepath.Dir(path) || i > 0 && !s.StartedAt.Equal(time.Date(2026, 5, 4, 12, 0, 0, 0, time.Local)) {
				t.Errorf("%s: %+v, %v", name, s, err)
			}
		}
		if _, err := parse.Read(Format, &parse.Source{Path: path, Key: "gone"}); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("a launch that is gone: %v", err)
		}
	}
}

func TestOnlyTheLastLaunchChangesWithAnAppend(t *testing.T) {
	dir, text := t.TempDir(), written(heading+"#### One$\n\n"+launchPrefix+time.Now().Add(-time.Hour).Format(time.DateTime)+"\n\n#### Two$\n")
	before, keys := listed(t, parsetest.Write(t, dir, historyName, text))
	path := parsetest.Write(t, dir, historyName, text+"\nDone\n\n")
	after, _ := listed(t, path)
	parsetest.Equal(t, "unchanged", []bool{before[0] == after[0], before[1] == after[1]}, []bool{true, false})
	if s, err := parse.Read(Format, &parse.Source{Path: path, Key: keys[1]}); err != nil || s.UpdatedAt.Sub(s.StartedAt) < 59*time.Minute {
		t.Errorf("the file's time is not the end of %+v (%v)", s, err)
	}
}

func TestADumpReadsTheSameAndHasNoKeys(t *testing.T) {
	path := parsetest.Write(t, t.TempDir(), historyName, written(heading+
		"> /bin/aider --api-key gemini=PLANTED1 --api-k=PLANTED2 --set-env TOKEN=PLANTED3 --openai-api-key PLANTED4== a.py$\n"+
		"\n#### /settings$\n> Environment Variables:\n  AIDER_API_KEY:     x=PLANTED5\n\nOption settings:\n  - api_key: ['x=PLANTED6']\n  - set_env: ['PLANTED7']$\n"+
		"\n#### What is --api-key for?$\n\nA key\n\n"+count))
	var text strings.Builder
	if err := dump(&parse.Source{Path: path, Key: firstID}, &text); err != nil || strings.Contains(text.String(), "PLANTED") || !strings.Contains(text.String(), "gemini=[masked]") {
		t.Fatalf("%s (%v)", text.String(), err)
	}
	s := parsetest.Read(t, Format, path)
	parsetest.Equal(t, "the dump", parsetest.Read(t, Format, parsetest.Write(t, t.TempDir(), historyName+".0.jsonl", text.String())), s)
	parsetest.Equal(t, "title", s.Title, "What is --api-key for?")
}

func TestAMovedHistory(t *testing.T) {
	home := t.TempDir()
	env := parse.Env{Home: home, Getenv: func(string) string { return "" }}
	parsetest.Write(t, home, settingsName, "model: x\r\nmodel: y\r\nchat-history-file: \".aider/history.md\" # tidy\r\n")
	moved := filepath.Join(".aider", "history.md")
	parsetest.Equal(t, "in projects", roots(env)[0].InProjects, []string{historyName, moved})
	parsetest.Equal(t, "its project", projectOf(filepath.Join(home, moved)), home)

	central := filepath.Join(home, "notes", "chats.md")
	parsetest.Equal(t, "claimed without the variable", claims(central), false)
	t.Setenv(historyVariable, central)
	env.Getenv = func(string) string { return central }
	parsetest.Equal(t, "one for all", []any{roots(env)[1].Dir, claims(central), projectOf(central)}, []any{central, true, ""})
}

func BenchmarkALongHistory(b *testing.B) {
	var text strings.Builder
	for i := range 1000 {
		fmt.Fprint(&text, "\n", launchPrefix, time.Unix(int64(1e9+60*i), 0).Format(time.DateTime), written("\n\n#### Go$\n\n"+strings.Repeat("a line of the reply\n", 200)+"\n"+count))
	}
	path := parsetest.Write(b, b.TempDir(), historyName, text.String())
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			listed(b, path)
		}
	})
	b.Run("read all", func(b *testing.B) {
		for _, keys := listed(b, path); b.Loop(); {
			for _, key := range keys {
				if _, err := parse.Read(Format, &parse.Source{Path: path, Key: key}); err != nil {
					b.Fatal(err)
				}
			}
		}
	})
}

// FuzzRead goes below parsetest.Fuzz, since a history may rightly be refused for holding several launches.
func FuzzRead(f *testing.F) {
	text, err := (&parse.Source{Path: fixture}).Text()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(text)
	f.Fuzz(func(t *testing.T, text string) {
		var joined strings.Builder
		for _, b := range splitBlocks(text, 1) {
			joined.WriteString(b.source)
		}
		parsetest.Equal(t, "the blocks", joined.String(), text)
		src := &parse.Source{Path: historyName, From: parsetest.Memory{historyName: text}}
		launches, _ := readLaunches(src)
		for _, l := range launches {
			src.Key = l.id
			if _, err := parse.Read(Format, src); err != nil {
				t.Fatal(err)
			}
		}
	})
}
