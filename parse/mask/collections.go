package mask

import "strings"

// headedBlock returns at most limit bytes of the block that a name heads: in
// brackets, as in `"name": {` and `variable "name" {`, or indented below it.
func (s *scanner) headedBlock(start, end, limit int) (from, to int) {
	near := s.near(end)
	i := near.skip(near.skip(end, quote), blank)
	hasSign := s.at(i) == ':' || s.at(i) == '='
	if hasSign {
		i = near.skip(i+1, blank)
	} else if s.at(end) != '"' {
		return 0, 0
	} else if s.at(i) == '"' { // resource "random_password" "db" {
		i = near.skip(near.quotedEnd(i)+1, blank)
	}
	limit = min(len(s.text), i+limit)
	if s.at(i) == '{' || s.at(i) == '[' && hasSign {
		return i + 1, s.closingBracket(i, limit)
	}
	if !hasSign || s.at(i) == jsonQuote || !s.endsLine(i) {
		return 0, 0
	}
	l := s.lineAt(start)
	if start > l.content {
		return 0, 0
	}
	to = l.end
	for next, ok := s.next(l); ok && to < limit && (next.isEmpty() || next.indent() > l.indent()); next, ok = s.next(next) {
		to = next.end
		if s.at(to) == jsonQuote {
			break
		}
	}
	return l.end, min(to, limit)
}

// closingBracket returns the offset of the bracket that closes the one at i, or the limit.
func (s *scanner) closingBracket(i, limit int) int {
	within := s.upTo(limit)
	for depth := 0; i < limit; i++ {
		switch s.text[i] {
		case '"', jsonQuote:
			i = within.quotedEnd(i)
		case '{', '[', '(':
			depth++
		case '}', ']', ')':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return limit
}

// collection masks the members of a list or map such as api_keys or secrets
// that look like secrets, and the password of a pair such as auth=("name", "…").
func (s *scanner) collection(a assignment) {
	const maxCollection = 64 * lookahead
	if c := s.at(a.valueAt); a.meaning == login && !a.qualified && (c == '(' || c == '[') {
		if pair := s.arguments(a.valueAt); len(pair) == 2 {
			s.credentials(pair, 1)
		}
	}
	if a.qualified || a.nameAt < s.done.collection || !a.plural && (a.meaning < token || s.at(a.valueAt) != '[') {
		return
	}
	from, to := s.headedBlock(a.nameAt, a.nameAt+len(a.text), maxCollection)
	s.done.collection = to
	isLexers := a.word == "token" && (a.isOneWord() || !hasWord(a.text, secretKeys) && a.plural)
	if isLexers && strings.Contains(s.text[from:max(from, to)], "(") {
		return
	}
	for m := range s.members(from, to) {
		v := s.readValue(m.valueAt, lookahead)
		text := s.textOf(v)
		if isReferenceOrPlaceholder(text) || len(m.key) > maxName || isDescribing(lastWord(m.key)) && !(a.isPasswordWord() && m.key == "user") || namesASecret(text) {
			continue
		}
		var isSecret bool
		switch {
		case looksLikeKey(text):
			isSecret = a.meaning >= login || !isDigest(text) && m.key == ""
		case a.isPasswordWord():
			isWord := (v.quoted || s.isYAML(m) || m.key == "") && len(text) >= 5 && !isCommonText(text) && !isLocation(text) && !space.any(text)
			isSecret = a.plural && isWord || looksLikePassword(text)
		default:
			isSecret = a.meaning >= login && !isLexers && looksStrong(text)
		}
		if isSecret {
			v = s.readValue(m.valueAt, len(s.text))
			s.add(v.start, v.end)
		}
	}
}
