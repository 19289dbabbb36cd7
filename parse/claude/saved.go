package claude

import (
	"fmt"
	"path/filepath"
	"strings"

	"turnlog/parse"
	"turnlog/parse/lazyjson"
)

// wholeOutput returns the output that a <persisted-output> note stands for, or
// as much of it as is left. Any other text is returned as it is.
func (r *reader) wholeOutput(text string, details lazyjson.Object) string {
	if !strings.HasPrefix(text, "<persisted-output>") {
		return text
	}
	note := strings.TrimSpace(parse.TaggedToLast(text, "persisted-output"))
	heading, preview, _ := strings.Cut(note, "\n")
	_, path, found := strings.Cut(heading, " saved to: ")
	if !found {
		return text
	}
	if stored := details.Text("persistedOutputPath"); stored != "" {
		path = stored
	}
	name := parse.BaseName(strings.TrimSpace(path))
	whole, err := r.savedOutput(name)
	if err == nil {
		return whole
	}

	if stdout := details.Text("stdout"); stdout != "" && !strings.HasPrefix(stdout, "<persisted-output>") {
		preview = parse.JoinPresent("\n", stdout, details.Text("stderr"))
		if !details.Has("persistedOutputPath") {
			return preview // clients that do not name the file here keep all of it here
		}
	} else if preview = trimLines(preview); strings.HasPrefix(preview, "Preview (") {
		_, preview, _ = strings.Cut(preview, "\n")
	}
	return fmt.Sprintf("%s\n[Only the start is shown. The rest was saved in tool-results/%s: %v]", preview, name, err)
}

// savedOutput reads a file in this session's own tool-results folder.
func (r *reader) savedOutput(name string) (string, error) {
	if ending := filepath.Ext(name); ending != ".txt" && ending != ".json" {
		return "", parse.ErrNotSavedOutput
	}
	return r.b.SavedOutput(filepath.Join(r.sessionFolder(), "tool-results"), name)
}

// sessionFolder returns the folder of sidecars, which a session shares with
// its sub-agents.
func (r *reader) sessionFolder() string {
	dir, id := filepath.Dir(r.src.Path), r.b.ID
	if r.subagents.ownFile {
		if folder := folderAboveSubagents(r.src.Path); folder != "" {
			return folder
		}
		if parse.IsUUID(r.origins.sessionID) {
			id = r.origins.sessionID
		}
	}
	return filepath.Join(dir, id)
}
