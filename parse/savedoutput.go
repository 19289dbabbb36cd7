package parse

import (
	"encoding/base64"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// ErrNotSavedOutput is the refusal of a path that a transcript gives for a long output.
var ErrNotSavedOutput = errors.New("not a file that the client saves outputs in")

var (
	errShownEarlier = errors.New("shown with an earlier call")

	isPlainName = regexp.MustCompile(`^\.?[\w-][\w.-]*$`).MatchString
)

// SavedOutput returns a tool's output that the agent saved in a file of its own,
// because it was too long for the transcript. The file counts as a sidecar.
//
// Dir is the folder for such files, built from the Source's Path. Of the path that the
// transcript mentions, only the names below that folder are used, and no link is
// followed: the path goes stale when folders move, and any output can imitate it.
func (b *Builder) SavedOutput(dir, mentioned string) (string, error) {
	const deepest = 3
	names := PathNames(strings.TrimSpace(mentioned))
	first := max(0, len(names)-1)
	for i, name := range slices.Backward(names) {
		if name == filepath.Base(dir) {
			first = i + 1
			break
		}
	}
	if names = names[first:]; len(names) == 0 || len(names) > deepest {
		return "", ErrNotSavedOutput
	}
	path := dir
	for _, name := range names {
		if !isPlainName(name) || !filepath.IsLocal(name) || b.src.From == nil && isLink(path) { // a kept copy holds no links
			return "", ErrNotSavedOutput
		}
		path = filepath.Join(path, name)
	}
	if b.shownFiles[path] {
		return "", errShownEarlier // or a short transcript could fill the memory
	}
	text, err := b.src.Sidecar(path).Text()
	Set(b, b.shownFiles, path, err == nil)
	return text, WithoutPath(err)
}

// SavedImage returns a picture that the agent saved in a file of its own, which counts as a
// sidecar. Build the path from the Source's Path. It reports false if the file cannot be read, or is over 64 MiB.
func (b *Builder) SavedImage(path, mediaType string) (Image, bool) {
	const largest = 64 << 20
	content, _ := b.src.Sidecar(path).Start(largest + 1)
	if content == "" || len(content) > largest {
		return Image{}, false
	}
	data := base64.StdEncoding.EncodeToString([]byte(content))
	b.countMemory(&Item{Content: data})
	return Image{MediaType: strings.Clone(mediaType), Data: data}, true
}

// isLink is for folders, since Disk refuses only a link to a file. A junction of Windows is irregular.
func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&(fs.ModeSymlink|fs.ModeIrregular) != 0
}
