package claude

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // without the path, which differs from machine to machine
	}
	return fmt.Sprintf("%s\n[Only the start is shown. The rest was saved in tool-results/%s: %v]", preview, name, err)
}

var (
	errNotSavedOutput = errors.New("not a file that the client saves outputs in")
	errShownEarlier   = errors.New("shown with an earlier call")
)

// savedOutput opens a file in this session's own tool-results folder. The path
// in the transcript is not used: it goes stale when folders move, and any
// tool's output can imitate the note.
func (r *reader) savedOutput(name string) (string, error) {
	if ending := filepath.Ext(name); ending != ".txt" && ending != ".json" || !filepath.IsLocal(name) {
		return "", errNotSavedOutput
	}
	dir := filepath.Join(r.sessionFolder(), "tool-results")
	if r.src.From == nil && isLink(dir) { // a kept copy holds no links
		return "", errNotSavedOutput
	}
	if r.sideFiles[name] {
		return "", errShownEarlier // or a short transcript could fill the memory
	}
	text, err := r.src.SideText(filepath.Join(dir, name))
	if errors.Is(err, parse.ErrNotRegular) {
		return "", parse.ErrNotRegular
	}
	r.sideFiles[strings.Clone(name)] = err == nil
	return text, err
}

// isLink serves for folders, as Source.Side refuses only a link to a file.
// A junction of Windows is irregular.
func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0
}

// sessionFolder returns the folder of side files, which a session shares with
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
