package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Shape describes a home with one session to look at, the subject, and short ones around it.
// All are Claude Code's. What is left at 0 is as small as it can be.
type Shape struct {
	Sessions, Projects int // the short sessions, and the projects that they are spread over
	Turns, SubAgents   int // of the subject, of ordinary length
	Calls              int // in its last turn
	LineBytes          int // of one line, which is in that turn's prompt, output, edit and reply
	Edits              int // of one file, ten to a turn
	Commits            int // each in a turn of its own, and of three new files
}

// Subject is the session that a Shape is about. It edits File, and its last turn makes Commit and has Word.
type Subject struct {
	Path, File string
}

const (
	Commit = "9f3c2ab"
	Word   = "zqsubject"
)

// WriteShape writes a Shape below home.
func WriteShape(home string, seed uint64, shape Shape) (Subject, error) {
	a, err := newAuthor(seed)
	if err != nil {
		return Subject{}, err
	}
	for i := 0; i < shape.Sessions && err == nil; i++ {
		w := a.newClaudeSession(fmt.Sprint("/home/dev/project", i%max(1, shape.Projects)), i)
		w.record("user", `"content":`+quote(a.prose(1)), "")
		w.step(a.step())
		w.createFile(fmt.Sprint(w.cwd, "/notes", i%50, ".md"), a.prose(1))
		w.reply(a.prose(1))
		err = w.save(w.claudePath(home))
	}
	w := a.newClaudeSession(filepath.Join(home, "shop"), shape.Sessions)
	subject := Subject{Path: w.claudePath(home), File: filepath.Join(w.cwd, "cart.go")}
	for i := 0; i < shape.SubAgents && err == nil; i++ {
		helper := a.newClaudeSession(w.cwd, shape.Sessions)
		helper.id, helper.isSubAgent = w.id, true
		helper.turn(a.turn())
		err = helper.save(filepath.Join(strings.TrimSuffix(subject.Path, ".jsonl"), "subagents", fmt.Sprintf("agent-a%06d.jsonl", i)))
	}
	for range shape.Turns {
		w.turn(a.turn())
	}
	lines := w.editRepeatedly(subject.File, shape.Edits)

	for i := range shape.Commits {
		w.record("user", `"content":`+quote(a.prose(1)), "")
		for file := range 3 {
			w.createFile(filepath.Join(w.cwd, fmt.Sprint("part", i), fmt.Sprint(file, ".md")), a.prose(1))
		}
		w.step(step{command: "go test ./...", output: "ok  \tshop\t0.1s"})
		w.step(step{command: "git commit -am Save", output: fmt.Sprintf("[main %07x] Save part %d", a.Uint32()>>4, i)})
	}

	line := a.longLine(shape.LineBytes)
	w.record("user", `"content":`+quote("Read this: "+line), "")
	for range shape.Calls {
		w.step(a.step())
	}
	w.step(step{command: "cat bundle.min.js", output: line})
	lines = w.insertLine(subject.File, lines, len(lines), line)
	w.step(step{command: "git commit -am Save", output: "[main " + Commit + "] Save"})
	w.reply(line + " " + Word)
	return subject, cmp.Or(err, w.save(subject.Path), writeFile(subject.File, []byte(strings.Join(lines, "\n")+"\n")))
}

// longLine returns code without its line breaks, of at least so many bytes.
func (a *author) longLine(size int) string {
	var line strings.Builder
	for line.Len() <= size {
		_, _, lines := a.code(5)
		line.WriteString(strings.Join(strings.Fields(strings.Join(lines, " ")), " ") + " ")
	}
	return strings.TrimSpace(line.String())
}

// newClaudeSession starts the nth session. They begin ten minutes apart.
func (a *author) newClaudeSession(cwd string, n int) *claudeWriter {
	return &claudeWriter{session: &session{author: a, id: a.uuid(), cwd: cwd, clock: firstDay.Add(time.Duration(n) * 10 * time.Minute)}, parent: "null"}
}

// editRepeatedly creates a file, inserts a line in it so many times, and returns its lines.
func (w *claudeWriter) editRepeatedly(path string, edits int) []string {
	_, _, lines := w.code(300)
	w.record("user", `"content":`+quote(w.prose(1)), "")
	w.createFile(path, strings.Join(lines, "\n")+"\n")
	for i := range edits {
		if i%10 == 0 {
			w.record("user", `"content":`+quote(w.prose(1)), "")
		}
		lines = w.insertLine(path, lines, 1+w.IntN(len(lines)), w.longLine(0))
	}
	return lines
}

// insertLine writes the edit that adds a line after so many, and returns the new lines.
func (w *claudeWriter) insertLine(path string, lines []string, after int, line string) []string {
	first, response := max(0, after-3), w.uuid()[:23]
	var hunk []string
	for _, context := range lines[first:min(after+3, len(lines))] {
		hunk = append(hunk, quote(" "+context))
	}
	hunk = slices.Insert(hunk, after-first, quote("+"+line))
	old := strings.Join(lines[first:after], "\n")
	w.block(response, `"type":"tool_use","id":"toolu_%s","name":"Edit","input":{"file_path":%s,"old_string":%s,"new_string":%s}`,
		response, quote(path), quote(old), quote(old+"\n"+line))
	w.record("user", fmt.Sprintf(`"content":[{"tool_use_id":"toolu_%s","type":"tool_result","content":"The file has been updated."}]`, response),
		fmt.Sprintf(`,"toolUseResult":{"structuredPatch":[{"oldStart":%d,"newStart":%[1]d,"lines":[%s]}]}`, first+1, strings.Join(hunk, ",")))
	return slices.Insert(slices.Clone(lines), after, line)
}
