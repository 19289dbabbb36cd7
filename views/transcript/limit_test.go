package transcript

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestHead(t *testing.T) {
	for _, c := range []struct {
		text  string
		limit Limit
		want  string
	}{
		{"short", Limit{Bytes: 10, Lines: 4}, "short"},
		{"barely over", Limit{Bytes: 10, Lines: 4}, "barely over"},
		{"one two\nthree four", Limit{Bytes: 10, Lines: 4}, "one two\n"},
		{"a\nvery long second line", Limit{Bytes: 10, Lines: 4}, "a\nvery lon"},
		{"a\nb\nc\nd\ne\n", Limit{Bytes: 100, Lines: 2}, "a\nb\n"},
		{"日本語日本語", Limit{Bytes: 10, Lines: 4}, "日本語"},
		{"anything", Limit{}, ""},
	} {
		if got := Head(c.text, c.limit); got != c.want {
			t.Errorf("head(%q, %v) = %q, want %q", c.text, c.limit, got, c.want)
		}
	}
}

func TestEveryMatchIsShownOrCounted(t *testing.T) {
	const needle = "needle"
	rapid.Check(t, func(t *rapid.T) {
		pieces := []string{needle, "\n", "é", strings.Repeat("語", 70), strings.Repeat("line\n", 50)}
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		shown, budget := rapid.IntRange(0, len(text)).Draw(t, "shown"), rapid.IntRange(0, 2_000).Draw(t, "budget")
		var matches [][2]int
		beyond := 0
		for start := range len(text) {
			if strings.HasPrefix(text[start:], needle) {
				matches = append(matches, [2]int{start, start + len(needle)})
				if start+len(needle) > shown {
					beyond++
				}
			}
		}

		found, left := excerpts(text, shown, matches, budget)
		all := strings.Join(found, "\x00")
		if !utf8.ValidString(all) || strings.Count(all, needle)+left < beyond || len(all) > budget+500 {
			t.Fatalf("%d matches gave %q, and %d left", beyond, found, left)
		}
	})
}
