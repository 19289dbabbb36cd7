package markup

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"
)

// unhurried returns a Renderer whose output does not depend on the machine's load.
func unhurried() *Renderer {
	return &Renderer{highlighter: newHighlighter(time.Minute), budget: time.Hour}
}

func query(t testing.TB, fragment string) *goquery.Selection {
	t.Helper()
	doc, err := goquery.NewDocumentFromReader(strings.NewReader("<body>" + fragment))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Find("body")
}

func anchor(url, label string) string {
	return `<a href="` + url + `" rel="noreferrer">` + label + "</a>"
}

func TestMarkdownLeavesTextAlone(t *testing.T) {
	for _, text := range []string{
		"Vec<T> and Vec<std::string>", "<div>", "<system-reminder>\nhello\n</system-reminder>", "<!-- note -->",
		"<script>alert(1)</script>", "<javascript:alert(1)>", "<pkg@1.2.3>",
		"[1]: notes", "[ERROR]: timeout\n[ERROR]: again", "[a]: b \"title\"\nthen text",
		"__init__.py", `if __name__ == "__main__"`, "snake_case_name", "5~6 and 7~8", "~/a and ~/b", "~5~",
		"2*3*4", "2**10 and 3**4", "src/**/*.go and lib/**/*.js", "**/*.go and **/*.js", "a/* and b/*",
		"handlers[name](req)", `m[i][j](x "y")`, "[]()", "react@18.2.0 and git@github.com:a/b.git",
		"a &notanentity; b", `C:\Users\me`,
		`C:\Users\x\.config and \\host\share\_new\*.txt`, `\d+\.\d+ or \(a\|b\)\[0\]`, "make \\\nall", `a\\` + "\nb", "&amp; is &#38;",
		"a*b*c", "(a+b)*(c+d)*e", "(a)**(b) + (c)**(d)", "COUNT(*), SUM(*)", ".*foo.* and [a-z]*[0-9]*", `\d*\.\d*`, "*.test.* and *_test.*",
		"*test*.go", "*p = a*(b)", "*args or build-*", "**/node_modules/**", "**/a and b/**", "a/_x_/b and _y_.py", "__my-dir__", "a.__class__.__name__",
		"[a-z](x|y) and [0-9](\\.[0-9]+)", ">= 3.2", ">>> print(1)",
		"a_-_b and c_-_d", "main_-_no_overlap_(x)", "a_&_b or c_(d)", "x-_y and z_", "a_-__b and c__.",
	} {
		body := query(t, unhurried().Markdown(text))
		if got := body.Text(); got != text+"\n" || body.Find(":not(p, br)").Length() > 0 {
			html, _ := body.Html()
			t.Errorf("Markdown(%q) = %q", text, html)
		}
		if got := PlainText(text); got != text {
			t.Errorf("PlainText(%q) = %q", text, got)
		}
	}
}

func TestInlines(t *testing.T) {
	for _, c := range [][2]string{
		{"*a* _b_ **c** __d e__ ~~f~~ `<g>`", "<em>a</em> <em>b</em> <strong>c</strong> <strong>d e</strong> <del>f</del> <code>&lt;g&gt;</code>"},
		{"**src/**: **P**ortable 日本**語**です", "<strong>src/</strong>: <strong>P</strong>ortable 日本<strong>語</strong>です"},
		{"a\nb  \nc\n  d", "a<br>\nb<br>\nc<br>\n<span class=\"verbatim\">  </span>d"},
		{`(*a*), *"b"*. **/clear** ***e***`, `(<em>a</em>), <em>"b"</em>. <strong>/clear</strong> <em><strong>e</strong></em>`},
		{`[a](C:\x\.b) [c](https://e.test/\_?a&amp;b)`, `<span class="target" title="C:\x\.b">a</span> ` + anchor("https://e.test/_?a&amp;b", "c")},
		{"<a>\nb\n</a>", "&lt;a&gt;<br>\nb<br>\n&lt;/a&gt;"},
		{"a\x1b[1m\x00\x7f\u009b\xff", "a␛[1m␀␡\uFFFD\uFFFD"},
		{"[a](https://e.test/?x=1&y=\"2\")", anchor("https://e.test/?x=1&amp;y=%222%22", "a")},
		{`[a](HTTP://e.test 'say "b"')`, `<a href="HTTP://e.test" title="say &quot;b&quot;" rel="noreferrer">a</a>`},
		{"[a](http://e.test/é\xfd)", anchor("http://e.test/%C3%A9%EF%BF%BD", "a")},
		{"[a](mailto:a@e.test)", anchor("mailto:a@e.test", "a")},
		{"<a@e.test> <https://e.test>", anchor("mailto:a@e.test", "&lt;a@e.test&gt;") + " " + anchor("https://e.test", "https://e.test")},
		{"at http://localhost:3000/a.", "at " + anchor("http://localhost:3000/a", "http://localhost:3000/a") + "."},
		{"(www.example.org)", "(" + anchor("http://www.example.org", "www.example.org") + ")"},
		{"[a](src/a.go#L3)", `<span class="target" title="src/a.go#L3">a</span>`},
		{"[a](//e.test)", `<span class="target" title="//e.test">a</span>`},
		{"[a](java&#115;cript:x)", `<span class="target" title="java&amp;#115;cript:x">a</span>`},
		{"[](file:///a.go)", `<span class="target" title="file:///a.go">file:///a.go</span>`},
		{"![logo](https://e.test/a.png)", anchor("https://e.test/a.png", "Image: logo")},
		{"![](data:image/png;base64,AA)", `<span class="target" title="data:image/png;base64,AA">Image</span>`},
		{"[![ci](https://e.test/b)](https://e.test)", anchor("https://e.test", `<span class="target" title="https://e.test/b">Image: ci</span>`)},
		{"[1]: https://e.test\n[b][1]", anchor("https://e.test", "[1]") + ": " + anchor("https://e.test", "https://e.test") + "<br>\n" + anchor("https://e.test", "b")},
	} {
		if got, want := unhurried().Markdown(c[0]), "<p>"+c[1]+"</p>\n"; got != want {
			t.Errorf("Markdown(%q)\n got %q\nwant %q", c[0], got, want)
		}
	}
}

func TestBlocks(t *testing.T) {
	for _, c := range []struct{ markdown, selector, want string }{
		{"# a\n## b\n###### c", "h3, h4, h5", "a|b|c"},
		{"## a\n#### b\n## c", "h3", "a|c"},
		{"a\n===", "h3", "a"},
		{"- old\n+ new\n\ntext\n\n- a", "li", "- old|+ new|a"},
		{"> a", "blockquote > p", "a"},
		{"- a\n  - b", "ul ul li", "b"},
		{"3. a\n4. b\n9. c\n10. d", `ol[start="3"] > li[value="9"]`, "c"},
		{"1. a\n1. b", "li:not([value])", "a|b"},
		{"- [x] a\n- [ ] b", `li.task:has(input[checked][disabled][aria-label="Done"])`, " a"},
		{"- [x] a\n- [ ] b", `li.task:has(input[aria-label="Not done"]:not([checked]))`, " b"},
		{"- [x](https://e.test)", "li:not(.task) > a", "x"},
		{"a|b\n:-|-:\n1|2", `.table-scroll[tabindex] [align="right"]`, "b|2"},
		{"|a|b|\n|-|-|\n|1|2|3|4|\n|5|", "td", "1|2|3|4|5|"},
		{"|a|b|\n|-|-|\n|1|`x || y`|", "td code", "x || y"},
		{"|a|\n|-|\n|`x\\|y`|\n|z\\|", "td", "x|y|z|"},
		{"intro\n|a|\n|-|\n|1|2|", "p, td", "intro|1|2"},
		{"    <a>", "pre.code > code", "<a>"},
		{"```go\r\nfunc f()\r\n```", "pre.code .k, .code-caption", "func"},
		{"```text\na\n```", "pre.code, .code-caption", "a"},
		{"```go title=a.go\nvar a\n```", ".code-caption, .k", "go title=a.go|var"},
		{"```12:15:src/a.py\nimport a\n```", ".code-caption, .k", "12:15:src/a.py|import"},
		{"```\"><b>\nopen", ".code-caption, code", `"><b>|open`},
	} {
		html := unhurried().Markdown(c.markdown)
		texts := query(t, html).Find(c.selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
		if got := strings.Join(texts, "|"); got != c.want {
			t.Errorf("%s in %q = %q, want %q", c.selector, html, got, c.want)
		}
	}
}

func TestPrompt(t *testing.T) {
	for _, c := range []struct{ prompt, selector, want string }{
		{"rm *.o *.a\n- a\n+ b\n\n\n> SELECT *, a_b_ FROM t \\\n\t1. &amp; [a](b) **/x/**", ".typed *", ""},
		{"## Plan `a`\n#1 is **b**", "strong, .syntax", "## |Plan `a`\n|**|b|**"},
		{"use `a*b` now", "code", "`a*b`"},
		{"see (https://e.test/a_b?c=1).", `a[href="https://e.test/a_b?c=1"]`, "https://e.test/a_b?c=1"},
		{"a\n  ```go\n  var b\n  ```\nc", "pre, .k", "  ```go\n  var b\n  ```\n|var"},
		{"````\n```\nopen", "pre", "````\n```\nopen"},
		{"a\n\n| b | c |\n|---|---|\n\nd\n\n└─ e", ".aligned", "| b | c |\n|---|---|\n\n|└─ e"},
		{strings.Repeat("`a`\n", maxMarkdownLines+1), "code", ""},
	} {
		body := query(t, unhurried().Prompt(c.prompt))
		if got := body.Text(); got != c.prompt {
			t.Errorf("%.200q is shown as %.200q", c.prompt, got)
		}
		texts := body.Find(c.selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
		if got := strings.Join(texts, "|"); got != c.want {
			t.Errorf("%s in %.200q = %q, want %q", c.selector, c.prompt, got, c.want)
		}
	}
}

func TestPlainText(t *testing.T) {
	for _, c := range [][2]string{
		{"# Title\nSome **bold** `code`", "Title\n\nSome bold code"},
		{"- old\n+ new\n+ too", "- old\n+ new\n+ too"},
		{"if a:\n    b\n\n1) c", "if a:\n    b\n\n1) c"},
		{"```go\nfunc f() {\n\t*p = 1\n}\n```\nafter", "func f() {\n\t*p = 1\n}\n\nafter"},
		{"* a\n  1. b\n  1. c\n* [x] d\n* [ ] e", "- a\n  1. b\n  2. c\n- [x] d\n- [ ] e"},
		{"9. a\n\n   b\n10. c", "9. a\n\n   b\n\n10. c"},
		{"> a\n>\n> b", "> a\n>\n> b"},
		{"|a|b|\n|-|-|\n|1|**2**|", "a\tb\n1\t2"},
		{"[a](https://e.test) [b](b.go) [c.go](c.go) [](d.go) https://e.test", "a (https://e.test) b (b.go) c.go d.go https://e.test"},
		{"![a](a.png \"b\")", `Image: a (a.png "b")`},
		{"a\x1b[2J", "a␛[2J"},
	} {
		if got := PlainText(c[0]); got != c[1] {
			t.Errorf("PlainText(%q)\n got %q\nwant %q", c[0], got, c[1])
		}
	}
}

func TestCloser(t *testing.T) {
	for text, want := range map[string]string{
		"": "", "a": "", "```\na\n```": "", "<div>": "", "<!-- a -->": "", "    ```": "", "- ```\n  a": "", "> ```": "",
		"```go\na": "```", "a\n  ~~~~\n~~~": "~~~~", "````\n```\n```": "````", "- ```\n  a\n```": "```", "a\r```\rb": "```",
		"<!-- a": "-->", "<SCRIPT>": "</script>", "<pre>": "</pre>", "<?php": "?>", "<!DOCTYPE": ">", "<![CDATA[": "]]>",
	} {
		if got, ok := Closer(text); got != want || !ok {
			t.Errorf("Closer(%q) = %q, %v, want %q", text, got, ok, want)
		}
	}
	if _, ok := Closer(strings.Repeat("a", maxMarkdownBytes)); ok {
		t.Error("Closer vouches for text that it did not read")
	}
}

// costly holds Markdown that takes goldmark seconds, or gigabytes, without limits.
func costly() map[string]string {
	const n = 16_000
	repeat := strings.Repeat
	return map[string]string{
		"size":        repeat("*a* ", maxMarkdownBytes/4+1),
		"lines":       repeat("- ", 15) + repeat("\n", 40*n) + "a",
		"quotes":      repeat(">", 4*n) + "a",
		"lists":       repeat("- ", 2*n) + "a",
		"brackets":    repeat("[", 4*n) + "a",
		"links":       repeat("[a](", n),
		"heading":     "# " + repeat("[a](", n),
		"paragraphs":  repeat(repeat("[a](", 500)+"\n\n", 100),
		"emphasis":    repeat("*a_ ", n),
		"backticks":   repeat("`a`` ", n),
		"definitions": repeat("[a]: b\n", n),
		"expansion":   "[a]: http://" + repeat("b", 4*n) + "\n\n" + repeat("[c][a]\n\n", n/4),
		"padding":     repeat("|a", n/4) + "\n" + repeat("|-", n/4) + "\n" + repeat("b\n", n/4),
		"pipes":       "|a|\n|-|\n" + repeat("|`\\|`|\n", n),
	}
}

func TestCostlyMarkdownKeepsItsTextAndStaysSmall(t *testing.T) {
	for name, text := range costly() {
		html := unhurried().Markdown(text)
		shown, _ := fragmentText(html)
		for _, got := range []string{shown, PlainText(text)} {
			if !isSubsequence(letters(text), letters(got)) || len(got) > 2*len(text) {
				t.Errorf("%s: %d bytes came out as %d: %.80q", name, len(text), len(got), got)
			}
		}
		if tags := strings.Count(html, "<"); tags > 40_000 || len(html) > 6*len(text) {
			t.Errorf("%s: %d tags in %d bytes", name, tags, len(html))
		}
	}
}

func TestOnlyTheCostlyBlockIsPlain(t *testing.T) {
	pasted := strings.Repeat("[a](", 5000) + "\nb"
	body := query(t, unhurried().Markdown("**a**\n\n"+pasted+"\n\n**b**"))
	if body.Find("strong").Text() != "ab" || body.Find(".verbatim").Text() != pasted {
		t.Errorf("got %.200q", body.Text())
	}
}

func TestLongOrdinaryMarkdownIsFormatted(t *testing.T) {
	const rows = 2000
	text := "|a|b|\n|-|-|\n" + strings.Repeat("| `a_b` | **c** (d) |\n", rows) + "\n" + strings.Repeat("- `a_b`: **c** [d](e)\n", rows)
	body := query(t, unhurried().Markdown(text))
	if got := body.Find("strong").Length(); got != 2*rows || body.Find("tr").Length() != rows+1 {
		t.Errorf("%d of %d are bold", got, 2*rows)
	}
}

// page returns about 100 KB of replies, a third of it Go.
func page() (replies []string, size int64) {
	const prose = "The retry loop in `client.Do` gives up **too early**, because the deadline is shared by all attempts. " +
		"See [the guide](https://example.org/retry) for why each one (and the wait before it) needs its own.\n\n"
	for i := 0; size < 100<<10; i++ {
		code := fmt.Sprintf("// try%d makes one attempt.\nfunc try%[1]d(ctx context.Context, n int) error {\n"+
			"\tif err := call(ctx, n*250); err != nil {\n\t\treturn fmt.Errorf(\"attempt: %%w\", err)\n\t}\n\treturn nil\n}\n", i)
		reply := "## Findings\n\n" + strings.Repeat(prose, 4) + "- one *thing*\n- another\n\n|a|b|\n|-|-|\n|1|2|\n\n```go\n" + strings.Repeat(code, 3) + "```\n"
		replies, size = append(replies, reply), size+int64(len(reply))
	}
	return replies, size
}

func BenchmarkPage(b *testing.B) {
	replies, size := page()
	warm := unhurried()
	for _, reply := range replies {
		warm.Markdown(reply)
	}
	for name, renderer := range map[string]func() *Renderer{"cold": unhurried, "warm": func() *Renderer { return warm }} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(size)
			b.ReportAllocs()
			for b.Loop() {
				r, written := renderer(), 0
				for _, reply := range replies {
					written += len(r.Markdown(reply))
				}
				b.ReportMetric(float64(written)/1024, "KB-out")
			}
		})
	}
}

func BenchmarkCostlyMarkdown(b *testing.B) {
	for name, text := range costly() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				NewRenderer().Markdown(text)
			}
		})
	}
}
