package search

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"turnlog/parse"
	"turnlog/search/query"
	"turnlog/search/store"
)

// ErrNotFound says that a session, turn or item does not exist, or no longer does.
var ErrNotFound = errors.New("not found")

// section reads half of a turn, and has the index repaired if it is damaged.
func (l *Library) section(x *index, revision uint32, half store.Half, buffer *store.Buffer) (*store.Section, error) {
	section, err := x.store.Section(revision, half, buffer)
	if errors.Is(err, store.ErrMissing) {
		return nil, ErrNotFound
	}
	if err != nil {
		return nil, l.damaged(err)
	}
	return section, nil
}

func (l *Library) damaged(cause error) error {
	if !errors.Is(cause, store.ErrDamaged) {
		cause = fmt.Errorf("%w: %w", store.ErrDamaged, cause)
	}
	return fmt.Errorf("%w; it is being repaired, so try again in a moment", l.fail(cause))
}

// inIndex returns a session as an index knows it. That is s itself unless the
// index has been rebuilt or reopened since.
func (x *index) inIndex(s *Session) (*Session, error) {
	if s.from == x {
		return s, nil
	}
	if s = x.catalog.Load().byKey[s.Key]; s == nil {
		return nil, ErrNotFound
	}
	return s, nil
}

// withSession is using for work on one session.
func (l *Library) withSession(s *Session, work func(*index, *Session) error) error {
	return l.using(func(x *index) error {
		s, err := x.inIndex(s)
		if err != nil {
			return err
		}
		return work(x, s)
	})
}

// Turn reads one turn from the store.
func (l *Library) Turn(s *Session, id int) (turn parse.Turn, err error) {
	err = l.withSession(s, func(x *index, s *Session) error {
		i, ok := s.Turn(id)
		if !ok {
			return ErrNotFound
		}
		turn, err = l.turn(x, s.Outline[i])
		return err
	})
	return turn, err
}

// Peek is Turn for one who reads many and keeps little of each. The turn, with
// every string in it, is overwritten once look returns.
func (l *Library) Peek(s *Session, id int, look func(*parse.Turn)) error {
	return l.withSession(s, func(x *index, s *Session) error {
		i, ok := s.Turn(id)
		if !ok {
			return ErrNotFound
		}
		buffers := peekBuffers.Get().(*[2]store.Buffer)
		defer peekBuffers.Put(buffers)
		turn, err := l.turnIn(buffers, x, s.Outline[i])
		if err == nil {
			look(&turn)
		}
		return err
	})
}

var peekBuffers = sync.Pool{New: func() any { return new([2]store.Buffer) }}

func (l *Library) turn(x *index, info TurnInfo) (parse.Turn, error) {
	return l.turnIn(new([2]store.Buffer), x, info)
}

func (l *Library) turnIn(buffers *[2]store.Buffer, x *index, info TurnInfo) (parse.Turn, error) {
	talk, err := l.section(x, info.Revision, store.Talk, &buffers[store.Talk])
	if err != nil {
		return parse.Turn{}, err
	}
	work, err := l.section(x, info.Revision, store.Work, &buffers[store.Work])
	if err != nil {
		return parse.Turn{}, err
	}
	said := slices.DeleteFunc(talk.Items, func(item parse.Item) bool { return item.Type == query.Title })
	items := make([]parse.Item, len(said)+len(work.Items))
	for _, half := range [][]parse.Item{said, work.Items} {
		for i := range half {
			items[half[i].Seq-1] = half[i]
		}
	}
	return parse.Turn{ID: info.ID, StartedAt: talk.StartedAt, Withdrawn: talk.Withdrawn, Items: items}, nil
}

const headingRunes = 120

// Headings returns a session's table of contents.
func (l *Library) Headings(s *Session) (headings []Heading, err error) {
	err = l.withSession(s, func(x *index, s *Session) error {
		for _, info := range s.Outline {
			talk, err := l.section(x, info.Revision, store.Talk, new(store.Buffer))
			if err != nil {
				return err
			}
			heading := Heading{Turn: info.ID, Withdrawn: talk.Withdrawn}
			if info.ID > 0 {
				heading.Prompt = parse.Excerpt(talk.Items[0].Content, headingRunes)
			}
			headings = append(headings, heading)
		}
		return nil
	})
	return headings, err
}

// Whole returns a session with all its turns and the bytes of its images.
func (l *Library) Whole(s *Session) (*parse.Session, error) {
	var whole parse.Session
	err := l.withSession(s, func(x *index, s *Session) (err error) {
		whole = s.Session
		whole.Turns = make([]parse.Turn, len(s.Outline))
		for i, info := range s.Outline {
			if whole.Turns[i], err = l.turn(x, info); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &whole, s.withSource(func(src *parse.Source) error { return src.InlineImages(&whole) })
}
