package usage

import (
	"slices"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// sessionUsage is a session and the responses in its facts. It never changes, since reports share it.
type sessionUsage struct {
	*catalog.Session
	origin
	models    []string
	responses []facts.Response
}

func newSessionUsage(c *catalog.Snapshot, s *catalog.Session, f *facts.Session) *sessionUsage {
	u := &sessionUsage{s, originOf(c, s), f.Models, f.Responses}
	if s.Unlisted || anyHasCounts(u.responses) {
		return u
	}
	// A session with no token counts gets an empty response for each turn, which marks its days as lower bounds.
	u.models, u.responses = []string{""}, nil
	for i, turn := range s.Outline {
		// A command such as /clear makes no request.
		if unanswered := i < len(f.Turns) && !f.Turns[i].Typed && f.Turns[i].Reply == 0 && f.Turns[i].Active == 0; turn.ID > 0 && !unanswered {
			u.responses = append(u.responses, facts.Response{Turn: turn.ID, Unix: turn.Unix, LowerBound: parse.AllLow})
		}
	}
	return u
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

// withoutRepeatsOfSubAgents leaves out what a parent says of its sub-agents' responses,
// as far as their own transcripts say it too. Those have the fuller counts.
func withoutRepeatsOfSubAgents(c *catalog.Snapshot, sessions []*sessionUsage) []*sessionUsage {
	var parents []int
	named := map[string]bool{}
	for i, u := range sessions {
		for n := range u.responses {
			if child := u.responses[n].Child; child != "" {
				named[child], parents = true, append(parents, i)
			}
		}
	}
	if len(parents) == 0 {
		return sessions
	}
	byID := make(map[string][]facts.Response, len(named))
	for _, u := range sessions {
		if named[u.ID] && len(u.responses) >= len(byID[u.ID]) { // the fullest of several copies
			byID[u.ID] = u.responses
		}
	}
	sessions = slices.Clone(sessions)
	for _, i := range slices.Compact(parents) {
		u := new(*sessions[i])
		sessions[i] = u
		children := map[string]*childResponses{}
		u.responses = slices.DeleteFunc(slices.Clone(u.responses), func(r facts.Response) bool {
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
				children[r.Child] = newChildResponses(own)
			}
			return children[r.Child].take(&r)
		})
	}
	return sessions
}

// childResponses is the responses in a sub-agent's own transcript. They are matched by
// their input too, since the ids of a gateway say nothing.
type childResponses struct {
	ids    map[uint64]bool
	inputs map[[3]int64]int
}

func newChildResponses(responses []facts.Response) *childResponses {
	all := &childResponses{map[uint64]bool{}, map[[3]int64]int{}}
	for i := range responses {
		all.ids[responses[i].ID] = responses[i].ID != 0
		all.inputs[inputOf(&responses[i])]++
	}
	return all
}

// take reports whether a response is among those not yet taken.
func (all *childResponses) take(r *facts.Response) bool {
	all.inputs[inputOf(r)]--
	return all.ids[r.ID] || all.inputs[inputOf(r)] >= 0
}

func inputOf(r *facts.Response) [3]int64 {
	return [...]int64{max(0, r.Input), max(0, r.Cached), max(0, r.CacheWrite)}
}
