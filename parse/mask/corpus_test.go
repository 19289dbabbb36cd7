package mask

import (
	encoding "encoding/base64"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"turnlog/parse"
)

// The files in testdata have one invented text on each line, under headings
// that start with "## ". What stands between « and » must be masked, and nothing
// else. ⏎ is a line break and ⇥ a tab. Keys are put together when the test runs,
// so that no scanner takes the files for a leak: ‹key32› is that many letters
// and digits, ‹hex32› and ‹caps32› likewise, ‹base64 TEXT› encodes, and ‹› is empty.

var generator = regexp.MustCompile(`‹(key|hex|caps|base64 |)([^›]*)›`)

func expand(line string) string {
	return strings.NewReplacer("⏎", "\n", "⇥", "\t").Replace(generator.ReplaceAllStringFunc(line, func(mark string) string {
		parts := generator.FindStringSubmatch(mark)
		if parts[1] == "base64 " {
			return encoding.StdEncoding.EncodeToString([]byte(parts[2]))
		}
		alphabet := map[string]string{"key": alphanumerics, "hex": digits + "abcdef", "caps": upperCase + digits}[parts[1]]
		size, _ := strconv.Atoi(parts[2])
		dice, key := rand.New(rand.NewPCG(uint64(size), uint64(len(line)))), make([]byte, size)
		for i := range key {
			key[i] = alphabet[dice.IntN(len(alphabet))]
		}
		return string(key)
	}))
}

func corpus(t testing.TB, name string) (texts []string) {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "## ") {
			texts = append(texts, expand(line))
		}
	}
	return texts
}

func eachLine(change func(number int, line string) string) func(string) string {
	return func(text string) string {
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = change(i+8, lines[i])
		}
		return strings.Join(lines, "\n")
	}
}

// arrivals are the ways in which a file's text gets into a transcript.
var arrivals = []struct {
	name   string
	change func(string) string
}{
	{"as it is", func(text string) string { return text }},
	{"among other lines", func(text string) string { return "First line.\n\n" + text + "\n\nLast line.\n" }},
	{"with CRLF", func(text string) string { return strings.ReplaceAll(text+"\n", "\n", "\r\n") }},
	{"from a Read tool", eachLine(func(n int, line string) string { return fmt.Sprintf("%6d→%s", n, line) })},
	{"from cat -n", eachLine(func(n int, line string) string { return fmt.Sprintf("%6d\t%s", n, line) })},
	{"added by a diff", eachLine(func(_ int, line string) string { return "+" + line })},
	{"removed by a diff", eachLine(func(_ int, line string) string { return "-" + line })},
	{"from grep", eachLine(func(n int, line string) string { return fmt.Sprintf("deploy/app.conf:%d:%s", n, line) })},
	{"in colour", eachLine(func(_ int, line string) string { return "\x1b[32m" + line + "\x1b[0m" })},
	{"in a call's arguments", asArguments},
}

func TestCorpus(t *testing.T) {
	for _, file := range []string{"secrets.txt", "readable.txt"} {
		t.Run(file, func(t *testing.T) {
			for _, marked := range corpus(t, file) {
				checkArrivals(t, marked)
			}
		})
	}
}

func checkArrivals(t *testing.T, marked string) {
	t.Helper()
	for _, arrival := range arrivals {
		text, want := expected(marked)
		if json.Valid([]byte(text)) && strings.Contains(want, ": "+Placeholder) {
			continue // a number, which becomes a string only where the text is JSON
		}
		text, want = arrival.change(text), arrival.change(want)
		got, count := Text(text)
		if got != want || (count > 0) != (text != want) {
			t.Errorf("%s: %q\n got %q", arrival.name, marked, got)
			return
		}
		if again, _ := Text(got); again != got {
			t.Errorf("%s, masked again: %q\n got %q", arrival.name, got, again)
			return
		}
	}
}

// Pieces of the corpus, cut anywhere and joined anyhow, reach the edges of every rule.
func TestAnyMixOfTheCorpus(t *testing.T) {
	texts := append(corpus(t, "secrets.txt"), corpus(t, "readable.txt")...)
	piece := rapid.Custom(func(t *rapid.T) string {
		text := unmark.Replace(texts[rapid.Uint64().Draw(t, "text")%uint64(len(texts))])
		from := rapid.IntRange(0, len(text)).Draw(t, "from")
		return text[from:len(text)-rapid.IntRange(0, len(text)-from).Draw(t, "cut")] + rapid.SampledFrom([]string{"", " ", "\n", ellipsis, `"`, `\`}).Draw(t, "joint")
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.ToValidUTF8(strings.Join(rapid.SliceOfN(piece, 1, 6).Draw(t, "pieces"), ""), "")
		if got, _ := Text(text); !utf8.ValidString(got) || strings.Count(got, "\n") != strings.Count(text, "\n") && !strings.Contains(text, `"`) {
			t.Fatalf("%q became %q", text, got)
		}
		if got, _ := Text(asArguments(text)); !json.Valid([]byte(got)) {
			t.Fatalf("%s became %s", asArguments(text), got)
		}
		maskWhole(&parse.Session{Turns: []parse.Turn{{Items: []parse.Item{call(text), call("gh auth token"), output(text)}}}})
	})
}

func TestGeneratedKeysAreRecognised(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{alphanumerics, alphanumerics + "+/", alphanumerics + "_-", digits + "abcdef", lowerCase + digits} {
		for _, place := range []string{"API_KEY=%s", "API_KEY_MAPS=%s", "  token: %s\n", `secret = "%s"`, "Authorization: Bearer %s"} {
			const keys = 400
			missed := 0
			for range keys {
				key := make([]byte, 20+dice.IntN(30))
				for i := range key {
					key[i] = alphabet[dice.IntN(len(alphabet))]
				}
				if got, _ := Text(fmt.Sprintf(place, key)); got != fmt.Sprintf(place, Placeholder) {
					missed++
					t.Log(got)
				}
			}
			if missed > 0 {
				t.Errorf("%d of %d keys are left in %q", missed, keys, place)
			}
		}
	}
}
