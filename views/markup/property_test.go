package markup

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// allowed maps each element that may appear to its attributes.
var allowed = map[string]string{
	"p": "class", "br": "", "hr": "", "h3": "", "h4": "", "h5": "", "h6": "", "blockquote": "",
	"ul": "class", "ol": "start", "li": "class value", "input": "type disabled checked aria-label",
	"div": "class tabindex role aria-label", "table": "", "thead": "", "tbody": "", "tr": "", "th": "align", "td": "align",
	"pre": "class", "code": "", "span": "class title", "em": "", "strong": "", "del": "", "a": "href title rel", "mark": "class",
}

var (
	safeHref  = regexp.MustCompile(`^(?i:https?://|mailto:)[!-~]+$`)
	safeClass = regexp.MustCompile(`^[a-z0-9 -]+$`)
)

// inspect fails unless a fragment is well formed and keeps to the allow-list.
// It returns the fragment's text, with that of its attributes apart.
func inspect(t *testing.T, input, fragment string) (text, attributes string) {
	t.Helper()
	fail := func(problem string) {
		t.Helper()
		t.Fatalf("%s\ninput: %q\nhtml:  %q", problem, input, fragment)
	}
	if strings.ContainsFunc(fragment, isCommand) || strings.ToValidUTF8(fragment, "") != fragment {
		fail("a control character or a broken one")
	}
	var open []string
	for tokens := html.NewTokenizer(strings.NewReader(fragment)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); token.Type {
		case html.TextToken:
			text += token.Data
		case html.StartTagToken:
			names, ok := allowed[token.Data]
			if !ok || token.Data == "a" && slices.Contains(open, "a") {
				fail("the element " + token.Data)
			}
			if token.Data == "mark" && len(open) > 0 && slices.Contains(strings.Fields("table thead tbody tr ul ol"), open[len(open)-1]) {
				fail("a mark where no text may stand")
			}
			for _, a := range token.Attr {
				if !slices.Contains(strings.Fields(names), a.Key) ||
					a.Key == "href" && !safeHref.MatchString(a.Val) || a.Key == "class" && !safeClass.MatchString(a.Val) {
					fail("the attribute " + a.Key)
				}
				attributes += a.Val
			}
			if token.Data != "br" && token.Data != "hr" && token.Data != "input" {
				open = append(open, token.Data)
			}
		case html.EndTagToken:
			if len(open) == 0 || open[len(open)-1] != token.Data {
				fail("a stray end of " + token.Data)
			}
			open = open[:len(open)-1]
		default:
			fail("the token " + token.String())
		}
	}
	if len(open) > 0 {
		fail("an unclosed " + open[0])
	}
	return text, attributes
}

func checkProperties(t *testing.T, r *Renderer, input string) {
	terminal := Terminal(input)
	for _, fragment := range []string{r.Markdown(input), r.Prompt(input), r.Code(input, "go"), r.Code("a", input), terminal, Verbatim(input), Diff(input)} {
		text, _ := inspect(t, input, fragment)
		marked, _ := Mark(fragment, func(text string) [][2]int {
			random := rand.New(rand.NewPCG(uint64(len(text)), 0))
			ranges := make([][2]int, 4)
			for i := range ranges {
				start := random.IntN(len(text) + 1)
				ranges[i] = [2]int{start, start + random.IntN(12)}
			}
			return ranges
		})
		if markedText, _ := inspect(t, input, marked); markedText != text {
			t.Fatalf("Mark turned %q into %q", fragment, marked)
		}
	}
	if _, ok := parseMarkdown(input); !ok && !tooLarge(input) {
		t.Fatalf("the parser failed on %q", input)
	}
	if shown, _ := inspect(t, input, terminal); strings.TrimLeft(shown, "\n") != strings.TrimLeft(StripANSI(input), "\n") {
		t.Fatalf("Terminal(%q) shows %q, and StripANSI %q", input, shown, StripANSI(input))
	}
	for _, fragment := range []string{r.Code(input, "go"), r.Prompt(input)} {
		if shown, _ := inspect(t, input, fragment); shown != strings.Map(Visible, unixLines(input)) {
			t.Fatalf("%q is shown as %q", input, fragment)
		}
	}
	if plain := PlainText(input); strings.ContainsFunc(plain, isCommand) {
		t.Fatalf("PlainText(%q) = %q", input, plain)
	}
	if closer, ok := Closer(input); ok {
		if again, _ := Closer(input + "\n" + closer); again != "" {
			t.Fatalf("%q does not close %q", closer, input)
		}
	}
}

var syntax = []string{
	"\n", "\n", "\n\n", "\r\n", "\r", " ", " ", "  ", "\t", "    ", "> ", "- ", "1. ", "7) ", "# ", "---", "===", "[ ] ", "[x] ",
	"*", "**", "_", "__", "~", "~~", "`", "```", "```go\n", "~~~", `\`, "[", "]", "](", "![", "(", ")", "[r]", "[r]: ", "<", ">", `"`, "'",
	"|", `\|`, "\n|-|-|\n", "\n-|:-:\n", "&", "&lt;", "&#0;", "&#x3c;", "&colon;", ":", "/", "@", "é", "語", "\xff", "\x00", "\b", "\u009b",
	"http://e.test", "https://", "www.e.test", "mailto:", "javascript:", "JaVaScRiPt&#58;", "data:text/html,", "//e.test", "a@e.test",
	"<script>", "</pre>", "<img src=x onerror=y>", "<!--", " onclick=", "\x1b", "\x1b[31m", "\x1b[", "\x1b]8;;", "\a", "\x1b[K",
}

func TestRandomTextIsSafeAndNoWordIsLost(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), unhurried()
	for range 4000 {
		var input string
		var words []string
		for range 1 + random.IntN(24) {
			if random.IntN(4) > 0 {
				input += syntax[random.IntN(len(syntax))]
				continue
			}
			word := "W" + string(rune('A'+len(words))) + "W"
			input, words = input+word, append(words, word)
		}
		checkProperties(t, r, input)
		text, attributes := inspect(t, input, r.Markdown(input))
		plain := PlainText(input)
		// A link's target and a table's cell have escapes of their own.
		if !strings.ContainsAny(input, "]|") && strings.Count(PlainText(input+"\n"), `\`) != strings.Count(input, `\`) {
			t.Fatalf("%q is copied as %q", input, plain)
		}
		for _, word := range words {
			if !strings.Contains(text+attributes, word) || !strings.Contains(plain, word) {
				t.Fatalf("%s of %q is missing in %q or %q", word, input, r.Markdown(input), plain)
			}
		}
	}
}

func FuzzFragments(f *testing.F) {
	f.Add(strings.Join(syntax, "a"))
	f.Add("# a\n- [x] *b* [c](http://d \"e\")\n\n|f|g|\n|-|-|\n|`h`|![i][j]|\n\n[j]: k\n> ```go\n> l")
	f.Add("\x1b[1;38;2;1;2;3ma\rb\x1b[2K\x1b]0;c\a")
	r := unhurried()
	f.Fuzz(func(t *testing.T, input string) { checkProperties(t, r, input) })
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return -1
		}
		return r
	}, text)
}

func isSubsequence(part, whole string) bool {
	for i := range len(whole) {
		if part != "" && part[0] == whole[i] {
			part = part[1:]
		}
	}
	return part == ""
}
