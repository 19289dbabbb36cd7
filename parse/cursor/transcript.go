package cursor

import (
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// transcriptReader reads a transcript in JSON lines.
type transcriptReader struct {
	*messageReader
	id string
}

func readTranscript(src *parse.Source, b *parse.Builder) error {
	r := transcriptReader{&messageReader{conversation: newConversation(b), project: projectFolder(src.Path)}, parse.Stem(src.Path)}
	if parse.Ancestor(src.Path, 1) == "subagents" {
		b.Parent = parse.Ancestor(src.Path, 2)
	}
	head, err := src.Start(1 << 10)
	switch {
	case err != nil:
		return err
	case !isText(head) && filepath.Ext(src.Path) != ".txt":
		return b.ReadLog(r)
	}
	text, err := src.Text()
	if err == nil {
		r.readText(text)
		setID(b, r.id, rankText+int64(b.Len()))
	}
	return err
}

// matchLine is Possible for a message, whose shape other programs use too.
func matchLine(line lazyjson.Object) parse.Match {
	switch content := line.Get("message").Get("content"); {
	case line.Text("type") == "turn_ended" && line.Has("status") && len(line) <= 3:
		return parse.Certain
	case len(line) != 2 || !line.Get("role").IsString() || content == "":
		return parse.NoMatch
	case strings.Contains(string(content), "user_query"):
		return parse.Certain
	}
	return parse.Possible
}

func (r transcriptReader) Record(line *parse.Record) {
	switch line.Text("type") {
	case "metadata":
		r.b.AddMeta(line, "metadata", string(line.Raw))
	case "turn_ended":
		r.endTurn(line)
	default:
		r.addMessage(line, line.Get("message").Get("content"))
	}
}

func (r transcriptReader) endTurn(line *parse.Record) {
	status, cause := line.Text("status"), line.Get("error").Display()
	switch r.b.Working = false; {
	case status == "success" || r.b.OnlyMetadata(): // an editor's chat can leave nothing but these lines
	case status == "aborted" || strings.Contains(strings.ToLower(cause), "user aborted"):
		r.b.AddNotice(line, "interrupted", cause)
	default:
		r.b.AddError(line, "error", cause)
	}
}

// Finish ranks the longer of two transcripts higher, since a chat that moves to another project leaves one behind.
func (r transcriptReader) Finish() { setID(r.b, r.id, rankLines+int64(r.b.Len())) }

var notInSlug = regexp.MustCompile(`[^A-Za-z0-9]+`)

// findFolder looks for the working folder among those above the paths of a call.
// The project's folder is named after it, in a way that cannot be reversed.
func (r *messageReader) findFolder(arguments lazyjson.Value) {
	if r.b.Cwd != "" || r.project == "" {
		return
	}
	fields := arguments.Object()
	paths := []string{firstText(fields, pathKeys...), firstText(fields, "working_directory", "target_directory")}
	if _, patched, found := strings.Cut(arguments.Start(1<<10), " File: "); found {
		paths[0], _, _ = strings.Cut(patched, "\n")
	}
	for _, path := range paths {
		const longestPath = 4 << 10
		for dir := range parse.PathAndParents(path[:min(len(path), longestPath)]) {
			if strings.EqualFold(strings.Trim(notInSlug.ReplaceAllString(dir, "-"), "-"), r.project) && !strings.ContainsAny(dir[len(dir)-1:], `/\.`) {
				r.b.Cwd = strings.Clone(dir)
				return
			}
		}
	}
}
