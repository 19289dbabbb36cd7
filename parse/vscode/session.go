package vscode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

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
	*replay
	b        *parse.Builder
	storage  string // the folder of its workspace, if it has one
	snapshot bool
	damaged  bool // some of the file could not be read
	timeline *timeline
}

func read(src *parse.Source, b *parse.Builder) error {
	file, err := filepath.Abs(src.Path)
	if err != nil {
		return err
	}
	head, err := src.Start(4 << 10) // far less than a Head, which for most chats would mean reading them twice
	if err != nil {
		return err
	}
	c := &chat{replay: &replay{b: b, session: node{raw: "{}"}}, b: b, storage: locate(b, file)}
	c.timeline, b.Copy.Of = loadTimeline(src, b, c.storage), strings.TrimSuffix(file, filepath.Ext(file))
	if c.snapshot = isSnapshot(head) || filepath.Ext(file) == ".json" && !isLog(head); !c.snapshot {
		return b.ReadLog(c)
	}
	document, err := b.ReadDocument()
	c.session = node{raw: string(document.Raw)}
	c.Flush()
	c.Finish()
	return err
}

// keptRequests is how many stay open to later operations, which go to the last one as a rule.
const keptRequests = 2

// Flush adds all but the last requests for good.
func (c *chat) Flush() {
	if damaged := c.lastBroken() > 0; damaged != c.damaged {
		if c.damaged = damaged; c.settled > 0 {
			c.b.Reread("a line is broken")
		}
	}
	requests, before := c.requests(), c.settled
	for ; c.settled < len(requests)-keptRequests && slices.ContainsFunc(requests[c.settled+1:], isPresent); c.settled++ {
		c.addRequest(&requests[c.settled], false)
		requests[c.settled] = node{} // so that a long chat is never expanded all at once
	}
	if c.settled > before && c.b.Growing() {
		// The first line has the whole chat, and each value that points into it would keep it in memory.
		list := c.session.get("requests")
		c.session.raw, c.session.stale, list.raw, list.stale = "{}", true, "[]", true
		c.session.detach()
	}
}

func (c chat) Finish() {
	b, session := c.b, &c.session
	switch b.Copy.Rank = rankLogWithoutBase; {
	case c.snapshot:
		b.Copy.Rank = rankSnapshot
	case c.hasBase:
		b.Copy.Rank = rankLog
	}
	b.ID, b.StartedAt = strings.Clone(session.get("sessionId").str()), session.get("creationDate").time()
	b.Title = cmp.Or(session.get("customTitle").str(), session.get("computedTitle").str())
	b.ActiveAt(session.get("lastMessageDate").time())

	rest := c.requests()[c.settled:]
	if c.settled > 0 && !slices.ContainsFunc(rest, isPresent) {
		b.Reread("an old request has become the last")
	}
	for i := range rest {
		c.addRequest(&rest[i], !slices.ContainsFunc(rest[i+1:], isPresent))
	}
}

// requests includes those that are missing or have been emptied.
func (c *chat) requests() []node {
	if list := c.session.get("requests"); list.isArray() {
		return list.expand()
	}
	return nil
}

func isPresent(n node) bool { return n.exists() }

func sidecarNode(b *parse.Builder, path string) *node { return parseNode(string(b.SidecarJSON(path))) }
