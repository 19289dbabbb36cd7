package vscode

import (
	"cmp"
	"regexp"
	"strings"

	"turnlog/parse"
)

// markdownOf reads a message that is either a string or a {value} object.
func markdownOf(message *node) string { return firstOf(message.get("value"), message).str() }

// plainText reads such a message for showing as it is. Only the object form is
// Markdown, but either may hold a link without a label.
func plainText(message *node) string {
	text := markdownOf(message)
	if message.isString() && !strings.Contains(text, unlabelled) {
		return strings.TrimSpace(text)
	}
	return stripMarkdown(text)
}

// inlineMarkup matches what VS Code's own messages use. Code spans come first,
// so that nothing inside one is touched.
var inlineMarkup = regexp.MustCompile("(?m)^```+\\w*$\n?|`` ?(.+?) ?``|`([^`\n]+)`" +
	`|\[([^\]\n]*)\]\(([^)\s]+)(?: "[^"\n]*")?\)|\\([[:punct:]])|\*\*([^*\n]+)\*\*|\$\([a-z~-]+\) ?|&nbsp;`)

// maxMessageBytes keeps the search for markup short. A longer text is a document
// of the model's, such as a plan, and reads well enough as Markdown.
const maxMessageBytes = 4 << 10

func stripMarkdown(text string) string {
	if len(text) > maxMessageBytes || !strings.ContainsAny(text, "`[\\*$&") {
		return strings.TrimSpace(text)
	}
	var plain strings.Builder
	end := 0
	for _, match := range inlineMarkup.FindAllStringSubmatchIndex(text, -1) {
		group := func(n int) string { return text[max(0, match[2*n]):max(0, match[2*n+1])] }
		code, label, target, escaped, bold := cmp.Or(group(1), group(2)), group(3), group(4), group(5), group(6)
		plain.WriteString(text[end:match[0]])
		end = match[1]
		switch {
		case target != "":
			plain.WriteString(cmp.Or(strings.Trim(label, "`"), uriLabel(parseURI(target))))
		case group(0) == "&nbsp;":
			plain.WriteByte(' ')
		default:
			plain.WriteString(cmp.Or(code, escaped, bold))
		}
	}
	return strings.TrimSpace(plain.String() + text[end:])
}

// unlabelled begins a link that VS Code draws with the name of its target.
const unlabelled = "[]("

var unlabelledLink = regexp.MustCompile(`\[\]\(([a-z][a-z+.-]*:/[^)\s]*)\)`)

// labelLinks makes such links visible in Markdown.
func labelLinks(markdown string) string {
	if !strings.Contains(markdown, unlabelled) {
		return markdown
	}
	return unlabelledLink.ReplaceAllStringFunc(markdown, func(link string) string {
		target := parseURI(link[len(unlabelled) : len(link)-1])
		if target.isWeb() {
			return link // perhaps an image, whose label may well be empty
		}
		return codeSpan(uriLabel(target))
	})
}

// linkedFiles returns the files that a message links to in that way.
func linkedFiles(markdown string) []string {
	var files []string
	for _, rest := range strings.Split(markdown, unlabelled)[1:] {
		link, _, _ := strings.Cut(rest, ")")
		if target := parseURI(link); target.path != "" && !target.isWeb() {
			files = append(files, strings.Clone(target.file()))
		}
	}
	return files
}

func uriLabel(target uri) string {
	if target.isWeb() {
		return target.file()
	}
	return parse.BaseName(target.path)
}

func codeSpan(text string) string {
	switch {
	case text == "":
		return ""
	case strings.Contains(text, "`"):
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}
