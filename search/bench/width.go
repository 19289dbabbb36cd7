package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"turnlog/parse/agents"
	"turnlog/search/bench/corpus"
	"turnlog/search/roots"
)

// direction is one way in which an input grows.
type direction struct {
	name, unit string
	usual      int
	operations []operation
	write      func(b *bench, size int) (corpus.Subject, error)
	starsAll   bool // every session, and every turn of the subject, gets a star and a note
}

func widthRows() (rows []row) {
	shaped := func(name, unit string, usual int, shape func(n int) corpus.Shape) direction {
		return direction{name: name, unit: unit, usual: usual, operations: allOperations, starsAll: name == "stars",
			write: func(b *bench, size int) (corpus.Subject, error) {
				return corpus.WriteShape(b.home, b.seed, shape(size))
			}}
	}
	directions := []direction{
		shaped("sessions", "sessions in 30 projects", 500, func(n int) corpus.Shape { return corpus.Shape{Sessions: n, Projects: 30} }),
		shaped("projects", "projects", 100, func(n int) corpus.Shape { return corpus.Shape{Sessions: n, Projects: n} }),
		shaped("turns", "turns in a session", 50, func(n int) corpus.Shape { return corpus.Shape{Turns: n} }),
		shaped("calls", "calls in a turn", 150, func(n int) corpus.Shape { return corpus.Shape{Calls: n} }),
		shaped("line", "bytes in a line", 100_000, func(n int) corpus.Shape { return corpus.Shape{LineBytes: n} }),
		shaped("edits", "edits of a file", 100, func(n int) corpus.Shape { return corpus.Shape{Edits: n} }),
		shaped("commits", "commits of three files in a session", 30, func(n int) corpus.Shape { return corpus.Shape{Commits: n} }),
		shaped("subagents", "sub-agents of a session", 20, func(n int) corpus.Shape { return corpus.Shape{SubAgents: n} }),
		shaped("stars", "sessions with a star, a note and a copy, and as many such turns of one", 50, func(n int) corpus.Shape { return corpus.Shape{Sessions: n, Commits: n} }),
	}
	for _, format := range agents.All {
		directions = append(directions, direction{
			name: "agent_" + format.Name, unit: "turns of one call, then a line of as many kB", usual: 100, operations: readerOperations,
			write: func(b *bench, size int) (corpus.Subject, error) {
				return corpus.WriteAs(b.home, b.seed, format.Name, size, 1000*size)
			},
		})
	}
	for _, d := range directions {
		rows = append(rows, row{"width_" + d.name, d.measure})
	}
	return rows
}

// timing is what one operation took at one size.
type timing struct {
	name         string
	first, again time.Duration
}

func (t timing) String() string {
	if t.first < 2*t.again || t.first < 10*time.Millisecond {
		return fmt.Sprint(t.again.Milliseconds())
	}
	return fmt.Sprint(t.first.Milliseconds(), "/", t.again.Milliseconds())
}

const (
	tolerableWait = 100 * time.Millisecond
	// Ten times the input may take up to tolerableGrowth times as long, which leaves room for noise.
	tolerableGrowth = 15
	// agentPause comes before a call of MCP with no server, which otherwise waits to let others have the index.
	agentPause = 50 * time.Millisecond
	firstIndex = "indexing from nothing" // which shows its progress, and so may take long
)

func (d direction) measure(b *bench, name string) error {
	sizes := []int{d.usual / 10, d.usual, d.usual * 10}
	var columns [][]timing
	for _, size := range sizes {
		timings, err := d.timeAt(b, size)
		if err = cmp.Or(err, os.RemoveAll(b.home), os.RemoveAll(b.data)); err != nil {
			return fmt.Errorf("at %d: %w", size, err)
		}
		columns = append(columns, timings)
	}
	fmt.Printf("# %s: %s. Milliseconds, as first/again where those differ\n%-68s %10d %10d %10d\n", name, d.unit, "#", sizes[0], sizes[1], sizes[2])
	for i, usual := range columns[1] {
		large, flags := columns[2][i], ""
		if usual.first > tolerableWait && usual.name != firstIndex {
			flags += " SLOW"
		}
		if grows := func(from, to time.Duration) bool { return to > tolerableGrowth*from && to > tolerableWait/2 }; grows(usual.first, large.first) || grows(usual.again, large.again) {
			flags += " GROWS"
		}
		fmt.Printf("%-68s %10v %10v %10v%s\n", usual.name, columns[0][i], usual, large, flags)
	}
	return nil
}

// timeAt times every operation with a server, and then those that need none without.
func (d direction) timeAt(b *bench, size int) ([]timing, error) {
	subject, err := d.write(b, size)
	if err != nil {
		return nil, err
	}
	if err := addImportedRoot(b); err != nil {
		return nil, err
	}
	v, start := &visitor{bench: b}, time.Now()
	if err := v.run([]string{"index"}); err != nil {
		return nil, err
	}
	timings := []timing{{firstIndex, time.Since(start), time.Since(start)}}
	if v.server, err = b.start(); err != nil {
		return nil, err
	}
	if err = v.lookAt(subject, d.starsAll); err == nil {
		timings, err = v.timeEach(timings, d.operations, "")
	}
	v.server.stop()
	if v.server = nil; err != nil {
		return nil, err
	}
	return v.timeEach(timings, slices.DeleteFunc(slices.Clone(d.operations), operation.needsServer), ", no server")
}

// addImportedRoot names the folder of the formats that have no place of their own, if there is one.
func addImportedRoot(b *bench) error {
	imported, _ := filepath.Glob(filepath.Join(b.home, corpus.ImportedRoot))
	text, err := json.Marshal(roots.Settings{Version: 1, Roots: imported})
	return cmp.Or(err, os.MkdirAll(b.data, 0o700), os.WriteFile(filepath.Join(b.data, "settings.json"), text, 0o600))
}

// lookAt sets the operations' variables.
func (v *visitor) lookAt(subject corpus.Subject, starsAll bool) error {
	var found struct {
		Results []struct {
			hit
			Path string
		}
	}
	_, err := v.server.reaches("complete")
	if err = cmp.Or(err, v.server.getJSON("/api/search?q="+corpus.Word, &found)); err != nil || len(found.Results) != 1 {
		return cmp.Or(err, errors.New("a search does not find the session"))
	}
	text, _ := os.ReadFile(subject.File) // not every subject edits one
	blame, err := json.Marshal(map[string]string{"path": subject.File, "text": string(text)})
	last := found.Results[0]
	v.values = map[string]string{
		"ID": last.Session, "FILEID": last.Path, "LAST": fmt.Sprint(last.Turn), "PATH": subject.Path, "FILE": subject.File,
		"BLAME": string(blame), "WORD": corpus.Word, "COMMIT": corpus.Commit,
	}
	if starsAll && err == nil {
		err = v.starAll(last.hit)
	}
	return err
}

func (v *visitor) starAll(last hit) error {
	var turns []string
	for turn := range last.Turn {
		turns = append(turns, fmt.Sprint("session=", last.Session, "&turn=", turn+1))
	}
	transcripts, err := filepath.Glob(filepath.Join(v.home, ".claude", "projects", "*", "*.jsonl"))
	for _, path := range transcripts {
		turns = append(turns, "turn=1&session="+strings.TrimSuffix(filepath.Base(path), ".jsonl"))
	}
	for _, turn := range turns {
		if err == nil {
			err = cmp.Or(v.do(operation("POST /api/star?"+turn)), v.do(operation("POST /api/note?text=Remember&"+turn)))
		}
	}
	return err
}

// timeEach adds the timing of each operation. Again is the best of up to three repeats, and of fewer if they take long.
func (v *visitor) timeEach(timings []timing, operations []operation, suffix string) ([]timing, error) {
	if err := v.startAgent(); err != nil {
		return nil, err
	}
	defer v.agent.Close()
	for _, op := range operations {
		var times []time.Duration
		for began := time.Now(); len(times) < 2 || len(times) < 4 && time.Since(began) < tolerableWait; {
			if v.server == nil && strings.HasPrefix(string(op), "mcp ") {
				time.Sleep(agentPause)
			}
			start := time.Now()
			if err := v.do(op); err != nil {
				return nil, fmt.Errorf("%s: %w", op, err)
			}
			times = append(times, time.Since(start))
		}
		timings = append(timings, timing{string(op) + suffix, times[0], slices.Min(times[1:])})
	}
	return timings, nil
}
