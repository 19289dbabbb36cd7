package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"turnlog/parse"
)

const (
	conversationTag = "CONVERSATION"
	withdrawnTag    = "WITHDRAWN-TURN"
	noticeTag       = "NOTICE"
	metaTag         = "META"
)

var itemTags = map[parse.Type]string{
	parse.User:       "USER-MSG",
	parse.Assistant:  "ASSISTANT-RESPONSE",
	parse.Thought:    "THINKING",
	parse.ToolCall:   "TOOL-CALL",
	parse.ToolOutput: "TOOL-OUTPUT",
}

// numberedTags are all but the conversation's own.
var numberedTags = slices.AppendSeq([]string{withdrawnTag, noticeTag, metaTag}, maps.Values(itemTags))

// XML writes the conversation for pasting into another model. It is not real
// XML: text stays as written, except where it imitates one of the form's own tags.
func XML(w io.Writer, d Document) error {
	out := xmlWriter{Writer: bufio.NewWriter(w), counts: map[string]int{}}
	wrapper := conversationTag + "-" + strings.Map(tagNameRune, d.Session.ID)
	fmt.Fprintf(out, "<%s>\n", wrapper)
	if d.Masked > 0 {
		fmt.Fprintf(out, "[%s]\n", MaskedNote(d.Masked))
	}
	for _, note := range d.notes() {
		out.element(noticeTag, attribute("name", "transcript"), strings.Join(append([]string{note.Text}, note.Details...), "\n"))
	}
	for i := range d.Session.Turns {
		if err := out.turn(d, &d.Session.Turns[i]); err != nil {
			return err
		}
	}
	fmt.Fprintf(out, "</%s>\n", wrapper)
	return out.Flush()
}

type xmlWriter struct {
	*bufio.Writer
	counts map[string]int
}

func (w xmlWriter) nextTag(kind string) string {
	w.counts[kind]++
	return fmt.Sprintf("%s-%d", kind, w.counts[kind])
}

func (w xmlWriter) element(kind, attributes, body string) error {
	tag := w.nextTag(kind)
	_, err := fmt.Fprintf(w, "<%s%s>\n%s</%s>\n", tag, attributes, escapeOwnTags(withNewline(body)), tag)
	return err
}

func (w xmlWriter) turn(d Document, turn *parse.Turn) error {
	if turn.Withdrawn {
		tag := w.nextTag(withdrawnTag)
		fmt.Fprintf(w, "<%s%s>\n", tag, attribute("note", WithdrawnNote))
		defer fmt.Fprintf(w, "</%s>\n", tag)
	}
	for item := range d.Choice.shown(turn) {
		entry := describe(d.Session, turn.ID, item, (*Entry).addRawCall)
		if err := w.element(tagOf(item), attributes(entry), entry.Text()); err != nil {
			return err
		}
	}
	return nil
}

func tagOf(item *parse.Item) string {
	if item.Notice {
		return noticeTag
	}
	return cmp.Or(itemTags[item.Type], metaTag)
}

func attributes(item Entry) (all string) {
	switch {
	case item.Type == parse.ToolCall:
		all = attribute("name", item.Name) + attribute("call_id", item.CallID)
	case item.Type == parse.ToolOutput:
		all = attribute("call_id", item.CallID)
	case item.Name != "":
		all = attribute("name", item.Name)
	}
	if item.ParentCallID != "" {
		all += attribute("inside_call", item.ParentCallID)
	}
	if len(item.Marks) > 0 {
		all += attribute("note", strings.Join(item.Marks, ", "))
	}
	return all
}

func attribute(name, value string) string { return " " + name + `="` + attributeValue(value) + `"` }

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

// escapeOwnTags writes as &lt; each < that starts one of our tags.
func escapeOwnTags(text string) string {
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
	return slices.Contains(numberedTags, string(name[:digit-1]))
}
