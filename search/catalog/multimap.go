package catalog

import (
	"hash/maphash"
	"slices"
)

// sessionsByKey is a multimap. Nearly every key has one session, for which
// it takes a third of the memory of a map from strings to slices.
type sessionsByKey struct {
	first  map[uint64]*Session // by the key's hash
	others map[uint64][]*Session
}

var keySeed = maphash.MakeSeed()

func newSessionsByKey(expected int) sessionsByKey {
	return sessionsByKey{make(map[uint64]*Session, expected), map[uint64][]*Session{}}
}

// get returns a slice of its own.
func (m sessionsByKey) get(key string) []*Session {
	hash := maphash.String(keySeed, key)
	if first := m.first[hash]; first != nil {
		return append([]*Session{first}, m.others[hash]...)
	}
	return nil
}

func (m sessionsByKey) add(key string, s *Session) {
	if hash := maphash.String(keySeed, key); m.first[hash] == nil {
		m.first[hash] = s
	} else {
		m.others[hash] = append(m.others[hash], s)
	}
}

func (m sessionsByKey) remove(key string, s *Session) {
	hash, left := maphash.String(keySeed, key), slices.DeleteFunc(m.get(key), func(other *Session) bool { return other == s })
	delete(m.first, hash)
	delete(m.others, hash)
	if len(left) > 0 {
		m.first[hash] = left[0]
	}
	if len(left) > 1 {
		m.others[hash] = left[1:]
	}
}
