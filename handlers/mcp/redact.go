package mcp

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/engine"
	"turnlog/search/index"
	"turnlog/search/query"
)

// redactions go by content, and so outlive the index, which is opened anew for each call when no server runs.
var redactions, _ = lru.New[[sha256.Size]byte, engine.Redacted](1000) // it fails only for a size below 1

// redact returns what a search may see of a session. The index holds secrets as they
// were written, so its hits would let an agent spell one out, a guess at a time.
func (a *answerer) redact(s *catalog.Session) (engine.Redacted, error) {
	known, err := a.secrets.OfRelatives(a.ctx, s)
	if err != nil {
		return engine.Redacted{}, err
	}
	fields, _ := json.Marshal(s.Fields()) // it has nothing that JSON lacks
	key := sha256.Sum256(fmt.Append(fields, s.Digest, known))
	redacted, cached := redactions.Get(key)
	if !cached {
		if redacted, err = a.redactAnew(s); err == nil {
			redactions.Add(key, redacted)
		}
	}
	return redacted, err
}

func (a *answerer) redactAnew(s *catalog.Session) (engine.Redacted, error) {
	m, err := a.newMasked(s)
	if err != nil {
		return engine.Redacted{}, err
	}
	redacted := engine.Redacted{Fields: new(m.facts), Turns: map[int]*index.Substitute{}}
	for at, info := range s.Outline {
		turn, err := a.lib.Turn(s, info.ID)
		if err != nil {
			return redacted, err
		}
		if !s.Untitled && at == s.TitleTurn() {
			turn.Items = append(turn.Items, parse.Item{Type: query.Title, Content: s.Title})
		}
		hadOurs := slices.ContainsFunc(turn.Items, isOurs)
		turn.Items = slices.DeleteFunc(turn.Items, isOurs)
		if m.masker.MaskWith(&turn, query.Redacted) || hadOurs {
			redacted.Turns[at] = index.NewSubstitute(turn.Items)
		}
	}
	return redacted, nil
}

// isOurs spots earlier uses of these tools, or every search would find itself.
func isOurs(item parse.Item) bool {
	return item.Type == parse.ToolCall && strings.HasSuffix(item.Name, searchTool) ||
		item.Type == parse.ToolOutput && strings.Contains(item.Content, preface[:strings.IndexByte(preface, '"')])
}
