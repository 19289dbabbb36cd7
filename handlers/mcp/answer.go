package mcp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"turnlog/handlers/secrets"
	"turnlog/search"
	"turnlog/search/catalog"
	"turnlog/search/summary"
)

// Call is one use of a tool.
type Call struct {
	Scope Scope `json:"scope"`
	// Site is where links lead, and Serving whether it answers just now.
	Site    string `json:"site"`
	Serving bool   `json:"serving"`
	// IndexFor is how long the index may be worked on before the answer.
	IndexFor time.Duration `json:"indexFor"`

	Search *SearchArgs `json:"search,omitempty"`
	Read   *ReadArgs   `json:"read,omitempty"`
	List   *ListArgs   `json:"list,omitempty"`
	File   *FileArgs   `json:"file,omitempty"`
	Brief  *BriefArgs  `json:"brief,omitempty"`
	Log    *LogArgs    `json:"log,omitempty"`
	Commit *CommitArgs `json:"commit,omitempty"`
}

// Mistake is a call that cannot be answered as it stands. It says what to change.
type Mistake string

func (m Mistake) Error() string { return string(m) }

// answerer holds what the tools share while they answer one Call.
type answerer struct {
	Call
	ctx       context.Context
	lib       *search.Library
	secrets   *secrets.Cache
	summaries summary.Summarizer
	sessions  map[*catalog.Session]*masked
	visible   visibility
	// caveat says why the index may lack something, if it may.
	caveat string
}

// Answer brings the index up to date as far as time allows, and returns the text for the model.
func Answer(ctx context.Context, lib *search.Library, cache *secrets.Cache, summaries summary.Summarizer, call Call) (string, error) {
	a := &answerer{Call: call, ctx: ctx, lib: lib, secrets: cache, summaries: summaries, sessions: map[*catalog.Session]*masked{}}
	if !a.Scope.All && len(a.Scope.Folders) == 0 {
		return "", Mistake("the call names no project")
	}
	if err := a.refresh(); err != nil {
		return "", err
	}
	a.visible = a.Scope.in(lib.Snapshot())
	switch {
	case call.Search != nil:
		return a.search(*call.Search)
	case call.Read != nil:
		return a.read(*call.Read)
	case call.List != nil:
		return a.list(*call.List)
	case call.File != nil:
		return a.fileHistory(*call.File)
	case call.Brief != nil:
		return a.brief(*call.Brief)
	case call.Log != nil:
		return a.log(*call.Log)
	case call.Commit != nil:
		return a.findCommit(*call.Commit)
	}
	return "", Mistake("the call names no tool")
}

// refresh updates the index for up to IndexFor. Its caveat has no counts, which would include other projects.
func (a *answerer) refresh() error {
	indexing, cancel := context.WithTimeout(a.ctx, a.IndexFor)
	defer cancel()
	_, err := a.lib.Refresh(indexing, false)
	switch status := a.lib.Status(); {
	case err == nil:
	case !errors.Is(err, context.DeadlineExceeded):
		a.caveat = "The index cannot be updated, so recent sessions may be missing. `turnlog doctor` says why."
	case !status.Searchable:
		a.caveat = "The index is unfinished, so older sessions may be missing. Each call takes it further: ask again."
	case !status.Complete && a.Search != nil:
		a.caveat = "The index is unfinished, so hits in thoughts and tool text may be missing. Each call takes it further: ask again."
	}
	return a.ctx.Err()
}

// session takes a key or the start of one. It answers as if other projects' sessions did not exist.
func (a *answerer) session(id string) (*masked, error) {
	found := a.lib.Snapshot().Candidates(id, a.visible.holds)
	switch len(found) {
	case 0:
		return nil, Mistake(fmt.Sprintf("No session of %s has this id: take one from %s or %s. %s", a.Scope, searchTool, listTool, a.caveat))
	case 1:
		return a.masked(found[0])
	}
	text := fmt.Sprintf("The ids of %d sessions start so. Give more of one. The last active are:", len(found))
	for _, s := range found[:min(len(found), defaultLimit)] {
		m, err := a.masked(s)
		if err != nil {
			return nil, err
		}
		text += "\n" + a.about(m)
	}
	return nil, Mistake(text)
}

// link does not use Permalink, because that has a checksum of the prompt, which could confirm a guess at a masked value.
func (a *answerer) link(s *catalog.Session, turn, seq int) string {
	return a.Site + s.TurnURL(turn, seq)
}
