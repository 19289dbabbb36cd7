package markup

import "strings"

// Diff renders the hunks of a parse.Edit, with an element for each line. The
// signs stay in the text, so that colour is not the only cue.
func Diff(diff string) string {
	var out strings.Builder
	out.Grow(2 * len(diff))
	out.WriteString(`<pre class="diff">`)
	for line := range strings.Lines(unixLines(diff)) {
		switch line[0] {
		case '+':
			out.WriteString(`<span class="added">`)
		case '-':
			out.WriteString(`<span class="removed">`)
		case '@', '\\': // a header, or "\ No newline at end of file"
			out.WriteString(`<span class="hunk">`)
		default:
			out.WriteString("<span>")
		}
		writeEscaped(&out, line)
		out.WriteString("</span>")
	}
	out.WriteString("</pre>")
	return out.String()
}
