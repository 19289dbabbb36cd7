package usage

import (
	"slices"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/store"
)

// Session is what one session took.
type Session struct {
	Own       Totals // the responses that it made itself
	Inherited Totals // those that it holds copies of, which count where they were made
	SubAgents Totals // theirs too, at any depth
	// Mistake is that of the Prices, and leaves every response unpriced.
	Mistake error
}

// Session adds up one session. It reads only the ledgers of its family.
func (m *Meter) Session(s *search.Session) (Session, error) {
	prices := m.Prices()
	answer := Session{Mistake: prices.Mistake}
	subAgents := m.subAgents(s)
	family := append([]*search.Session{s}, subAgents...)
	for _, source := range m.sources(s) {
		if !slices.ContainsFunc(family, sameAs(source)) {
			family = append(family, source)
		}
	}
	m.sortByOrigin(family)

	counted := seen{}
	for _, member := range family {
		ledger, err := m.lib.Ledger(member)
		if err != nil {
			return Session{}, err
		}
		var made, copied Totals
		models := prices.models(ledger)
		for n := range ledger.Responses {
			switch r := &ledger.Responses[n]; {
			case isEmpty(r):
			case len(family) == 1 || counted.first(member, n, r):
				made.count(r, &models[r.Model])
			default:
				copied.count(r, &models[r.Model])
			}
		}
		if isUncounted(member, ledger) {
			made.Uncounted++
		}
		if member == s {
			answer.Own, answer.Inherited = made, copied
		} else if slices.Contains(subAgents, member) {
			answer.SubAgents.add(&made)
		}
	}
	return answer, nil
}

// sources lists the sessions from which one may have copied responses: its
// ancestors, other forks of its origin, and whatever has its id or its start.
func (m *Meter) sources(s *search.Session) []*search.Session {
	sources := m.ancestors(s)
	for _, other := range m.lib.Sessions() {
		if other.ID == s.ID || other.StartedAt.Equal(s.StartedAt) || s.ForkedFrom != "" && other.ForkedFrom == s.ForkedFrom {
			sources = append(sources, other)
		}
	}
	return sources
}

// subAgents lists the sessions that s started, and those that they did.
func (m *Meter) subAgents(s *search.Session) []*search.Session {
	var found []*search.Session
	for _, other := range m.lib.Sessions() {
		if other.Parent != "" && slices.ContainsFunc(m.parents(other), sameAs(s)) {
			found = append(found, other)
		}
	}
	return found
}

// parents lists the sessions for which a sub-agent works, nearest first. What a
// client starts for itself is in no list, so it stands alone.
func (m *Meter) parents(s *search.Session) []*search.Session {
	var parents []*search.Session
	for at := s; at.Parent != "" && !at.Unlisted; {
		if at = m.lib.Session(at.Parent); at == nil || at.Key == s.Key || slices.ContainsFunc(parents, sameAs(at)) {
			break
		}
		parents = append(parents, at)
	}
	return parents
}

// top is the session under which s is counted in a list of sessions.
func (m *Meter) top(s *search.Session) *search.Session {
	if parents := m.parents(s); len(parents) > 0 {
		return parents[len(parents)-1]
	}
	return s
}

// isUncounted reports whether a session was used and says nothing of its tokens.
func isUncounted(s *search.Session, ledger *store.Ledger) bool {
	return !s.Unlisted && s.Prompts() > 0 && !slices.ContainsFunc(ledger.Responses, func(r store.Response) bool { return !isEmpty(&r) })
}

// Turn adds up the responses in one of a session's turns, copied or not.
func (p *Prices) Turn(s *search.Session, turn *parse.Turn) (totals Totals) {
	var ledger store.Ledger
	if i, found := s.Turn(turn.ID); found {
		ledger.Add(turn, s.Outline[i].Unix)
	}
	models := p.models(&ledger)
	for n := range ledger.Responses {
		if r := &ledger.Responses[n]; !isEmpty(r) {
			totals.count(r, &models[r.Model])
		}
	}
	return totals
}

func (p *Prices) models(ledger *store.Ledger) []model {
	models := make([]model, len(ledger.Models))
	for i, id := range ledger.Models {
		models[i] = p.model(id)
	}
	return models
}
