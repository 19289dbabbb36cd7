package mask

import (
	encoding "encoding/base64"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// known is a trie of the secrets that were found before. The zero value is empty.
type known struct {
	added   map[secret]bool
	inOrder []secret
	edges   map[edge]int32
	phrases []phrase       // by node; the root is 0
	starts  *[1 << 16]bool // hashes of the first minPhrase bytes, to pass over most of a text quickly
}

type edge struct {
	from int32
	by   byte
}

// phrase says how the text that leads to a node is masked.
type phrase struct {
	isWhole bool  // a secret ends here
	isWord  bool  // it could be an ordinary word, so it is masked only where it stands alone
	valueAt uint8 // the length of the label before it, which stays
}

const (
	minPhrase = 4
	minCut    = 7  // bytes by which a secret that was cut short is recognised
	minInside = 12 // bytes from which a secret is masked also within a longer word
)

func startHash(text string) uint16 {
	return uint16((uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(text[3])<<24) * 2654435761 >> 16)
}

func (k *known) isEmpty() bool { return k.edges == nil }

// add learns a secret, and the other forms in which it may be repeated.
func (k *known) add(found secret) {
	key := secret{value: found.value, label: found.label, local: found.local}
	if k.added[key] || found.continued && !looksStrong(found.value) {
		return
	}
	if k.added == nil {
		k.added = map[secret]bool{}
	}
	key.value, key.label = strings.Clone(key.value), strings.Clone(key.label) // or they would keep the whole text in memory
	k.added[key], k.inOrder = true, append(k.inOrder, key)
	// Learn the value with its label too: a title joins lines, so the rules cannot see there where the value ends.
	if label := strings.TrimLeft(found.label, "-._"); label != "" && len(label) < maxName && (!isCommonText(found.value) || !strings.Contains(label, "\n")) {
		label = strings.TrimSuffix(strings.Join(strings.Fields(label+"."), " "), ".")
		k.addPhrase(label+found.value, phrase{valueAt: uint8(len(label))})
	}
	if found.local {
		return
	}
	k.addValue(found.value)
	if len(found.value) > lookahead {
		return
	}
	if first, _, ok := strings.Cut(found.value, " "); ok && looksLikePassword(first) { // the rest may have been a command
		k.addValue(first)
	}
	if plain, err := url.PathUnescape(found.value); err == nil && plain != found.value {
		k.addValue(plain)
	}
	if plain, ok := decodeBase64(found.value); ok {
		if _, password, isLogin := strings.Cut(plain, ":"); isLogin && !strings.Contains(plain, "://") {
			plain = password
		}
		if !isLocation(plain) {
			k.addValue(strings.TrimSpace(plain))
		}
		for _, inside := range scan(plain, builtInRules) {
			k.addValue(inside.value)
		}
	}
}

func (k *known) addValue(text string) {
	if !isWorthRepeating(text) {
		return
	}
	k.addPhrase(text, phrase{isWord: (letter.all(text) || digit.all(text)) && !looksGenerated(text)})
	if escaped := url.QueryEscape(text); escaped != text {
		k.addPhrase(escaped, phrase{})
	}
	if len(text) >= 6 && len(text) <= maxName {
		k.addPhrase(encoding.StdEncoding.EncodeToString([]byte(text)), phrase{})
		k.addPhrase(encoding.StdEncoding.EncodeToString([]byte(text+"\n")), phrase{})
	}
}

// isWorthRepeating reports whether a value is unlikely to occur for another reason.
func isWorthRepeating(text string) bool {
	switch {
	case digit.all(text):
		return len(text) >= 6 || !strings.HasPrefix("12345", text) && !strings.HasSuffix(text, "00")
	case len(text) > lookahead:
		return true
	case isCommonText(text):
		return len(text) >= 16 && !namesASecret(text) || strings.Count(text, " ") >= 2
	}
	return len(text) >= 5 || hasArbitraryDigits(text) || symbol.any(text)
}

func (k *known) addPhrase(text string, p phrase) {
	if len(text) < minPhrase {
		return
	}
	if k.isEmpty() {
		k.edges, k.phrases, k.starts = map[edge]int32{}, make([]phrase, 1), new([1 << 16]bool)
	}
	k.starts[startHash(text)] = true
	var node int32
	for i := range min(len(text), lookahead) {
		next, ok := k.edges[edge{node, text[i]}]
		if !ok {
			next = int32(len(k.phrases))
			k.edges[edge{node, text[i]}], k.phrases = next, append(k.phrases, phrase{valueAt: p.valueAt})
		}
		node = next
	}
	p.isWhole = true
	k.phrases[node] = p
}

// repeatsIn finds known secrets in a text, whole or cut short.
func (k *known) repeatsIn(text string) []secret {
	if k.isEmpty() {
		return nil
	}
	return find(text, func(s *scanner) { s.repeats(k) })
}

func (s *scanner) repeats(k *known) {
	for i := 0; i+minPhrase <= len(s.text); i++ {
		if k.starts[startHash(s.text[i:])] {
			if start, end := s.longestRepeat(k, i); end > start {
				s.add(start, end)
				i = end - 1
			}
		}
	}
}

func (s *scanner) longestRepeat(k *known, from int) (start, end int) {
	startsWord := !alphanumeric[s.at(from-1)] || !alphanumeric[s.text[from]] || s.at(from-2) == '-' || s.at(from-2) == '\\' // as after -p or \n
	var node int32
	for i := from; i < len(s.text); {
		next, ok := k.edges[edge{node, s.text[i]}]
		if !ok {
			break
		}
		node, i = next, i+1
		p := k.phrases[node]
		valueAt := from + int(p.valueAt)
		switch {
		case i-from == lookahead: // only the start of a long one is kept
			return valueAt, s.wordEnd(i, syntax{})
		case p.isWhole && p.isWord:
			if s.isWordAlone(from, i) {
				start, end = from, i
			}
		case p.isWhole && (startsWord && !alphanumeric[s.at(i)] || i-valueAt >= minInside),
			startsWord && i-from >= minCut && i > valueAt && (s.cutAt(i) || p.valueAt == 0 && strings.HasPrefix(s.text[i:], "...") && hasArbitraryDigits(s.text[from:i])):
			start, end = valueAt, i
		}
	}
	return start, end
}

// isWordAlone reports whether a word is no part of a longer name, a path or a call.
func (s *scanner) isWordAlone(start, end int) bool {
	before, after := s.at(start-1), s.at(end)
	joinsBefore := nameByte[before] && !(before == 'p' && s.at(start-2) == '-') && !(before == '-' && !alphanumeric[s.at(start-2)]) || before == '/' && s.at(s.skipBack(start-1, nameByte)-1) == '/'
	joinsAfter := identifier[after] || after == '(' || strings.Contains("-./", string(after)) && alphanumeric[s.at(end+1)]
	return !joinsBefore && !joinsAfter
}

// isReusedNearby reports whether a password that is a plain word also names a
// user, a database or a host nearby, as in postgres://shop:shop@db/shop. To
// mask that word everywhere would spoil the text and give the password away.
func (s *scanner) isReusedNearby(start, end int) bool {
	word := s.text[start:end]
	if len(word) < minPhrase || len(word) > 20 || !lower.all(word) {
		return false
	}
	from := max(0, start-lookahead)
	around := scanner{text: s.near(end).from(from)}
	for after := range around.occurrences(word) {
		at := from + after - len(word)
		if key, _ := s.fieldOf(at); at != start && !alphanumeric[s.at(from+after)] && (namesAccountOrDatabase(key) || s.at(at-1) == '/' && strings.Contains(s.text[s.skipBack(at, notSpace):at], "://")) {
			return true
		}
	}
	return false
}

func namesAccountOrDatabase(key string) bool {
	return userWords[lastWord(key)] || hasField("db database name", lastWord(key))
}

// decodeBase64 returns the text that a value encodes, if it encodes text.
func decodeBase64(value string) (text string, ok bool) {
	plain, err := encoding.StdEncoding.DecodeString(value)
	if err != nil || len(plain) < minPhrase || !utf8.Valid(plain) {
		return "", false
	}
	return string(plain), !strings.ContainsFunc(string(plain), func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}

// isEncodedLogin reports whether a value is name:password in base64.
func isEncodedLogin(value string) bool {
	plain, ok := decodeBase64(value)
	return ok && strings.Contains(plain, ":")
}
