package blame

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"turnlog/parse"
)

// Whatever the diffs are, a line's author is an edit that added such a line.
func TestAnAuthorWroteTheLine(t *testing.T) {
	words := []string{"", "}", "\t}", "if ready {", "\treturn nil", "alpha := first()", "\talpha := first()", "beta := second()", "gamma := third()"}
	someLines := rapid.SliceOfN(rapid.SampledFrom(words), 0, 14)
	rapid.Check(t, func(t *rapid.T) {
		edits := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Edit {
			var diff strings.Builder
			for _, line := range someLines.Draw(t, "diff") {
				diff.WriteString(rapid.SampledFrom([]string{"+", "+", "-", " ", "@@\n+"}).Draw(t, "sign") + line + "\n")
			}
			return Edit{Diff: diff.String(), Turn: rapid.IntRange(0, 1).Draw(t, "turn"), Overwrites: rapid.Bool().Draw(t, "blind"), Fragment: rapid.Bool().Draw(t, "fragment")}
		}), 0, 6).Draw(t, "edits")
		lines := someLines.Draw(t, "lines")
		authors, err := Authors(t.Context(), lines, edits)
		if err != nil {
			t.Fatal(err)
		}
		for i, author := range authors {
			if author != Nobody && !edits[author].Fragment && !strings.Contains(keyOf(edits[author].Diff), keyOf(lines[i])) {
				t.Fatalf("%q is not in edit %d", lines[i], author)
			}
		}
	})
}

// Each text is created and then re-indented. Twice the lines should take twice the time.
func BenchmarkAuthors(b *testing.B) {
	for name, line := range map[string]func(int) string{
		"distinct": func(i int) string { return fmt.Sprint("statement number ", i) },
		"same":     func(int) string { return "the same statement" },
		"cycles":   func(i int) string { return fmt.Sprint("statement number ", i/(maxEqualLines*50), "-", i%50) },
		"braces": func(i int) string {
			return []string{fmt.Sprint("statement number ", i/1000/maxEqualLines), "}"}[min(1, i%1000)]
		},
	} {
		for _, size := range []int{20_000, 40_000} {
			lines := make([]string, size)
			for i := range lines {
				lines[i] = line(i)
			}
			created := parse.NewFile("", strings.Join(lines, "\n")).Diff
			indented := "@@\n-" + strings.Join(lines, "\n-") + "\n+\t" + strings.Join(lines, "\n+\t") + "\n"
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					Authors(b.Context(), lines, []Edit{{Diff: created}, {Diff: indented, Turn: 1}})
				}
			})
		}
	}
}
