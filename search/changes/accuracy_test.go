package changes_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"turnlog/search/changes"
	. "turnlog/search/changes/changestest"
)

// project is a history of some programs, made by three agents and a person.
type project struct {
	*rand.Rand
	programs []*program
	minute   int
}

const projectDir = "/home/dev/shop"

func newProject(t testing.TB, home string, seed uint64, files, sessions int) *project {
	p := &project{Rand: rand.New(rand.NewPCG(seed, 0))}
	first := Turn{Prompt: "start"}
	for i := range files {
		file := &program{Rand: p.Rand, path: fmt.Sprintf("%s/src/part%d.go", projectDir, i)}
		author := []string{"", first.Prompt}[i%2] // half of them began by hand
		for range 5 {
			file.lines = append(file.lines, file.function(author)...)
		}
		if p.programs = append(p.programs, file); author != "" {
			first.Edits = append(first.Edits, Edit{Path: file.path, After: file.text("\t", "\n")})
		}
	}
	Save(t, home, Claude, Session{ID: "first", Cwd: projectDir, Turns: []Turn{first}})
	for n := range sessions {
		s := Session{ID: fmt.Sprint("session-", n), Cwd: projectDir}
		for range 1 + p.IntN(4) {
			s.Turns = append(s.Turns, p.turn(n%3 == 1))
			if p.IntN(3) > 0 {
				pick(p.Rand, p.programs).change("")
			}
		}
		Save(t, home, []Format{Claude, Codex, VSCode}[n%3], s)
	}
	return p
}

func (p *project) turn(canRename bool) Turn {
	p.minute++
	turn := Turn{Minute: p.minute, Prompt: fmt.Sprint("task ", p.minute)}
	for range 1 + p.IntN(3) {
		file := pick(p.Rand, p.programs)
		before := file.text("\t", "\n")
		record := func(e Edit) {
			e.Path, e.Before, e.After = file.path, before, file.text("\t", "\n")
			if before = e.After; e.Before != e.After || e.MoveTo != "" {
				turn.Edits = append(turn.Edits, e)
			}
		}
		switch kind := p.IntN(20); {
		case kind < 2: // it fails, and half the time the person types it in
			unchanged := slices.Clone(file.lines)
			file.addStatements("")
			if record(Edit{Failed: true}); kind == 0 {
				file.lines = unchanged
			}
		case kind == 2:
			file.moveFunction(func() { record(Edit{}) })
			record(Edit{})
		case kind == 3 && !canRename:
			for range 3 {
				file.change(turn.Prompt)
			}
			record(Edit{Whole: true})
		case kind == 4 && canRename && p.IntN(3) == 0:
			to := fmt.Sprintf("%s/lib/moved%d_%d.go", projectDir, p.minute, len(turn.Edits))
			record(Edit{MoveTo: to})
			file.path = to
		default:
			file.change(turn.Prompt)
			record(Edit{Terse: p.IntN(4) == 0})
		}
	}
	return turn
}

// The files are blamed as they would be in a clone on Windows, indented with spaces.
// Every line counts, blank and trivial ones too.
func TestAccuracy(t *testing.T) {
	var byAgents, right, attributed, wrong int
	for seed := range uint64(20) {
		home := t.TempDir()
		p := newProject(t, home, seed, 8, 60)
		log := readLog(t, Index(t, home))
		for _, file := range p.programs {
			tree := changes.Tree{Path: `D:\work\clone` + file.path[len(projectDir):], Root: `D:\work\clone`}
			for i, line := range blameFile(t, log, tree, file.text("    ", "\r\n")).Lines {
				author := file.lines[i].author
				byAgents += min(1, len(author))
				switch {
				case line.By == nil:
				case line.By.Prompt == author:
					attributed, right = attributed+1, right+1
				default:
					attributed, wrong = attributed+1, wrong+1
				}
			}
		}
	}
	found, mistaken := 100*float64(right)/float64(byAgents), 100*float64(wrong)/float64(attributed)
	t.Logf("of %d lines by agents, %.1f%% got their author; of %d answers, %.2f%% were wrong", byAgents, found, attributed, mistaken)
	if found < 95 || mistaken >= 1 {
		t.Error("at least 95% must get their author, and under 1% of answers be wrong")
	}
}
