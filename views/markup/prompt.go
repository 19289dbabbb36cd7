package markup

import (
	"regexp"
	"strings"
)

// Prompt renders what a person typed, with every character and line break. It is
// not read as Markdown, since a * or a leading + mostly means itself. Marks that
// look like Markdown stay in the text, and only choose its font.
func (r *Renderer) Prompt(text string) string {
	text = unixLines(text)
	if tooLarge(text) {
		return `<div class="typed">` + escape(text) + "</div>"
	}
	w := promptWriter{renderer: r}
	w.Grow(len(text) + len(text)/4)
	w.WriteString(`<div class="typed">`)
	for lines := strings.SplitAfter(text, "\n"); len(lines) > 0; {
		if opensFence(lines[0]) {
			lines = w.fence(lines)
		} else {
			lines = w.paragraph(lines)
		}
	}
	w.WriteString("</div>")
	return w.String()
}

type promptWriter struct {
	strings.Builder
	renderer *Renderer
}

var (
	fenceLine   = regexp.MustCompile("^[ \t]*(```+|~~~+)([^`\n]*)\n?$")
	headingLine = regexp.MustCompile(`^#{1,6} \S`)
	// alignedLine has columns: a table's row, a box or tree, or gaps within the line.
	alignedLine = regexp.MustCompile(`^\s*\|.*\||[\x{2500}-\x{257F}]|\S(?: {3,}|\t+)\S`)
	// styledText is a code span, bold text or a web address.
	styledText = regexp.MustCompile("`[^`]+`" + `|\B\*\*[^*\s/][^*]*\*\*\B|\bhttps?://[[:alnum:]][-\w@:%.+~#$!?&/=;,]*[\w/=]`)
)

func opensFence(line string) bool { return fenceLine.MatchString(line) }

// fence writes the code block that the lines start with, and returns the rest.
func (w *promptWriter) fence(lines []string) (rest []string) {
	opening := fenceLine.FindStringSubmatch(lines[0])
	end := 1
	for end < len(lines) && !closesFence(lines[end], opening[1]) {
		end++
	}
	w.WriteString(`<pre class="code">`)
	w.mark(lines[0])
	w.WriteString(w.renderer.highlight(strings.Join(lines[1:end], ""), strings.TrimSpace(opening[2])))
	if end < len(lines) {
		w.mark(lines[end])
		end++
	}
	w.WriteString("</pre>")
	return lines[end:]
}

func closesFence(line, fence string) bool {
	line = strings.TrimSpace(line)
	return strings.HasPrefix(line, fence) && strings.Trim(line, fence[:1]) == ""
}

// paragraph writes the lines up to a blank one or a fence, and returns the rest.
func (w *promptWriter) paragraph(lines []string) (rest []string) {
	end, aligned := 0, false
	for end < len(lines) && !opensFence(lines[end]) {
		aligned = aligned || alignedLine.MatchString(lines[end])
		if end++; strings.TrimSpace(lines[end-1]) == "" {
			break
		}
	}
	if aligned {
		w.WriteString(`<span class="aligned">`)
		defer w.WriteString("</span>")
	}
	for _, line := range lines[:end] {
		if headingLine.MatchString(line) {
			hashes, words, _ := strings.Cut(line, " ")
			w.mark(hashes + " ")
			w.bold(words)
		} else {
			w.inlines(line)
		}
	}
	return lines[end:]
}

func (w *promptWriter) inlines(text string) {
	written := 0
	for _, match := range styledText.FindAllStringIndex(text, -1) {
		writeEscaped(&w.Builder, text[written:match[0]])
		written = match[1]
		switch styled := text[match[0]:match[1]]; styled[0] {
		case '`':
			w.WriteString("<code>" + escape(styled) + "</code>")
		case '*':
			w.mark("**")
			w.bold(styled[2 : len(styled)-2])
			w.mark("**")
		default:
			openAnchor(&w.Builder, styled, "")
			w.WriteString(escape(styled) + "</a>")
		}
	}
	writeEscaped(&w.Builder, text[written:])
}

func (w *promptWriter) bold(text string) {
	w.WriteString("<strong>")
	w.inlines(text)
	w.WriteString("</strong>")
}

// mark writes characters that shape the text around them, in a quieter colour.
func (w *promptWriter) mark(text string) {
	w.WriteString(`<span class="syntax">` + escape(text) + "</span>")
}
