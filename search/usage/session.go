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

// answered is a Session, and all that it was worked out from.
type answered struct {
	family []*search.Session
	prices *Prices
	Session
}

// Session adds up one session from the ledgers of its family. It remembers its
// last answer, which every further page of a long session asks for again.
func (m *Meter) Session(s *search.Session) (Session, error) {
	prices, subAgents := m.Prices(), m.subAgents(s)
	family := append([]*search.Session{s}, subAgents...)
	for _, source := range m.sources(s) {
		if !slices.ContainsFunc(family, sameAs(source)) {
			family = append(family, source)
		}
	}
	if last := m.last.Load(); last != nil && last.prices == prices && slices.Equal(last.family, family) {
		return last.Session, nil
	}
	books := make([]book, len(family))
	for i, member := range family {
		ledger, err := m.lib.Ledger(member)
		if err != nil {
			return Session{}, err
		}
		books[i] = newBook(member, ledger)
	}
	m.sortByOrigin(books)
	m.dropRepeatsOfSubAgents(books)

	answer, counted := Session{Mistake: prices.Mistake}, newSeen(books)
	for _, b := range books {
		part := prices.split(b, counted)
		if b.Session == s {
			answer.Own, answer.Inherited = part.Own, part.Inherited
			answer.SubAgents.add(&part.SubAgents)
		} else if slices.Contains(subAgents, b.Session) {
			answer.SubAgents = answer.SubAgents.Plus(part.Own).Plus(part.SubAgents)
		}
	}
	m.last.Store(&answered{family, prices, answer})
	return answer, nil
}

// split adds up one book. Its SubAgents are only those responses that it holds for them.
func (p *Prices) split(b book, counted seen) (s Session) {
	models := p.models(b.models)
	for n := range b.responses {
		switch r, isNew := &b.responses[n], counted.first(b, n); {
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
func (p *Prices) Turn(s *search.Session, turn *parse.Turn) (totals Totals) {
	var ledger store.Ledger
	if i, found := s.Turn(turn.ID); found {
		ledger.Add(turn, s.Outline[i].Unix)
	}
	models := p.models(ledger.Models)
	for n := range ledger.Responses {
		if r := &ledger.Responses[n]; r.Child == "" {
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
