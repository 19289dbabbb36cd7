package cursor

import (
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// The tags around what the person typed. Cursor puts its own context before and after them.
const openQuery, closeQuery = "<user_query>", "</user_query>"

var openingTag = regexp.MustCompile(`^\s*<([a-z][a-z_-]*)(?: [^<>\n]*)?>`)

// cutQuery parts a message into the prompt and the context around it. It passes
// over the blocks of context first, since an attached file or a rule may mention the tags.
func cutQuery(text string) (before, query, after string, wrapped bool) {
	rest := text
	for m := openingTag.FindStringSubmatch(rest); m != nil && m[1] != "user_query"; m = openingTag.FindStringSubmatch(rest) {
		_, next, closed := strings.Cut(rest, "</"+m[1]+">")
		if !closed {
			break
		}
		rest = next
	}
	start, end := strings.Index(rest, openQuery), strings.LastIndex(rest, closeQuery)
	if start < 0 || end < start {
		return text[:len(text)-len(rest)], rest, "", false
	}
	query = strings.TrimSuffix(strings.TrimPrefix(rest[start+len(openQuery):end], "\n"), "\n")
	return text[:len(text)-len(rest)+start], query, rest[end+len(closeQuery):], true
}

var workspaceLine = regexp.MustCompile(`(?m)^Workspace Path: (.+)$`)

func (r *messageReader) addUserMessage(message *parse.Record, body parse.Body) {
	text := body.Text()
	before, query, after, wrapped := cutQuery(text)
	stamp := parse.Tagged(before+after, "timestamp")
	message.Time = timeOf(stamp)
	context := strings.TrimSpace(strings.Replace(before+after, "<timestamp>"+stamp+"</timestamp>", "", 1))
	if m := workspaceLine.FindStringSubmatch(parse.Tagged(context, "user_info")); m != nil && r.b.Cwd == "" {
		r.b.Cwd = strings.Clone(strings.TrimSpace(m[1]))
	}

	switch {
	case !wrapped && strings.TrimSpace(query) == "" && body.Images == nil:
	case parse.HasAnyPrefix(query, followUpTexts...):
		r.addClientMessage(message, cmp.Or(strings.TrimSpace(parse.Tagged(context, "system_notification")), query))
	case !wrapped && strings.HasPrefix(query, "[Previous conversation summary]"):
		r.b.AddNotice(message, "compaction", query)
	case !wrapped && r.wrapped && r.calls != nil: // a store wraps all prompts, or none
		r.addClientMessage(message, query)
	default:
		prompt := message.Item(parse.User, query)
		prompt.Images, r.wrapped = body.Images, r.wrapped || wrapped
		r.addPrompt(prompt)
	}
	if context != "" {
		r.b.AddMeta(message, "context", context)
	}
}

var timestampForm = regexp.MustCompile(`^\w+, (.+) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\)$`)

// timeOf reads "Monday, Aug 24, 2026, 3:01 PM (UTC-5)".
func timeOf(stamp string) time.Time {
	m := timestampForm.FindStringSubmatch(strings.ReplaceAll(stamp, "\u202f", " "))
	if m == nil {
		return time.Time{}
	}
	local, err := time.Parse("Jan 2, 2006, 3:04 PM", m[1])
	if err != nil {
		return time.Time{}
	}
	hours, _ := strconv.Atoi(m[2] + m[3]) // each is 0 if it is absent
	minutes, _ := strconv.Atoi(m[2] + m[4])
	return local.Add(-time.Duration(hours%24)*time.Hour - time.Duration(minutes%60)*time.Minute)
}

// imageOf reads a picture whose bytes are a data: URL, base64, or an object that has them in hex.
func imageOf(message *parse.Record, part lazyjson.Object) (parse.Image, bool) {
	data := firstText(part, "image", "data")
	if image, isURL := message.ImageFromURL(data); isURL {
		return image, true
	}
	if content, err := hex.DecodeString(part.Get("image").Get("hex").Text()); err == nil && len(content) > 0 {
		data = base64.StdEncoding.EncodeToString(content)
	}
	return message.Image(cmp.Or(firstText(part, "mimeType", "mediaType"), "image/png"), data), data != "" && !strings.Contains(data, ":")
}
