package engine

import (
	"sync"

	"turnlog/parse"
	"turnlog/search/index"
	"turnlog/search/query"
)

// verifier reads stored turns, to settle what the index left open and to find
// where a hit is. Each goroutine has its own.
type verifier struct {
	*executor
	passage query.Passage
	buffers [2]index.Buffer
	err     error
}

// idleVerifiers carry their buffers from one keystroke to the next.
var idleVerifiers = sync.Pool{New: func() any { return new(verifier) }}

func newVerifier(x *executor) *verifier {
	v := idleVerifiers.Get().(*verifier)
	v.executor, v.passage.MayBeRedacted = x, x.redacted
	return v
}

func (v *verifier) release() {
	v.executor, v.err = nil, nil
	idleVerifiers.Put(v)
}

// items reads a part of a turn. They are valid until that part of another is read.
func (v *verifier) items(slot uint, part index.Part) (items []parse.Item) {
	if v.err == nil {
		items, v.err = v.view.Items(slot, part, &v.buffers[part])
	}
	if v.err != nil {
		return nil
	}
	return items
}

// finding says whether a part of a turn has a term.
type finding struct {
	*evidence
	part  index.Part
	found bool
}

// examine looks for each term that is open in a part of a turn. It returns nil if it is interrupted.
func (v *verifier) examine(slot uint, part index.Part) (findings []finding) {
	for _, e := range v.doubtful {
		if e.open(slot, part) {
			findings = append(findings, finding{evidence: e, part: part})
		}
	}
	items, left := v.items(slot, part), len(findings)
	for i := 0; i < len(items) && left > 0; i++ {
		if !v.query.Looks(&items[i]) {
			continue
		}
		v.passage.Set(&items[i])
		for j := range findings {
			if f := &findings[j]; !f.found && f.scopes.Has(&items[i]) && len(v.passage.Find(v.ctx, f.term, 1)) > 0 {
				f.found, left = true, left-1
			}
		}
	}
	if v.err != nil || v.ctx.Err() != nil {
		return nil
	}
	return findings
}
