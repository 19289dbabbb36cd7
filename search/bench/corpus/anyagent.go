package corpus

import (
	"fmt"
	"os"
	"testing"
	"time"

	"turnlog/parse/agents/agentstest"
)

// ImportedRoot is the folder in a home where WriteAs puts the formats that have no place of their own.
const ImportedRoot = agentstest.ImportedRoot

// WriteAs writes one session in an agent's format: so many turns of one call, and a last one with a line of so many bytes.
func WriteAs(home string, seed uint64, agent string, turns, lineBytes int) (subject Subject, err error) {
	a, err := newAuthor(seed)
	if err != nil {
		return subject, err
	}
	c := agentstest.Conversation{ID: a.uuid()}
	add := func(prompt, output, reply string) {
		at := agentstest.Start.Add(time.Duration(len(c.Turns)) * time.Minute)
		c.Turns = append(c.Turns, agentstest.Turn{At: at, Prompt: prompt, Output: output, Reply: reply})
	}
	for range turns {
		add(a.prose(2), a.step().output+"\nok", a.prose(5))
	}
	line := a.longLine(lineBytes)
	add("Read this: "+line, line, line+" "+Word)

	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("writing %s's format: %v", agent, cause)
		}
	}()
	t := outsideTest{dir: home}
	subject.Path = agentstest.Named(t, agent).Write(t, home, c)
	return subject, os.Chtimes(subject.Path, agentstest.Start, agentstest.Start)
}

// outsideTest is what agentstest needs of a test. A failure panics.
type outsideTest struct {
	testing.TB
	dir string
}

func (outsideTest) Helper()           {}
func (outsideTest) Cleanup(func())    {} // the writers close their databases themselves
func (outsideTest) Fatal(args ...any) { panic(fmt.Sprint(args...)) }
func (outsideTest) Error(args ...any) { panic(fmt.Sprint(args...)) }
func (t outsideTest) TempDir() string { return t.dir }
