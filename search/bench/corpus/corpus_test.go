package corpus

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"turnlog/parse"
	"turnlog/parse/agents"
)

func written(t *testing.T, options Options) *Corpus {
	t.Helper()
	c, err := Write(t.Context(), t.TempDir(), options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestEachTranscriptReadsAsItWasMeant(t *testing.T) {
	seen := map[string]bool{}
	for _, tr := range written(t, Options{Seed: 1, Bytes: 12e6}).Transcripts {
		session, err := agents.ReadNamed(&parse.Source{Path: tr.Path})
		if err != nil {
			t.Fatal(err)
		}
		seen[session.Agent] = true
		last := session.Turns[len(session.Turns)-1].ID
		if session.Agent != tr.Agent || session.ID != tr.ID || last != tr.Turns || len(session.Errors)+len(session.Unknown) > 0 {
			t.Errorf("%+v was read as %s %s with %d turns, %v and %v", tr, session.Agent, session.ID, last, session.Errors, session.Unknown)
		}
		var found []Needle
		for _, turn := range session.Turns {
			for _, item := range turn.Items {
				if strings.Contains(item.Content+item.Command, tr.Needle.Word) {
					found = append(found, Needle{tr.Needle.Word, turn.ID, string(item.Type)})
				}
			}
		}
		if len(found) != 1 || found[0] != tr.Needle {
			t.Errorf("%s: found %v, want %v", tr.Agent, found, tr.Needle)
		}
	}
	if len(seen) != 3 {
		t.Errorf("the agents are %v", seen)
	}
}

func TestTheSeedDecidesTheBytes(t *testing.T) {
	giant := func(seed uint64) []byte {
		content, err := os.ReadFile(written(t, Options{Seed: seed, GiantBytes: 10e6}).Largest().Path)
		if err != nil || len(content) < 7e6 || len(content) > 13e6 {
			t.Fatalf("%d bytes, %v", len(content), err)
		}
		return content
	}
	if first := giant(1); !bytes.Equal(first, giant(1)) || bytes.Equal(first, giant(2)) {
		t.Error("equal seeds must give equal files, and others not")
	}
}
