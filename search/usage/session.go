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
		books[i] = book{member, ledger}
	}
	m.sortByOrigin(books)

	answer, counted := Session{Mistake: prices.Mistake}, newSeen(books)
	for _, b := range books {
		made, copied := prices.split(b, counted)
		if b.Session == s {
			answer.Own, answer.Inherited = made, copied
		} else if slices.Contains(subAgents, b.Session) {
			answer.SubAgents.add(&made)
		}
	}
	m.last.Store(&answered{family, prices, answer})
	return answer, nil
}

// split adds up the responses that a book is the first to have, and the others.
func (p *Prices) split(b book, counted seen) (made, copied Totals) {
	models := p.models(b.Ledger)
	for n := range b.Responses {
		switch r := &b.Responses[n]; {
		case isEmpty(r):
		case counted.first(b, n):
			made.count(r, &models[r.Model])
		default:
			copied.count(r, &models[r.Model])
		}
	}
	if len(b.uncounted()) > 0 {
		made.Uncounted++
	}
	return made, copied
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
