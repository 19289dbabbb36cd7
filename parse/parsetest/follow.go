package parsetest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"turnlog/parse"
)

// Follower reads a changing transcript with a parse.Tail, and checks each result against a full reading.
type Follower struct {
	*parse.Tail
	// Resumed counts the readings that went on from the last, and Rereads the others by their cause.
	Resumed int
	Rereads map[string]int

	turns []parse.Turn // as the updates so far have left them
}

// NewFollower returns a Follower whose Tail keeps so many turns and no more, so that it releases all that it can.
func NewFollower(format *parse.Format, path string, turns int) *Follower {
	f := &Follower{Tail: parse.NewTail(format, path), Rereads: map[string]int{}}
	f.Window = parse.Window{Turns: turns}
	return f
}

// Check reads the transcript as it is now, in both ways.
func (f *Follower) Check() error {
	resumable := f.Resumable()
	update, err := f.Read(false, nil)
	src := &parse.Source{Path: f.Path}
	want, wantErr := parse.Read(f.Format, src)
	if err != nil || wantErr != nil {
		return difference("the error", fmt.Sprint(err), fmt.Sprint(wantErr))
	}
	if update.Reread != "" {
		f.Rereads[update.Reread]++
	} else if resumable {
		f.Resumed++
	}
	if n := update.UnchangedItems; n > 0 {
		if err := difference("the items said to be unchanged", update.Turns[0].Items[:n], f.turns[update.Unchanged].Items[:n]); err != nil {
			return err
		}
	}
	f.turns = f.turns[:update.Unchanged]
	for _, turn := range update.Turns {
		turn.Items = slices.Clone(turn.Items) // which the next reading overwrites
		f.turns = append(f.turns, turn)
	}
	for i := range min(len(f.turns), len(want.Turns)) {
		if err := difference(fmt.Sprint("turn ", want.Turns[i].ID), f.turns[i], want.Turns[i]); err != nil {
			return err
		}
	}
	got, wantTurns := *update.Session, len(want.Turns)
	got.Turns, want.Turns = nil, nil
	return cmp.Or(
		difference("the number of turns", len(f.turns), wantTurns),
		difference("the session", &got, want),
		difference("the sidecars", Paths(update.Sidecars), Paths(src.Sidecars())),
	)
}

// Paths returns those of the sidecars.
func Paths(sidecars []parse.Sidecar) (paths []string) {
	for _, sidecar := range sidecars {
		paths = append(paths, sidecar.Path)
	}
	return paths
}

func difference[T any](what string, got, want T) error {
	if reflect.DeepEqual(got, want) {
		return nil
	}
	gotText, _ := json.Marshal(got)
	wantText, _ := json.Marshal(want)
	same := 0
	for same < min(len(gotText), len(wantText)) && gotText[same] == wantText[same] {
		same++
	}
	same = max(0, same-300)
	return fmt.Errorf("%s, resumed and read in full:\n…%.700s\n…%.700s", what, gotText[same:], wantText[same:])
}

// Grow writes content to the transcript anew, in pieces that end at the cuts, and
// checks it after each. Between is called before each check, unless it is nil.
func (f *Follower) Grow(t testing.TB, content string, cuts []int, between func()) {
	t.Helper()
	file, err := os.OpenFile(f.Path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	written := 0
	for _, cut := range append(slices.Clip(cuts), len(content)) {
		if _, err := file.WriteString(content[written:cut]); err != nil {
			t.Fatal(err)
		}
		if written = cut; between != nil {
			between()
		}
		if err := f.Check(); err != nil {
			t.Fatalf("%s at byte %d, in line %d, with %d turns kept: %v", f.Path, cut, 1+strings.Count(content[:max(0, cut-1)], "\n"), f.Window.Turns, err)
		}
	}
}

// LineEnds returns a cut after each line.
func LineEnds(content string) (cuts []int) {
	end := 0
	for line := range strings.Lines(content) {
		end += len(line)
		cuts = append(cuts, end)
	}
	return cuts
}

// SomeCuts returns cuts at most ends of lines, and anywhere in some lines: in a
// rune, in a byte order mark, and before or inside a line break.
func SomeCuts(random *rand.Rand, content string) (cuts []int) {
	start := 0
	for line := range strings.Lines(content) {
		multibyte := strings.IndexFunc(line, func(r rune) bool { return r > '~' })
		for _, cut := range []int{random.IntN(len(line)), multibyte + 1, len(line) - 2, len(line) - 1} {
			if random.IntN(6) == 0 {
				cuts = append(cuts, start+max(0, cut))
			}
		}
		if start += len(line); random.IntN(4) > 0 {
			cuts = append(cuts, start)
		}
	}
	slices.Sort(cuts)
	return cuts
}

// Scramble returns a log in which some lines are lost, broken, repeated, moved or
// blank. That leads a reader into states for which nobody has written a fixture.
func Scramble(random *rand.Rand, content string) string {
	lines := slices.Collect(strings.Lines(content))
	for range 1 + random.IntN(6) {
		i, j := random.IntN(len(lines)), random.IntN(len(lines))
		switch line := lines[i]; random.IntN(6) {
		case 0:
			lines[i] = "\n"
		case 1:
			lines[i] = line[:random.IntN(len(line))] + "\n"
		case 2:
			lines[i] = "\x00\x00" + line
		case 3:
			lines[i], lines[j] = lines[j], line
		case 4:
			lines = append(lines, line)
		default:
			lines = slices.Insert(lines, j, slices.Clone(lines[i:min(len(lines), i+1+random.IntN(5))])...)
		}
	}
	return strings.Join(lines, "")
}

// checkResuming replays a test's own small file line by line, and leaves it as it was.
func checkResuming(t testing.TB, format *parse.Format, path string) {
	t.Helper()
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > 32<<10 || !strings.HasSuffix(path, ".jsonl") || !strings.HasPrefix(path, os.TempDir()) {
		return
	}
	content, err := os.ReadFile(path)
	if cuts := LineEnds(string(content)); err == nil && len(cuts) < 200 {
		NewFollower(format, path, 1).Grow(t, string(content), cuts, nil)
		err = os.Chtimes(path, info.ModTime(), info.ModTime())
	}
	if err != nil {
		t.Fatal(err)
	}
}
