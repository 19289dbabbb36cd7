package crush

import (
	"cmp"
	"encoding/base64"
	"strings"

	"turnlog/parse"
	"turnlog/parse/sqlitefile"
)

// reader turns the rows of one session into items.
type reader struct {
	b         *parse.Builder
	summaryID string // of the latest summary, which is all that early releases mark
	prompts   int
	// open has the calls of the latest response, by the id that their results give.
	open map[string]parse.Ref
	// waiting are those of them whose arguments are complete.
	waiting []parse.Ref
}

func read(src *parse.Source, b *parse.Builder) error {
	rows, err := store.Rows(src, b)
	if err != nil {
		return err
	}
	r := &reader{b: b, open: map[string]parse.Ref{}}
	for i := range rows {
		switch row := &rows[i]; row.Table {
		case sessionsTable.Name:
			r.readSession(row)
		case messagesTable.Name:
			r.readMessage(row)
		default:
			b.AddUnknown(row.Record(row.JSON()), row.Table, "")
		}
	}
	parse.WaitAtUnanswered(r.waiting, waitFor)
	// Copying a project's folder copies its database. A session that went on in either place is no longer the same.
	if len(rows) > 0 {
		b.Copy = parse.CopyIn(b.Cwd, b.ID+"/"+rows[len(rows)-1].Text("id"), 0)
	}
	return nil
}

func (r *reader) readSession(row *sqlitefile.Row) {
	b := r.b
	b.ID, b.Parent, b.Cwd, b.StartedAt = row.Clone("id"), row.Clone("parent_session_id"), row.Clone("cwd"), parse.UnixSeconds(row.Get("created_at"))
	r.summaryID = row.Text("summary_message_id")
	switch title := row.Clone("title"); title {
	case "New Session", "Untitled Session", "New Agent Session": // until a model has written one
	default:
		b.Title, b.Scripted = strings.CutPrefix(title, "Non-interactive: ")
	}
	if b.Parent == "" {
		b.AddResume("crush --session %s", b.ID)
	}
}

// part is one element of a message.
type part struct {
	kind string
	*parse.Record
}

func (r *reader) readMessage(row *sqlitefile.Row) {
	message := row.Record(row.JSON())
	message.Time = parse.UnixSeconds(row.Get("created_at"))
	r.b.ActiveAt(parse.UnixSeconds(row.Get("updated_at")))
	if !row.Get("parts").IsArray() {
		r.b.Broken(row.Line, "the parts of message "+parse.Subject(row.Text("id"))+" are not a JSON array")
		return
	}
	var parts []part
	for element := range row.Get("parts").Elements() {
		parts = append(parts, part{element.Get("type").Text(), message.Part(cmp.Or(element.Get("data"), element))})
	}
	switch role := row.Text("role"); {
	case role == "user":
		r.readPrompt(message, parts)
	case row.Get("is_summary_message").Int() == 1 || r.summaryID != "" && row.Text("id") == r.summaryID:
		r.readSummary(message, parts)
	case role == "assistant":
		r.readResponse(message, parts)
	case role == "tool":
		for _, p := range parts {
			r.readPart(p, message)
		}
	default:
		r.b.AddUnknown(message, role, textOf(parts))
	}
}

func textOf(parts []part) string {
	var texts []string
	for _, p := range parts {
		if p.kind == "text" {
			texts = append(texts, p.Text("text"))
		}
	}
	return parse.JoinPresent("\n\n", texts...)
}

// continuation starts the prompt with which Crush goes on after a summary.
const continuation = "The previous session was interrupted because it got too long"

func (r *reader) readPrompt(message *parse.Record, parts []part) {
	prompt := message.Item(parse.User, textOf(parts))
	if r.prompts++; r.b.Parent != "" && r.prompts == 1 {
		prompt.Origin = parse.FromAgent
	} else if strings.HasPrefix(prompt.Content, continuation) {
		prompt.Origin = parse.FromClient
	}
	var others []part
	for _, p := range parts {
		switch p.kind {
		case "text":
			if p.IsTrue("hidden") {
				prompt.Origin = parse.FromClient
			}
		case "binary", "image_url":
			r.attach(&prompt, p)
		case "shell_command":
			prompt = message.ShellCommand(p.Text("command"), p.Text("output"))
			prompt.ExitCode = p.Get("exit_code").OptionalInt()
			prompt.Failed = parse.IsFailure(prompt.ExitCode)
		case "finish":
		default:
			others = append(others, p)
		}
	}
	if prompt.Content == "" && len(others) > 0 && len(prompt.Images)+len(prompt.Paths) == 0 {
		prompt.Origin = parse.FromClient // nothing shows that a person wrote it
	}
	r.b.Add(prompt)
	for _, p := range others {
		r.readPart(p, message)
	}
	r.waiting, r.b.Working = nil, prompt.Command == ""
}

// attach adds a picture, or the name of any other file. A long paste is saved as a file too, and is part of what was asked.
func (r *reader) attach(prompt *parse.Item, p part) {
	mediaType, name := p.Text("MIMEType"), p.Text("Path")
	if image, isData := p.ImageFromURL(p.Text("url")); isData {
		prompt.Images = append(prompt.Images, image)
	} else if p.kind == "image_url" {
		prompt.Content = parse.JoinPresent("\n\n", prompt.Content, parse.Attachment(p.Text("url")))
	} else if strings.HasPrefix(mediaType, "image/") {
		prompt.Images = append(prompt.Images, p.Image(mediaType, p.Text("Data")))
	} else if pasted, err := base64.StdEncoding.DecodeString(p.Text("Data")); err == nil && strings.HasPrefix(name, "paste_") {
		prompt.Content = parse.JoinPresent("\n\n", prompt.Content, strings.ToValidUTF8(string(pasted), "\uFFFD"))
	} else {
		prompt.Paths = append(prompt.Paths, parse.PathList(r.b.Cwd, name)...)
	}
}

func (r *reader) readSummary(message *parse.Record, parts []part) {
	r.b.AddNotice(message, "compaction", textOf(parts))
	r.waiting, r.b.Working = nil, false
}

func (r *reader) readResponse(message *parse.Record, parts []part) {
	r.waiting, r.b.Working = nil, true
	clear(r.open)
	for _, p := range parts {
		r.readPart(p, message)
	}
}

func (r *reader) readPart(p part, message *parse.Record) {
	switch p.kind {
	case "text":
		r.b.AddProse(p.Item(parse.Assistant, p.Text("text")), message.Text("model"))
	case "reasoning":
		r.b.AddProse(p.Item(parse.Thought, p.Text("thinking")), message.Text("model"))
	case "tool_call":
		r.addCall(p, message.Text("id"))
	case "tool_result":
		r.addResult(p)
	case "finish":
		if message.Text("role") == "assistant" {
			r.finishResponse(p)
		}
	default:
		r.b.AddUnknown(p, p.kind, string(p.Raw))
	}
}

func (r *reader) finishResponse(p part) {
	reason, text := p.Text("reason"), parse.JoinPresent(": ", p.Text("message"), p.Text("details"))
	if r.b.Working = reason == "tool_use"; !r.b.Working {
		r.waiting = nil
	}
	switch reason {
	case "error", "content_filter":
		r.b.AddError(p, parse.Label(reason), text)
	case "canceled":
		r.b.AddNotice(p, "interrupted", text)
	case "max_tokens":
		r.b.AddNotice(p, "cut off", "The response reached the model's limit of tokens.")
	}
}
