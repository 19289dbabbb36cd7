package mask

import (
	"iter"
	"strings"
)

// A record holds a secret's name in one field and its value in another, or has
// the name as its heading. The rules here read JSON, YAML, XML and HCL alike.

// maxRecord is how far a value may stand from its name.
const maxRecord = 4 * lookahead

var (
	// nameFields and valueFields hold the last words of such fields, as in ParameterKey and ParameterValue.
	nameFields  = wordSet("name key id type variable var env label field param parameter property setting header selector element path")
	valueFields = wordSet("value val default string result plaintext text")
)

// member is a field of a record or an item of a list, which has no key.
type member struct {
	key            string
	keyAt, valueAt int
}

var inBareKey = classOf(alphanumerics + "_-./")

// members yields those between two offsets, at any depth.
func (s *scanner) members(from, to int) iter.Seq[member] {
	return func(yield func(member) bool) {
		within := s.upTo(to)
		for i, last := from, -1; i < len(within.text); {
			c, start := s.text[i], i
			var word value
			switch {
			case c == '\n':
				i = max(i+1, s.skipSpace(i))
				continue
			case quote[c]:
				word = within.readValue(i, to)
				i = word.after()
			case inBareKey[c]:
				word = value{start: i, end: within.skip(i, inBareKey)}
				i = word.end
			default:
				i++
				continue
			}
			m := member{key: s.textOf(word), keyAt: start}
			switch sign := within.skip(i, blank); {
			case start == last:
				continue
			case s.at(sign) == '=' || s.at(sign) == ':' && (word.quoted || !notSpace[s.at(sign+1)]):
				if m.valueAt = sign + 1; s.at(m.valueAt) == '>' {
					m.valueAt++
				}
				m.valueAt = within.skip(m.valueAt, blank)
			case s.at(start-1) == '<' && s.at(i) == '>':
				m.valueAt = i + 1
			case word.quoted || s.at(start-2) == '-' && s.at(start-1) == ' ':
				m.key, m.valueAt = "", start
			default:
				continue
			}
			if last = m.valueAt; !yield(m) {
				return
			}
		}
	}
}

var (
	inFieldValue = classOf(alphanumerics + "_-./:# ")
	inNamePath   = classOf(alphanumerics + "_-./#")
)

// record masks the value of a record that a secret's name, which ends at end, belongs to.
func (s *scanner) record(a assignment, end int) {
	if key, keyAt := s.fieldOf(a.nameAt); nameFields[lastWord(key)] && (quote[s.at(end)] || s.at(end) == '<' || s.endsLine(end) || s.at(end) == ',') {
		s.siblings(a, key, keyAt, s.afterQuote(end))
	} else if from, to := s.headedBlock(a.nameAt, end, maxRecord); from < to {
		s.valueFields(a, "", from, to)
		if s.at(end) == '"' && s.at(end+1) == ' ' { // HCL has no sign that leads to the members
			a.valueAt = from - 1
			s.collection(a)
		}
	}
}

func (s *scanner) afterQuote(i int) int {
	if quote[s.at(i)] {
		return i + 1
	}
	return i
}

// fieldOf returns the key of the field whose value has the name at i as its last part.
func (s *scanner) fieldOf(i int) (key string, keyAt int) {
	start := s.skipBack(i, inNamePath)
	if quoted := s.skipBack(i, inFieldValue); quote[s.at(quoted-1)] && i-quoted < maxName && !strings.Contains(s.text[quoted:i], ": ") {
		start = quoted - 1
	}
	sign := s.skipBack(start, blank) - 1
	if sign < 1 || !strings.Contains(":=>", s.text[sign:sign+1]) {
		return "", 0
	}
	if s.text[sign-1] == '=' { // =>
		sign--
	}
	end := s.skipBack(sign, blank)
	if quote[s.at(end-1)] {
		end--
	}
	keyAt = s.skipBack(end, identifier)
	return s.text[keyAt:end], keyAt
}

// markedRecord masks the value of a record that is marked as sensitive, whatever its name.
func (s *scanner) markedRecord(start, end int) {
	a := assignment{name: name{text: s.text[start:end], meaning: password}, nameAt: start}
	if key, keyAt := s.fieldOf(start); strings.EqualFold(key, "type") {
		s.siblings(a, key, keyAt, s.afterQuote(end))
	} else if s.connect(&a, end) && strings.HasPrefix(s.from(a.valueAt), "true") {
		s.siblings(a, a.text, start, a.valueAt)
	}
}

// siblings masks the value beside the field that starts at keyAt and ends at end.
func (s *scanner) siblings(a assignment, key string, keyAt, end int) {
	to := s.recordEnd(keyAt, end)
	if s.valueFields(a, key, end, to) {
		return
	}
	if s.at(to) == '>' && s.at(to-1) != '/' { // <entry key="name">value</entry>
		a.form, a.valueAt, a.isData = field, to+1, true
		if next := s.skipSpace(to + 1); strings.HasPrefix(s.from(next), "<value>") {
			a.valueAt = next + len("<value>")
		}
		if strings.Contains(s.near(to).from(to), "</") && s.literal(a) > 0 {
			return
		}
	}
	if s.at(keyAt-1) != '<' {
		s.valueFields(a, key, s.recordStart(keyAt), s.skipBack(keyAt, quote))
	}
}

// valueFields masks those between two offsets, up to the next field named stop. It reports whether there were any.
func (s *scanner) valueFields(a assignment, stop string, from, to int) (any bool) {
	for m := range s.members(from, to) {
		if m.key == stop && stop != "" {
			break
		}
		if last := lastWord(m.key); valueFields[last] && len(m.key) < maxName && (last == "value" || strings.EqualFold(last, m.key)) {
			any = true
			a.form, a.valueAt = field, m.valueAt
			a.isData = s.at(m.valueAt-1) == '>' || s.at(m.keyAt+len(m.key)) == ':' && s.isYAML(m) || stop != "" && s.isBareData(a, m)
			if a.meaning == authorization {
				a = s.afterScheme(a)
			}
			if s.multiline(a) == 0 && s.literal(a) == 0 && s.at(m.valueAt) != jsonQuote && s.endsLine(m.valueAt) {
				a.form = statement
				s.valueBelow(a)
			}
		}
	}
	return any
}

// isBareData reports whether a record has no quotes around its name, and an uncommon word for its value.
func (s *scanner) isBareData(a assignment, m member) bool {
	text := s.textOf(s.readValue(m.valueAt, lookahead))
	return !quote[s.at(a.nameAt+len(a.text))] && len(text) >= 6 && lower.all(text[1:]) && !isCommonText(text)
}

// isYAML reports whether a member has a line to itself, without the punctuation of code.
func (s *scanner) isYAML(m member) bool {
	l := s.lineAt(m.keyAt)
	below, _ := s.next(l)
	return m.keyAt == l.content && !strings.Contains(",;", string(s.at(l.end-1))) && (below.isEmpty() || !strings.Contains("})", string(s.at(below.content))))
}

// recordEnd finds the end of the record that has a field from keyAt to i: a
// closing bracket, the end of a tag, an empty line, or a line that is not indented as far.
func (s *scanner) recordEnd(keyAt, i int) int {
	l := s.lineAt(keyAt)
	isIndented, isElement := keyAt == l.content && !s.isQuotedKey(keyAt), s.at(keyAt-1) == '<'
	limit := min(len(s.text), i+maxRecord)
	for depth := 0; i < limit; i++ {
		switch c := s.text[i]; {
		case c == jsonQuote && isIndented:
			return i
		case c == '"' || c == jsonQuote:
			i = s.upTo(limit).quotedEnd(i)
		case c == '{' || c == '[' || c == '(':
			depth++
		case c == '}' || c == ']' || c == ')':
			if depth--; depth < 0 {
				return i
			}
		case c == '>' && !isElement && !isIndented && s.at(i-1) != '=' && s.at(i-1) != '-':
			return i
		case c == '\n' && depth == 0:
			next := s.lineAt(i + 1)
			if next.isEmpty() && s.at(next.end) != jsonQuote || isIndented && (next.indent() < l.indent() || next.indent() == l.indent() && s.startsItem(next)) {
				return i
			}
			i = max(i, next.content-1)
		}
	}
	return limit
}

// isQuotedKey tells a key in quotes from one that starts a string.
func (s *scanner) isQuotedKey(keyAt int) bool {
	return quote[s.at(keyAt-1)] && quote[s.at(s.near(keyAt).skip(keyAt, nameByte))]
}

// recordStart finds the start of the record that has a field at keyAt.
func (s *scanner) recordStart(keyAt int) int {
	limit := max(0, keyAt-maxRecord)
	l := s.lineAt(keyAt)
	if keyAt != l.content || s.isQuotedKey(keyAt) {
		open := strings.LastIndexAny(s.text[limit:keyAt], "{}<>")
		if open < 0 || !strings.Contains("{<", s.text[limit+open:limit+open+1]) {
			return keyAt
		}
		return limit + open
	}
	for !s.startsItem(l) {
		above, ok := s.previous(l)
		if !ok || above.start < limit || above.isEmpty() || above.indent() != l.indent() {
			break
		}
		l = above
	}
	return l.content
}
