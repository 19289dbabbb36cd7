package export

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"turnlog/parse"
)

const conversationTag = "CONVERSATION"

var itemTags = map[parse.Type]string{
	parse.User:       "USER-MSG",
	parse.Assistant:  "ASSISTANT-RESPONSE",
	parse.Thought:    "THINKING",
	parse.ToolCall:   "TOOL-CALL",
	parse.ToolOutput: "TOOL-OUTPUT",
	parse.Meta:       "META",
}

// XML writes the conversation for pasting into another model. It is not real
// XML: text stays as written, except where it imitates one of the form's own
// tags. Notices are META like other records, and appear only with Meta.
func XML(w io.Writer, d Document) error {
	s, t := d.Session, d.Choice.Toggles
	out := bufio.NewWriter(w)
	wrapper := conversationTag + "-" + strings.Map(tagNameRune, s.ID)
	fmt.Fprintf(out, "<%s>\n", wrapper)
	if d.Masked > 0 {
		fmt.Fprintf(out, "[%s]\n", MaskedNote(d.Masked))
	}
	counts := map[string]int{}
	for i := range s.Turns {
		for item := range t.shown(&s.Turns[i]) {
			kind, known := itemTags[item.Type]
			if !known {
				kind = itemTags[parse.Meta]
			}
			if kind == itemTags[parse.Meta] && !t.Meta {
				continue
			}
			counts[kind]++
			tag := fmt.Sprintf("%s-%d", kind, counts[kind])
			if _, err := fmt.Fprintf(out, "<%s%s>\n%s</%s>\n", tag, attributes(item), defuse(xmlBody(item)), tag); err != nil {
				return err
			}
		}
	}
	fmt.Fprintf(out, "</%s>\n", wrapper)
	return out.Flush()
}

func xmlBody(item *parse.Item) string {
	body := item.Content
	if body == "" { // some formats record a call's facts, but not its arguments
		body = ItemText(item)
	}
	body = terminated(body)
	for _, image := range item.Images {
		body += imageNote(image) + "\n"
	}
	return body
}

func attributes(item *parse.Item) string {
	switch item.Type {
	case parse.ToolCall:
		return ` name="` + attributeValue(item.Name) + `" call_id="` + attributeValue(item.CallID) + `"`
	case parse.ToolOutput:
		return ` call_id="` + attributeValue(item.CallID) + `"`
	}
	return ""
}

func attributeValue(value string) string {
	var out strings.Builder
	for _, r := range value {
		if entity, ok := entities[r]; ok {
			out.WriteString(entity)
		} else if unicode.IsControl(r) {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

var entities = map[rune]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;"}

func tagNameRune(r rune) rune {
	if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-.:@~", r) {
		return r
	}
	return '_'
}

// defuse writes as &lt; each < that starts one of our tags.
func defuse(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "<")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		if imitatesTag(after) {
			out.WriteString("&lt;")
		} else {
			out.WriteByte('<')
		}
		text = after
	}
}

// imitatesTag reads what follows a < as leniently as a model might: in any
// case, and past spaces and invisible characters. Tags such as <meta charset>
// and <thinking> have no number, and are not ours.
func imitatesTag(text string) bool {
	const longest = len("ASSISTANT-RESPONSE-1")
	name := make([]byte, 0, longest)
	for _, r := range text {
		if r == '/' && len(name) == 0 || unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Cf, r) {
			continue
		}
		if r = unicode.ToUpper(unicode.ToLower(r)); r > unicode.MaxASCII || r == '<' || len(name) == longest {
			break
		}
		name = append(name, byte(r))
	}
	if strings.HasPrefix(string(name), conversationTag+"-") {
		return true
	}
	digit := strings.IndexAny(string(name), "0123456789")
	if digit < 1 || name[digit-1] != '-' {
		return false
	}
	for _, tag := range itemTags {
		if string(name[:digit-1]) == tag {
			return true
		}
	}
	return false
}
