// Package markup turns transcript text into HTML fragments that are safe to
// put on a page. The text is written by strangers, so every tag and attribute
// comes from this package, and whatever cannot be formatted is shown as it is.
// The fragments' classes are styled in static/code.css.
package markup

import (
	"strings"
	"time"
)

// pageBudget is the time that a page may spend on highlighting code that is
// not in the cache. Once it is used up, further blocks are plain.
const pageBudget = 150 * time.Millisecond

// A Renderer serves one page, and holds its time budget for highlighting. It
// is not safe for concurrent use.
type Renderer struct {
	highlighter *highlighter
	budget      time.Duration
}

// NewRenderer returns a Renderer with a fresh budget.
func NewRenderer() *Renderer {
	return &Renderer{highlighter: sharedHighlighter, budget: pageBudget}
}

// Markdown renders a model's GitHub-flavoured Markdown, with highlighted fences.
// Line breaks, backslashes and entities stay as they were written.
func (r *Renderer) Markdown(text string) string {
	text = unixLines(text)
	if doc, ok := parseMarkdown(text); ok {
		w := htmlWriter{document: doc, renderer: r}
		w.Grow(len(text) + len(text)/2)
		if w.blocks(doc.root); !doc.isTooLong(w.Len()) {
			return w.String()
		}
	}
	return `<p class="verbatim">` + escape(text) + "</p>\n"
}

// Code renders a block of code. The language is a name such as "json" or "sh",
// or a file name. An empty or unknown one gives plain text.
func (r *Renderer) Code(text, language string) string {
	text = unixLines(text)
	return `<pre class="code"><code>` + r.highlight(text, language) + "</code></pre>"
}

// Verbatim renders text that was written rather than printed, such as a command.
// Unlike in Terminal, no control character can hide a part of it.
func Verbatim(text string) string { return preformatted(escape(unixLines(text))) }

func (r *Renderer) highlight(code, language string) string {
	lexer := findLexer(language)
	if lexer == nil {
		return escape(code)
	}
	return r.highlighter.highlight(code, lexer, &r.budget)
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }
