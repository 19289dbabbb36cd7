package markup

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/alecthomas/chroma/v2"
)

func TestCode(t *testing.T) {
	for _, c := range []struct{ code, language, want string }{
		{"return a < 1 // b", "go", `<span class="k">return</span> a &lt; <span class="n">1</span> <span class="c">// b</span>`},
		{`{"a": "b\n"}`, "json", `{<span class="f">"a"</span>: <span class="s">"b\n"</span>}`},
		{"\n<a>\r\n\x1b\r", "", "\n&lt;a&gt;\n␛␍"},
		{"return", "no-such-language", "return"},
		{"return \xff", "go", "return \uFFFD"},
		{"", "go", ""},
	} {
		if got, want := unhurried().Code(c.code, c.language), `<pre class="code"><code>`+c.want+"</code></pre>"; got != want {
			t.Errorf("Code(%q, %q)\n got %q\nwant %q", c.code, c.language, got, want)
		}
	}
}

func TestFindLexer(t *testing.T) {
	for language, want := range map[string]string{
		"go": "Go", "Go": "Go", "sh": "Bash", "c++": "C++", "yml": "YAML", "jsonc": "JSON", "typescriptreact": "TypeScript",
		"src/a.test.ts": "TypeScript", `C:\src\A.PY`: "Python", "a.c": "C", "a.h": "C", "a.rs": "Rust", "a.md": "markdown",
		"a/Makefile": "Makefile", "Dockerfile": "Docker", "CMakeLists.txt": "CMake",
		"": "", "text": "", "notes.txt": "", "a.unknown": "", "[": "", "/": "",
	} {
		got := ""
		if lexer := findLexer(language); lexer != nil {
			got = lexer.Config().Name
		}
		if got != want {
			t.Errorf("findLexer(%q) = %q, want %q", language, got, want)
		}
	}
}

func TestLongCodeIsHighlightedAtItsStart(t *testing.T) {
	line := "// " + strings.Repeat("a", 1020) + "\n"
	code := strings.Repeat(line, 100)
	body := query(t, unhurried().Code(code, "go"))
	if got := body.Find(".c").Length(); body.Text() != code || got != maxHighlightBytes/len(line) {
		t.Errorf("%d lines are highlighted, and %d of %d bytes shown", got, len(body.Text()), len(code))
	}
}

// fakeLexer makes its tokens with a function, which gets the token's number.
type fakeLexer struct {
	chroma.Lexer
	token func(n int) chroma.Token
}

func (fakeLexer) Config() *chroma.Config { return &chroma.Config{Name: "fake"} }

func (l fakeLexer) Tokenise(*chroma.TokeniseOptions, string) (chroma.Iterator, error) {
	n := 0
	return func() chroma.Token { n++; return l.token(n) }, nil
}

func keyword(text string) chroma.Token { return chroma.Token{Type: chroma.Keyword, Value: text} }

func TestFaultyLexersLoseNoText(t *testing.T) {
	for name, second := range map[string]func() chroma.Token{
		"panics":  func() chroma.Token { panic("unknown state") },
		"stops":   func() chroma.Token { return chroma.EOF },
		"invents": func() chroma.Token { return keyword("x") },
		"idles":   func() chroma.Token { return keyword("") },
	} {
		lexer := fakeLexer{token: func(n int) chroma.Token {
			if n == 1 {
				return keyword("a")
			}
			return second()
		}}
		if got := tokenise("a<b", lexer, time.Hour).html; got != `<span class="k">a</span>&lt;b` {
			t.Errorf("a lexer that %s gives %q", name, got)
		}
	}
}

func TestDeadlineAndBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pause := blockDeadline * 6 / 10
		lexer := fakeLexer{token: func(int) chroma.Token { time.Sleep(pause); return keyword("a") }}
		h, budget := newHighlighter(blockDeadline), pageBudget
		check := func(why, code, want string) {
			t.Helper()
			if got := h.highlight(code, lexer, &budget); got != want {
				t.Errorf("%s: got %q, want %q", why, got, want)
			}
		}
		check("cut at the deadline", "aaaa", `<span class="k">aa</span>aa`)
		check("within the budget", "a", `<span class="k">a</span>`)
		check("past the budget", "aa", "aa")
		check("cached blocks are free", "aaaa", `<span class="k">aa</span>aa`)

		time.Sleep(retryAfter)
		pause, budget = 0, pageBudget
		check("a cut block gets another try", "aaaa", `<span class="k">aaaa</span>`)
	})
}

func TestStuckLexerIsLeftAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		lexer := fakeLexer{token: func(int) chroma.Token { <-release; return keyword("a") }}
		h, budget := newHighlighter(blockDeadline), time.Hour
		got := h.highlight("<a>", lexer, &budget) + h.highlight("a", lexer, &budget)
		if spent := time.Hour - budget; got != "&lt;a&gt;a" || spent != 2*blockDeadline {
			t.Errorf("got %q after %v", got, spent)
		}
		close(release)
		synctest.Wait()
		if got := h.highlight("a", lexer, &budget); got != `<span class="k">a</span>` {
			t.Errorf("once it is free, got %q", got)
		}
	})
}

func TestCacheIsBoundedAndKeepsWhatIsUsed(t *testing.T) {
	cache := blockCache{generationBytes: 10_000}
	key := func(i int) blockKey { return blockKey{language: fmt.Sprint(i)} }
	for i := range 100 {
		cache.put(key(i), cachedBlock{html: strings.Repeat("a", 1000)})
		if _, ok := cache.get(key(0)); !ok {
			t.Fatalf("the block in use is gone after %d others", i)
		}
	}
	if _, ok := cache.get(key(1)); ok || len(cache.newer)+len(cache.older) > 20 {
		t.Errorf("the cache holds %d blocks", len(cache.newer)+len(cache.older))
	}
}

func TestPagesRenderConcurrently(t *testing.T) {
	shared := newHighlighter(time.Minute)
	var pages sync.WaitGroup
	for range 8 {
		pages.Go(func() {
			r := &Renderer{highlighter: shared, budget: time.Hour}
			for i := range 20 {
				want := fmt.Sprintf(`<pre class="code"><code><span class="n">%d</span></code></pre>`+"\n", i)
				if got := r.Markdown(fmt.Sprintf("```go\n%d\n```", i)); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			}
		})
	}
	pages.Wait()
}

func BenchmarkSlowCode(b *testing.B) {
	for language, code := range map[string]string{
		"java": strings.Repeat("word ", 1600),
		"json": "[" + strings.Repeat(`{"a":1},`, 1<<17) + "]",
	} {
		b.Run(language, func(b *testing.B) {
			for b.Loop() {
				(&Renderer{highlighter: newHighlighter(blockDeadline), budget: pageBudget}).Code(code, language)
			}
		})
	}
}
