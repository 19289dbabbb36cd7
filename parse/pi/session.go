package pi

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// sessionName matches a session's file name less its ending, and gives the id in it.
var sessionName = regexp.MustCompile(`^\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z_([\w.-]+)$`)

func idInName(name string) string {
	if match := sessionName.FindStringSubmatch(strings.TrimSuffix(name, extension)); match != nil {
		return match[1]
	}
	return ""
}

// sessionFolder returns the folder in which Oh My Pi keeps the sub-agents and long
// outputs of the session that a file belongs to. It is named as that session's file is.
func sessionFolder(path string) string {
	const deepest = 4
	for dir, level := path, 0; level < deepest; level++ {
		if dir = filepath.Dir(dir); idInName(filepath.Base(dir)) != "" {
			return dir
		}
	}
	return strings.TrimSuffix(path, extension)
}

func inSessionFolder(path string) bool {
	return sessionFolder(path) != strings.TrimSuffix(path, extension)
}

func (r *reader) header(line *parse.Record) {
	if r.hasHeader {
		return
	}
	b := r.b
	b.ID, b.Cwd, b.Title, b.StartedAt = line.Clone("id"), line.Clone("cwd"), line.Clone("title"), line.Time
	for _, dir := range line.Get("additionalDirectories").Texts() {
		b.AddFolder(dir)
	}
	r.hasHeader, r.origin = true, parse.BaseName(cmp.Or(line.Clone("parentSession"), line.Clone("branchedFrom")))
	if name := r.origin; line.Has("branchedFrom") && idInName(name) != "" {
		// In version 1, the id in a file's name need not be that of its session.
		r.origin = cmp.Or(r.idOfFile(filepath.Join(filepath.Dir(r.src.Path), name)), name)
	}
}

// idOfFile returns the id in the header of another session's file, or "".
func (r *reader) idOfFile(path string) string {
	head, _ := r.src.Sidecar(path).Start(8 << 10) // without it, there is only a link less
	for line := range strings.Lines(head) {
		if header := lazyjson.Parse(line).Object(); header.Text("type") == "session" {
			return header.Clone("id")
		}
	}
	return ""
}

// isInherited reports whether a fork has copied an entry. Copies keep their times.
func (r *reader) isInherited(line *parse.Record) bool {
	return r.origin != "" && r.b.Len() == 0 && !line.Time.IsZero() && line.Time.Before(r.b.StartedAt)
}

// imported takes back everything so far, which Oh My Pi has copied from another agent's session.
func (r *reader) imported(line *parse.Record) {
	data := line.Object("data")
	r.b.DropSince(0)
	r.stop()
	r.origin, r.lastPrompt = data.Clone("sourceId"), parse.Ref{}
	r.b.AddMeta(line, "imported", data.Text("source"))
	r.b.Unlisted = true // until it has a prompt of its own
}

func (r *reader) describeSession() {
	b, origin := r.b, cmp.Or(idInName(r.origin), r.origin)
	b.ID = cmp.Or(b.ID, idInName(filepath.Base(r.src.Path)))
	b.Title = cmp.Or(r.slotTitle, b.Title, r.task)
	b.Unlisted = b.Unlisted || b.OnlyMetadata() && origin == ""
	b.AutoApproves = true // only an extension or a setting adds approvals, and the file records neither
	switch {
	case r.subAgent:
		b.Parent = cmp.Or(r.parentByFolder(), origin)
	case b.Agent == ohMyPi:
		b.ForkedFrom = origin
		b.AddResume("omp --resume %s", b.ID)
	default:
		b.ForkedFrom = origin
		b.AddResume("pi --session %s", b.ID)
	}
}

// parentByFolder returns the session whose file is named as the folder of a sub-agent
// is. The header is the second choice, since the file of a sub-agent has no id in its name.
func (r *reader) parentByFolder() string {
	dir := filepath.Dir(r.src.Path)
	if id := idInName(filepath.Base(dir)); id != "" || !inSessionFolder(r.src.Path) {
		return id
	}
	return cmp.Or(r.idOfFile(dir+extension), idInName(filepath.Base(sessionFolder(r.src.Path))))
}
