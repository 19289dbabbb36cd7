package vscode

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"turnlog/parse"
)

// How the files that hold one chat rank. VS Code leaves the snapshot behind,
// stale, when it starts a log.
const (
	rankLogWithoutBase = iota + 1
	rankSnapshot
	rankLog
)

// chat is what the requests of one session share while they are read.
type chat struct {
	src      *parse.Source
	b        *parse.Builder
	storage  string // the folder of its workspace, if it has one
	snapshot bool
	damaged  bool // some of the file could not be read
	timeline *timeline
	callIDs  map[string]int // how often each has been used
}

func read(src *parse.Source, b *parse.Builder) error {
	file, err := filepath.Abs(src.Path)
	if err != nil {
		return err
	}
	session, rank, err := load(src, b)
	if err != nil {
		return err
	}
	c := &chat{src: src, b: b, snapshot: rank == rankSnapshot, damaged: len(b.Errors) > 0, callIDs: map[string]int{}}
	b.Copy = parse.Copy{Of: strings.TrimSuffix(file, filepath.Ext(file)), Rank: rank}
	b.ID = strings.Clone(session.get("sessionId").str())
	b.Title = cmp.Or(session.get("customTitle").str(), session.get("computedTitle").str())
	b.StartedAt = session.get("creationDate").time()
	c.activeAt(session.get("lastMessageDate").time())
	c.storage = locate(src, b, file)
	c.timeline = loadTimeline(src, b, c.storage)

	requests := slices.Collect(session.get("requests").items())
	for i, value := range requests {
		if b.Cwd == "" {
			b.Cwd = recordedFolder(value)
		}
		c.addRequest(value, i == len(requests)-1)
		*value = node{} // so that a long chat is never expanded all at once
	}
	return nil
}

// load returns the chat that a file holds, and the file's rank.
func load(src *parse.Source, b *parse.Builder) (session *node, rank int64, err error) {
	head, err := opening(src)
	if err != nil {
		return nil, 0, err
	}
	if isSnapshot(head) || filepath.Ext(src.Path) == ".json" && !isLog(head) {
		document, err := src.Document(b)
		return parseNode(document.Raw), rankSnapshot, err
	}
	session, hasBase, err := replayLog(src, b)
	if !hasBase {
		return session, rankLogWithoutBase, err
	}
	return session, rankLog, err
}

// opening returns enough of a file to tell a log from a snapshot. It is far less
// than a head, which for most chats would mean reading them twice.
func opening(src *parse.Source) (string, error) {
	text, err := src.Open()
	if err != nil {
		return "", err
	}
	defer text.Close()
	start := make([]byte, 4<<10)
	length, _ := io.ReadFull(text, start) // a failure is met again, at its line, by the reading itself
	return string(start[:length]), nil
}

// sideJSON returns the value in an optional side file, or nil.
func sideJSON(src *parse.Source, b *parse.Builder, path string) *node {
	text, err := src.SideText(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSpace(text) == "":
	case err != nil:
		b.Broken(0, "a side file cannot be read: "+err.Error())
	case !parse.ValidJSON(text):
		b.Broken(0, "the side file "+path+" is not valid JSON")
	default:
		return parseNode(text)
	}
	return nil
}

func (c *chat) activeAt(t time.Time) {
	if t.After(c.b.UpdatedAt) {
		c.b.UpdatedAt = t
	}
}

// uniqueCallID tells apart calls that share an id, as a wrapper and the call
// inside it do, and as some models' calls do from one request to the next.
func (c *chat) uniqueCallID(id string) string {
	id = cmp.Or(id, "call")
	if c.callIDs[id]++; c.callIDs[id] > 1 {
		return id + "~" + strconv.Itoa(c.callIDs[id])
	}
	return id
}
