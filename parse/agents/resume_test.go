package agents_test

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/parse/agents/agentstest"
	"turnlog/parse/parsetest"
)

var (
	seeds = flag.Int("seeds", 12, "how many ways each transcript grows")
	home  = flag.String("transcripts", "../../testdata", "the folder whose transcripts grow, in a copy")
)

const someID = "11111111-1111-4111-8111-111111111111"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestAResumedReadingEqualsAFullOne lets every fixture grow by random cuts: as it
// is, as Windows saves it, scrambled, and with sidecars that come, go and change.
func TestAResumedReadingEqualsAFullOne(t *testing.T) {
	root := t.TempDir()
	must(t, os.CopyFS(root, os.DirFS(*home)))
	must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if format, unknown := agents.Detect(&parse.Source{Path: path}, ""); unknown == nil && agents.Claimed(path) && agents.DatabaseAt(path) == nil {
			content, err := os.ReadFile(path)
			must(t, err)
			growInManyWays(t, format, path, string(content))
		}
		return err
	}))
}

// isDump reports whether a fixture is the rows of a session in a database, which are always read whole.
var isDump = regexp.MustCompile(`^\{"\w+Table":`).MatchString

func growInManyWays(t *testing.T, format *parse.Format, path, content string) {
	defer func() { must(t, os.WriteFile(path, []byte(content), 0o600)) }() // it may be another's sidecar
	readWhole := isDump(content) || format.Name == "goose"                 // which wrote its files anew for each message
	for seed := range *seeds {
		if testing.Short() && seed == 5 { // by then each kind of growth has had a turn
			return
		}
		random, text := rand.New(rand.NewPCG(uint64(seed), 0)), content
		f := parsetest.NewFollower(format, path, 1+seed%3)
		var between func()
		switch {
		case seed == 0:
		case seed == 1:
			text = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
		case !strings.HasSuffix(path, ".jsonl"):
			return // a document is always read whole
		case seed%4 == 2:
			var restore func()
			between, restore = disturbSidecars(t, random, format, path, content)
			defer restore()
		default:
			text = parsetest.Scramble(random, text)
		}
		if f.Grow(t, text, parsetest.SomeCuts(random, text), between); seed < 2 && strings.HasSuffix(path, ".jsonl") && f.Resumed == 0 && !readWhole && *home == "../../testdata" {
			t.Errorf("%s was never resumed: %v", path, f.Rereads)
		}
	}
}

// disturbSidecars returns a function that now and then removes, spoils or puts back a sidecar.
func disturbSidecars(t *testing.T, random *rand.Rand, format *parse.Format, path, content string) (disturb, restore func()) {
	must(t, os.WriteFile(path, []byte(content), 0o600))
	src := &parse.Source{Path: path}
	_, err := parse.Read(format, src)
	must(t, err)
	var paths []string
	originals := map[string][]byte{}
	for _, sidecar := range src.Sidecars() {
		if original, err := os.ReadFile(sidecar.Path); err == nil {
			paths, originals[sidecar.Path] = append(paths, sidecar.Path), original
		}
	}
	disturb = func() {
		for _, path := range paths {
			switch random.IntN(12) {
			case 0:
				_ = os.Remove(path) // it may have gone already
			case 1: // at the same size, and perhaps with the same time
				must(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(originals[path]), "e", "u")), 0o600))
			case 2, 3:
				must(t, os.WriteFile(path, originals[path], 0o600))
			}
		}
	}
	return disturb, func() {
		for path, original := range originals {
			must(t, os.WriteFile(path, original, 0o600))
		}
	}
}

func conversation(turns, outputBytes int) agentstest.Conversation {
	c := agentstest.Conversation{ID: someID}
	for i := range turns {
		c.Turns = append(c.Turns, agentstest.Turn{
			At: agentstest.Start.Add(time.Duration(i) * time.Minute), Prompt: fmt.Sprint("Prüfe ", i), Reply: "Done",
			Output: fmt.Sprint(i, strings.Repeat("上", outputBytes/3)),
		})
	}
	return c
}

// eachLog runs a test for every format whose transcripts are logs.
func eachLog(t *testing.T, test func(t *testing.T, agent agentstest.Agent, format *parse.Format)) {
	for _, format := range agents.All {
		if agent := agentstest.Named(t, format.Name); strings.HasSuffix(agent.Path("", someID), ".jsonl") {
			t.Run(format.Name, func(t *testing.T) { test(t, agent, format) })
		}
	}
}

func TestAnOrdinaryConversationIsReadOnce(t *testing.T) {
	eachLog(t, func(t *testing.T, agent agentstest.Agent, format *parse.Format) {
		c := conversation(20, 30)
		path, content := agent.Write(t, t.TempDir(), c), string(agent.Render(t, c))
		f := parsetest.NewFollower(format, path, 2)
		f.Grow(t, content, parsetest.SomeCuts(rand.New(rand.NewPCG(1, 1)), content), nil)
		if f.Resumed < len(c.Turns) || len(f.Rereads) > 0 {
			t.Errorf("resumed %d times, and read again for %v", f.Resumed, f.Rereads)
		}
		if field := itemPointerIn(reflect.ValueOf(f.Tail).Elem().FieldByName("reader").Elem().Type(), map[reflect.Type]bool{}); field != "" {
			t.Errorf("the reader keeps %s, where it needs a parse.Ref", field)
		}
		growInManyWays(t, format, path, content)
	})
}

// itemPointerIn names a field by which a type can hold an item without its Builder knowing.
func itemPointerIn(t reflect.Type, seen map[reflect.Type]bool) string {
	if t == reflect.TypeFor[*parse.Item]() {
		return t.String()
	} else if seen[t] || t == reflect.TypeFor[parse.Builder]() {
		return ""
	}
	switch seen[t] = true; t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		return itemPointerIn(t.Elem(), seen)
	case reflect.Struct:
		for field := range t.Fields() {
			if found := itemPointerIn(field.Type, seen); found != "" {
				return field.Name + " " + found
			}
		}
	}
	return ""
}

func heapBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAFollowedLogDoesNotKeepItsText(t *testing.T) {
	const turns, outputBytes = 2000, 10_000
	eachLog(t, func(t *testing.T, agent agentstest.Agent, format *parse.Format) {
		tail := parse.NewTail(format, agent.Write(t, t.TempDir(), conversation(turns, outputBytes)))
		before := heapBytes()
		_, err := tail.Read(false, nil)
		must(t, err)
		if held := heapBytes() - before; !tail.Resumable() || held > turns*outputBytes/5 || held > 2*tail.Memory() {
			t.Errorf("it holds %d bytes, and says %d", held, tail.Memory())
		}
	})
}
