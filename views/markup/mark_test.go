package markup

import (
	"regexp"
	"strings"
	"testing"
)

func matching(pattern string) func(string) [][2]int {
	re := regexp.MustCompile(pattern)
	return func(text string) (ranges [][2]int) {
		for _, match := range re.FindAllStringIndex(text, -1) {
			ranges = append(ranges, [2]int(match))
		}
		return ranges
	}
}

func TestMark(t *testing.T) {
	const more = `<mark class="continued">`
	for _, c := range []struct {
		html, pattern, want string
		count               int
	}{
		{"<p>a b a</p>", "a", "<p><mark>a</mark> b <mark>a</mark></p>", 2},
		{`<a title="lt">&lt;</a>`, "lt|title", `<a title="lt">&lt;</a>`, 0},
		{"a Vec&lt;T&gt; &#34;b", `Vec<T> "`, "a <mark>Vec&lt;T&gt; &#34;</mark>b", 1},
		{"xa<em>b</em>cx", "abc", "x<mark>a</mark><em>" + more + "b</mark></em>" + more + "c</mark>x", 1},
		{"<p>a</p>\n<p>b</p>", `a\nb`, "<p><mark>a</mark></p>\n<p>" + more + "b</mark></p>", 1},
		{"<td>a</td><td>b</td>", "ab", "<td>a</td><td>b</td>", 0},
		{"<p>a</p>\n<p>b</p>", `\n`, "<p>a</p>\n<p>b</p>", 0},
		{"<p>再試行する</p>", "試行", "<p>再<mark>試行</mark>する</p>", 1},
	} {
		if got, count := Mark(c.html, matching(c.pattern)); got != c.want || count != c.count {
			t.Errorf("Mark(%q, %q) = %q, %d, want %q, %d", c.html, c.pattern, got, count, c.want, c.count)
		}
	}
}

func TestMarkShowsFindTheWholeText(t *testing.T) {
	html := unhurried().Markdown("# a\nb  \nc & d\n- e\n  - f\n\n|g|h|\n|-|-|\n\n```go\nif i {\n\n}\n```") + Diff("-j\n+k\n")
	Mark(html, func(text string) [][2]int {
		if want := "a\nb\nc & d\ne\nf\ng\nh\nif i {\n\n}\n-j\n+k\n"; text != want {
			t.Errorf("find sees %q, want %q", text, want)
		}
		return nil
	})
}

func TestMarkTidiesRanges(t *testing.T) {
	got, count := Mark("abcdé-f", func(string) [][2]int { return [][2]int{{7, 99}, {5, 6}, {1, 3}, {-4, 2}, {3, 3}, {4, 1}} })
	if want := "<mark>abc</mark>d<mark>é</mark>-<mark>f</mark>"; got != want || count != 3 {
		t.Errorf("got %q, %d, want %q, 3", got, count, want)
	}
}

func BenchmarkMark(b *testing.B) {
	replies, _ := page()
	html, find := unhurried().Markdown(strings.Join(replies, "\n")), matching("retry loop")
	b.SetBytes(int64(len(html)))
	for b.Loop() {
		Mark(html, find)
	}
}
