package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
)

func wordy(d dice, id string, turns int) script {
	s := script{id: id, project: "shop"}
	for range turns {
		var output strings.Builder
		for range 300 {
			fmt.Fprintf(&output, "w%x ", d.IntN(50_000))
		}
		s.turns = append(s.turns, scriptTurn{day: 1, prompt: d.text().written, tool: "Read", output: output.String()})
	}
	return s
}

func TestTheIndexShrinksByTheNextStart(t *testing.T) {
	d, dir, indexDir := dice{rand.New(rand.NewPCG(3, 4))}, t.TempDir(), t.TempDir()
	l := open(t, indexDir, dir)
	for round := range 4 {
		for n := range 60 {
			if path := wordy(d, fmt.Sprint("s", n), 5).save(t, dir); round == 3 && n%2 == 0 {
				must(t, os.Remove(path))
			}
		}
		refresh(t, l)
	}
	must(t, l.Close())
	l, fresh := open(t, indexDir, dir), indexed(t, dir)
	refresh(t, l)
	queries := []string{"retry", "w1a", "w2b in:tool -w3c"}
	if shown(t, l, queries...) != shown(t, fresh, queries...) {
		t.Error("the compacted index differs from a fresh one")
	}
	if got, want := l.DiskBytes(), fresh.DiskBytes(); float64(got) > 1.3*float64(want) {
		t.Errorf("the index has %d bytes, and a fresh one %d", got, want)
	}
}

func TestALongTurnIsStoredInBlocks(t *testing.T) {
	dir := t.TempDir()
	path := says("s", "first").save(t, dir)
	reply := func(text string) string {
		return toJSON(map[string]any{"type": "assistant", "sessionId": "s", "message": map[string]any{"role": "assistant", "content": []any{map[string]any{"type": "text", "text": text}}}}) + "\n"
	}
	for n := range 40 {
		appendTo(t, path, reply(fmt.Sprintf("step%02d %s", n, strings.Repeat("filler ", 5000))))
	}
	l := indexed(t, dir)
	appendTo(t, path, reply("quince"))
	if report := refresh(t, l); report.MessagesIndexed == 0 || report.MessagesIndexed > 10 {
		t.Errorf("an append indexed %d of 42 messages", report.MessagesIndexed)
	}
	expectHits(t, l, "first step00 step39 quince", "s/1")
	if got, want := shown(t, l, "quince"), shown(t, indexed(t, dir), "quince"); got != want {
		t.Error("the index differs from a fresh one")
	}
}
