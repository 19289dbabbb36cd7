package markup

import (
	"crypto/sha256"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
)

const (
	maxHighlightBytes = 64 << 10 // of one block; the rest is plain
	blockDeadline     = 100 * time.Millisecond
	maxEmptyTokens    = 100 // in a row; some lexers would go on for ever
	// A block that timed out is tried again after this long, since the machine may only have been busy.
	retryAfter = time.Minute
)

var sharedHighlighter = newHighlighter(blockDeadline)

// highlighter runs lexers with a deadline, and caches the results.
type highlighter struct {
	deadline time.Duration
	cache    blockCache
	// stuck holds the names of the lexers that are still busy with a block that
	// was given up on. They get no more work until they are done.
	stuck sync.Map
}

func newHighlighter(deadline time.Duration) *highlighter {
	return &highlighter{deadline: deadline, cache: blockCache{generationBytes: 2 << 20}}
}

// highlight returns code as HTML, and takes the time that it needs from budget.
func (h *highlighter) highlight(code string, lexer chroma.Lexer, budget *time.Duration) string {
	head := code
	if len(code) > maxHighlightBytes {
		head = code[:strings.LastIndexByte(code[:maxHighlightBytes], '\n')+1]
	}
	if head == "" || !utf8.ValidString(head) {
		return escape(code)
	}
	key := blockKey{lexer.Config().Name, sha256.Sum256([]byte(head))}
	html, cached := h.cache.get(key)
	if !cached {
		if _, stuck := h.stuck.Load(key.language); stuck || *budget <= 0 {
			return escape(code)
		}
		start := time.Now()
		block := h.run(head, lexer)
		*budget -= time.Since(start)
		h.cache.put(key, block)
		html = block.html
	}
	return html + escape(code[len(head):])
}

// run waits for a lexer no longer than twice the deadline. The deadline itself
// is seen only between tokens, and a single token can take seconds.
func (h *highlighter) run(code string, lexer chroma.Lexer) cachedBlock {
	done := make(chan cachedBlock, 1)
	go func() { done <- tokenise(code, lexer, h.deadline) }()
	select {
	case block := <-done:
		return block
	case <-time.After(2 * h.deadline):
	}
	name := lexer.Config().Name
	h.stuck.Store(name, true)
	go func() {
		<-done
		h.stuck.Delete(name)
	}()
	return cachedBlock{escape(code), time.Now().Add(retryAfter)}
}

// tokenise highlights as much as it can in time, and leaves the rest plain.
func tokenise(code string, lexer chroma.Lexer, limit time.Duration) (block cachedBlock) {
	var out spanWriter
	rest := code
	defer func() {
		_ = recover() // lexers panic on their own faulty rules
		out.write("", rest)
		block.html = strings.Clone(out.finish()) // without the builder's spare room
	}()
	start := time.Now()
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code+"\n")
	if err != nil {
		return block
	}
	emptyTokens := 0
	for token := next(); token != chroma.EOF && rest != ""; token = next() {
		// Only the source is ever written, whatever a lexer adds or leaves out.
		text := token.Value[:min(len(token.Value), len(rest))]
		if emptyTokens++; text != "" {
			emptyTokens = 0
		}
		if !strings.HasPrefix(rest, text) || emptyTokens > maxEmptyTokens {
			break
		}
		out.write(tokenClass(token.Type), text)
		rest = rest[len(text):]
		if time.Since(start) > limit {
			block.expires = time.Now().Add(retryAfter)
			break
		}
	}
	return block
}

// tokenClass boils chroma's token types down to a few colours. Names,
// operators and punctuation have none, which keeps the markup small.
func tokenClass(t chroma.TokenType) string {
	switch t {
	case chroma.KeywordType, chroma.NameClass, chroma.NameException, chroma.NameBuiltin, chroma.NameBuiltinPseudo:
		return "y"
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameDecorator, chroma.NameTag,
		chroma.GenericHeading, chroma.GenericSubheading:
		return "f"
	case chroma.KeywordConstant, chroma.NameConstant, chroma.NameAttribute, chroma.NameVariable:
		return "n"
	case chroma.OperatorWord, chroma.CommentPreproc:
		return "k"
	case chroma.CommentPreprocFile, chroma.GenericInserted:
		return "s"
	case chroma.GenericDeleted, chroma.GenericError:
		return "d"
	case chroma.GenericPrompt:
		return "c"
	}
	switch {
	case t.InCategory(chroma.Keyword):
		return "k"
	case t.InCategory(chroma.Comment):
		return "c"
	case t.InSubCategory(chroma.LiteralString):
		return "s"
	case t.InSubCategory(chroma.LiteralNumber):
		return "n"
	}
	return ""
}

// spanWriter writes text in classes, with one span for each run of a class.
type spanWriter struct {
	out   strings.Builder
	class string
}

func (w *spanWriter) write(class, text string) {
	if text == "" {
		return
	}
	if class != w.class {
		if w.class != "" {
			w.out.WriteString("</span>")
		}
		if w.class = class; class != "" {
			w.out.WriteString(`<span class="`)
			w.out.WriteString(class)
			w.out.WriteString(`">`)
		}
	}
	writeEscaped(&w.out, text)
}

func (w *spanWriter) finish() string {
	if w.class != "" {
		w.out.WriteString("</span>")
	}
	return w.out.String()
}
