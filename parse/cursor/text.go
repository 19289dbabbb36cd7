package cursor

import (
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// isText reports whether a head is that of a transcript in plain text, which came before JSON lines.
func isText(head string) bool {
	return parse.HasAnyPrefix(strings.TrimLeft(head, "\r\n"), "user:\n", "user:\r\n")
}

// The markers that start the sections of such a transcript. Nothing in it is escaped.
const (
	userMarker    = "user:"
	replyMarker   = "assistant:"
	thoughtMarker = "[Thinking]"
	callMarker    = "[Tool call] "
	resultMarker  = "[Tool result]"
)

// section is the text from one marker to the next.
type section struct {
	marker string
	line   int
	lines  []string
}

func cutSections(text string) (sections []section) {
	inQuery, afterBlank := false, true
	for i, line := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n") {
		marker, inReply := "", len(sections) > 0 && sections[len(sections)-1].marker != userMarker
		switch {
		case inQuery:
		case afterBlank && line == userMarker:
			marker, line = userMarker, ""
		case afterBlank && (line == replyMarker || line == "A:"):
			marker, line = replyMarker, ""
		case inReply:
			for _, known := range []string{thoughtMarker, callMarker, resultMarker} {
				if rest, found := strings.CutPrefix(line, known); found {
					marker, line = known, strings.TrimPrefix(rest, " ")
				}
			}
		}
		if marker != "" || sections == nil {
			sections = append(sections, section{marker: marker, line: i + 1})
		}
		last := &sections[len(sections)-1]
		if last.lines, afterBlank = append(last.lines, line), line == ""; last.marker == userMarker {
			inQuery = (inQuery || strings.HasPrefix(line, openQuery)) && !strings.HasSuffix(line, closeQuery)
		}
	}
	return sections
}

func (r *messageReader) readText(text string) {
	for _, s := range cutSections(text) {
		content := strings.Trim(strings.Join(s.lines, "\n"), "\n")
		record := parse.NewRecord(lazyjson.Value(lazyjson.Quote(s.marker + " " + content)))
		switch record.Line = s.line; s.marker {
		case userMarker:
			r.addUserMessage(record, parse.Body{Texts: []string{content}})
		case thoughtMarker:
			r.b.AddProse(record.Item(parse.Thought, content), "")
		case callMarker:
			name, arguments, _ := strings.Cut(content, "\n")
			r.addCallPart(record, lazyjson.Object{
				{Key: "name", Value: lazyjson.Value(lazyjson.Quote(name))}, {Key: "input", Value: textArguments(arguments)},
			})
		case resultMarker: // it has only the tool's name, as a rule
			if _, output, _ := strings.Cut(content, "\n"); output != "" {
				r.b.AddMeta(record, "tool result", output)
			}
		default:
			r.addReply(record, withoutRedacted(content))
		}
	}
}

var argumentLine = regexp.MustCompile(`(?m)^  (-?\w+): ?`)

// structuredKeys have JSON as their values. The text of any other may only look like it.
var structuredKeys = map[string]bool{"todos": true, "questions": true, "edits": true, "paths": true, "arguments": true, "merge": true}

// fileKeys come last, and have a file's text as their values, whose lines may look like arguments.
var fileKeys = map[string]string{"old_string": "new_string", "new_string": "replace_all", "contents": "path"}

// textArguments returns a call's "  key: value" lines as an object. Further lines of a value are not indented.
func textArguments(text string) lazyjson.Value {
	var arguments lazyjson.Object
	key, start := "", 0
	end := func(at int) {
		value := strings.TrimSuffix(text[start:at], "\n")
		if !structuredKeys[key] || !lazyjson.Valid(value) {
			value = lazyjson.Quote(value)
		}
		if key != "" {
			arguments = append(arguments, lazyjson.Member{Key: key, Value: lazyjson.Parse(value)})
		}
	}
	for _, m := range argumentLine.FindAllStringSubmatchIndex(text, -1) {
		next := text[m[2]:m[3]]
		if follower, inFile := fileKeys[key]; next == key || arguments.Has(next) || inFile && next != follower && next != "path" {
			continue
		}
		end(m[0])
		key, start = next, m[1]
	}
	if key == "" {
		return lazyjson.Value(lazyjson.Quote(text))
	}
	end(len(text))
	return arguments.JSON()
}
