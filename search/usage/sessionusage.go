package usage

import (
	"slices"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// sessionUsage is a session and the responses in its facts.
type sessionUsage struct {
	*catalog.Session
	models    []string
	responses []facts.Response
}

func newSessionUsage(s *catalog.Session, f *facts.Session) sessionUsage {
	b := sessionUsage{s, f.Models, f.Responses}
	if s.Unlisted || anyHasCounts(b.responses) {
		return b
	}
	// A session that says nothing of its tokens lacks those of every turn.
	b.models, b.responses = []string{""}, nil
	for _, turn := range s.Outline {
		if turn.ID > 0 {
			b.responses = append(b.responses, facts.Response{Unix: turn.Unix, LowerBound: parse.AllLow})
		}
	}
	return b
}

// hasCounts is false of the zeros that clients save for a request that failed,
// and of a response that stands for unrecorded ones.
func hasCounts(r *facts.Response) bool {
	return max(r.Input, r.Cached, r.CacheWrite, r.Output, r.WebSearches) > 0
}

func anyHasCounts(responses []facts.Response) bool {
	return slices.ContainsFunc(responses, func(r facts.Response) bool { return hasCounts(&r) })
}

// isUncounted reports whether a response stands for ones that were not recorded.
func isUncounted(r *facts.Response) bool { return r.LowerBound != parse.Exact && !hasCounts(r) }

// dropRepeatsOfSubAgents removes what a parent says of its sub-agents' responses,
// as far as their own transcripts say it too. Those have the fuller counts.
func dropRepeatsOfSubAgents(c *catalog.Snapshot, sessions []sessionUsage) {
	byID := make(map[string][]facts.Response, len(sessions))
	for _, b := range sessions {
		if len(b.responses) >= len(byID[b.ID]) { // the fullest of several copies
			byID[b.ID] = b.responses
		}
	}
	for i := range sessions {
		b := &sessions[i]
		if !slices.ContainsFunc(b.responses, func(r facts.Response) bool { return r.Child != "" }) {
			continue
		}
		children := map[string]*recorded{}
		b.responses = slices.DeleteFunc(slices.Clone(b.responses), func(r facts.Response) bool {
			if r.Child == "" {
				return false
			}
			own, loaded := byID[r.Child]
			switch {
			case !loaded: // it is missing, or else it is not asked about
				return c.ByID(r.Child) != nil
			case !anyHasCounts(own): // its own session marks the total, if the parent has no counts for it either
				return !hasCounts(&r)
			case r.LowerBound == parse.AllLow: // it stands for the sub-agent as a whole
				return true
			}
			if children[r.Child] == nil {
				children[r.Child] = newRecorded(own)
			}
			return children[r.Child].take(&r)
		})
	}
}

// recorded is the responses in a sub-agent's own transcript. They are matched by
// their input too, since the ids of a gateway say nothing.
type recorded struct {
	ids    map[uint64]bool
	inputs map[[3]int64]int
}

func newRecorded(responses []facts.Response) *recorded {
	all := &recorded{map[uint64]bool{}, map[[3]int64]int{}}
	for i := range responses {
		all.ids[responses[i].ID] = responses[i].ID != 0
		all.inputs[inputOf(&responses[i])]++
	}
	return all
}

// take reports whether a response is among those not yet taken.
func (all *recorded) take(r *facts.Response) bool {
	all.inputs[inputOf(r)]--
	return all.ids[r.ID] || all.inputs[inputOf(r)] >= 0
}

func inputOf(r *facts.Response) [3]int64 {
	return [...]int64{max(0, r.Input), max(0, r.Cached), max(0, r.CacheWrite)}
}
