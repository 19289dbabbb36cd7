package parse

import "strings"

// PlainFences rewrites the blocks of code that name a file after their opening fence, as only an
// editor's own Markdown shows them. The file goes on a line above the block, and its language after the fence.
// Cited reads the text after a fence, and reports false if that names no file.
func PlainFences(text string, cited func(info string) (place, language string, cites bool)) string {
	if !strings.Contains(text, "```") {
		return text
	}
	var out strings.Builder
	open := "" // the fence of the block that the line is in
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		info := strings.TrimLeft(trimmed, "`")
		switch fence := trimmed[:len(trimmed)-len(info)]; {
		case open != "" && info == "" && len(fence) >= len(open):
			open = ""
		case open == "" && len(fence) >= 3 && !strings.Contains(info, "`"):
			open = fence
			indent, end, _ := strings.Cut(line, trimmed)
			if place, language, cites := cited(strings.TrimSpace(info)); cites && strings.HasSuffix(end, "\n") {
				if line = indent + fence + language + end; place != "" {
					line = indent + "`" + place + "`" + end + line
				}
			}
		}
		out.WriteString(line)
	}
	return out.String()
}
