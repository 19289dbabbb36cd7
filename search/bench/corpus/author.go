package corpus

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"path"
	"strings"
)

type turn struct {
	prompt, reply string
	steps         []step
}

// step is one shell command, and perhaps the thought that led to it.
type step struct{ thought, command, output string }

// author makes up conversations.
type author struct {
	*rand.Rand
	sources []*source
}

func newAuthor(seed uint64) (*author, error) {
	sources, err := findSources()
	return &author{rand.New(rand.NewPCG(seed, 0)), sources}, err
}

func pick[T any](a *author, from []T) T { return from[a.IntN(len(from))] }

// skewed returns a log-normal count: most are small, and a few are very large.
func (a *author) skewed(mean, deviation float64, most int) int {
	return min(most, int(math.Exp(mean+deviation*a.NormFloat64())))
}

func (a *author) uuid() string {
	x, y := a.Uint64(), a.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-8%03x-%012x", x>>32, x>>16&0xffff, x&0xfff, y>>52, y&0xffff_ffff_ffff)
}

// opaque stands for the encrypted reasoning that makes up much of a real file.
func (a *author) opaque(size int) string {
	var noise []byte
	for len(noise) < size {
		noise = binary.LittleEndian.AppendUint64(noise, a.Uint64())
	}
	return base64.StdEncoding.EncodeToString(noise)
}

func (a *author) source() *source {
	for {
		s := pick(a, a.sources)
		if s.load(); len(s.lines) > 0 {
			return s
		}
	}
}

// prose returns up to so many paragraphs.
func (a *author) prose(most int) string {
	// Drawing a place, which a file may not have, gives each paragraph about the
	// same chance. Otherwise those of files with few would come over and over.
	const places = 64
	var paragraphs []string
	for want := 1 + a.IntN(most); len(paragraphs) < want; {
		if s := a.source(); a.IntN(places) < len(s.paragraphs) {
			paragraphs = append(paragraphs, pick(a, s.paragraphs))
		}
	}
	return strings.Join(paragraphs, "\n\n")
}

// code returns up to so many lines of a file, and the number of the first.
func (a *author) code(count int) (name string, first int, lines []string) {
	s := a.source()
	start := a.IntN(max(1, len(s.lines)-count))
	return s.name, start + 1, s.lines[start:min(start+count, len(s.lines))]
}

func (a *author) step() (s step) {
	if a.Float64() < 0.5 {
		s.thought = a.prose(2)
	}
	count := a.skewed(3.6, 1.1, 899) + 1
	name, first, lines := a.code(count)
	var output []string
	switch roll := a.Float64(); {
	case roll < 0.55:
		s.command, output = fmt.Sprintf("sed -n '%d,%dp' %s", first, first+count, name), lines
	case roll < 0.72:
		s.command = "rg -n . " + name
		for i, line := range lines {
			output = append(output, fmt.Sprintf("%s:%d:%s", name, first+i, line))
		}
	case roll < 0.86:
		s.command = fmt.Sprintf("cat > %s <<'EOF'\n%s\nEOF", name, strings.Join(lines, "\n"))
	default:
		s.command = "go test -v ./" + path.Dir(name)
		for range count/2 + 1 {
			output = append(output, fmt.Sprintf("--- PASS: Test%d (%.2fs) request %012x", a.IntN(400), 9*a.Float64(), a.Uint64()>>16))
		}
	}
	s.output = strings.Join(output, "\n")
	return s
}

func (a *author) turn() turn {
	t := turn{prompt: a.prose(2), reply: a.prose(5)}
	if a.Float64() < 0.4 {
		name, _, lines := a.code(4 + a.IntN(27))
		t.reply += fmt.Sprintf("\n\n## Changes in `%s`\n\n```go\n%s\n```\n\n- %s", name, strings.Join(lines, "\n"), a.prose(1))
	}
	for range a.skewed(1.7, 1, 150) {
		t.steps = append(t.steps, a.step())
	}
	return t
}

// plant adds a needle to one item of the turns.
func (a *author) plant(turns []turn) Needle {
	word := []byte("zq")
	for range 9 {
		word = append(word, pick(a, []byte("bcdfghjklmnprstvwx")))
	}
	type place struct {
		role string
		text *string
	}
	n := a.IntN(len(turns))
	places := []place{{"user", &turns[n].prompt}, {"assistant", &turns[n].reply}}
	if steps := turns[n].steps; len(steps) > 0 {
		last := &steps[len(steps)-1]
		places = append(places, place{"thought", &last.thought}, place{"tool_call", &last.command}, place{"tool_output", &last.output})
	}
	chosen := pick(a, places)
	*chosen.text += fmt.Sprintf("\n\nSee %s too.", word)
	return Needle{Word: string(word), Turn: n + 1, Role: chosen.role}
}

// quote writes a JSON string as the agents do, with < and > left as they are.
func quote(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // every string can be encoded
	return strings.TrimSuffix(quoted.String(), "\n")
}
