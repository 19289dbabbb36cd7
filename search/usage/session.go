package usage

import (
	"slices"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// Session is what one session took.
type Session struct {
	Own       Totals // the responses that it made itself
	Inherited Totals // those that it holds copies of, which count where they were made
	SubAgents Totals // theirs too, at any depth
	// Mistake is that of the Prices, and leaves every response unpriced.
	Mistake error
	// ByTurn splits Own and SubAgents. A sub-agent's responses count for the turn during which they were made.
	ByTurn map[int]*Totals
}

// cachedSession is a Session, and all that it was worked out from.
type cachedSession struct {
	family []*catalog.Session
	prices *Prices
	Session
}

// Session adds up one session from the facts of its family. It remembers its
// last answer, which every further page of a long session asks for again.
func (r *Reporter) Session(s *catalog.Session) (Session, error) {
	c := r.lib.Snapshot()
	prices, subAgents := r.Prices(), subAgents(c, s)
	family := append([]*catalog.Session{s}, subAgents...)
	inFamily := map[string]bool{}
	for _, member := range family {
		inFamily[member.Key] = true
	}
	for _, source := range sources(c, s) {
		if !inFamily[source.Key] {
			family, inFamily[source.Key] = append(family, source), true
		}
	}
	if last := r.last.Load(); last != nil && last.prices == prices && slices.Equal(last.family, family) {
		return last.Session, nil
	}
	sessions := make([]*sessionUsage, len(family))
	for i, member := range family {
		f, err := r.lib.Facts(member)
		if err != nil {
			return Session{}, err
		}
		sessions[i] = newSessionUsage(c, member, f)
	}
	slices.SortFunc(sessions, byOrigin)
	sessions = withoutRepeatsOfSubAgents(c, sessions)

	answer, counted := Session{Mistake: prices.Mistake, ByTurn: map[int]*Totals{}}, newDeduplicator(sessions)
	for _, u := range sessions {
		isSubAgent := slices.Contains(subAgents, u.Session)
		part := prices.split(u, counted, func(r *facts.Response, m *model) {
			turn := r.Turn
			if isSubAgent {
				turn = s.TurnAt(r.Unix)
			} else if u.Session != s {
				return
			}
			if answer.ByTurn[turn] == nil {
				answer.ByTurn[turn] = &Totals{}
			}
			answer.ByTurn[turn].count(r, m)
		})
		if u.Session == s {
			answer.Own, answer.Inherited = part.Own, part.Inherited
			answer.SubAgents.add(&part.SubAgents)
		} else if isSubAgent {
			answer.SubAgents = answer.SubAgents.Plus(part.Own).Plus(part.SubAgents)
		}
	}
	r.last.Store(&cachedSession{family, prices, answer})
	return answer, nil
}

// split adds up one session, and calls onNew for each response that it counts. Its SubAgents are only those that it holds for them.
func (p *Prices) split(u *sessionUsage, counted deduplicator, onNew func(*facts.Response, *model)) (s Session) {
	models := p.models(u.models)
	for n := range u.responses {
		r, isNew := &u.responses[n], counted.first(u, n)
		if isNew {
			onNew(r, &models[r.Model])
		}
		switch {
		case isNew && r.Child != "":
			s.SubAgents.count(r, &models[r.Model])
		case isNew:
			s.Own.count(r, &models[r.Model])
		case r.Child == "":
			s.Inherited.count(r, &models[r.Model])
		}
	}
	return s
}

// Turn adds up the responses in one of a session's turns, copied or not, without
// those of sub-agents that are sessions of their own.
func (p *Prices) Turn(s *catalog.Session, turn *parse.Turn) (totals Totals) {
	var f facts.Session
	if i, found := s.Turn(turn.ID); found {
		f.Add(turn, s.Outline[i].Unix, 0)
	}
	models := p.models(f.Models)
	for n := range f.Responses {
		if r := &f.Responses[n]; r.Child == "" {
			totals.count(r, &models[r.Model])
		}
	}
	return totals
}

func (p *Prices) models(ids []string) []model {
	models := make([]model, len(ids))
	for i, id := range ids {
		models[i] = p.model(id)
	}
	return models
}
